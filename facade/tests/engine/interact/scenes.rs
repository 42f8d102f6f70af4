//! The scenes of the replays in `fixtures/interact`, which the first release recorded.

use playhouse::interactables::{Motion, PartSpec, VisualSpec};
use playhouse::prelude::*;

/// A door whose own point, its middle, is 1 m up.
pub fn door(id: &str) -> Interactive {
    let leaf = PartSpec::new("leaf", Motion::hinge(1.5)).pivot([-0.5, 0.0, 0.0]).label("door");
    let wood =
        VisualSpec::new().bounds([-0.5, 0.0, -0.02, 0.5, 2.0, 0.02]).part("leaf").solid(true);
    Interactive::new(ObjectSpec::new("door").part(leaf).visual(wood)).with_id(id)
}

/// A player who looks level at a door from 0.8 m.
pub fn close_to_a_door(world: &mut World) -> Result {
    world.spawn(door("front"))?;
    world.spawn((Interactor::default(), Camera::default(), pos(0.0, 1.7, 0.8), "player")).map(drop)
}

/// A guard at a locked door, and a player at another.
pub fn guard_and_player(world: &mut World) -> Result {
    world.spawn((door("cell"), Lock::default(), pos(9.0, 0.0, 0.0)))?;
    world.spawn((Interactor::new("guard"), pos(9.0, 1.0, 1.0), "guard"))?;
    world.spawn(door("front"))?;
    world.spawn((Interactor::default(), Camera::default(), pos(0.0, 1.0, 1.0), "player")).map(drop)
}
