//! A furnished home to walk about in, made from `assets/house.json`. Edit that while it runs.
//!
//! WASD walks, the mouse or the arrows look, Shift runs, Space jumps, and E or a click uses what
//! you look at. L changes the language, R refills the water tank, F5 saves, F9 loads, F1 inspects,
//! Escape frees the mouse and Q quits. On a gamepad the sticks walk and look, the west button uses,
//! the south one jumps, the north one refills, and Select changes the language.

mod cat;
mod game;
mod sound;
mod tour;

fn main() -> playhouse::Result {
    playhouse_examples::play("house", || sound::add(tour::game()), tour::script)
}
