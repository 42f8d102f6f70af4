//! A player who sees through their own eyes.

use playhouse_collision::Character;
use playhouse_components::{Actor, EndReason, Entity, Hooks, Restored, Result, World};
use playhouse_math::{Euler, Vec3, float, pos, vec2, vec3};
use playhouse_render::Camera;
use serde::{Deserialize, Serialize};

use crate::{Bindings, Component, GameExt, Key, PointerButton};

/// Just short of straight up, in radians.
const STEEPEST: f32 = 1.55;
/// The most that any of its settings may be.
const LARGEST: f32 = 1e3;

/// Walks, runs, jumps and looks about as the player says.
///
/// It moves its object's [`Character`], and adds one of human size if there is none; the object's
/// position is the middle of that capsule. It looks through the first attached [`Camera`]. One on
/// the object itself becomes an attachment, and with neither it attaches its own.
///
/// The object's rotation is the way that it faces, so a game may turn it. While the `Character` is
/// disabled, as on a seat, it only looks.
///
/// | name | unless the game binds it | does |
/// |---|---|---|
/// | `move_x`, `move_y` | A and D; S and W | walks |
/// | `look_x`, `look_y` | the arrows | turns, as the captured mouse does |
/// | `run` | Shift | runs |
/// | `jump` | Space | jumps |
/// | `free_cursor`, `capture_cursor` | Escape; the primary button | lets go of the mouse, and takes it again |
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
#[serde(default)]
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

    fn check(&self) -> Result {
        let settings = [
            ("walk_speed", self.walk_speed, 0.0),
            ("run_speed", self.run_speed, 0.0),
            ("eye_depth", self.eye_depth, -LARGEST),
            ("sensitivity", self.sensitivity, 0.0),
            ("turn_speed", self.turn_speed, 0.0),
            ("pitch", self.pitch, -LARGEST),
        ];
        match settings.into_iter().find(|&(_, value, least)| !(least..=LARGEST).contains(&value)) {
            Some((name, value, least)) => {
                Err(format!("its {name} is {value}; use {least} to {LARGEST}").into())
            }
            None => Ok(()),
        }
    }

    fn uses_mouse(&self) -> bool {
        self.sensitivity != 0.0
    }

    /// Turns by the input, and returns the new yaw.
    fn look(&mut self, me: &mut Actor) -> Result<f32> {
        let input = me.input();
        let mouse = input.look() * self.sensitivity;
        let turn = vec2(mouse.x, if self.invert_y { mouse.y } else { -mouse.y })
            + vec2(input.value("look_x"), input.value("look_y"))
                * (self.turn_speed * me.time().unscaled_dt());
        self.pitch += turn.y;
        let yaw = me.transform()?.euler().yaw - turn.x;
        if turn.x != 0.0 {
            me.transform_mut()?.rotation = Euler::new(0.0, yaw, 0.0).into();
        }
        Ok(me.world_transform()?.euler().yaw)
    }

    fn walk(&mut self, me: &mut Actor, yaw: f32) -> Result {
        if !me.is_component_enabled::<Character>() {
            return Ok(());
        }
        let input = me.input();
        let speed = if input.down("run") { self.run_speed } else { self.walk_speed };
        let (wish, jumps) = (input.vector("move_x", "move_y") * speed, input.pressed("jump"));
        let (sin, cos) = float::sin_cos(yaw);
        let body = me.get_mut::<Character>()?;
        body.walk(vec3(wish.x * cos - wish.y * sin, 0.0, -wish.x * sin - wish.y * cos));
        self.driving = true;
        if jumps {
            body.jump();
        }
        Ok(())
    }

    fn place_eye(&mut self, me: &mut Actor) -> Result {
        self.pitch = self.pitch.clamp(-STEEPEST, STEEPEST);
        let (id, world) = (me.id(), me.world_mut());
        let top = world.try_get::<Character>(id).map_or(0.0, |it| it.radius + it.height / 2.0);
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
        }
    }
}

fn default_bindings() -> Bindings {
    Bindings::new()
        .axis("move_x", [Key::A], [Key::D])
        .axis("move_y", [Key::S], [Key::W])
        .axis("look_x", [Key::Left], [Key::Right])
        .axis("look_y", [Key::Down], [Key::Up])
        .action("run", [Key::ShiftLeft, Key::ShiftRight])
        .action("jump", [Key::Space])
        .action("free_cursor", [Key::Escape])
        .action("capture_cursor", [PointerButton::Primary])
}

impl Hooks for FirstPerson {
    fn begin(&mut self, me: &mut Actor) -> Result {
        self.check()?;
        me.input_mut().bind_defaults(default_bindings());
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
        self.place_eye(me)
    }

    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        self.check()?;
        if self.uses_mouse() && me.input().pressed("free_cursor") {
            me.input_mut().release_cursor();
        } else if self.uses_mouse() && me.input().pressed("capture_cursor") {
            me.input_mut().capture_cursor();
        }
        let yaw = self.look(me)?;
        self.walk(me, yaw)?;
        self.place_eye(me)
    }

    fn end(&mut self, me: &mut Actor, _: EndReason) -> Result {
        if self.uses_mouse() {
            me.input_mut().release_cursor();
        }
        if let Some(body) = me.try_get_mut::<Character>() {
            body.walk(Vec3::zeros());
        }
        Ok(())
    }

    fn inspect(&self) -> Option<String> {
        Some(format!("{} or {} m/s, pitch {:.2}", self.walk_speed, self.run_speed, self.pitch))
    }
}

impl Restored for FirstPerson {
    fn restored(&mut self, me: &mut Actor) -> Result {
        me.input_mut().bind_defaults(default_bindings());
        Ok(())
    }
}
