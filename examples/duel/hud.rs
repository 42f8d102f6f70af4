//! The score, and how the connection is doing.

use playhouse::{net::*, prelude::*};

use super::game::{COLORS, GOALS_TO_WIN, Score};

const NAMES: [&str; 2] = ["Red", "Blue"];

pub fn draw(world: &World, canvas: &mut Canvas) -> Result {
    let (score, size) = (world.resource::<Score>()?, canvas.size());
    let bold = |text: String, size, color| {
        Text::new(text).size(size).fill(color).bold().outline(5.0, Color::BLACK)
    };
    for ((goals, color), x) in score.goals.into_iter().zip(COLORS).zip([-40.0, 40.0]) {
        canvas.text(&bold(goals.to_string(), 52.0, color), vec2(size.x / 2.0 + x, 44.0));
    }
    if let Some((scorer, _)) = score.cheer {
        let scorer = usize::from(scorer.0);
        let deed = if score.goals[scorer] == GOALS_TO_WIN { "wins" } else { "scores" };
        canvas.text(&bold(format!("{} {deed}!", NAMES[scorer]), 64.0, COLORS[scorer]), size / 2.0);
    }
    let net = world.net();
    let help = match (net.phase(), net.player().and_then(|player| NAMES.get(usize::from(player.0))))
    {
        (NetPhase::Playing, Some(name)) => {
            format!("You are {name}.   Ping {:.0} ms", net.ping() * 1e3)
        }
        (NetPhase::Playing, None) => "You are watching.".to_owned(),
        _ => "Red: W, A, S, D and Space.   Blue: the arrows and Enter.".to_owned(),
    };
    canvas.label(help, [16.0, size.y - 28.0], 15.0, Color::WHITE);
    Ok(())
}
