//! A small platformer: hop from island to island, as far as the flag.
//!
//! WASD walks, Shift runs and the mouse turns the camera. Space jumps, higher when it is held, and
//! once more in the air. A gamepad works too.

mod demo;
mod game;

fn main() -> playhouse::Result {
    playhouse_examples::play("hopper", game::game, demo::script)
}
