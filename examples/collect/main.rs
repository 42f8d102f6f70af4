//! Walk about and pick up every coin, in two levels.
//!
//! WASD or the arrows walk, P pauses, F5 saves, F9 loads and Escape quits.

mod demo;
mod game;

fn main() -> playhouse::Result {
    playhouse_examples::play("collect", game::game, demo::script)
}
