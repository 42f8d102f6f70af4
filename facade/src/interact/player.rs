//! Which of several interactors is the player's, and so has the keys and the screen.

use std::collections::BTreeMap;

use playhouse_components::{Entity, World};
use playhouse_interactables::Interactables;
use playhouse_kernel::{PlayerInput, PluginExt};
use playhouse_render::Camera;

use super::interactor::{DEFAULT_ACTION, Interactor};
use crate::objects::running;
use crate::objects::travel::lineage;
use crate::{Follow, GameExt, ViewTarget};

/// The signs that an interactor is the player's, the strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Signs {
    is_not_scripted: bool,
    /// This comes before running, so that a cutscene does not hand the keys to a guard.
    is_viewed_through: bool,
    is_enabled: bool,
    is_not_paused: bool,
    has_action: bool,
    is_named_player: bool,
    has_hud: bool,
    has_default_action: bool,
}

/// The view's camera, what that is a part of, and what any of those follows.
fn view_holders(world: &World) -> Vec<Entity> {
    let is_enabled = |&camera: &Entity| world.is_component_enabled::<Camera>(camera);
    let camera = match world.view().target {
        ViewTarget::FirstCamera => {
            let cameras = world.query_ref::<Entity>().with::<Camera>().into_iter();
            cameras.filter(is_enabled).min_by_key(|&camera| world.order(camera))
        }
        ViewTarget::Object(object) => {
            world.components_of::<Camera>(object).map(|it| it.0).find(is_enabled).or(Some(object))
        }
        _ => None,
    };
    let holders = || camera.into_iter().flat_map(|camera| lineage(world, camera));
    let followed = holders().filter_map(|it| world.try_get::<Follow>(it)?.target.get());
    holders().chain(followed.flat_map(|it| lineage(world, it))).collect()
}

/// The entity of the player's interactor: the only one, or the one with the strongest signs.
pub(super) fn find(world: &World) -> Option<Entity> {
    let all = || world.query_ref::<(Entity, &Interactor)>().into_iter();
    if world.count::<Interactor>() < 2 {
        return all().next().map(|(entity, _)| entity);
    }
    let holders = view_holders(world);
    let signs = |entity: Entity, it: &Interactor| Signs {
        is_not_scripted: it.hud || !it.action.is_empty(),
        is_viewed_through: holders.contains(&world.owner(entity).unwrap_or(entity)),
        is_enabled: world.is_component_enabled::<Interactor>(entity),
        is_not_paused: !world.is_paused(entity),
        has_action: !it.action.is_empty(),
        is_named_player: it.actor == Interactables::PLAYER,
        has_hud: it.hud,
        has_default_action: it.action == DEFAULT_ACTION,
    };
    let rank = |&(entity, it): &(Entity, &Interactor)| {
        (signs(entity, it), std::cmp::Reverse(world.order(entity)))
    };
    let (player, own) = all().max_by_key(rank)?;
    let best = signs(player, own);
    let is_rival = |&(entity, it): &(Entity, &Interactor)| {
        entity != player
            && it.player.is_none()
            && signs(entity, it) == best
            && it.action == own.action
    };
    if let Some((_, rival)) = all().find(is_rival).filter(|_| best.has_action && best.is_enabled) {
        world.warn_once(format_args!(
            "the Interactors {:?} and {:?} both have the action {:?}, and only the first gets \
                 it; make the other with `Interactor::scripted`, or give it an `action` of its own",
            own.actor, rival.actor, own.action
        ));
    }
    Some(player)
}

/// Whether an interactor answers to its action: the player's does, and so does a second player's,
/// which has an action or a local player of its own. `use` is what a guard's has by default, so that does not count.
pub(super) fn reads_input(world: &World, player: Option<Entity>, entity: Entity) -> bool {
    let Some(it) = world.try_get::<Interactor>(entity).filter(|it| !it.action.is_empty()) else {
        return false;
    };
    let is_taken = player
        .and_then(|player| world.try_get::<Interactor>(player))
        .is_some_and(|player| player.action == it.action);
    let was_chosen = it.action != DEFAULT_ACTION || it.actor == Interactables::PLAYER;
    player == Some(entity) || it.player.is_some() || was_chosen && !is_taken
}

/// The running interactors that answer to input.
pub(super) fn listeners(world: &World) -> Vec<Entity> {
    let player = find(world);
    let all = running::<Interactor>(world).into_iter();
    all.filter(|&entity| reads_input(world, player, entity)).collect()
}

/// The listeners whose buttons no keypad has taken.
pub(super) fn free_listeners(world: &World) -> Vec<Entity> {
    let is_free =
        |&it: &Entity| world.try_get::<Interactor>(it).is_some_and(|me| me.typing.is_none());
    listeners(world).into_iter().filter(is_free).collect()
}

/// The devices of an interactor's local player, or all of them if it names none.
pub(super) fn input(world: &World, user: Entity) -> PlayerInput<'_> {
    world.input().player_or_all(world.try_get::<Interactor>(user).and_then(|it| it.player))
}

/// Whether the view looks through an entity, or follows it.
pub(super) fn is_viewed_through(world: &World, entity: Entity) -> bool {
    view_holders(world).contains(&world.owner(entity).unwrap_or(entity))
}

/// The simulation knows who is on a seat only by name.
pub(super) fn warn_of_shared_names(world: &World) {
    if world.count::<Interactor>() < 2 {
        return;
    }
    let mut counts = BTreeMap::<&str, usize>::new();
    for it in
        running::<Interactor>(world).into_iter().filter_map(|it| world.try_get::<Interactor>(it))
    {
        *counts.entry(&it.actor).or_default() += 1;
    }
    for (name, _) in counts.into_iter().filter(|&(_, count)| count > 1) {
        world.warn_once(format_args!(
            "several Interactors are named {name:?}, so they would share a seat; give each its \
                 own name with `Interactor::new` or `Interactor::scripted`"
        ));
    }
}
