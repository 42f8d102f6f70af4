//! The stock menus, and each machine's own interface.

use playhouse::ui::*;

use crate::club::*;

fn hud(ui: &mut Ui, world: &mut World) -> Result {
    if ui.button("Hop").pointer_only().anchor(Anchor::TopLeft).clicked() {
        world.net_mut().press("jump");
    }
    Ok(())
}

fn click(club: &mut Club, machine: usize, labels: &[&str]) -> Result {
    labels
        .iter()
        .try_for_each(|label| club.machines[machine].click(label).and_then(|()| club.run(10)))
}

#[test]
fn two_meet_through_the_menus_and_one_s_pause_menu_is_theirs_alone() -> Result {
    let mut club = Club::default();
    for _ in 0..2 {
        club.add(game().plugin(Menus::standard().online()).ui(hud), Netplay::new())?;
    }
    click(&mut club, 0, &["Play online", "Host"])?;
    assert!(club.machines[0].shows("Players: 1. Watching: 0."));
    click(&mut club, 1, &["Play online", "Host's address"])?;
    // On a network in memory, this is only a name.
    club.machines[1].type_text("0.0.0.0")?;
    click(&mut club, 1, &["Join", "Hop"])?;
    assert_eq!(runner(&club.machines[0], 1).1.jumps, 1);

    club.machines[0].press(Key::D);
    club.machines[1].tap(Key::Escape);
    club.run(5)?;
    click(&mut club, 1, &["Settings", "Fullscreen"])?;
    club.machines[1].tap(Key::A);
    club.run(90)?;
    assert_eq!([0, 1].map(|machine| club.machines[machine].settings().fullscreen), [false, true]);
    assert!(
        club.machines[0].world().menu().is_none() && !club.machines[1].world().is_game_paused()
    );
    assert!(runner(&club.machines[1], 0).2.x > 10.0 && runner(&club.machines[0], 1).2.x == 0.0);

    club.machines[0].advance(40)?;
    assert!(club.machines[0].shows("Waiting for player 2…"));
    click(&mut club, 1, &["Back", "Leave the match"])?;
    assert!(club.machines[0].shows("The other side has left"));
    club.run(20)?;
    click(&mut club, 0, &["Host"])?;
    click(&mut club, 1, &["Join"])?;
    club.run(70)?;
    assert!((0..2).all(|machine| club.net(machine).phase() == NetPhase::Playing
        && club.net(machine).checked() > Some((30, 0))));
    assert_eq!(club.machines[1].warnings(), [""; 0]);
    Ok(())
}
