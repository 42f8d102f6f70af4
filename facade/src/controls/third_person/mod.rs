//! A player who is seen from outside, and runs and jumps as in a platformer.

mod drive;

use playhouse_collision::Character;
use playhouse_components::{Actor, EndReason, Hooks, Restored, Result};
use playhouse_kernel::PlayerId;
use playhouse_math::{ORIGIN, Vec3};
use serde::{Deserialize, Serialize};

pub(super) use self::drive::{drive, halt_disabled};
use super::actions;
use super::events::Foot;
use super::jump::{self, Jump, Jumper};
use super::settings::{LARGEST, check, setters};
use crate::Component;

/// Runs and jumps as the player says, relative to the camera, and turns to face its way. It covers
/// the same ground at any frame rate.
///
/// It moves its object's [`Character`], and adds one of human size if there is none; the object's
/// position is the middle of that capsule. A level with no camera gets a
/// [`ChaseCamera`](super::ChaseCamera). It emits [`Jumped`](super::Jumped),
/// [`Landed`](super::Landed) and [`Footstep`](super::Footstep).
///
/// | name | unless the game binds it | on a pad | does |
/// |---|---|---|---|
/// | `move_x`, `move_y` | A and D; S and W | left stick | walks |
/// | `run` | Shift | left bumper, or the left stick pressed | runs |
/// | `jump` | Space | south | jumps, higher for as long as it is held |
///
/// ```
/// use playhouse::{controls::*, prelude::*};
///
/// let mut engine = Engine::builder()
///     .level("field", |world| {
///         world.spawn((Collider::cuboid(40.0, 1.0, 40.0).solid(), pos(0.0, -0.5, 0.0)))?;
///         let hero = ThirdPerson::default().air_jumps(1);
///         world.spawn((hero, Mesh::capsule(0.3, 1.2), pos(0.0, 0.9, 0.0))).map(drop)
///     })
///     .headless()?;
/// engine.press(Key::W);
/// engine.advance(30)?;
/// assert_eq!(engine.world().single::<ThirdPerson>()?.1.gait(), Gait::Walking);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(hooks, restored, save, name = "playhouse.ThirdPerson", check = Self::validate)]
#[serde(default)]
#[non_exhaustive]
pub struct ThirdPerson {
    /// In metres a second. Default: 5.
    pub walk_speed: f32,
    /// In metres a second. Default: 8.
    pub run_speed: f32,
    /// How fast it gains speed and changes direction, in m/s². Default: 40.
    pub acceleration: f32,
    /// How fast it stops when the player lets go, in m/s². Default: 50.
    pub braking: f32,
    /// The share of those two that it has in the air. Default: 0.6.
    pub air_control: f32,
    /// How fast it turns to face its way, in radians a second; 0 leaves that to the game. Default: 14.
    pub turn_speed: f32,
    /// How high a held jump goes, in metres, under any gravity; 0 turns jumping off. Default: 1.6.
    pub jump_height: f32,
    /// The share of that height which the shortest tap reaches; at 1 all jumps are alike. Default: 0.3.
    pub short_jump: f32,
    /// How many more times it can jump before it lands. Default: 0.
    pub air_jumps: u32,
    /// How many seconds before landing a jump may be pressed, and still happen. Default: 0.15.
    pub jump_buffer: f32,
    /// Metres from one [`Footstep`](super::Footstep) to the next. Default: 1.5.
    pub step_length: f32,
    /// Multiplies how far a [`Hearing`](crate::gameplay::Hearing) hears its steps and landings. Default: 1.
    pub noise: f32,
    /// The local player whom it obeys. Default: none, which is every device.
    #[component(skip)]
    pub player: Option<PlayerId>,
    /// The velocity that a script asks for, while one is in charge.
    #[component(skip)]
    steering: Option<Vec3>,
    #[component(skip)]
    motion: Motion,
    /// Whether it has looked for a camera yet.
    #[component(skip)]
    pub(super) has_sought_camera: bool,
}

/// All that a respawn clears.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Motion {
    /// What it is trying to walk at. A wall may allow less.
    velocity: Vec3,
    /// How fast it really went along the ground.
    speed: f32,
    gait: Gait,
    jump: Jump,
    /// How many steps it is into a pair of them.
    steps: f32,
    /// Whether the character's walk is its doing.
    is_driving: bool,
}

/// What a [`ThirdPerson`] is doing, to choose an animation by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Gait {
    /// On the ground, and getting nowhere.
    #[default]
    Idle,
    /// On the ground, at up to its walking speed.
    Walking,
    /// On the ground, and faster than that.
    Running,
    /// In the air, on the way up.
    Rising,
    /// In the air, on the way down.
    Falling,
}

impl Default for ThirdPerson {
    fn default() -> Self {
        Self {
            walk_speed: 5.0,
            run_speed: 8.0,
            acceleration: 40.0,
            braking: 50.0,
            air_control: 0.6,
            turn_speed: 14.0,
            jump_height: 1.6,
            short_jump: 0.3,
            air_jumps: 0,
            jump_buffer: 0.15,
            step_length: 1.5,
            noise: 1.0,
            player: None,
            steering: None,
            motion: Motion::default(),
            has_sought_camera: false,
        }
    }
}

impl ThirdPerson {
    /// Sets how fast it walks and runs, in metres a second.
    #[must_use]
    pub fn speeds(self, walk_speed: f32, run_speed: f32) -> Self {
        Self { walk_speed, run_speed, ..self }
    }

    setters!(
        acceleration: f32,
        braking: f32,
        air_control: f32,
        turn_speed: f32,
        jump_height: f32,
        short_jump: f32,
        air_jumps: u32,
        jump_buffer: f32,
        step_length: f32,
        noise: f32
    );

    /// Obeys one local player alone.
    #[must_use]
    pub fn player(self, player: impl Into<PlayerId>) -> Self {
        Self { player: Some(player.into()), ..self }
    }

    /// What it is doing, as of its last move.
    pub fn gait(&self) -> Gait {
        self.motion.gait
    }

    /// How fast it really went in its last move, in m/s, not counting up and down or a platform's
    /// own motion.
    pub fn speed(&self) -> f32 {
        self.motion.speed
    }

    /// How many more times it can jump before it lands.
    pub fn air_jumps_left(&self) -> u32 {
        self.air_jumps.saturating_sub(self.motion.jump.air_jumps_used)
    }

    /// Takes it from the player, and heads for `velocity`, in m/s in world space, until told
    /// otherwise. Its Y is not used. It speeds up, brakes and turns as it would for the player.
    pub fn steer(&mut self, velocity: Vec3) {
        self.steering = Some(Vec3::new(velocity.x, 0.0, velocity.z));
    }

    /// Gives it back to the player.
    pub fn stop_steering(&mut self) {
        self.steering = None;
    }

    /// Jumps as a press of the button would, and holds that until [`end_jump`](Self::end_jump).
    pub fn jump(&mut self) {
        self.motion.jump.press(Jumper::Script, self.jump_buffer);
    }

    /// Cuts short a jump that [`jump`](Self::jump) began.
    pub fn end_jump(&mut self) {
        self.motion.jump.end_scripted();
    }

    pub(super) fn reset(&mut self) {
        self.motion = Motion::default();
    }

    /// Takes in how its character has just moved.
    pub(super) fn observe(&mut self, body: &Character) {
        let speed = body.velocity().xz().norm();
        self.motion.speed = speed;
        self.motion.gait = match body.is_grounded() {
            false if body.momentum().y > 0.0 => Gait::Rising,
            false => Gait::Falling,
            true if speed < 0.1 || body.walking() == ORIGIN => Gait::Idle,
            true if speed <= self.walk_speed * 1.05 => Gait::Walking,
            true => Gait::Running,
        };
        if body.is_grounded() {
            self.motion.jump.air_jumps_used = 0;
        }
    }

    /// Walks `distance` metres, and returns the foot that came down, if one did.
    pub(super) fn stride(&mut self, distance: f32) -> Option<Foot> {
        let (before, after) = (self.motion.steps, self.motion.steps + distance / self.step_length);
        self.motion.steps = if after.is_finite() { after % 2.0 } else { 0.0 };
        // Feet come down half way through a step, so the first is soon after setting off.
        let foot = if (0.5..1.5).contains(&self.motion.steps) { Foot::Left } else { Foot::Right };
        (before.round() != after.round()).then_some(foot)
    }

    fn validate(&self) -> Result {
        check([
            ("walk_speed", self.walk_speed, 0.0),
            ("run_speed", self.run_speed, 0.0),
            ("acceleration", self.acceleration, 0.0),
            ("braking", self.braking, 0.0),
            ("air_control", self.air_control, 0.0),
            ("turn_speed", self.turn_speed, 0.0),
            ("jump_height", self.jump_height, 0.0),
            ("jump_buffer", self.jump_buffer, 0.0),
            ("step_length", self.step_length, 0.01),
            ("noise", self.noise, 0.0),
        ])?;
        jump::check_share(self.short_jump)?;
        let steering = self.steering.unwrap_or_default();
        Ok(check([("steered x", steering.x, -LARGEST), ("steered z", steering.z, -LARGEST)])?)
    }
}

impl Hooks for ThirdPerson {
    fn begin(&mut self, me: &mut Actor) -> Result {
        if !me.has::<Character>() {
            me.insert(Character::new())?;
        }
        self.restored(me)
    }

    fn end(&mut self, me: &mut Actor, _: EndReason) -> Result {
        if let Some(body) = me.try_get_mut::<Character>() {
            body.walk(ORIGIN);
        }
        Ok(())
    }

    fn inspect(&self) -> Option<String> {
        let (gait, speed, left) = (self.gait(), self.speed(), self.air_jumps_left());
        Some(format!("{gait:?} at {speed:.1} m/s, {left} air jumps left"))
    }
}

impl Restored for ThirdPerson {
    fn restored(&mut self, me: &mut Actor) -> Result {
        actions::bind(me.world_mut(), [actions::moving(), actions::running_and_jumping()]);
        Ok(())
    }
}
