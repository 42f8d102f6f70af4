//! What a game can gain without losing its recordings.

use playhouse_kernel::prelude::*;
use serde::{Deserialize, Serialize};

use crate::probe::*;

#[derive(Component, Default, Serialize, Deserialize)]
#[component(save, name = "Chest")]
struct Chest {
    gold: u32,
}

#[derive(Component, Default, Serialize, Deserialize)]
#[component(save, name = "Chest")]
struct ChestWithKey {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    key: Option<u32>,
    gold: u32,
}

#[derive(Default, Serialize, Deserialize)]
struct Score(u32);

/// A chest appears and another goes, every frame.
fn game<C: Component + Default>() -> KernelBuilder {
    empty().setup(|world| {
        world.register::<C>()?;
        world.on_tick(|world, _| {
            world.tagged("chest").into_iter().try_for_each(|old| world.destroy(old))?;
            let x = world.rng().next_f32();
            world.spawn((C::default(), pos(x, 0.0, 0.0), "chest")).map(drop)
        });
        Ok(())
    })
}

fn record(game: KernelBuilder) -> Result<Replay> {
    let mut game = game.headless()?;
    game.advance(3)?;
    game.start_recording()?;
    game.advance(10)?;
    let replay = game.stop_recording().context("a replay")?;
    assert_eq!(replay.final_hash(), game.state_hash()?);
    Replay::from_bytes(&replay.to_bytes()?)
}

fn with_score(game: KernelBuilder, score: u32) -> KernelBuilder {
    game.setup(move |world| {
        world.insert_resource(Score(score));
        world.save_resource::<Score>("Score")
    })
}

#[test]
fn harmless_additions_keep_a_recording_playing() -> Result {
    let replay = record(game::<Chest>())?;
    let watching = |world: &mut World| {
        world.add_system(Stage::UPDATE, |_: Query<&Transform, Changed<Transform>>| {})?;
        world.add_system(Stage::FIXED, |_: Query<&Chest, Added<Chest>>, _: Removed<Chest>| {})?;
        Ok(())
    };
    let additions = [
        ("a skipped field", game::<ChestWithKey>()),
        (
            "an absent resource",
            game::<Chest>().setup(|world| world.save_resource::<Score>("Score")),
        ),
        ("an unused resource", with_score(game::<Chest>(), 0)),
        ("systems that watch", game::<Chest>().setup(watching)),
    ];
    for (what, game) in additions {
        game.headless()?.replay(&replay).context(what)?;
    }
    Ok(())
}

#[test]
fn a_change_to_what_was_recorded_still_parts_from_it_at_its_frame() -> Result {
    let replay = record(with_score(game::<Chest>(), 0))?;
    let cheat = |world: &mut World| {
        let at_frame_7 =
            |time: Res<Time>, mut score: ResMut<Score>| score.0 += u32::from(time.frame() == 7);
        world.add_system(Stage::UPDATE, at_frame_7).map(drop)
    };
    let played = with_score(game::<Chest>(), 0).setup(cheat).headless()?.replay(&replay);
    let error = played.err().context("an error")?;
    assert!(
        matches!(error.downcast_ref(), Some(EngineError::Diverged { frame: 7, .. })),
        "{error}"
    );
    Ok(())
}
