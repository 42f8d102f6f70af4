//! Keeps the renderer's scene equal to the world, touching only what has changed.

use playhouse_components::{Change, Component, Entity, Result, Watcher, World, WorldMatrices};
use playhouse_math::Mat4;
use playhouse_render::looks::Probe;
use playhouse_render::{
    Light, Mesh, Mirror, ModelInstance, Node, Scene, SceneHandle, SceneItem, TextureCamera,
};

/// The scene's copies of one type of component.
struct Copies<T: Component> {
    watcher: Watcher<T>,
    /// By entity index; `None` where there is no component or it does not show.
    handles: Vec<Option<SceneHandle>>,
}

trait KeepsCopies {
    fn update(&mut self, world: &World, matrices: &WorldMatrices, scene: &mut Scene) -> Result;

    /// The scene's copy of the entity's component, if it has one.
    fn handle(&self, entity: Entity) -> Option<SceneHandle>;
}

impl<T: Component> KeepsCopies for Copies<T>
where
    for<'a> &'a T: Into<SceneItem<'a>>,
{
    fn update(&mut self, world: &World, matrices: &WorldMatrices, scene: &mut Scene) -> Result {
        let Self { watcher, handles } = self;
        let mut outcome = Ok(());
        watcher.poll(world, |change| {
            let (entity, item): (Entity, _) = match change {
                Change::Added(entity, item) | Change::Changed(entity, item) => {
                    let shows = world.is_shown(entity) && world.is_component_enabled::<T>(entity);
                    (entity, shows.then_some(item))
                }
                Change::Removed(entity) => (entity, None),
            };
            let index = entity.index() as usize;
            if handles.len() <= index {
                handles.resize(index + 1, None);
            }
            let done = match (handles[index], item) {
                (Some(handle), Some(item)) => scene.update(handle, item),
                (Some(handle), None) => {
                    handles[index] = None;
                    scene.remove(handle)
                }
                (None, item) => {
                    handles[index] = item.map(|item| scene.add(item, matrices.get(entity)));
                    Ok(())
                }
            };
            if done.is_err() {
                outcome = done;
            }
        });
        if !handles.is_empty() {
            for &entity in matrices.changed() {
                if let Some(&Some(handle)) = handles.get(entity.index() as usize)
                    && world.is_alive(entity)
                {
                    scene.set_matrix(handle, matrices.get(entity))?;
                }
            }
        }
        Ok(outcome?)
    }

    fn handle(&self, entity: Entity) -> Option<SceneHandle> {
        *self.handles.get(entity.index() as usize)?
    }
}

fn copies<T: Component>() -> Box<dyn KeepsCopies>
where
    for<'a> &'a T: Into<SceneItem<'a>>,
{
    Box::new(Copies::<T> { watcher: Watcher::new(), handles: Vec::new() })
}

/// Follows every kind of component that the world pass draws.
pub(super) struct SceneSync {
    matrices: WorldMatrices,
    kinds: [Box<dyn KeepsCopies>; 7],
}

impl SceneSync {
    pub fn new() -> Self {
        let kinds = [
            copies::<Mesh>(),
            copies::<Light>(),
            copies::<ModelInstance>(),
            copies::<Node>(),
            copies::<Mirror>(),
            copies::<TextureCamera>(),
            copies::<Probe>(),
        ];
        Self { matrices: WorldMatrices::new(), kinds }
    }

    pub fn update(&mut self, world: &World, scene: &mut Scene) -> Result {
        self.matrices.update(world);
        self.kinds.iter_mut().try_for_each(|kind| kind.update(world, &self.matrices, scene))
    }

    /// The scene's copies of an object's components.
    pub fn handles(&self, object: Entity) -> impl Iterator<Item = SceneHandle> {
        self.kinds.iter().filter_map(move |kind| kind.handle(object))
    }

    /// Places the scene's copies of an object's components at its world matrix, times `offset`.
    pub fn displace(&self, object: Entity, offset: Option<Mat4>, scene: &mut Scene) -> Result {
        for handle in self.handles(object) {
            let matrix = self.matrices.get(object);
            scene.set_matrix(handle, &offset.map_or(*matrix, |offset| offset * matrix))?;
        }
        Ok(())
    }
}
