//! Saving and restoring in the middle of anything.

use UiKey::*;
use playhouse_ui::math::Rng;

use crate::play::*;

fn any_event(rng: &mut Rng) -> UiEvent {
    const KEYS: &[UiKey] = &[
        Up, Down, Down, Left, Right, Accept, Accept, Back, Next, Previous, NextTab, PageUp,
        PageDown, Home, End, WordLeft, Backspace, Delete, SelectAll, Cut,
    ];
    let (point, key) =
        (vec2(rng.range(120.0..520.0), rng.range(0.0..480.0)), KEYS[rng.range(0..KEYS.len())]);
    match rng.range(0..16) {
        0..=2 => PointerMoved(point),
        3 => PointerDown,
        4 => FingerDown(point),
        5 | 6 => PointerUp,
        7 => Wheel(rng.range(-90.0..60.0)),
        8 => Text(["é", " ", "e\u{301}", "שלום"][rng.range(0..4_usize)].into()),
        9 => Composing(["", "", "ka"][rng.range(0..3_usize)].into()),
        10 => Button("K".into()),
        11 => Select(key),
        12 | 13 => Pad(key),
        _ => Key(key),
    }
}

#[test]
fn an_interface_restored_at_any_frame_goes_on_as_the_first_did() -> Result {
    let mut reached = Options::default();
    for seed in 0..4 {
        let (mut rng, mut first, mut second) = (Rng::new(seed), options()?, options()?);
        for frame in 0..500 {
            if rng.chance(0.05) {
                (second.interface, second.game) = (Interface::default(), first.game.clone());
                let saved = serde_json::to_string(first.interface.state())?;
                second.interface.set_state(serde_json::from_str(&saved)?)?;
            }
            let events: Vec<_> = (0..rng.range(0..4)).map(|_| any_event(&mut rng)).collect();
            assert_eq!(first.frame(&events)?, second.frame(&events)?, "seed {seed}, frame {frame}");
            assert_eq!(
                (first.interface.state(), &first.game),
                (second.interface.state(), &second.game)
            );
            assert!(first.interface.focused().is_some_and(|it| it.enabled));
            reached.name += &first.game.name;
            reached.jump += &first.game.jump;
            reached.asking |= first.game.asking;
        }
    }
    assert!(reached.asking && !reached.name.is_empty() && !reached.jump.is_empty());
    Ok(())
}

#[test]
fn a_state_of_the_first_version_goes_on() -> Result {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/state-v1.json");
    let mut play = options()?;
    play.interface.set_state(serde_json::from_slice(&std::fs::read(path)?)?)?;
    play.send(&[])?;
    assert_eq!((play.focus().as_str(), &play.game.picked[..]), ("Level 9", &[9][..]));
    assert!(play.shows("Level 9"));
    Ok(())
}

#[test]
fn a_damaged_state_is_refused() -> Result {
    let damaged = serde_json::from_value(serde_json::json!({ "pointer": [1e39, 0] }))?;
    assert!(Interface::default().set_state(damaged).is_err());
    Ok(())
}
