//! An escape room. Its locks, clues and rules are all in `assets/escape.json`: edit that while it runs.
//!
//! WASD walks, the mouse looks, and E uses or picks up what you look at. Tab chooses an item, R
//! reads it and F takes it in hand. T throws what is in hand, and G drops it.

mod game;
mod solution;
#[cfg(test)]
mod tests;

fn main() -> playhouse::Result {
    playhouse_examples::play("escape", solution::game, solution::script)
}
