//! Bumper football for two, at one screen or on two machines.
//!
//! `cargo run --example duel`, and choose "Play online" at the title. Or skip the menu with
//! `-- --host 0.0.0.0:7777` on one machine and `-- --join ADDRESS:7777` on the other.

mod demo;
mod game;
mod hud;

use std::path::PathBuf;

use playhouse::{net::*, prelude::*, ui::*};

#[derive(clap::Parser)]
struct Options {
    /// Let imaginary players play with no window, and print `state HASH` last
    #[arg(long)]
    demo: bool,
    /// End the demo at this frame
    #[arg(long, value_name = "N", default_value_t = 600, requires = "demo")]
    frames: u32,
    /// Write the demo's last picture here
    #[arg(long, value_name = "OUT", requires = "demo")]
    png: Option<PathBuf>,
    /// Wait for the other player at this address
    #[arg(long, value_name = "ADDR", group = "role")]
    host: Option<String>,
    /// Play against the host at this address
    #[arg(long, value_name = "ADDR", group = "role")]
    join: Option<String>,
    /// Watch the match at this address
    #[arg(long, value_name = "ADDR", group = "role")]
    watch: Option<String>,
    /// Hold back what is sent by this many milliseconds
    #[arg(long, value_name = "MS", default_value_t = 0.0)]
    lag: f32,
    /// Lose this much of what is sent
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0)]
    loss: f32,
    /// Hold back this player's input by this many frames
    #[arg(long, value_name = "FRAMES", default_value_t = 2)]
    delay: u8,
}

fn main() -> Result {
    let options: Options = clap::Parser::parse();
    let netplay =
        Netplay::new().lag(options.lag / 1e3).loss(options.loss / 1e2).input_delay(options.delay);
    let (netplay, is_online) = match (&options.host, &options.join, &options.watch) {
        (Some(address), ..) => (netplay.host(address), true),
        (_, Some(address), _) => (netplay.join(address), true),
        (.., Some(address)) => (netplay.watch(address), true),
        _ => (netplay, false),
    };
    let game = game::game().overlay(hud::draw);
    if !options.demo {
        let menus = Menus::standard().without(MenuPage::Save).without(MenuPage::Load).online();
        return game.plugin(menus).online(netplay).run_or_screenshot("duel.png");
    }
    let mut engine =
        game.setup(demo::commentate).online(netplay.last_frame(options.frames)).headless()?;
    let hash = if is_online {
        demo::online(&mut engine)
    } else {
        demo::at_one_screen(&mut engine, options.frames)
    }?;
    if let Some(png) = options.png {
        engine.screenshot()?.save_png(png)?;
    }
    println!("state {hash:016x}");
    Ok(())
}

#[cfg(test)]
mod tests;
