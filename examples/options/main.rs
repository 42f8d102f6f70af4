//! Every setting, changed by a key while the game runs, and save slots with their pictures.
//!
//! The screen lists the keys. The choices are still there the next time that it starts.

mod choices;
mod demo;
mod game;
mod slots;

fn main() -> playhouse::Result {
    playhouse_examples::play("options", game::game, demo::script)
}
