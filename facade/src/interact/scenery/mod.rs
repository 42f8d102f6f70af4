//! Draws the simulation's objects straight into the renderer's scene. It only reads the world.

mod icons;
mod item_look;
mod items;
mod look;
mod loose;
mod particles;
mod piece;
mod shapes;
mod stand_ins;
mod surface;

use std::collections::{BTreeMap, BTreeSet};

use playhouse_components::{Change, Context, Entity, Result, Watcher, World};
use playhouse_interactables::{Interactables, MemberHandle, MirrorSpec, PlacedObject};
use playhouse_kernel::Failures;
use playhouse_math::{Transform, UP, Vec3};
use playhouse_render::effects::{EffectPass, Outline};
use playhouse_render::{Mirror, Scene, SceneHandle};

use super::links::{Links, entity_of};
use super::object::Interactive;
pub(crate) use icons::Icons;
use look::Look;
pub(crate) use look::bounds;
use surface::MeshCache;

/// What has been put in the scene.
pub(crate) struct Scenery {
    watcher: Watcher<Interactive>,
    looks: BTreeMap<Entity, Look>,
    /// The looks with a model that plays a clip.
    animated: BTreeSet<Entity>,
    /// The looks that were drawn ahead of their components, which a rewind may never touch.
    early: Vec<Entity>,
    edition: u64,
    meshes: MeshCache,
    effects: EffectPass,
    stand_ins: stand_ins::StandIns,
    loose: loose::LooseItems,
    pub(super) icons: Icons,
    mirrors: BTreeMap<MemberHandle<MirrorSpec>, (SceneHandle, Mirror)>,
}

impl Scenery {
    pub fn new() -> Self {
        Self {
            watcher: Watcher::new(),
            looks: BTreeMap::new(),
            animated: BTreeSet::new(),
            early: Vec::new(),
            edition: 0,
            meshes: MeshCache::default(),
            effects: EffectPass::new(),
            stand_ins: stand_ins::StandIns::default(),
            loose: loose::LooseItems::default(),
            icons: Icons::default(),
            mirrors: BTreeMap::new(),
        }
    }

    pub fn update(&mut self, world: &World, eye: Vec3, scene: &mut Scene) -> Result {
        let (mut stale, mut rebuilt) = (self.animated.clone(), BTreeSet::new());
        self.watcher.poll(world, |change| {
            match change {
                Change::Changed(entity, _) => stale.insert(entity),
                Change::Added(entity, _) | Change::Removed(entity) => rebuilt.insert(entity),
            };
        });
        let edition = world.try_resource::<Links>().map_or(0, |links| links.edition);
        let is_new_edition = std::mem::replace(&mut self.edition, edition) != edition;
        if is_new_edition {
            rebuilt.extend(self.looks.keys());
            self.meshes = MeshCache::default();
        }
        for entity in &rebuilt {
            self.forget(*entity, scene)?;
        }
        if self.looks.is_empty() {
            self.stand_ins.clear(scene)?;
        }
        let mut failures = Failures::default();
        failures.note(self.loose.update(world, is_new_edition, &mut self.meshes, scene));
        let Some(sim) = world.try_resource::<Interactables>() else {
            drop(self.effects.begin(scene));
            return self.set_mirrors(BTreeMap::new(), scene).and(failures.finish());
        };
        stale.extend(rebuilt.into_iter().chain(self.early.drain(..)));
        self.early.extend(sim.changed().filter_map(|handle| entity_of(world, handle)));
        stale.extend(&self.early);

        for entity in stale {
            let drawn = self.refresh(world, sim, entity, scene);
            failures.note(drawn.with_context(|| format!("cannot draw {}", world.describe(entity))));
        }
        let shows = |handle| {
            entity_of(world, handle).is_some_and(|entity| self.looks.contains_key(&entity))
        };
        let emitters: Vec<_> =
            sim.emitters().into_iter().filter(|e| shows(e.emitter.object())).collect();
        let mirrors =
            sim.mirrors(eye).into_iter().filter(|mirror| shows(mirror.mirror.object())).map(
                |mirror| {
                    let up = if mirror.normal.xz().norm() < 1e-3 { -Vec3::z() } else { UP };
                    let pose = Transform::at(mirror.center)
                        .with_rotation(playhouse_math::Quat::face_towards(&mirror.normal, &up));
                    (mirror.mirror, (Mirror::new(mirror.width, mirror.height), pose))
                },
            );
        let mirrors = mirrors.collect();
        failures.note(self.set_mirrors(mirrors, scene));
        let mut frame = self.effects.begin(scene);
        particles::draw(&emitters, sim.time(), &mut frame);
        for (entity, outline) in world.query_ref::<(Entity, &Outline)>() {
            let look = self.looks.get(&entity);
            let look = look.filter(|_| world.is_component_enabled::<Outline>(entity));
            for handle in look.into_iter().flat_map(Look::handles) {
                frame.outline(outline, handle)?;
            }
        }
        failures.finish()
    }

    fn forget(&mut self, entity: Entity, scene: &mut Scene) -> Result {
        self.animated.remove(&entity);
        self.looks.remove(&entity).map_or(Ok(()), |look| look.remove(scene))
    }

    fn refresh(
        &mut self,
        world: &World,
        sim: &Interactables,
        entity: Entity,
        scene: &mut Scene,
    ) -> Result {
        let object = shown_object(world, sim, entity);
        if self
            .looks
            .get(&entity)
            .is_some_and(|look| object.is_none_or(|object| !look.is_of(object)))
        {
            self.forget(entity, scene)?;
        }
        let Some(object) = object else { return Ok(()) };
        self.stand_ins.add_for(object.spec(), scene)?;
        let mut context =
            piece::DrawContext { world, sim, object, meshes: &mut self.meshes, scene };
        let mut built = Ok(());
        let look = self.looks.entry(entity).or_insert_with(|| {
            let mut look = Look::new(object);
            built = look.build(&mut context);
            look
        });
        if look.is_animated() {
            self.animated.insert(entity);
        }
        built.and(look.refresh(&mut context))
    }

    fn set_mirrors(
        &mut self,
        wanted: BTreeMap<MemberHandle<MirrorSpec>, (Mirror, Transform)>,
        scene: &mut Scene,
    ) -> Result {
        let is_gone =
            |key: &_, shown: &mut (_, Mirror)| wanted.get(key).is_none_or(|new| new.0 != shown.1);
        for (_, (handle, _)) in self.mirrors.extract_if(.., is_gone) {
            scene.remove(handle)?;
        }
        for (key, (mirror, pose)) in wanted {
            let shown =
                self.mirrors.entry(key).or_insert_with(|| (scene.add(&mirror, pose), mirror));
            scene.set_matrix(shown.0, &pose.matrix())?;
        }
        Ok(())
    }
}

fn shown_object<'a>(
    world: &World,
    sim: &'a Interactables,
    entity: Entity,
) -> Option<&'a PlacedObject> {
    let it = world.try_get::<Interactive>(entity)?;
    let shows = world.is_shown(entity) && world.is_component_enabled::<Interactive>(entity);
    sim.get(it.handle().filter(|_| shows)?)
}
