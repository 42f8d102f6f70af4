//! Two imaginary pads and two people at one keyboard wrestle for twelve seconds.

use std::ops::ControlFlow;

use playhouse::{input::*, prelude::*};
use playhouse_examples::hold;

use super::game::Wrestler;

pub fn script(engine: &mut Engine) -> Result<ControlFlow<()>> {
    let frame = engine.world().time().frame();
    match frame {
        10 => _ = engine.pad(0).plug_in(PadKind::Xbox).tap(PadButton::South),
        20 => _ = engine.pad(1).plug_in(PadKind::PlayStation).tap(PadButton::South),
        30 => engine.tap(Key::Space),
        40 => engine.tap(Key::Enter),
        720.. => return Ok(ControlFlow::Break(())),
        _ => {}
    }
    let all = engine.world().query_ref::<(&Wrestler, &Transform)>();
    let all: Vec<_> = all.into_iter().map(|(it, place)| (it.player.0, place.position)).collect();
    for &(player, here) in all.iter().filter(|_| frame > 40) {
        // Each makes for the rival who is nearest to the edge, or for the middle when near it.
        let rivals = all.iter().filter(|other| other.0 != player).map(|other| other.1);
        let prey = rivals.max_by(|a, b| a.norm().total_cmp(&b.norm())).unwrap_or(ORIGIN);
        let way = if here.norm() > 3.6 { -here } else { prey - here };
        let way = vec2(way.x, -way.z).cap_magnitude(1.0);
        let dashes = (frame + 17 * u64::from(player)).is_multiple_of(70);
        if player < 2 {
            engine
                .pad(player)
                .tilt(Stick::Left, way)
                .pull(PadButton::RightTrigger, f32::from(dashes));
        } else {
            let keys = match player {
                2 => [Key::A, Key::D, Key::S, Key::W, Key::Space],
                _ => [Key::Left, Key::Right, Key::Down, Key::Up, Key::Enter],
            };
            let wanted = [way.x < -0.4, way.x > 0.4, way.y < -0.4, way.y > 0.4, dashes];
            keys.into_iter().zip(wanted).for_each(|(key, down)| hold(engine, key, down));
        }
    }
    Ok(ControlFlow::Continue(()))
}
