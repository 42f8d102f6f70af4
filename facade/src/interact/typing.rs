//! An interactor's time at a keypad, in which it neither walks nor looks about.

use playhouse_components::{Component, Entity, Result, World};
use playhouse_interactables::{KeypadSpec, MemberHandle};
use playhouse_math::Vec3;
use serde::{Deserialize, Serialize};

use crate::GameExt;
use crate::controls::{ChaseCamera, FirstPerson, ThirdPerson};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Typing {
    pub keypad: MemberHandle<KeypadSpec>,
    /// The place among the keys of the one that the pad or the arrows would press.
    pub focus: usize,
    /// Where the keypad was used.
    pub position: Vec3,
    /// Whether it disabled a `FirstPerson`, and a `ThirdPerson`.
    froze: [bool; 2],
    /// The entity whose `ChaseCamera` it disabled.
    froze_camera: Option<Entity>,
    freed_cursor: bool,
}

/// The chase camera that the user's devices would turn, and whose click would take the cursor.
fn camera_of(world: &World, user: Entity) -> Option<Entity> {
    let player = world.try_get::<ThirdPerson>(user).map(|it| it.player);
    let follows = |it: &ChaseCamera| match it.target {
        Some(target) => target == user,
        None => player.is_some_and(|player| it.player.is_none() || it.player == player),
    };
    let mut all = world.query_ref::<(Entity, &ChaseCamera)>().into_iter();
    let is_on = |camera| world.is_component_enabled::<ChaseCamera>(camera);
    all.find(|&(camera, it)| is_on(camera) && follows(it)).map(|it| it.0)
}

/// Returns whether that is a change.
fn set_enabled<T: Component>(world: &mut World, entity: Entity, on: bool) -> Result<bool> {
    let changes = world.has::<T>(entity) && world.is_component_enabled::<T>(entity) != on;
    if changes {
        world.set_component_enabled::<T>(entity, on)?;
    }
    Ok(changes)
}

impl Typing {
    pub fn begin(
        world: &mut World,
        user: Entity,
        (keypad, position): (MemberHandle<KeypadSpec>, Vec3),
        has_mouse: bool,
    ) -> Result<Self> {
        let freed_cursor = has_mouse && world.input().is_cursor_captured();
        if freed_cursor {
            world.input_mut().release_cursor();
        }
        let froze = [
            set_enabled::<FirstPerson>(world, user, false)?,
            set_enabled::<ThirdPerson>(world, user, false)?,
        ];
        let froze_camera = camera_of(world, user);
        if let Some(camera) = froze_camera {
            set_enabled::<ChaseCamera>(world, camera, false)?;
        }
        Ok(Self { keypad, focus: 0, position, froze, froze_camera, freed_cursor })
    }

    pub fn end(self, world: &mut World, user: Entity) -> Result {
        if let Some(camera) = self.froze_camera {
            set_enabled::<ChaseCamera>(world, camera, true)?;
        }
        if !world.is_alive(user) {
            return Ok(());
        }
        if self.freed_cursor {
            world.input_mut().capture_cursor();
        }
        if self.froze[0] {
            set_enabled::<FirstPerson>(world, user, true)?;
        }
        if self.froze[1] {
            set_enabled::<ThirdPerson>(world, user, true)?;
        }
        Ok(())
    }
}
