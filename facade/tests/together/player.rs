//! Someone who plays the game with a gamepad, and what they notice.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use playhouse::{audio::*, input::*, prelude::*, ui::*};

use crate::yard::{Diary, game};

/// The soak counts the whole process's memory, so it takes this for itself. The rest share it.
pub static PROCESS: RwLock<()> = RwLock::new(());

pub fn beside_the_soak() -> RwLockReadGuard<'static, ()> {
    PROCESS.read().unwrap_or_else(PoisonError::into_inner)
}

/// An engine at its title screen, whose pictures are small.
pub fn launch(game: EngineBuilder) -> Result<Engine> {
    let mut engine = game.headless()?;
    engine.resize(128, 72);
    Ok(engine)
}

/// A new game, a few frames old.
pub fn start() -> Result<Engine> {
    let mut engine = launch(game())?;
    engine.click("New game")?;
    Ok(engine)
}

pub fn diary(engine: &Engine) -> &Diary {
    engine.world().resource().expect("the game has a diary")
}

/// Gives the next frame's input, which follows from the state alone.
pub fn play(engine: &mut Engine) -> Result {
    let (world, map_is_open) = (engine.world(), diary(engine).map_is_open);
    let (frame, menu, paused) =
        (world.time().frame(), world.menu().cloned(), world.is_game_paused());
    let mut rng = Rng::new(frame);
    let button = match (menu, rng.range(0..100)) {
        (Some(MenuPage::Title), _) => Some(PadButton::South),
        (Some(_), 0..15) => Some(PadButton::East),
        (Some(_), 15..40) => Some(PadButton::DpadDown),
        (Some(_), _) => None,
        (None, roll) if map_is_open => (roll < 30).then_some(PadButton::South),
        (None, roll) if paused => (roll < 40).then_some(PadButton::Select),
        (None, _) if frame % 130 == 90 => Some(PadButton::Start),
        (None, 0..3) => Some(PadButton::Select),
        (None, 3..5) => Some(PadButton::RightTrigger),
        (None, 5..7) => Some(PadButton::West),
        (None, 7) => Some(PadButton::South),
        (None, 8..16) => {
            let way = rng.direction();
            engine.pad(0).tilt(Stick::Left, vec2(way.x, 0.0)).tilt(Stick::Right, way.yz() * 0.3);
            None
        }
        (None, _) => None,
    };
    if let Some(button) = button {
        engine.pad(0).tap(button);
    }
    Ok(())
}

/// Plays, and takes the map to the other level every `frames` frames.
pub fn roam(engine: &mut Engine, frames: u64) -> Result {
    if engine.world().time().frame() % frames == frames - 1 {
        engine.tap(Key::M);
    }
    play(engine)
}

/// Plays for about this many frames, and stops with the game running.
pub fn play_for(engine: &mut Engine, frames: u64) -> Result {
    let end = engine.world().time().frame() + frames;
    while engine.world().time().frame() < end
        || engine.world().is_game_paused()
        || diary(engine).map_is_open
    {
        play(engine)?;
        engine.advance(1)?;
        assert!(engine.world().time().frame() < end + 300, "{}", engine.interface().dump());
    }
    Ok(())
}

/// Opens the map, and clicks one of its buttons.
pub fn travel(engine: &mut Engine, button: &str) -> Result {
    engine.tap(Key::M);
    engine.advance(1)?;
    engine.click(button)
}

/// What is looping, whenever it began.
pub fn loops(engine: &Engine) -> Vec<(Sound, Option<Vec3>, f32)> {
    let playing = engine.sounds_playing();
    let mut loops: Vec<_> =
        playing.iter().map(|it| (it.sound.clone(), it.position, it.volume)).collect();
    loops.sort_by(|one, other| one.0.name().cmp(other.0.name()));
    loops
}

#[track_caller]
pub fn assert_same_state(one: &Engine, other: &Engine) -> Result {
    if one.state_hash()? != other.state_hash()? {
        let differences = one.differences(&one.checkpoint()?, &other.checkpoint()?)?;
        panic!("frame {}: {differences:#?}", one.world().time().frame());
    }
    Ok(())
}

#[track_caller]
pub fn assert_same_picture(one: &mut Engine, other: &mut Engine) -> Result {
    let frame = one.world().time().frame();
    assert!(one.screenshot()? == other.screenshot()?, "the pictures of frame {frame} differ");
    Ok(())
}
