//! Real pads, played by a back end that reports what the test tells it to.

use std::time::Duration;

use playhouse_components::Result;
use playhouse_kernel::Stick;
use playhouse_math::{Vec2, vec2};

use super::*;
use crate::Engine;
use crate::input::InputExt;

#[derive(Clone, Default)]
struct Pretend {
    reports: Rc<RefCell<Vec<Report>>>,
    motors: Rc<RefCell<Vec<(DeviceKey, f32, f32)>>>,
}

impl Backend for Pretend {
    fn read(&mut self) -> Vec<Report> {
        self.reports.take()
    }

    fn rumble(&mut self, key: DeviceKey, rumble: Rumble) {
        self.motors.borrow_mut().push((key, rumble.heavy, rumble.light));
    }
}

impl Pretend {
    fn plug_in(&self, key: DeviceKey, identity: &str, kind: PadKind) {
        self.reports.borrow_mut().push(Report::Found { key, identity: identity.into(), kind });
    }

    fn report(&self, key: DeviceKey, event: PadEvent) {
        self.reports.borrow_mut().push(Report::Event(key, event));
    }
}

fn game() -> Result<(Engine, Pretend)> {
    let engine = Engine::builder().level("room", |_| Ok(())).headless()?;
    let pretend = Pretend::default();
    let backend =
        engine.kernel().service::<Hub>()?.pads().backend.replace(Box::new(pretend.clone()));
    assert!(backend.is_none(), "a headless engine opens no device");
    Ok((engine, pretend))
}

fn pads(engine: &Engine) -> Vec<(u8, PadKind)> {
    engine.world().input().pads().map(|(pad, kind)| (pad.0, kind)).collect()
}

#[test]
fn a_pad_gets_its_old_number_back_and_a_new_one_the_lowest_free() -> Result {
    let (mut engine, real) = game()?;
    real.plug_in(0, "red", PadKind::Xbox);
    real.plug_in(1, "blue", PadKind::Switch);
    real.report(0, PadEvent::Disconnected);
    real.report(1, PadEvent::Disconnected);
    real.plug_in(2, "blue", PadKind::Switch);
    engine.advance(1)?;
    assert_eq!(pads(&engine), [(1, PadKind::Switch)]);
    real.plug_in(3, "green", PadKind::PlayStation);
    engine.advance(1)?;
    assert_eq!(pads(&engine), [(0, PadKind::PlayStation), (1, PadKind::Switch)]);
    Ok(())
}

#[test]
fn a_frame_gets_one_event_for_a_stick_and_loses_no_tap() -> Result {
    let (engine, real) = game()?;
    real.plug_in(0, "red", PadKind::Xbox);
    for step in 0..=100 {
        real.report(0, PadEvent::Stick(Stick::Left, vec2(step as f32 / 100.0, 0.0)));
    }
    let taps = [PadButton::South, PadButton::RightTrigger]
        .map(|button| [1.0, 0.0].map(|value| PadEvent::Button(button, value)));
    taps.as_flattened().iter().for_each(|&event| real.report(0, event));
    let mut events = Vec::new();
    engine.kernel().service::<Hub>()?.pads().read(engine.world(), &mut events);

    let (first, last) =
        (PadEvent::Connected(PadKind::Xbox), PadEvent::Stick(Stick::Left, Vec2::x()));
    let wanted = [&[first], taps.as_flattened(), &[last]].concat();
    assert_eq!(events, Vec::from_iter(wanted.into_iter().map(|it| InputEvent::Pad(PadId(0), it))));
    Ok(())
}

#[test]
fn a_trembling_thumb_sends_nothing() -> Result {
    let (engine, real) = game()?;
    real.plug_in(0, "red", PadKind::Xbox);
    let mut events = Vec::new();
    for x in [0.5, 0.504, 0.496, 0.508, 0.52] {
        real.report(0, PadEvent::Stick(Stick::Left, vec2(x, 0.0)));
        engine.kernel().service::<Hub>()?.pads().read(engine.world(), &mut events);
    }
    assert_eq!(events.len(), 3, "{events:?} should be the pad, 0.5 and 0.52");
    Ok(())
}

#[test]
fn a_loaded_game_gets_the_pads_and_sticks_that_are_really_there() -> Result {
    let (mut saved, _) = game()?;
    saved.pad(0).plug_in(PadKind::Xbox).press(PadButton::South).tilt(Stick::Right, Vec2::x());
    saved.pad(3).press(PadButton::North);
    saved.advance(1)?;

    let (mut engine, real) = game()?;
    real.plug_in(0, "blue", PadKind::Switch);
    real.report(0, PadEvent::Stick(Stick::Left, Vec2::y()));
    real.report(0, PadEvent::Button(PadButton::Start, 1.0));
    engine.advance(1)?;
    engine.load_from_bytes(&saved.save_to_bytes()?)?;
    engine.advance(2)?;
    let input = engine.world().input();
    assert_eq!(pads(&engine), [(0, PadKind::Switch)]);
    assert_eq!((input.stick(Stick::Left), input.stick(Stick::Right)), (Vec2::y(), Vec2::zeros()));
    // Start may be what loaded the game, and must not do so again.
    assert!(
        ![PadButton::South, PadButton::North, PadButton::Start].iter().any(|&it| input.down(it))
    );
    Ok(())
}

#[cfg(feature = "ui")]
#[test]
fn a_loaded_game_forgets_the_buttons_that_were_held_in_its_menu() -> Result {
    use crate::ui::{MenuExt, MenuPage, Menus};

    let game = Engine::builder().plugin(Menus::standard()).level("room", |_| Ok(()));
    let (mut engine, real) = (game.headless()?, Pretend::default());
    engine.kernel().service::<Hub>()?.pads().backend = Some(Box::new(real.clone()));
    real.plug_in(0, "red", PadKind::Xbox);
    engine.advance(1)?;
    let south = |engine: &mut Engine, value| {
        real.report(0, PadEvent::Button(PadButton::South, value));
        engine.advance(3)
    };
    // It starts a new game, and is still down when that is saved.
    south(&mut engine, 1.0)?;
    let saved = engine.save_to_bytes()?;
    south(&mut engine, 0.0)?;
    engine.load_from_bytes(&saved)?;
    engine.world_mut().open_menu(MenuPage::Pause)?;
    engine.advance(2)?;
    south(&mut engine, 1.0)?;
    assert_eq!(engine.world().menu(), None);
    Ok(())
}

#[test]
fn a_pad_plugged_in_during_a_replay_is_there_after_it() -> Result {
    let (mut engine, real) = game()?;
    engine.start_recording()?;
    engine.advance(5)?;
    let replay = engine.stop_recording().ok_or("no recording")?;
    engine.start_replay(&replay)?;
    real.plug_in(0, "red", PadKind::Xbox);
    engine.advance(5)?;
    assert_eq!(pads(&engine), []);
    engine.advance(1)?;
    assert_eq!(pads(&engine), [(0, PadKind::Xbox)]);
    Ok(())
}

#[test]
fn overlapping_rumbles_run_at_the_strongest_and_stop_with_the_focus() -> Result {
    let (mut engine, real) = game()?;
    real.plug_in(7, "red", PadKind::Xbox);
    engine.advance(1)?;
    engine.world_mut().rumble(Rumble::new(0.25, 20.0))?;
    engine.world_mut().rumble(Rumble::new(0.0, 1.0).heavy(1.0))?;
    let (hub, start) = (engine.kernel().service::<Hub>()?.clone(), crate::Clock::now());
    for seconds in [0.0, 0.5, 1.5, 2.0] {
        hub.pads().after_frame(engine.kernel(), start + Duration::from_secs_f32(seconds));
    }
    engine.send(InputEvent::FocusLost);
    engine.advance(1)?;
    assert_eq!(real.motors.take(), [(7, 1.0, 0.25), (7, 0.25, 0.25), (7, 0.0, 0.0)]);
    Ok(())
}

#[test]
fn a_rumble_ends_with_its_level_and_at_a_load() -> Result {
    let (mut engine, real) = game()?;
    real.plug_in(7, "red", PadKind::Xbox);
    engine.world_mut().rumble(Rumble::new(0.5, 20.0))?;
    engine.advance(2)?;
    engine.world_mut().open_level("room")?;
    engine.world_mut().rumble(Rumble::new(0.25, 20.0))?;
    engine.advance(2)?;
    engine.load_from_bytes(&engine.save_to_bytes()?)?;
    engine.advance(1)?;
    assert_eq!(real.motors.take(), [(7, 0.5, 0.5), (7, 0.25, 0.25), (7, 0.0, 0.0)]);
    Ok(())
}
