//! Sumo for up to four at one screen, who join by gamepad, keyboard or touch.
//!
//! `cargo run --example couch`; with `-- --demo --png OUT`, imaginary players wrestle.

mod demo;
mod game;
mod hud;

fn main() -> playhouse::Result {
    playhouse_examples::play("couch", || game::game().overlay(hud::draw), demo::script)
}

#[cfg(test)]
mod tests;
