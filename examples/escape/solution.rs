//! The way out, played with the buttons that a player has.

use std::ops::ControlFlow;

use playhouse::input::PadButton::{East, LeftTrigger, North, RightTrigger};
use playhouse::prelude::*;
use playhouse_examples::visitor::Step::{
    self, Face, Press, Type, Until, Use, UseTagged, Wait, Walk,
};
use playhouse_examples::visitor::{admit, follow};

#[rustfmt::skip]
const SOLUTION: &[Step] = &[
    // The desk: a hint, the letter and the paperweight.
    Wait(10), Walk(-1.55, 0.3), UseTagged("bell"), Use("desk:part.drawer"), Wait(30), Use("desk:take.drawer.0"),
    Wait(5), Press(Key::R, LeftTrigger), Wait(60), Press(Key::R, LeftTrigger), UseTagged("paperweight"),
    // The key is behind glass.
    Walk(1.2, -0.6), Use("cabinet:take.shelf.0"), Wait(10), Press(Key::F, North), Face(2.6, 1.6, -0.6), Wait(30), Press(Key::T, RightTrigger),
    Wait(60), Use("cabinet:take.shelf.0"),
    // The store's door stops at the crate, and goes on when that is gone.
    Walk(-1.75, -1.65), Use("store_door:part.leaf"),
    Until(|world| Ok(world.interactables().is_blocked("store_door:leaf")?)), Wait(20),
    UseTagged("crate"), Wait(20), Face(-1.2, 1.0, 0.0), Wait(30), Press(Key::G, East), Wait(45),
    // The fuse, and the power.
    Walk(-1.55, -4.0), Walk(-2.0, -4.5), Use("butt:take.bottom.0"), Use("butt:fixture.tap"),
    Until(|world| Ok(world.interactables().tank_level("butt:water")? == 0.0)), Use("butt:take.bottom.0"),
    Walk(-0.9, -5.0), Use("fuse_box:lever"), Use("fuse_box:holder"), Wait(15), Use("fuse_box:lever"), Wait(30),
    // The year, and the code.
    Walk(-1.55, -4.0), Walk(-1.55, -1.8), Walk(-0.2, -1.8), Use("painting:plaque"), Wait(45),
    Walk(0.8, -2.0), Use("keypad:keypad.keys"), Wait(10),
    Type(Key::Digit1), Wait(10), Type(Key::Digit7), Wait(10), Type(Key::Digit8), Wait(10), Type(Key::Digit1), Wait(75),
    Walk(1.55, -2.2), Walk(1.55, -5.0), Face(3.0, 2.5, -12.0), Wait(10),
];

/// The game, ready to be solved.
pub fn game() -> EngineBuilder {
    admit(super::game::game())
}

pub fn script(engine: &mut Engine) -> Result<ControlFlow<()>> {
    follow(engine, SOLUTION)
}
