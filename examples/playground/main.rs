//! Stairs, ramps, a lift, a pressure plate and crates to push. Fetch both stars.
//!
//! WASD or the arrows walk, Space jumps, F throws a ball, a click flips a crate, dragging turns the
//! camera, R starts again and Escape quits. F1 and then F3 show the colliders.

mod demo;
mod game;

fn main() -> playhouse::Result {
    playhouse_examples::play("playground", game::game, demo::script)
}
