//! A player who sees through their own eyes.

use playhouse_collision::Character;
use playhouse_components::{Actor, EndReason, Entity, Hooks, Restored, Result, World};
use playhouse_kernel::PlayerId;
use playhouse_math::{Euler, Vec3, pos};
use playhouse_render::Camera;
use serde::{Deserialize, Serialize};

use super::agility::{Agility, JumpButton};
use super::crouch::Crouch;
use super::settings::{LARGEST, check};
use super::{actions, events};
use crate::{Component, GameExt};

/// Just short of straight up, in radians.
const STEEPEST: f32 = 1.55;

/// Walks, runs, jumps and looks about as the player says.
///
/// It moves its object's [`Character`], and adds one of human size if there is none; the object's
/// position is the middle of that capsule. It looks through the first attached [`Camera`]. One on
/// the object itself becomes an attachment, and with neither it attaches its own.
///
/// The object's rotation is the way that it faces, so a game may turn it. While the `Character` is
/// disabled, as on a seat, it only looks.
///
/// It emits [`Jumped`](super::Jumped), [`Landed`](super::Landed) and [`Footstep`](super::Footstep).
///
/// | name | unless the game binds it | on a pad | does |
/// |---|---|---|---|
/// | `move_x`, `move_y` | A and D; S and W | left stick | walks |
/// | `look_x`, `look_y` | the arrows | right stick | turns, as the captured mouse does |
/// | `run` | Shift | left bumper, or the left stick pressed | runs |
/// | `jump` | Space | south | jumps |
/// | `crouch`, `toggle_crouch` | C or left Ctrl; none | none; the right stick pressed | crouches, if it was made [`crouching`](Self::crouching) |
/// | `free_cursor`, `capture_cursor` | Escape; the primary button | | lets go of the mouse, and takes it again |
///
/// ```
/// use playhouse::prelude::*;
///
/// let mut engine = Engine::builder()
///     .level("field", |world| {
///         world.spawn((Collider::cuboid(40.0, 1.0, 40.0).solid(), pos(0.0, -0.5, 0.0)))?;
///         world.spawn((FirstPerson::default(), pos(0.0, 0.9, 0.0))).map(drop)
///     })
///     .headless()?;
/// engine.press(Key::W);
/// engine.advance(60)?;
/// assert!((engine.world().view().transform.position.z + 3.0).abs() < 0.1);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(hooks, restored, save, name = "playhouse.FirstPerson")]
#[serde(default, rename(serialize = "FirstPerson+noise+player+crouch+agility"))]
#[non_exhaustive]
pub struct FirstPerson {
    /// In metres a second. Default: 3.
    pub walk_speed: f32,
    /// In metres a second. Default: 6.
    pub run_speed: f32,
    /// Metres from the top of the capsule down to the eye. Default: 0.15.
    pub eye_depth: f32,
    /// Radians turned for each count of the mouse; at 0 the cursor is left alone. Default: 0.0022.
    pub sensitivity: f32,
    /// Radians a second turned by `look_x` and `look_y`. Default: 2.
    pub turn_speed: f32,
    /// Whether moving the mouse forward looks down. Default: false.
    pub invert_y: bool,
    /// Radians above the horizon, within ±1.55. Default: 0.
    pub pitch: f32,
    /// Whether the character's walk is its doing.
    #[component(skip)]
    driving: bool,
    /// Multiplies how far a [`Hearing`](crate::gameplay::Hearing) hears its steps and landings. Default: 1.
    #[serde(skip_serializing_if = "is_one")]
    pub noise: f32,
    /// The local player whom it obeys. Default: none, which is every device.
    #[component(skip)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
    #[component(skip)]
    #[serde(skip_serializing_if = "Option::is_none")]
    crouch: Option<Crouch>,
    #[component(skip)]
    #[serde(skip_serializing_if = "Option::is_none")]
    agility: Option<Agility>,
}

fn is_one(number: &f32) -> bool {
    *number == 1.0
}

impl Default for FirstPerson {
    fn default() -> Self {
        Self {
            walk_speed: 3.0,
            run_speed: 6.0,
            eye_depth: 0.15,
            sensitivity: 0.0022,
            turn_speed: 2.0,
            invert_y: false,
            pitch: 0.0,
            driving: false,
            noise: 1.0,
            player: None,
            crouch: None,
            agility: None,
        }
    }
}

impl FirstPerson {
    /// Sets how fast it walks and runs, in metres a second.
    #[must_use]
    pub fn speeds(self, walk_speed: f32, run_speed: f32) -> Self {
        Self { walk_speed, run_speed, ..self }
    }

    /// Sets the radians turned for each count of the mouse. At 0 the cursor is left alone.
    #[must_use]
    pub fn sensitivity(self, sensitivity: f32) -> Self {
        Self { sensitivity, ..self }
    }

    /// Sets how far above the horizon it looks, in radians.
    #[must_use]
    pub fn pitch(self, pitch: f32) -> Self {
        Self { pitch, ..self }
    }

    /// Multiplies how far its steps and landings are heard.
    #[must_use]
    pub fn noise(self, noise: f32) -> Self {
        Self { noise, ..self }
    }

    /// Obeys one local player alone.
    #[must_use]
    pub fn player(self, player: impl Into<PlayerId>) -> Self {
        Self { player: Some(player.into()), ..self }
    }

    /// Has it gain and lose speed at `acceleration` m/s², and at the share `air_control` of that
    /// in the air. By default it starts and stops at once.
    #[must_use]
    pub fn accelerating(mut self, acceleration: f32, air_control: f32) -> Self {
        self.agility.get_or_insert_default().acceleration = Some((acceleration, air_control));
        self
    }

    /// Sets how many more times it can jump before it lands. Default: 0.
    #[must_use]
    pub fn air_jumps(mut self, air_jumps: u32) -> Self {
        self.agility.get_or_insert_default().air_jumps = air_jumps;
        self
    }

    /// Sets the share of a held jump's height which the shortest tap reaches. Default: 1.
    #[must_use]
    pub fn short_jump(mut self, short_jump: f32) -> Self {
        self.agility.get_or_insert_default().short_jump = short_jump;
        self
    }

    /// Sets how many seconds before landing a jump may be pressed, and still happen. Default: 0.
    #[must_use]
    pub fn jump_buffer(mut self, seconds: f32) -> Self {
        self.agility.get_or_insert_default().jump_buffer = seconds;
        self
    }

    /// Lets it crouch to 1 m tall, and creep at 1.5 m/s. It stays down until there is room to stand.
    #[must_use]
    pub fn crouching(self) -> Self {
        self.crouching_to(1.0, 1.5)
    }

    /// Lets it crouch to `height` metres tall, and creep at `speed` metres a second.
    #[must_use]
    pub fn crouching_to(self, height: f32, speed: f32) -> Self {
        Self { crouch: Some(Crouch::new(height, speed)), ..self }
    }

    /// Whether it is crouched, by choice or for want of room.
    pub fn is_crouching(&self) -> bool {
        self.crouch.as_ref().is_some_and(Crouch::is_down)
    }

    /// Keeps it down from its next tick on or lets it up, as `toggle_crouch` does.
    ///
    /// # Errors
    /// If it was not made [`crouching`](Self::crouching).
    pub fn set_crouching(&mut self, down: bool) -> Result {
        let crouch = self.crouch.as_mut();
        let crouch = crouch.ok_or("this FirstPerson cannot crouch; make it with `crouching()`")?;
        crouch.is_toggled = down;
        Ok(())
    }

    fn check(&self) -> Result {
        check([
            ("walk_speed", self.walk_speed, 0.0),
            ("run_speed", self.run_speed, 0.0),
            ("eye_depth", self.eye_depth, -LARGEST),
            ("sensitivity", self.sensitivity, 0.0),
            ("turn_speed", self.turn_speed, 0.0),
            ("pitch", self.pitch, -LARGEST),
            ("noise", self.noise, 0.0),
        ])?;
        self.agility.as_ref().map_or(Ok(()), Agility::check)?;
        Ok(self.crouch.as_ref().map_or(Ok(()), Crouch::check)?)
    }

    fn lose_speed(&mut self) {
        self.agility.iter_mut().for_each(Agility::reset);
    }

    fn bind(&self, world: &mut World) {
        use actions::{crouching, cursor, looking, moving, running_and_jumping};
        let always = [moving(), looking(), running_and_jumping(), cursor()];
        actions::bind(world, always.into_iter().chain(self.crouch.map(|_| crouching())));
    }

    fn uses_mouse(&self) -> bool {
        self.sensitivity != 0.0
    }

    /// Turns by the input, and returns the new yaw.
    fn look(&mut self, me: &mut Actor) -> Result<f32> {
        let input = me.input().player_or_all(self.player);
        let axis_turn = self.turn_speed * me.time().unscaled_dt();
        let turn = actions::turn(input, self.sensitivity, self.invert_y, axis_turn);
        self.pitch += turn.y;
        let yaw = me.transform()?.euler().yaw - turn.x;
        if turn.x != 0.0 {
            me.transform_mut()?.rotation = Euler::new(0.0, yaw, 0.0).into();
        }
        Ok(me.world_transform()?.euler().yaw)
    }

    fn walk(&mut self, me: &mut Actor, yaw: f32, dt: f32) -> Result {
        if !me.is_component_enabled::<Character>() {
            self.lose_speed();
            return Ok(());
        }
        let (id, world) = (me.id(), me.world_mut());
        if let Some(crouch) = &mut self.crouch {
            let input = world.input().player_or_all(self.player);
            crouch.is_toggled ^= input.pressed("toggle_crouch");
            crouch.update(world, id, input.down("crouch"), dt)?;
        }
        let input = world.input().player_or_all(self.player);
        let speed = match self.crouch.filter(Crouch::is_down) {
            Some(crouch) => crouch.speed,
            None if input.down("run") => self.run_speed,
            None => self.walk_speed,
        };
        let wish = actions::wish(input, speed, yaw);
        let button = JumpButton { is_pressed: input.pressed("jump"), is_held: input.down("jump") };
        let body = world.get_mut::<Character>(id)?;
        self.driving = true;
        let jumped = match &mut self.agility {
            Some(agility) => agility.drive(body, wish, button, dt),
            None => {
                body.walk(wish);
                (button.is_pressed && body.jump()).then_some(false)
            }
        };
        jumped.map_or(Ok(()), |in_air| events::note_jump(world, id, in_air))
    }

    /// Stands up and looks `pitch` radians above the horizon, as after a respawn.
    pub(super) fn reset(&mut self, world: &mut World, id: Entity, pitch: f32) -> Result {
        self.pitch = pitch;
        self.lose_speed();
        if let Some(crouch) = &mut self.crouch {
            crouch.reset(world, id)?;
        }
        self.place_eye(world, id)
    }

    fn place_eye(&mut self, world: &mut World, id: Entity) -> Result {
        self.pitch = self.pitch.clamp(-STEEPEST, STEEPEST);
        let top = world.try_get::<Character>(id).map_or(0.0, |it| it.radius + it.height / 2.0);
        let top = top + self.crouch.map_or(0.0, |crouch| crouch.eye_lag);
        let eye = world.components_of::<Camera>(id).map(|(eye, _)| eye).find(|&eye| eye != id);
        if let Some(eye) = eye {
            *world.transform_mut(eye)? =
                pos(0.0, top - self.eye_depth, 0.0).with_rotation(Euler::new(self.pitch, 0.0, 0.0));
        }
        Ok(())
    }
}

/// Stops the walk of each player whose controller has been disabled, as for a cutscene.
pub(super) fn halt_disabled(world: &mut World) {
    let all = world.query_ref::<(Entity, &FirstPerson)>().into_iter();
    let off = all.filter(|&(it, me)| me.driving && !world.is_component_enabled::<FirstPerson>(it));
    for entity in off.map(|(entity, _)| entity).collect::<Vec<_>>() {
        crate::objects::travel::halt(world, entity);
        if let Some(me) = world.try_get_mut::<FirstPerson>(entity) {
            me.driving = false;
            me.lose_speed();
        }
    }
}

impl Hooks for FirstPerson {
    fn begin(&mut self, me: &mut Actor) -> Result {
        self.check()?;
        self.bind(me.world_mut());
        if self.uses_mouse() {
            me.input_mut().capture_cursor();
        }
        if !me.has::<Character>() {
            me.insert(Character::new())?;
        }
        // The body stays upright: a tilt, as from `looking_at`, goes to the eye.
        let Euler { pitch, yaw, .. } = me.transform()?.euler();
        self.pitch += pitch;
        me.transform_mut()?.rotation = Euler::new(0.0, yaw, 0.0).into();
        if me.has::<Camera>() {
            let camera = me.take::<Camera>()?;
            me.attach(camera)?;
        } else if me.component::<Camera>().is_none() {
            me.attach(Camera::default())?;
        }
        let id = me.id();
        self.place_eye(me.world_mut(), id)
    }

    fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        self.check()?;
        if self.uses_mouse() {
            actions::follow_cursor_keys(me.world_mut(), self.player);
        }
        let yaw = self.look(me)?;
        self.walk(me, yaw, dt)?;
        let id = me.id();
        self.place_eye(me.world_mut(), id)
    }

    fn end(&mut self, me: &mut Actor, reason: EndReason) -> Result {
        if self.uses_mouse() {
            actions::release_cursor(me.world_mut(), self.player);
        }
        if let Some(body) = me.try_get_mut::<Character>() {
            body.walk(Vec3::zeros());
        }
        let id = me.id();
        match &mut self.crouch {
            Some(crouch) if reason == EndReason::Removed => crouch.reset(me.world_mut(), id),
            _ => Ok(()),
        }
    }

    fn inspect(&self) -> Option<String> {
        Some(format!("{} or {} m/s, pitch {:.2}", self.walk_speed, self.run_speed, self.pitch))
    }
}

impl Restored for FirstPerson {
    fn restored(&mut self, me: &mut Actor) -> Result {
        self.bind(me.world_mut());
        Ok(())
    }
}
