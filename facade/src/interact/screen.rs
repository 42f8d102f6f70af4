//! Whose HUD is on the screen, and where.

use playhouse_components::{Enabled, Entity, World};
use playhouse_math::Rect;

use super::interactor::Interactor;
use super::player;
use crate::GameExt;

/// The HUD's sizes are for a field this tall, and scale with it.
const HEIGHT: f32 = 540.0;

/// How many of the view's logical units one of the HUD's is.
pub(super) fn scale(world: &World) -> f32 {
    world.view().size().y / HEIGHT
}

/// The whole screen, in the HUD's units.
pub(super) fn whole(world: &World) -> Rect {
    let size = world.view().size() / scale(world);
    Rect::new(0.0, 0.0, size.x, size.y)
}

/// Each interactor that is shown, with its column of the screen: the player's, or a second player's
/// if the first has no HUD, and every other that names its local player.
pub(super) fn columns(world: &World) -> Vec<(Entity, &Interactor, Rect)> {
    let all = world.query_ref::<(Entity, &Interactor)>().filter::<Enabled<Interactor>>();
    let player = player::find(world);
    let mut shown: Vec<_> = (all.into_iter())
        .filter(|&(entity, me)| {
            me.hud && (player == Some(entity) || player::reads_input(world, player, entity))
        })
        .collect();
    let first = shown.iter().map(|it| it.0).min_by_key(|&entity| player != Some(entity));
    shown.retain(|(entity, me)| Some(*entity) == first || me.player.is_some());
    shown.sort_by_key(|(_, me)| me.player);
    let screen = whole(world);
    let width = screen.width / shown.len() as f32;
    let column = |index: usize| Rect::new(width * index as f32, 0.0, width, screen.height);
    shown.into_iter().enumerate().map(|(index, (entity, me))| (entity, me, column(index))).collect()
}
