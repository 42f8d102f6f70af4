use playhouse_kernel::math::Rng;
use playhouse_kernel::prelude::*;

use crate::probe::*;

fn order(game: &Kernel) -> Vec<&'static str> {
    game.stage_times().map(|(name, _)| name).collect()
}

#[test]
fn a_stage_runs_beside_the_one_that_it_names_even_if_that_is_added_later() -> Result {
    let mut game = with_stages([
        noting("late"),
        noting("c").after("b"),
        noting("b").after(stages::TICKS),
        noting("d").after(stages::TICKS),
        noting("a").before(stages::TICKS),
    ])
    .setup(|world| {
        world.on_tick(|world, _| note(world, "tick"));
        Ok(())
    })
    .headless()?;
    game.advance(1)?;
    assert_eq!(notes(&mut game), ["a", "tick", "b", "c", "d", "late"]);
    Ok(())
}

#[test]
fn any_tree_of_neighbours_keeps_each_stage_on_its_side() -> Result {
    const NAMES: [&str; 10] = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
    for seed in 0..50 {
        let (mut rng, mut known) = (Rng::new(seed), order(&empty().headless()?));
        let own = known.clone();
        let mut wishes = Vec::new();
        for name in NAMES {
            wishes.push((name, *rng.pick(&known).context("a stage")?, rng.chance(0.5)));
            known.push(name);
        }
        rng.shuffle(&mut wishes);
        let added = wishes.clone().into_iter().map(|(name, other, is_before)| {
            if is_before { noting(name).before(other) } else { noting(name).after(other) }
        });
        let found = order(&with_stages(added).headless()?);
        let at = |name: &str| found.iter().position(|other| *other == name);
        assert_eq!(found.len(), known.len());
        assert!(own.is_sorted_by_key(|name| at(name)));
        assert!(wishes.iter().all(|&(name, other, is_before)| (at(name) < at(other)) == is_before));
    }
    Ok(())
}

#[test]
fn beside_a_fixed_stage_it_runs_in_every_fixed_step() -> Result {
    let timed = |name| FrameStage::new(name, move |world, dt| note(world, format!("{name} {dt}")));
    let mut game = with_stages([
        timed("once").after(stages::ASSET_EVENTS),
        timed("first").before(stages::FIXED_TICKS),
        timed("last").after(stages::FIXED_SYSTEMS),
        timed("then").before(stages::TICKS),
    ])
    .headless()?;
    game.simulate(&FrameInput::new(0.05))?;
    let expected = ["once 0.05", "first 0.02", "last 0.02", "first 0.02", "last 0.02", "then 0.05"];
    assert_eq!(notes(&mut game), expected);
    Ok(())
}

#[test]
fn each_says_whether_it_runs_in_a_pause() -> Result {
    let resume = FrameStage::new("resume", |world, _| {
        world.set_game_paused(!world.input().pressed(Key::P));
        Ok(())
    });
    let mut game = with_stages([
        resume.before(stages::TICKS).in_pause(InPause::Run),
        noting("skip"),
        noting("marked").in_pause(InPause::MarkedObjects),
        noting("run").in_pause(InPause::Run),
    ])
    .headless()?;
    game.advance(1)?;
    assert_eq!(notes(&mut game), ["skip", "marked", "run"]);
    game.advance(1)?;
    assert_eq!(notes(&mut game), ["marked", "run"]);
    game.send(press(Key::P));
    game.advance(1)?;
    assert_eq!(notes(&mut game), ["run"]);
    Ok(())
}

#[test]
fn a_stage_with_no_place_in_the_frame_is_refused() {
    let start = |stages: Vec<FrameStage>| with_stages(stages).headless();
    assert_refused(start(vec![noting("a").after("tiks")]), &["\"a\"", "\"tiks\"", "ticks, "]);
    let circle = vec![noting("a").after("b"), noting("b").before("a")];
    assert_refused(start(circle), &["\"a\"", "\"b\"", "circle"]);
    assert_refused(start(vec![noting("ticks")]), &["two stages", "\"ticks\""]);
    let fixed = noting("a").after(stages::FIXED_TICKS).in_pause(InPause::Run);
    assert_refused(start(vec![fixed]), &["\"a\"", "pause has none"]);
    assert_refused(empty().frame(&[stages::TICKS]).headless(), &["kernel's stages"]);
    assert_refused(empty().frame(&["rain"]).headless(), &["\"rain\"", "no plugin adds"]);
}

#[test]
fn a_stage_that_fails_or_panics_is_named_and_the_frame_is_finished() -> Result {
    let mut game = with_stages([
        FrameStage::new("fails", |_, _| Err("no rain".into())),
        FrameStage::new("panics", |_, _| panic!("boom")),
        noting("later"),
    ])
    .headless()?;
    let error = game.advance(5).err().context("an error")?;
    assert_eq!(error.to_string(), "the stage \"fails\" failed: no rain (and 1 more)");
    assert_eq!(error.others()[0].to_string(), "the stage \"panics\" failed: panicked: boom");
    assert_eq!(notes(&mut game), ["later"]);
    Ok(())
}

#[test]
fn stages_are_timed_only_when_asked() -> Result {
    let nap = FrameStage::new("nap", |_, _| {
        std::thread::sleep(std::time::Duration::from_micros(1));
        Ok(())
    });
    let mut game = with_stages([nap]).headless()?;
    for timed in [false, true, false] {
        game.time_stages(timed);
        game.advance(1)?;
        assert_eq!(game.stage_times().any(|(name, ms)| name == "nap" && ms > 0.0), timed);
    }
    Ok(())
}
