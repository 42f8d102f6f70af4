//! Escape from a locked house at dusk, past its caretaker. The rooms and puzzles are in
//! `assets/manor.json`, and the light and the people in `assets/manor/scene.json`.
//!
//! WASD walks, the mouse looks, Shift runs and C crouches. E uses or picks up what you look at, and
//! T throws it. A gamepad or a touch screen works too.

mod caretaker;
mod game;
mod prisoner;
mod screens;
mod solution;
#[cfg(test)]
mod tests;

fn main() -> playhouse::Result {
    playhouse_examples::play("manor", solution::game, solution::script)
}
