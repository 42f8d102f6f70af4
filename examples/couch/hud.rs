//! Each player's score, and their buttons by the names that their own device has.

use playhouse::{input::*, prelude::*};

use super::game::{COLORS, Wrestler, waiting_for};

pub fn draw(world: &World, canvas: &mut Canvas) -> Result {
    let all = world.query_ref::<&Wrestler>();
    let wrestlers: Vec<_> = all.into_iter().collect();
    for (number, color) in (0..).zip(COLORS) {
        let left = 16.0 + 188.0 * f32::from(number);
        canvas.fill_rounded_rect([left, 14.0, 182.0, 54.0], 10.0, Color::BLACK.with_alpha(0.4));
        let input = world.input().player(number);
        let name = |action| input.button_name(action).unwrap_or("?");
        let (title, help, color) = match wrestlers.iter().find(|it| it.player == PlayerId(number)) {
            Some(it) => {
                let help = format!("{} dash   {} leave", name("dash"), name("leave"));
                (format!("Player {}:  {}", number + 1, it.score), help, color)
            }
            None => ("Join in".to_owned(), format!("{} or a pad's A", name("dash")), Color::GRAY),
        };
        canvas.label(title, [left + 10.0, 21.0], 20.0, color);
        canvas.label(help, [left + 10.0, 48.0], 11.0, Color::WHITE);
    }
    if let Some(player) = waiting_for(world) {
        let banner = Text::new(format!("Player {}, plug a pad in", player.0 + 1)).size(40.0);
        canvas.text(&banner.bold().outline(6.0, Color::BLACK), canvas.size() / 2.0);
    }
    Ok(())
}
