use playhouse::{input::*, prelude::*};

use crate::probe::{assert_refused, game};

/// Two pads, the second player 1's. Space shakes all, and D that player's.
fn shaking() -> Result<Engine> {
    let game = game().setup(|world| {
        world.input_mut().assign(1, PadId(1));
        world.on_tick(|world, _| {
            if world.input().pressed(Key::Space) {
                world.rumble(Rumble::new(0.5, 0.2))?;
            }
            if world.input().pressed(Key::D) {
                world.rumble(Rumble::new(1.0, 0.1).light(0.0).player(1))?;
            }
            Ok(())
        });
        Ok(())
    });
    let mut engine = game.headless()?;
    engine.pad(0).plug_in(PadKind::Xbox);
    engine.pad(1).plug_in(PadKind::Switch);
    engine.advance(1)?;
    Ok(engine)
}

fn tap(engine: &mut Engine, key: Key) -> Result<Vec<(u64, u8, f32)>> {
    engine.tap(key);
    engine.advance(1)?;
    Ok(engine.rumbles().iter().map(|it| (it.frame, it.pad.0, it.rumble.heavy)).collect())
}

#[test]
fn a_rumble_reaches_every_pad_or_one_players_at_their_strength() -> Result {
    let mut engine = shaking()?;
    assert_eq!(tap(&mut engine, Key::Space)?, [(2, 0, 0.5), (2, 1, 0.5)]);
    engine.change_settings(|it| it.rumble = 0.25)?;
    assert_eq!(tap(&mut engine, Key::D)?[2..], [(3, 1, 0.25)]);
    engine.change_settings(|it| it.rumble = 0.0)?;
    assert_eq!(tap(&mut engine, Key::Space)?.len(), 3);
    Ok(())
}

#[test]
fn a_rumble_changes_no_state_and_is_not_repeated_after_a_rewind() -> Result {
    let (mut engine, mut quiet) = (shaking()?, shaking()?);
    let checkpoint = engine.kernel().checkpoint()?;
    let first = tap(&mut engine, Key::D)?;
    engine.kernel_mut().rewind(&checkpoint)?;
    assert_eq!(tap(&mut engine, Key::D)?, first);
    assert_eq!(tap(&mut quiet, Key::Q)?, []);
    assert_eq!(engine.state_hash()?, quiet.state_hash()?);
    Ok(())
}

#[test]
fn a_rumble_out_of_range_is_refused() -> Result {
    let mut engine = shaking()?;
    let world = engine.world_mut();
    assert_refused(world.rumble(Rumble::new(1.5, 0.1)), &["1.5", "use 0 to 1"]);
    assert_refused(world.rumble(Rumble::new(1.0, f32::NAN)), &["NaN", "use 0 to 30"]);
    assert_refused(engine.change_settings(|it| it.rumble = -1.0), &["the rumble is -1"]);
    assert_eq!(tap(&mut engine, Key::Q)?, []);
    Ok(())
}
