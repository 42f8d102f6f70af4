//! Playing, waiting and leaving.

use std::collections::BTreeSet;

use crate::club::*;

#[test]
fn any_number_of_players_and_a_late_spectator_agree_at_any_lag_loss_and_delay() -> Result {
    for seed in 0..6 {
        let (mut rng, players) = (Rng::new(seed), 2 + seed as u8 % 3);
        let mut rough = |netplay: Netplay| {
            let netplay = netplay.lag(rng.range(0.03..0.15)).loss(rng.range(0.0..0.3));
            netplay.input_delay(rng.range(0..4_u32) as u8).last_frame(200)
        };
        let spectator = rough(Netplay::new().watch("club"));
        let mut club = Club::of(
            (0..players).map(|n| rough(if n == 0 { host().players(players) } else { guest() })),
        )?;
        club.romp(120, &mut rng)?;
        club.add(game(), spectator)?;
        for delay in [9, 0, 3] {
            club.machines[1].world_mut().net_mut().set_input_delay(delay)?;
            club.romp(40, &mut rng)?;
        }
        club.finish()?;
        club.assert_agreed(200);
        assert!(
            club.net(0).repeated_frames() > 20
                && runner(&club.machines[0], players - 1).1.jumps > 0
        );
        assert!(heard(&club.machines[0]).contains(&NetEvent::Spectators(1)));
    }
    Ok(())
}

#[test]
fn every_press_counts_once_and_no_cue_is_heard_twice() -> Result {
    let mut club = Club::of([host().lag(0.1), guest().lag(0.1).loss(0.2)])?;
    club.run(90)?;
    let (mut reader, mut cues) = (CueReader::<Jumped>::default(), Vec::new());
    for tick in 0..160 {
        if tick < 120 && tick % 6 == 0 {
            club.machines[tick / 6 % 2].tap(Key::Space);
        }
        club.run(1)?;
        cues.extend(reader.read(club.machines[0].kernel().cues()).map(|cue| *cue.value));
    }
    assert_eq!((cues.len(), BTreeSet::from_iter(&cues).len()), (20, 20));
    for engine in &club.machines {
        assert_eq!([0, 1].map(|player| runner(engine, player).1.jumps), [10, 10]);
        assert!(engine.world().net().repeated_frames() > 20 && engine.warnings().is_empty());
    }
    assert!((0.2..0.26).contains(&club.net(0).ping()), "{}", club.net(0).ping());
    Ok(())
}

#[test]
fn each_player_has_their_own_bindings_and_devices_and_the_delay_is_exact() -> Result {
    let mut club = Club::of([host().input_delay(5), guest()])?;
    club.machines[1]
        .change_settings(|it| it.bindings = Bindings::new().action("jump", [Key::J]))?;
    club.run(20)?;
    club.machines[0].tap(Key::Space);
    club.machines[1].tap(Key::J);
    club.run(5)?;
    assert_eq!(runner(&club.machines[0], 0).1.jumps, 0);
    club.run(1)?;
    assert_eq!(runner(&club.machines[0], 0).1.jumps, 1);
    club.machines[1].tap(Key::Space);
    club.machines[1].pad(0).tilt(Stick::Left, vec2(1.0, 0.0));
    club.run(30)?;
    club.machines[1].pad(0).tilt(Stick::Left, vec2(0.0, 0.0));
    club.run(60)?;
    for engine in &club.machines {
        let (_, guest, place) = runner(engine, 1);
        assert!(
            guest.jumps == 1 && (place.x - 3.0).abs() < 0.25,
            "{} jumps, at {place}",
            guest.jumps
        );
        assert_eq!(engine.world().net().phase(), NetPhase::Playing);
    }
    assert!(club.machines[0].world_mut().net_mut().set_input_delay(31).is_err());
    Ok(())
}

#[test]
fn a_wrong_guess_is_eased_on_screen() -> Result {
    let mut club = Club::of([host().input_delay(0), guest().lag(0.1).input_delay(0)])?;
    club.run(90)?;
    club.machines[1].press(Key::D);
    let (id, mut last, mut largest) = (runner(&club.machines[0], 1).0, 0.0, 0.0_f32);
    for _ in 0..60 {
        club.run(1)?;
        let correction = club.net(0).correction(id).x;
        let drawn = runner(&club.machines[0], 1).2.x + correction;
        assert!((0.0..0.25).contains(&(drawn - last)), "from {last} to {drawn}");
        (last, largest) = (drawn, largest.max(-correction));
    }
    assert!(largest > 0.2 && club.net(0).correction(id) == ORIGIN, "{largest}");
    Ok(())
}

#[test]
fn the_picture_shows_the_correction_until_it_has_faded() -> Result {
    let small = || game().size(96, 54).background(Color::hex(0xff00ff));
    let (mut club, mut twin) = (Club::default(), small().headless()?);
    club.add(small(), host().input_delay(0))?;
    club.add(small(), guest().lag(0.15).input_delay(0))?;
    club.run(120)?;
    club.machines[1].press(Key::D);
    let id = runner(&club.machines[0], 1).0;
    for _ in 0..30 {
        club.run(u32::from(club.net(0).correction(id) == ORIGIN))?;
    }
    for is_eased in [true, false] {
        twin.load_from_bytes(&club.machines[0].save_to_bytes()?)?;
        assert_eq!(
            club.machines[0].screenshot()?.to_png()? != twin.screenshot()?.to_png()?,
            is_eased
        );
        club.machines[1].release(Key::D);
        club.run(70)?;
    }
    Ok(())
}

#[test]
fn no_history_is_kept_of_a_match() -> Result {
    let mut club = Club::of([guest().last_frame(60)])?;
    club.add(game().history(playhouse::rewind::History::default()), host().last_frame(60))?;
    club.run(50)?;
    assert!(club.machines[1].history().is_none() && club.machines[1].scrub_to(2).is_err());
    club.finish()?;
    club.assert_agreed(60);
    assert!(club.machines[1].history().is_some());
    Ok(())
}

#[test]
fn first_person_players_turn_and_walk_and_each_frees_only_their_own_cursor() -> Result {
    let hall = |world: &mut World| {
        world.spawn((Collider::cuboid(90.0, 1.0, 90.0).solid(), pos(0.0, -1.5, 0.0)))?;
        (0..2_u8).try_for_each(|player| {
            let place = pos(9.0 * f32::from(player), 0.0, 0.0);
            world.spawn((FirstPerson::default().player(player), place, "walker")).map(drop)
        })
    };
    let mut club = Club::default();
    for netplay in [host(), guest()] {
        club.add(Engine::builder().level("hall", hall), netplay.lag(0.05).last_frame(120))?;
    }
    let captured =
        |club: &Club| [0, 1].map(|it| club.machines[it].world().input().is_cursor_captured());
    club.run(40)?;
    club.machines[0].tap(Key::Escape);
    club.machines[1].send(InputEvent::Look(vec2(300.0, 0.0)));
    club.machines[1].press(Key::W);
    club.run(40)?;
    assert_eq!(captured(&club), [false, true]);
    club.machines[0].tap(PointerButton::Primary);
    club.run(1)?;
    assert_eq!(captured(&club), [true, true]);
    club.finish()?;
    club.assert_agreed(120);
    let (world, walkers) = (club.machines[0].world(), club.machines[0].world().tagged("walker"));
    assert!(
        world.transform(walkers[0])?.position.z == 0.0
            && world.transform(walkers[1])?.position.x > 10.0
    );
    Ok(())
}

#[cfg(feature = "audio")]
#[test]
fn a_sound_plays_once_and_a_preload_lands_in_the_same_frame_everywhere() -> Result {
    use playhouse::audio::*;

    #[derive(Clone)]
    struct Note;
    impl AssetType for Note {
        fn load(files: &AssetReader, path: &str) -> Result<Self> {
            files.bytes(path).map(|_| Self)
        }
    }
    let setup = |world: &mut World| {
        world.on_tick(|world, _| match world.input().pressed("jump") {
            true => world.asset_registry().preload::<Note>("note"),
            false => Ok(()),
        });
        world.on(|world, _: &AssetEvent| world.spawn("landed")?.play(Sfx::Coin).map(drop));
        Ok(())
    };
    let mut club = Club::default();
    for netplay in [host(), guest()] {
        let game = game().asset_source(MemoryFiles::new().with("note", "")).setup(setup);
        club.add(game, netplay.lag(0.1).last_frame(150))?;
    }
    club.run(70)?;
    for _ in 0..5 {
        club.machines[0].tap(Key::Space);
        club.machines[1].tap(Key::D);
        club.machines[1].send(InputEvent::Look(vec2(1.0, 0.0)));
        club.run(12)?;
    }
    club.finish()?;
    club.assert_agreed(150);
    for engine in &club.machines {
        assert_eq!(
            (engine.world().tagged("landed").len(), engine.sounds_played().count(Sfx::Coin)),
            (5, 5)
        );
        assert!(engine.world().net().repeated_frames() > 10);
    }
    Ok(())
}

#[test]
fn a_silent_peer_is_waited_for_and_then_ends_the_match() -> Result {
    for survivor in [0, 1] {
        let mut club = Club::of([host().timeout(1.0), guest().timeout(1.0)])?;
        club.run(30)?;
        club.machines[survivor].advance(40)?;
        club.run(30)?;
        club.machines[survivor].advance(100)?;
        let waiting = NetEvent::Waiting(PlayerId(1 - survivor as u8));
        let joined = [0, 1].map(|player| NetEvent::Joined(PlayerId(player)));
        let rest = [
            NetEvent::Started,
            waiting.clone(),
            NetEvent::Resumed,
            waiting,
            NetEvent::Ended(NetEnding::TimedOut),
        ];
        assert_eq!(heard(&club.machines[survivor]), [&joined[..], &rest].concat());

        let engine = &mut club.machines[survivor];
        engine.tap(Key::Space);
        engine.advance(1)?;
        assert_eq!(
            (runner(engine, survivor as u8).1.jumps, engine.world().net().phase()),
            (1, NetPhase::Offline)
        );
    }
    Ok(())
}

#[test]
fn the_others_play_on_without_one_who_leaves_or_dies_until_one_is_left() -> Result {
    let rough = |netplay: Netplay| netplay.lag(0.05).loss(0.1).timeout(1.0);
    let (mut club, mut rng) =
        (Club::of([host().players(4), guest(), guest(), guest()].map(rough))?, Rng::new(1));
    club.romp(90, &mut rng)?;
    let gone = [3, 2].map(|machine| club.net(machine).player().expect("a player"));
    club.machines[3].world_mut().net_mut().leave();
    club.romp(30, &mut rng)?;
    let _dead = club.machines.split_off(2);
    club.romp(240, &mut rng)?;
    for engine in &club.machines {
        assert!(
            gone.iter().all(|&it| heard(engine).contains(&NetEvent::Left(it))
                && runner(engine, it.0).1.has_left)
        );
        assert!(
            engine.world().net().ending().is_none()
                && engine.world().net().checked() > Some((180, 0))
        );
    }
    club.machines.remove(0);
    club.run(2)?;
    assert_eq!(club.net(0).ending(), Some(&NetEnding::Deserted));
    Ok(())
}

#[test]
fn only_a_confirmed_frame_quits_or_fails_and_none_saves() -> Result {
    // A guest who lets go in time is guessed to have held on for too long.
    let fussy = |files: &MemoryFiles| {
        game().store(files.clone()).setup(|world| {
            world.on_tick(|world, _| {
                let all = world.query_ref::<(&Runner, &Transform)>();
                if all.into_iter().any(|it| it.1.position.x > 1.15) {
                    world.save_game("far.save");
                    world.quit();
                    return Err("too far".into());
                }
                Ok(())
            });
            Ok(())
        })
    };
    let (mut club, files) = (Club::default(), MemoryFiles::new());
    club.add(fussy(&files), host().input_delay(0))?;
    club.add(fussy(&files), guest().lag(0.13).input_delay(0))?;
    club.run(120)?;
    club.machines[1].press(Key::D);
    club.run(10)?;
    club.machines[1].release(Key::D);
    for _ in 0..40 {
        club.machines.iter_mut().try_for_each(|engine| engine.kernel_mut().poll().map(drop))?;
        assert!(!club.machines[0].kernel_mut().take_quit());
    }
    assert!(club.machines[0].warnings()[0].contains("cannot save"));
    club.machines[1].press(Key::D);
    assert!(club.run(40).is_err_and(|error| error.to_string().contains("too far")));
    assert!(club.machines.iter_mut().any(|engine| engine.kernel_mut().take_quit()));
    assert!(Store::open(&files, "far.save".as_ref()).is_err());
    Ok(())
}

#[test]
fn what_one_machine_does_to_its_world_stays_on_its_screen() -> Result {
    let lift = |world: &mut World, player: Option<PlayerId>| {
        let all = world.query_ref::<(Entity, &Runner)>();
        let own = all.into_iter().find(|it| Some(it.1.player) == player).map(|it| it.0);
        own.into_iter().try_for_each(|own| world.transform_mut(own).map(|it| it.position.y += 9.0))
    };
    let mut club = Club::of([host().last_frame(90), guest().last_frame(90).on_screen(lift)])?;
    club.run(30)?;
    club.machines[1].world_mut().spawn("stowaway")?;
    club.machines[1].kernel_mut().set_frozen(true);
    club.run(30)?;
    assert_eq!([0, 1].map(|machine| runner(&club.machines[machine], 1).2.y), [2.0, 11.0]);
    club.run(90)?;
    club.assert_agreed(90);
    Ok(())
}

#[test]
fn two_agree_by_udp_on_loopback() -> Result {
    let start = |netplay: Netplay| game().online(netplay.timeout(600.0).last_frame(60)).headless();
    let mut club =
        Club { machines: vec![start(Netplay::new().host("127.0.0.1:0"))?], ..Club::default() };
    club.run(1)?;
    let address = club.net(0).address().to_owned();
    club.machines.extend([start(Netplay::new().host(&address))?]);
    club.run(1)?;
    assert!(
        matches!(club.net(1).ending(), Some(NetEnding::Failed(cause)) if cause.contains(&address))
    );
    club.machines[1].world_mut().net_mut().join(&address);
    let mut rng = Rng::new(2);
    for _ in 0..1000 {
        club.romp(30, &mut rng)?;
        if (0..2).all(|machine| club.net(machine).phase() == NetPhase::Offline) {
            break;
        }
    }
    club.assert_agreed(60);
    Ok(())
}
