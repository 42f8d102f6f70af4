use playhouse::kernel::{Device, PadButton, PadEvent, PadId, Stick};
use playhouse::{controls::*, prelude::*};

use crate::probe::*;

fn tilt(engine: &mut Engine, pad: u8, stick: Stick, x: f32, y: f32) {
    engine.send(InputEvent::Pad(PadId(pad), PadEvent::Stick(stick, vec2(x, y))));
}

#[test]
fn a_pad_walks_turns_runs_jumps_and_crouches_a_first_person() -> Result {
    let mut engine = standing(FirstPerson::default().crouching(), 60.0)?;
    tilt(&mut engine, 0, Stick::Left, 0.5, 0.0);
    engine.press(PadButton::LeftBumper);
    engine.advance(60)?;
    assert_near(feet(&engine).x, 3.0, 1e-3);
    tilt(&mut engine, 0, Stick::Right, 0.6, 0.3);
    engine.tap(PadButton::South);
    engine.tap(PadButton::RightStick);
    engine.advance(30)?;
    assert_near(eye(&engine).euler().yaw, -0.6, 1e-3);
    assert_near(eye(&engine).euler().pitch, 0.3, 1e-3);
    assert_eq!(events::<Jumped>(&mut engine).len(), 1);
    assert!(engine.world().single::<FirstPerson>()?.1.is_crouching());
    Ok(())
}

#[test]
fn a_pad_drives_a_third_person_and_its_camera() -> Result {
    let mut engine = standing(ThirdPerson::default(), 60.0)?;
    tilt(&mut engine, 0, Stick::Left, 0.0, 0.4);
    tilt(&mut engine, 0, Stick::Right, 0.0, -0.4);
    engine.press(PadButton::DpadUp);
    engine.advance(30)?;
    assert_near(hero(&mut engine).speed(), 2.0, 1e-3);
    assert_near(eye(&engine).euler().pitch, -0.85, 1e-3);
    assert_eq!(engine.world().single::<ChaseCamera>()?.1.distance, 3.0);
    engine.press(PadButton::South);
    engine.advance(24)?;
    assert_near(feet(&engine).y, 1.6, 0.004);
    Ok(())
}

#[test]
fn the_right_stick_turns_an_orbit_as_a_drag_does_even_after_a_load() -> Result {
    let orbiting = |orbit: Orbit| game(move |world| world.spawn(orbit.clone()).map(drop));
    let saved = orbiting(Orbit::default()).headless()?.save_to_bytes()?;
    let mut engine = orbiting(Orbit::default().fixed()).headless()?;
    assert_eq!(engine.world().input().bindings().names().count(), 0);
    engine.load_from_bytes(&saved)?;
    tilt(&mut engine, 0, Stick::Right, 0.6, -0.3);
    engine.press(PadButton::DpadUp);
    engine.advance(30)?;
    let orbit = engine.world().single::<Orbit>()?.1;
    assert_near(orbit.yaw, -0.6, 1e-3);
    assert_near(orbit.elevation, 0.7, 1e-3);
    assert!(orbit.distance < 5.0);
    Ok(())
}

#[test]
fn each_controller_and_camera_obeys_only_its_own_player() -> Result {
    let mut engine = game(|world| {
        world.input_mut().assign(0, Device::Keyboard);
        (1..4).for_each(|player| world.input_mut().assign(player, PadId(player)));
        world.spawn(block([90.0, 1.0, 90.0], [0.0, -0.5, 0.0]))?;
        world.spawn((ThirdPerson::default().player(0), pos(0.0, 0.91, 0.0), "0"))?;
        let second =
            world.spawn((ThirdPerson::default().player(1), pos(0.0, 0.91, 9.0), "1"))?.id();
        world.spawn((FirstPerson::default().player(2), pos(0.0, 0.91, 18.0), "2"))?;
        world.spawn((Orbit::default().player(3), "3"))?;
        world.spawn((ChaseCamera::new(second), "1's camera")).map(drop)
    })
    .headless()?;
    engine.advance(3)?;
    let places = |engine: &Engine| {
        ["0", "1", "2", "3", "1's camera"]
            .map(|tag| engine.world().transform(the(engine, tag)).ok())
    };
    for (player, expected) in [(3, vec![3]), (2, vec![2]), (0, vec![0]), (1, vec![1, 4])] {
        let before = places(&engine);
        for on in [1.0, 0.0] {
            if player == 0 {
                engine.send(InputEvent::Look(vec2(on * 50.0, 0.0)));
                if on > 0.0 { engine.press(Key::D) } else { engine.release(Key::D) }
            } else {
                tilt(&mut engine, player, Stick::Left, on, 0.0);
                tilt(&mut engine, player, Stick::Right, on, 0.0);
            }
            engine.advance(15)?;
        }
        let after = places(&engine);
        assert_eq!(Vec::from_iter((0..5).filter(|&nth| before[nth] != after[nth])), expected);
    }
    Ok(())
}
