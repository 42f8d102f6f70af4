//! A first-person player who follows a list of steps, with a gamepad if one is plugged in, and
//! otherwise with the keyboard and the mouse.

use std::f32::consts::{PI, TAU};
use std::ops::ControlFlow;

use playhouse::{input::*, interact::UseExt, prelude::*, settings::*};

use self::Step::{Face, Press, Type, Until, Use, UseTagged, Wait, Walk};
use crate::hold;

/// One thing that the visitor does.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Walks straight to this x and z.
    Walk(f32, f32),
    /// Turns to look at a point.
    Face(f32, f32, f32),
    /// Looks at an interaction until its prompt shows, and uses it.
    Use(&'static str),
    /// The same for the first object with this tag.
    UseTagged(&'static str),
    /// Taps this key, or this button of the pad.
    Press(Key, PadButton),
    /// Taps this key, pad or no pad.
    Type(Key),
    /// Stands for this many frames.
    Wait(u16),
    /// Stands until this holds.
    Until(fn(&World) -> Result<bool>),
}

/// The tour keeps its place in two controls without buttons, so saves and replays carry it along
/// with the rest of the input: the number of the step, and the frame on which that began.
const PLACE: [&str; 2] = ["tour_step", "tour_since"];
/// The most frames that a step may take.
const PATIENCE: f32 = 3600.0;

/// Makes a game ready for a visitor.
pub fn admit(game: EngineBuilder) -> EngineBuilder {
    game.setup(|world| {
        let controls =
            PLACE.iter().fold(Bindings::new(), |all, name| all.action(name, None::<Key>));
        world.input_mut().bind_defaults(controls);
        Ok(())
    })
}

/// Sends one frame's input of a tour, or breaks if that is over.
///
/// # Errors
/// If a step names something that is not there, or takes more than a minute.
pub fn follow(engine: &mut Engine, tour: &[Step]) -> Result<ControlFlow<()>> {
    let [index, since] = PLACE.map(|name| engine.world().input().value(name));
    let frame = engine.world().time().frame() as f32;
    let Some(&step) = tour.get(index as usize) else { return Ok(ControlFlow::Break(())) };
    if perform(engine, step, frame - since)? {
        if let Some(pad) = pad(engine) {
            engine.pad(pad).tilt(Stick::Right, Vec2::zeros());
        }
        engine.send(InputEvent::Analog(PLACE[0].into(), index + 1.0));
        engine.send(InputEvent::Analog(PLACE[1].into(), frame));
    } else if frame - since > PATIENCE {
        let place = engine.world().view().transform.position;
        return Err(format!("the tour is stuck on {step:?}, at {place:?}").into());
    }
    Ok(ControlFlow::Continue(()))
}

/// Sends one frame's input for a step, and says whether the step is over.
fn perform(engine: &mut Engine, step: Step, frames: f32) -> Result<bool> {
    let eye = engine.world().view().transform.position;
    Ok(match step {
        Walk(x, z) => {
            let goal = vec3(x, eye.y, z);
            let arrived = goal.metric_distance(&eye) < 0.06;
            let walks = !arrived && turn_to(engine, goal + DOWN * 0.15 * (goal - eye).norm())?;
            match pad(engine) {
                Some(pad) => _ = engine.pad(pad).tilt(Stick::Left, vec2(0.0, f32::from(walks))),
                None => hold(engine, Key::W, walks),
            }
            arrived
        }
        Face(x, y, z) => turn_to(engine, vec3(x, y, z))?,
        Use(id) => {
            let world = engine.world();
            let prompted = world.single::<Interactor>()?.1.target().is_some_and(|it| it.id == id);
            let place = world.interactables().interaction(id)?.position;
            use_at(engine, place, prompted)?
        }
        UseTagged(tag) => {
            let world = engine.world();
            let object = *world.tagged(tag).first().ok_or_else(|| format!("nothing is {tag:?}"))?;
            let prompt = world.use_prompt(world.single::<Interactor>()?.0);
            let place = world.world_transform(object)?.position;
            use_at(engine, place, prompt.is_some_and(|it| it.object == object))?
        }
        Press(key, button) => {
            tap(engine, key, button);
            true
        }
        Type(key) => {
            engine.tap(key);
            true
        }
        Wait(length) => frames >= f32::from(length),
        Until(holds) => holds(engine.world())?,
    })
}

fn use_at(engine: &mut Engine, place: Vec3, prompted: bool) -> Result<bool> {
    let ready = turn_to(engine, place)? && prompted;
    if ready {
        tap(engine, Key::E, PadButton::West);
    }
    Ok(ready)
}

fn pad(engine: &Engine) -> Option<PadId> {
    engine.world().input().pads().next().map(|(pad, _)| pad)
}

fn tap(engine: &mut Engine, key: Key, button: PadButton) {
    match pad(engine) {
        Some(pad) => _ = engine.pad(pad).tap(button),
        None => engine.tap(key),
    }
}

/// Turns towards a point, and says whether the player was looking at it already.
fn turn_to(engine: &mut Engine, point: Vec3) -> Result<bool> {
    let eye = engine.world().view().transform;
    let (now, wanted) = (eye.euler(), eye.looking_at(point).euler());
    let turn = vec2((now.yaw - wanted.yaw + PI).rem_euclid(TAU) - PI, now.pitch - wanted.pitch);
    let &FirstPerson { sensitivity, turn_speed, .. } = engine.world().single::<FirstPerson>()?.1;
    if let Some(pad) = pad(engine) {
        let push = (vec2(turn.x, -turn.y) * 60.0 / turn_speed).cap_magnitude(1.0);
        let DeadZones { stick, rim, .. } = engine.world().settings().dead_zones;
        let past_the_dead_zone = push.try_normalize(1e-3).unwrap_or_default() * stick;
        engine.pad(pad).tilt(Stick::Right, past_the_dead_zone + push * (1.0 - stick - rim));
    } else {
        engine.send(InputEvent::Look(turn.cap_magnitude(0.08) / sensitivity));
    }
    Ok(turn.norm() < 0.02)
}
