//! A rope bridge, a windmill, a lift, a punching bag, and a wrecking ball that waits for a shot.
//!
//! WASD walks, the mouse looks and fires, Space jumps, E reverses the windmill and R starts again.
//! F1 and then F3 show the colliders and joints.

mod demo;
mod game;
mod machines;

fn main() -> playhouse::Result {
    playhouse_examples::play("contraptions", game::game, demo::script)
}
