use playhouse::{net::*, prelude::*};

use super::demo::{at_one_screen, steer};
use super::game::{Score, game};

#[test]
fn goals_are_scored_at_one_screen() -> Result {
    let mut engine = game().headless()?;
    at_one_screen(&mut engine, 1500)?;
    assert!(engine.world().resource::<Score>()?.goals.iter().sum::<u32>() >= 2);
    assert_eq!(engine.warnings(), [""; 0]);
    Ok(())
}

#[test]
fn two_machines_agree_over_a_bad_connection() -> Result {
    let network = MemoryNetwork::new();
    let start = |netplay: Netplay| {
        let netplay = netplay.build("test").lag(0.1).loss(0.1).last_frame(600);
        game().online(netplay.transport(network.transport())).headless()
    };
    let mut machines = [start(Netplay::new().host("club"))?, start(Netplay::new().join("club"))?];
    for _ in 0..800 {
        for engine in &mut machines {
            engine.world().net().player().map(|player| steer(engine, player)).transpose()?;
            engine.advance(1)?;
        }
    }
    let [host, guest] = machines.each_ref().map(|engine| engine.world().net());
    assert_eq!([host.ending(), guest.ending()], [Some(&NetEnding::Finished); 2]);
    assert!(host.checked() == guest.checked() && host.repeated_frames() > 100);
    Ok(())
}
