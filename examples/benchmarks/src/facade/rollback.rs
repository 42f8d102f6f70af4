//! A tick of an online match of `duel` in which eight frames are rolled back.

#[path = "../../../duel/game.rs"]
mod game;

use playhouse::{net::*, prelude::*};

use crate::harness::{self, Outcome, agree, time};

const FRAMES: u64 = 8;
const HALF_A_FRAME_MS: f64 = 1e3 / 120.0;

/// Both players turn in every frame and nothing is delayed, so each tick finds its oldest guess wrong.
fn measure() -> Result<Outcome> {
    let network = MemoryNetwork::new();
    let start = |netplay: Netplay| {
        let netplay =
            netplay.build("bench").input_delay(0).lag(FRAMES as f32 / 60.0).last_frame(1200);
        game::game().online(netplay.transport(network.transport())).headless()
    };
    let mut machines = [start(Netplay::new().host("club"))?, start(Netplay::new().join("club"))?];
    let mut times = Vec::new();
    for tick in 0..1500 {
        for (engine, side) in machines.iter_mut().zip([1.0, -1.0]) {
            let (before, mut advanced) = (engine.world().net().repeated_frames(), Ok(()));
            engine
                .send(InputEvent::Analog("sideways".into(), side * float::sin(tick as f32 * 0.03)));
            engine.send(InputEvent::Analog("forward".into(), float::sin(tick as f32 * 0.2)));
            let ms = time(|| advanced = engine.advance(1));
            advanced?;
            if engine.world().net().repeated_frames() >= before + FRAMES {
                times.push(ms);
            }
        }
    }
    let [host, guest] = machines.each_ref().map(|engine| engine.world().net().checked());
    agree("the state", host, guest).map_err(Error::msg)?;
    times.sort_by(f64::total_cmp);
    let median = *times.get(times.len() / 2).context("a rollback of eight frames")?;
    Ok(Outcome::new(median).peer("half a frame", HALF_A_FRAME_MS).note(format!(
        "{} ticks with {FRAMES} frames run again and a new one; 99% take under {:.2} ms",
        times.len(),
        times[times.len() * 99 / 100]
    )))
}

pub fn rollback() -> harness::Result {
    Ok(measure()?)
}
