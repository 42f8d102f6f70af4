//! A guard walks his round with the only key to the vault. Slip in behind him and take the gem.
//!
//! WASD sneaks, and Shift runs, which he hears from further away. F1 and then F7 show his map and
//! his route, and F8 what he sees.

mod demo;
mod game;
mod guard;

fn main() -> playhouse::Result {
    playhouse_examples::play("patrol", game::game, demo::script)
}
