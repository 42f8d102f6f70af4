//! Who is let in.

use crate::club::*;

/// A game whose match reads more files than one packet lists.
fn with_files(last: &str) -> EngineBuilder {
    let files =
        (0..300).fold(MemoryFiles::new(), |files, n| files.with(format!("{n}.txt"), "same"));
    game().asset_source(files.with("299.txt", last)).level("library", |world| {
        (0..300).try_for_each(|n| Ok(world.asset_registry().read(&format!("{n}.txt")).map(drop)?))
    })
}

#[test]
fn a_guest_that_differs_is_told_how() -> Result {
    let mut club = Club::default();
    club.add(with_files("same"), host().level("library"))?;
    let other_build = guest().level("library").build("next").transport(club.network.transport());
    club.machines.push(with_files("same").online(other_build).headless()?);
    for game in
        [with_files("other"), with_files("same").fixed_rate(30.0), with_files("same").seed(9)]
    {
        club.add(game, guest().level("library"))?;
    }
    club.run(30)?;
    let refusals = [
        NetRefusal::Build,
        NetRefusal::Asset("299.txt".into()),
        NetRefusal::FixedRate,
        NetRefusal::StartState,
    ];
    for (engine, refusal) in club.machines[1..].iter().zip(refusals) {
        assert_eq!(heard(engine), [NetEvent::Ended(NetEnding::Refused(refusal))]);
    }
    assert_eq!((club.net(0).phase(), club.net(0).players()), (NetPhase::Lobby, 1));
    club.add(with_files("same"), guest().level("library"))?;
    club.run(30)?;
    assert_eq!(
        (club.net(5).phase(), club.machines[5].world().level()),
        (NetPhase::Playing, "library")
    );
    Ok(())
}

#[test]
fn a_lobby_fills_empties_and_starts_early_whatever_was_played_before() -> Result {
    let mut club = Club::of([host().players(4).spectators(0), guest(), Netplay::new()])?;
    club.romp(60, &mut Rng::new(1))?;
    club.machines[2].world_mut().net_mut().join("club");
    club.run(10)?;
    assert_eq!((club.net(2).player(), club.net(1).players()), (Some(PlayerId(2)), 3));
    club.machines[1].world_mut().net_mut().leave();
    club.run(10)?;
    club.machines[0].world_mut().net_mut().start();
    club.run(90)?;
    assert_eq!((club.net(2).player(), club.net(2).phase()), (Some(PlayerId(1)), NetPhase::Playing));
    for netplay in
        [guest(), Netplay::new().watch("club"), Netplay::new().join("nowhere").timeout(0.5)]
    {
        club.add(game(), netplay)?;
    }
    club.run(130)?;
    let endings = [
        NetEnding::Refused(NetRefusal::Started),
        NetEnding::Refused(NetRefusal::Full),
        NetEnding::NoAnswer,
    ];
    assert_eq!([3, 4, 5].map(|machine| club.net(machine).ending().cloned()), endings.map(Some));
    Ok(())
}

#[test]
fn options_out_of_range_and_a_game_that_cannot_be_saved_are_named() -> Result {
    for (netplay, name) in
        [(host().players(5), "players"), (host().loss(f32::NAN), "loss"), (host().lag(-1.0), "lag")]
    {
        assert!(
            game().online(netplay).headless().is_err_and(|error| error.to_string().contains(name))
        );
    }
    #[derive(Component)]
    struct Unsavable;
    let mut club = Club::default();
    club.add(game().level("void", |world| world.spawn(Unsavable).map(drop)), host().level("void"))?;
    club.run(2)?;
    assert!(
        matches!(club.net(0).ending(), Some(NetEnding::Failed(cause)) if cause.contains("Unsavable"))
    );
    assert_eq!(club.machines[0].world().level(), "track");
    Ok(())
}
