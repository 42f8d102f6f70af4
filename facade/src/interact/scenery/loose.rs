//! The items that lie in the world or are held.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_components::{Change, Context, Entity, Result, Watcher, World, WorldMatrices};
use playhouse_kernel::Failures;
use playhouse_math::Mat4;
use playhouse_render::{Scene, SceneHandle};

use super::item_look;
use super::surface::MeshCache;
use crate::CollisionExt;
use crate::interact::items::{LooseItem, has_own_look, spec_of};

#[derive(Default)]
pub(super) struct LooseItems {
    watcher: Watcher<LooseItem>,
    matrices: WorldMatrices,
    pieces: BTreeMap<Entity, Vec<(SceneHandle, Mat4)>>,
    /// Those last drawn between two fixed steps, which move in the next picture even if no step
    /// comes before it.
    between_steps: BTreeSet<Entity>,
}

impl LooseItems {
    pub fn update(
        &mut self,
        world: &World,
        is_new_edition: bool,
        meshes: &mut MeshCache,
        scene: &mut Scene,
    ) -> Result {
        if self.pieces.is_empty() && world.count::<LooseItem>() == 0 {
            return Ok(());
        }
        let mut rebuilt: BTreeSet<_> =
            self.pieces.keys().copied().take_while(|_| is_new_edition).collect();
        self.watcher.poll(world, |change| {
            let (Change::Added(entity, _) | Change::Changed(entity, _) | Change::Removed(entity)) =
                change;
            rebuilt.insert(entity);
        });
        let mut failures = Failures::default();
        for &entity in &rebuilt {
            for (handle, _) in self.pieces.remove(&entity).unwrap_or_default() {
                scene.remove(handle)?;
            }
            let shows = world.is_shown(entity) && world.is_component_enabled::<LooseItem>(entity);
            let item = world.try_get::<LooseItem>(entity);
            if let Some(item) = item.filter(|_| shows && !has_own_look(world, entity)) {
                let (spec, pieces) =
                    (spec_of(world, &item.stack.item), self.pieces.entry(entity).or_default());
                let added = item_look::add(world, &spec, meshes, scene, pieces);
                failures
                    .note(added.with_context(|| format!("cannot draw {}", world.describe(entity))));
            }
        }

        self.matrices.update(world);
        let mut moved = std::mem::take(&mut self.between_steps);
        moved.extend(
            self.matrices
                .changed()
                .iter()
                .chain(&rebuilt)
                .filter(|it| self.pieces.contains_key(it)),
        );
        for entity in moved {
            let Some(pieces) = self.pieces.get(&entity) else { continue };
            let drawn = world.drawn_transform(entity)?;
            if drawn != world.world_transform(entity)? {
                self.between_steps.insert(entity);
            }
            for (handle, local) in pieces {
                scene.set_matrix(*handle, &(drawn.matrix() * local))?;
            }
        }
        failures.finish()
    }
}
