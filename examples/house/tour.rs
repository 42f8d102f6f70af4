//! A visitor who tries everything in the house, with a gamepad if one is plugged in, and
//! otherwise with the keyboard and the mouse.

use std::f32::consts::{PI, TAU};
use std::ops::ControlFlow;

use playhouse::{input::*, prelude::*, settings::*};
use playhouse_examples::{ASSETS, hold};

use Step::{Face, Press, Until, Use, Wait, Walk};

#[derive(Clone, Copy, Debug)]
enum Step {
    /// Walks straight to this x and z.
    Walk(f32, f32),
    /// Turns to look at a point.
    Face(f32, f32, f32),
    /// Looks at an interaction until its prompt shows, and uses it.
    Use(&'static str),
    /// Taps this key, or this button of the pad.
    Press(Key, PadButton),
    /// Stands for this many frames.
    Wait(u16),
    Until(fn(&World) -> Result<bool>),
}

#[rustfmt::skip]
const TOUR: &[Step] = &[
    // The living room: the note, the curtains, the television, the sofa and the fire.
    Wait(30), Walk(-2.7, -0.2), Use("table:note"), Wait(30),
    Walk(-3.4, -0.4), Walk(-4.15, -0.6), Walk(-4.15, 0.3), Use("television:device.screen"),
    Walk(-3.3, 0.9), Use("television:channel.screen"),
    Walk(-1.8, -0.3), Walk(-1.8, -1.6), Use("sofa:seat.right"), Wait(60), Face(-2.3, 2.0, 3.0), Press(Key::E, PadButton::West),
    Walk(-1.0, -1.55), Use("fireplace:ignite.grate"), Wait(30),
    // The kitchen: the fridge, the stove without gas and with it, and the tap.
    Walk(1.1, -1.45), Use("fridge:part.door"), Wait(30), Walk(0.95, -1.75),
    Use("fridge:take.shelves.0"), Use("fridge:take.shelves.1"), Use("fridge:take.shelves.3"), Use("fridge:part.door"),
    Walk(3.3, -1.55), Use("stove:burner.ring"), Wait(30), Use("cabinet:part.door"), Wait(30),
    Use("gas_bottle:valve"), Face(3.6, 0.9, -2.6), Wait(45),
    Walk(2.4, -1.6), Use("kitchen_sink:fixture.tap"), Wait(20),
    // The bathroom: the mirror, and all the water that it can use.
    Walk(1.3, -1.4), Walk(1.0, 1.95), Use("bathroom_door:part.leaf"), Wait(30), Walk(3.1, 2.0),
    Use("toilet:fixture.flush"), Use("washer:device.motor"), Walk(3.6, 2.05), Use("shower:fixture.head"), Wait(30),
    Face(4.5, 1.5, 2.3), Wait(60),
    // The breaker of the lights, off and on again.
    Walk(1.0, 1.95), Walk(-0.75, 2.1), Use("panel:part.door"), Wait(30), Use("panel:lights"),
    Face(-1.3, 1.0, -3.0), Wait(60), Use("panel:lights"),
    // The yard: the grill, the washing, and the last of the water.
    Walk(0.6, 2.2), Use("front_door:part.leaf"), Wait(30), Walk(0.6, 5.0), Walk(-0.4, 6.0), Use("grill:ignite.bed"), Wait(60),
    Walk(3.2, 8.2), Walk(4.0, 6.4), Face(0.0, 1.8, 3.0), Walk(3.4, 5.3), Use("water_tank:fixture.tap"),
    Until(|world| Ok(world.interactables().tank_level("water_tank:water")? == 0.0)), Wait(30),
    // Home again, in Portuguese.
    Press(Key::L, PadButton::Select), Walk(0.6, 4.6), Walk(0.6, 2.1), Walk(-2.3, 1.8), Face(-1.3, 1.0, -3.0), Wait(10),
];

/// The tour keeps its place in two controls without buttons, so saves and replays carry it along
/// with the rest of the input: the number of the step, and the frame on which that began.
const PLACE: [&str; 2] = ["tour_step", "tour_since"];
/// The most frames that a step may take.
const PATIENCE: f32 = 3600.0;

/// The game, ready to be toured.
pub fn game() -> EngineBuilder {
    super::game::game(ASSETS).setup(|world| {
        let controls =
            PLACE.iter().fold(Bindings::new(), |all, name| all.action(name, None::<Key>));
        world.input_mut().bind_defaults(controls);
        Ok(())
    })
}

pub fn script(engine: &mut Engine) -> Result<ControlFlow<()>> {
    let [index, since] = PLACE.map(|name| engine.world().input().value(name));
    let frame = engine.world().time().frame() as f32;
    let Some(&step) = TOUR.get(index as usize) else {
        // Last of all, save and load.
        let saved = engine.save_to_bytes()?;
        engine.load_from_bytes(&saved)?;
        return Ok(ControlFlow::Break(()));
    };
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
            let ready = turn_to(engine, place)? && prompted;
            if ready {
                tap(engine, Key::E, PadButton::West);
            }
            ready
        }
        Press(key, button) => {
            tap(engine, key, button);
            true
        }
        Wait(length) => frames >= f32::from(length),
        Until(holds) => holds(engine.world())?,
    })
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
