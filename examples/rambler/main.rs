//! A robot rambles up a ramp and down some steps, with a lantern in its hand and its eye on a moth.
//!
//! WASD walks and Shift runs. E waves, whatever the legs are doing. The brazier is hot.

mod demo;
mod game;
mod robot;

fn main() -> playhouse::Result {
    playhouse_examples::play("rambler", game::game, demo::script)
}
