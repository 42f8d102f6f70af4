//! The moving, solid parts of interactive objects, which are all doors to an agent.

use playhouse_components::{Entity, World};
use playhouse_interactables::{MemberHandle, PartSpec};
use playhouse_math::Transform;
use playhouse_navigation::Gate;

use super::place::{Door, Place};
use crate::interact::{InteractExt, Interactive};

/// The poses that stand for a door's whole swing.
const SWING_POSES: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum DoorState {
    /// Closed, closing or ajar.
    Closed,
    Opening,
    Open,
}

impl Door {
    pub fn part(self, world: &World) -> Option<MemberHandle<PartSpec>> {
        let object = world.try_get::<Interactive>(self.object)?.handle()?;
        world.interactables().find((object, self.index)).ok()
    }

    pub fn state(self, world: &World) -> Option<DoorState> {
        let (sim, part) = (world.interactables(), self.part(world)?);
        let (t, target) = (sim.part_t(part).ok()?, sim.part_target(part).ok()?);
        Some(if target < (0.9 * sim.part_limit(part).ok()?).max(0.1) {
            DoorState::Closed
        } else if t < 0.97 * target {
            DoorState::Opening
        } else {
            DoorState::Open
        })
    }
}

/// A gate for each part of an object where it is when closed, and one where it is when open.
pub(super) fn gates(world: &World, object: Entity) -> Vec<(Place, Gate)> {
    let doors = (0..).map(|index| Door { object, index });
    let both = doors.map_while(|door| Some((door, door.part(world)?))).flat_map(|(door, part)| {
        let limit = world.interactables().part_limit(part).unwrap_or(1.0);
        [(Place::Doorway(door), 0.0), (Place::OpenLeaf(door), limit)]
            .map(|(place, t)| (place, add_pose(Gate::default(), world, part, t)))
    });
    both.filter(|(_, gate)| *gate != Gate::default()).collect()
}

/// The room that a part and the rest of its group pass through.
pub(super) fn swing(world: &World, part: MemberHandle<PartSpec>) -> Gate {
    let (sim, mut swing) = (world.interactables(), Gate::default());
    let group = |part| sim.member::<PartSpec>(part).ok().and_then(|it| it.group.as_ref());
    let parts = (0_usize..).map_while(|index| sim.find::<PartSpec>((part.object(), index)).ok());
    for it in parts.filter(|&it| it == part || group(part).is_some() && group(it) == group(part)) {
        let limit = sim.part_limit(it).unwrap_or(1.0);
        for pose in 0..=SWING_POSES {
            swing = add_pose(swing, world, it, limit * f32::from(pose) / f32::from(SWING_POSES));
        }
    }
    swing
}

fn add_pose(gate: Gate, world: &World, part: MemberHandle<PartSpec>, t: f32) -> Gate {
    let boxes = world.interactables().part_colliders_at(part, t).into_iter().flatten();
    boxes.fold(gate, |gate, it| {
        gate.and(it.half * 2.0, Transform::at(it.center).with_rotation(it.rotation))
    })
}
