//! Time travel, by hand and from hooks, and bug reports.

use playhouse::math::Rng;
use playhouse::rewind::*;

use crate::play::*;

#[test]
fn any_frame_of_any_branch_comes_back_as_it_was() -> Result {
    let (mut engine, mut rng) =
        (bare().ui(hud).history(History::default().seconds(2.0)).headless()?, Rng::new(3));
    let mut hashes = vec![0];
    for _ in 0..60 {
        engine.play_on();
        hashes.truncate(engine.world().time().frame() as usize + 1);
        for _ in 0..rng.range(1..70) {
            engine.tap([Key::Space, Key::B, Key::Down][rng.range(0..3_usize)]);
            engine.advance(1)?;
            hashes.push(engine.state_hash()?);
        }
        let (first, last) = engine.history().ok_or("no history")?.into_inner();
        assert!(last == hashes.len() as u64 - 1 && last - first <= 120 + 2 * 30);
        for _ in 0..3 {
            let frame = rng.range(first.max(last.saturating_sub(50))..last + 1);
            engine.scrub_to(frame)?;
            assert_eq!(engine.state_hash()?, hashes[frame as usize], "frame {frame}");
        }
    }
    assert!(hashes.len() > 300);
    assert_refused(engine.scrub_to(2), &["frame 2", "the history holds"]);
    Ok(())
}

#[test]
fn the_inspector_scrubs_steps_and_plays_on_and_writes_no_slot_again() -> Result {
    let mut engine = start(bare().ui(|_, world| {
        (world.time().frame() == 20).then(|| world.save_slot("auto"));
        Ok(())
    }))?;
    assert_refused(engine.scrub_to(1), &["no history", "inspector"]);
    tap(&mut engine, Key::F1)?;
    engine.advance(95)?;
    engine.delete_slot("auto")?;
    engine.click("Frames")?;
    let middle = score(&engine).ticks;
    assert!((45..60).contains(&middle), "{middle}");
    chord(&mut engine, Key::ShiftLeft, Key::F6)?;
    engine.click("Back")?;
    engine.click("Forward")?;
    assert_eq!(score(&engine).ticks, middle - 1);
    tap(&mut engine, Key::F6)?;
    engine.scrub_to(25)?;
    engine.click("Play on")?;
    engine.flush_files()?;
    assert!((26..29).contains(&score(&engine).ticks) && engine.save_slots().is_empty());
    tap(&mut engine, Key::F1)?;
    assert_eq!(engine.history(), None);
    Ok(())
}

#[derive(Default, Serialize, Deserialize)]
struct Heard(Vec<HistoryEvent>);

/// A game that does something when `B` is pressed.
fn on_key(history: History, act: fn(&mut World) -> Result) -> EngineBuilder {
    bare()
        .history(history)
        .ui(move |_, world| if world.hotkey("shop") { act(world) } else { Ok(()) })
        .setup(|world| {
            world.insert_resource(Heard::default());
            world.save_resource::<Heard>("Heard")?;
            world.on(|world, event: &HistoryEvent| {
                world.resource_mut::<Heard>().map(|it| it.0.push(event.clone()))
            });
            Ok(())
        })
}

#[test]
fn a_hook_goes_back_or_shows_the_last_seconds_again() -> Result {
    let mut engine = start(on_key(History::default(), |world| world.go_back(1.0)))?;
    engine.advance(97)?;
    tap(&mut engine, Key::B)?;
    assert_eq!(score(&engine).ticks, 42);
    assert!(
        matches!(engine.world().resource::<Heard>()?.0[..], [HistoryEvent::WentBack(by)] if (by - 1.0).abs() < 1e-6)
    );
    assert_refused(engine.world_mut().go_back(f64::NAN), &["NaN", "above 0"]);
    assert_refused(start(bare())?.world_mut().go_back(1.0), &["no history"]);

    let killer = |world: &mut World| world.show_again(1.0, world.tagged("killer").pop());
    let mut engine = on_key(History::default(), killer).headless()?;
    engine.world_mut().spawn((Camera::default(), pos(0.0, 0.0, 0.0)))?;
    let camera = engine.world_mut().spawn((Camera::default(), pos(9.0, 0.0, 0.0), "killer"))?.id();
    for skips in [false, true] {
        engine.advance(99)?;
        let (now, target) = (score(&engine).ticks + 1, engine.world().view().target);
        tap(&mut engine, Key::B)?;
        assert_eq!(
            (score(&engine).ticks, engine.world().view().target),
            (now - 57, ViewTarget::Object(camera))
        );
        skips.then(|| engine.tap(Key::Space));
        engine.advance(if skips { 2 } else { 58 })?;
        assert_eq!(
            (score(&engine).ticks, score(&engine).jumps, engine.world().view().target),
            (now + 1, 0, target)
        );
    }
    assert_eq!(engine.world().resource::<Heard>()?.0, [HistoryEvent::Shown, HistoryEvent::Shown]);
    Ok(())
}

#[test]
fn a_failure_or_a_key_writes_a_replay_that_reproduces_it() -> Result {
    let files = MemoryFiles::new();
    let history = History::default().seconds(1.0).bug_reports("bugs");
    let game = || {
        on_key(history.clone(), |world| {
            Err(format!("{} jumps", world.resource::<Score>()?.jumps).into())
        })
    };
    let mut engine = start(game().store(files.clone()))?;
    engine.start_recording()?;
    (0..50).try_for_each(|_| tap(&mut engine, Key::Space))?;
    tap(&mut engine, Key::F12)?;
    assert_refused(tap(&mut engine, Key::B), &["50 jumps"]);
    engine.advance(1)?;
    let read = |event: &HistoryEvent| match event {
        HistoryEvent::Reported(path) => {
            let mut bytes = Vec::new();
            playhouse::files::Store::open(&files, path.as_ref())?.read_to_end(&mut bytes)?;
            Replay::from_bytes(&bytes)
        }
        _ => Err("no report".into()),
    };
    let reports =
        engine.world().resource::<Heard>()?.0.iter().map(read).collect::<Result<Vec<_>>>()?;
    assert!(reports.len() == 2 && (60..=120).contains(&reports[0].frames()));
    game().headless()?.replay(&reports[0])?;
    assert_refused(game().headless()?.replay(&reports[1]), &["50 jumps"]);
    assert_eq!(engine.stop_recording().map(|replay| replay.frames()), Some(155));
    Ok(())
}

#[test]
fn a_game_too_large_for_its_memory_still_goes_back_and_one_that_cannot_be_saved_says_why() -> Result
{
    let history = History::default().seconds(1.0).megabytes(1);
    let mut engine =
        bare().saved_resource("Ballast", "x".repeat(600_000)).history(history).headless()?;
    engine.advance(400)?;
    let (first, last) = engine.history().ok_or("no history")?.into_inner();
    assert!(last - first < 4 * 60);
    engine.scrub_to(first)?;
    assert_eq!(u64::from(score(&engine).ticks), first);

    #[derive(Component)]
    struct Unsavable;
    let mut engine = start(bare().history(History::default()))?;
    engine.world_mut().spawn(Unsavable)?;
    engine.advance(40)?;
    assert!(engine.history().is_none() && engine.warnings()[0].contains("Unsavable"));
    assert_refused(bare().history(History::default().seconds(0.0)).headless(), &["1 to 600"]);
    Ok(())
}
