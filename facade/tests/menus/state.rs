//! Saves, replays and rewinds in the middle of a menu.

use playhouse::math::Rng;

use crate::play::*;

fn anything(engine: &mut Engine, rng: &mut Rng) {
    const KEYS: &[Key] = &[
        Key::Down,
        Key::Down,
        Key::Up,
        Key::Right,
        Key::Enter,
        Key::Enter,
        Key::Tab,
        Key::Escape,
        Key::B,
    ];
    let place = vec2(rng.range(100.0..860.0), rng.range(0.0..540.0));
    match rng.range(0..12) {
        0 => engine.move_pointer(place),
        1 => engine.press(PointerButton::Primary),
        2 => engine.release(PointerButton::Primary),
        3 => engine.send(InputEvent::Text("é".into())),
        4 => _ = engine.pad(0).tilt(Stick::Left, vec2(0.0, rng.range(-1.0..1.0))),
        5 => engine.touch(1, place),
        6 => engine.lift(1),
        _ => engine.tap(KEYS[rng.range(0..KEYS.len())]),
    }
}

#[test]
fn any_use_of_the_menus_replays_and_survives_a_rewind_of_every_frame() -> Result {
    let game = || with_menus(Menus::standard().without(MenuPage::Save));
    let mut pages = Vec::new();
    for seed in 0..3 {
        let (mut engine, mut rewound) = (game().headless()?, game().headless()?);
        let (mut rng, mut again) = (Rng::new(seed), Rng::new(seed));
        engine.start_recording()?;
        for frame in 0..250 {
            anything(&mut engine, &mut rng);
            engine.advance(1)?;
            anything(&mut rewound, &mut again);
            rewound.advance(1)?;
            let checkpoint = rewound.kernel_mut().checkpoint()?;
            rewound.kernel_mut().rewind(&checkpoint)?;
            assert_eq!(engine.state_hash()?, rewound.state_hash()?, "seed {seed}, frame {frame}");
            pages.push(engine.world().menu().cloned());
        }
        let mut watcher = game().headless()?;
        watcher.start_replay(&engine.stop_recording().ok_or("no recording")?)?;
        (0..250).try_for_each(|_| watcher.advance(1))?;
        assert_eq!(watcher.state_hash()?, engine.state_hash()?);
    }
    assert!(
        [None, Some(MenuPage::Pause), Some(MenuPage::Settings)].iter().all(|it| pages.contains(it))
    );
    Ok(())
}

#[test]
fn a_game_saved_in_a_menu_by_the_first_version_goes_on() -> Result {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/menus-1.save");
    let mut engine = start(with_menus(Menus::standard()))?;
    engine.load(path)?;
    tap(&mut engine, Key::Down)?;
    assert_eq!(
        (engine.world().menu(), focus(&engine).as_str()),
        (Some(&MenuPage::Settings), "High")
    );
    Ok(())
}
