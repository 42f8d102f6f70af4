//! Hold the arena against waves of monsters. Every fifth wave brings a warden.
//!
//! WASD walks, the mouse aims and fires, Space dashes, Q swaps weapons, R reloads, E takes a weapon,
//! P pauses, Enter starts again and Escape quits. Edit `assets/arena/weapons.json` while it runs.

mod demo;
mod game;

fn main() -> playhouse::Result {
    playhouse_examples::play("arena", game::game, demo::script)
}
