//! What the cameras besides the view's own draw: panes, and feeds that sprites show.

use playhouse_components::{Component, Entity, Result, World};
use playhouse_math::__sort::CompactSort;
use playhouse_render::{
    AssetId, Camera, Image, Pane, Renderer, Scene, SceneHandle, Sprite, TextureCamera, Visibility,
};

use super::sync::SceneSync;
use crate::View;
use crate::view::{followed_camera, pose_of};

fn shown<T: Component>(world: &World) -> impl Iterator<Item = (Entity, &T)> {
    let all = world.query_ref::<(Entity, &T)>().into_iter();
    all.filter(|&(it, _)| world.is_shown(it) && world.is_component_enabled::<T>(it))
}

/// Gives the scene the cameras that have panes, under which the view fills the field unless its
/// own camera is one of them.
pub(super) fn set_panes(world: &World, view: &View, scene: &mut Scene) {
    let mut panes: Vec<_> = shown::<Pane>(world).collect();
    panes.compact_sort_by_key(|&(entity, _)| world.order(entity));
    let own = if panes.is_empty() { None } else { followed_camera(world, view).map(|it| it.0) };
    let mut drawn = Vec::new();
    if !panes.is_empty() && panes.iter().all(|&(entity, _)| Some(entity) != own) {
        drawn.push((Pane::default(), view.camera, view.transform));
    }
    for (entity, &pane) in panes {
        match world.get::<Camera>(entity) {
            Ok(_) if Some(entity) == own => drawn.push((pane, view.camera, view.transform)),
            Ok(&camera) if world.is_component_enabled::<Camera>(entity) => {
                drawn.extend(pose_of(world, entity).map(|pose| (pane, camera, pose)));
            }
            _ => {}
        }
    }
    scene.set_panes(drawn);
}

/// The handles that have been given a visibility.
#[derive(Default)]
pub(super) struct Visibilities(Vec<SceneHandle>);

impl Visibilities {
    pub fn update(&mut self, world: &World, sync: &SceneSync, scene: &mut Scene) -> Result {
        let mut given = Vec::with_capacity(self.0.len());
        for (entity, &visibility) in shown::<Visibility>(world) {
            for handle in sync.handles(entity) {
                scene.set_visibility(handle, visibility)?;
                given.push(handle);
            }
        }
        given.sort_unstable();
        for handle in std::mem::replace(&mut self.0, given) {
            if self.0.binary_search(&handle).is_err() && scene.contains(handle) {
                scene.set_visibility(handle, Visibility::default())?;
            }
        }
        Ok(())
    }
}

/// What each texture camera whose target a sprite shows sees now, by the id of that target. The
/// target's own pixels are state, and so are never changed.
pub(super) fn feeds(
    world: &World,
    renderer: &mut Renderer,
    scene: &mut Scene,
) -> Result<Vec<(AssetId, Image)>> {
    let mut feeds = Vec::new();
    for (entity, feed) in shown::<TextureCamera>(world).filter(|(_, feed)| feed.visible) {
        let target = feed.target.id();
        if shown::<Sprite>(world).any(|(_, sprite)| sprite.visible && sprite.image.id() == target)
            && let Some(pose) = pose_of(world, entity)
        {
            feeds.push((target, renderer.photograph(scene, feed, &pose)?));
        }
    }
    Ok(feeds)
}
