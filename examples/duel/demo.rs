//! An imaginary player, and a match that runs with no window.

use playhouse::{input::*, net::*, prelude::*};
use playhouse_examples::hold;

use super::game::{Bumper, KEYS, PITCH, attacks};

/// Gets behind the ball, and drives it at the goal.
pub fn steer(engine: &mut Engine, player: PlayerId) -> Result {
    let world = engine.world();
    let ball =
        world.transform(*world.tagged("ball").first().ok_or("there is no ball")?)?.position.xz();
    let bumpers = world.query_ref::<(&Bumper, &Transform)>();
    let here = bumpers.into_iter().find(|(it, _)| it.player == player).map(|it| it.1.position.xz());
    let here = here.ok_or("there is no such player")?;
    let aim = (vec2((PITCH.x + 1.0) * attacks(player), 0.0) - ball).cap_magnitude(1.0);
    let is_behind = (ball - here).cap_magnitude(1.0).dot(&aim) > 0.7;
    // Wandering a little keeps two of them from pushing against each other for ever.
    let turn = world.time().frame() / (70 + 23 * u64::from(player.0)) % 3;
    let way = if is_behind { ball } else { ball - aim * 1.6 }
        + vec2(0.0, 0.6 * (turn as f32 - 1.0))
        - here;
    let dashes = is_behind && way.norm() < 2.5 && world.time().frame() % 20 < 10;
    let wanted = [way.x < -0.3, way.x > 0.3, way.y > 0.3, way.y < -0.3, dashes];
    KEYS[usize::from(player.0)]
        .into_iter()
        .zip(wanted)
        .for_each(|(key, down)| hold(engine, key, down));
    Ok(())
}

/// Plays both sides for so many frames, and gives the hash of the last.
pub fn at_one_screen(engine: &mut Engine, frames: u32) -> Result<u64> {
    for _ in 0..frames {
        (0..2).try_for_each(|player| steer(engine, PlayerId(player)))?;
        engine.advance(1)?;
    }
    engine.state_hash()
}

/// Prints the news of the network.
pub fn commentate(world: &mut World) -> Result {
    world.on(|world, event: &NetEvent| {
        eprintln!("{}: {event:?}", world.net().address());
        Ok(())
    });
    Ok(())
}

/// Plays one side in real time until the match ends, and gives the hash of its last frame.
pub fn online(engine: &mut Engine) -> Result<u64> {
    engine.set_clock(Clock::paced(60.0))?;
    loop {
        if let Some(due) = engine.kernel().next_frame_due() {
            std::thread::sleep(due.saturating_duration_since(Clock::now()));
        }
        engine.advance(1)?;
        let net = engine.world().net();
        match (net.phase(), net.player(), net.ending(), net.checked()) {
            (NetPhase::Playing, Some(player), ..) => steer(engine, player)?,
            (NetPhase::Offline, _, Some(NetEnding::Finished), Some((_, hash))) => {
                eprintln!("{} frames were run again", net.repeated_frames());
                return Ok(hash);
            }
            (NetPhase::Offline, _, Some(ending), _) => return Err(ending.to_string().into()),
            _ => {}
        }
    }
}
