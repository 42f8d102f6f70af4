//! The way from the title to the gate, played with the buttons that a player has.

use std::ops::ControlFlow;

use playhouse::gameplay::StateMachine;
use playhouse::input::PadButton::{East, South};
use playhouse::{prelude::*, ui::*};
use playhouse_examples::visitor::Step::{
    self, Face, Press, Type, Until, Use, UseTagged, Wait, Walk,
};
use playhouse_examples::visitor::{admit, follow};

use super::caretaker::Caretaker;

const CLOSE: Step = Press(Key::Escape, East);
const IN_THE_CONSERVATORY: Step = Until(|world| has_just_come_to(world, 3));

fn has_just_come_to(world: &World, post: usize) -> Result<bool> {
    let (him, caretaker) = world.single::<Caretaker>()?;
    let mind = world.get::<StateMachine>(him)?;
    Ok(caretaker.post == post && mind.is("stay") && mind.seconds_in_state() < 1.0)
}

#[rustfmt::skip]
const SOLUTION: &[Step] = &[
    Wait(30), Press(Key::Enter, South), Until(|world| Ok(world.menu().is_none() && world.level() == "manor")), Wait(60),
    // The library: the letter, the slide, and a book for the vase.
    Walk(-9.1, 2.6), Use("letter:note"), Wait(90), CLOSE, Wait(5), Use("desk:part.drawer"), Wait(30), Use("desk:take.drawer.0"),
    UseTagged("book"), Wait(20), Walk(-8.0, 2.0), Face(-8.0, 3.3, -0.4), Wait(30), Press(Key::T, South), Wait(60),
    Walk(-8.0, 1.2), Use("vase:take.inside.0"), Walk(-5.2, 3.5),
    // While he waters the plants: the card, the matches, and the key in the ice.
    IN_THE_CONSERVATORY, Use("library_door:part.leaf"), Wait(45), Walk(-2.4, 3.6), Walk(-1.6, 4.8), Use("door_note:note"), Wait(60), CLOSE, Wait(5),
    Walk(3.0, 3.6), Walk(5.4, 3.6), Walk(7.6, 4.2), Use("sideboard:part.drawer"), Wait(20), Use("sideboard:take.drawer.0"),
    Walk(10.4, 4.0), Walk(10.3, -2.6), Walk(10.2, -6.0), Use("icebox:part.door"), Wait(30), Use("icebox:take.shelf.0"),
    Walk(5.2, -6.3), Use("cylinder:fuel.gas"), Walk(6.4, -6.4), Use("range:pan"), Use("range:burner.ring"),
    Until(|world| Ok(world.interactables().is_open("range:melted")?)), Use("range:take.pan.0"),
    Walk(10.2, -6.8), Use("engine_door:part.leaf"), Wait(45), Walk(10.3, -9.9), Walk(8.8, -10.4), Walk(6.9, -10.5),
    // When he has been through the kitchen and gone: the wheel in the clock.
    IN_THE_CONSERVATORY, Walk(10.3, -10.0), Walk(10.2, -6.8), Walk(9.4, -2.7), Walk(2.6, -2.5), Walk(2.0, -1.0), Walk(0.0, -1.0),
    Walk(0.0, -6.6), Walk(2.2, -6.6), Use("clock:part.door"), Wait(30), Use("clock:take.case.0"),
    // While he is in the kitchen: the paraffin, and the crank in the pool.
    Until(|world| has_just_come_to(world, 0)), Walk(0.0, -6.6), Walk(0.0, -1.0), Walk(-2.0, -1.0), Walk(-2.8, -2.6), Walk(-6.0, -2.7), Walk(-7.6, -2.6),
    Use("bench:take.top.0"), Walk(-6.2, -3.3), Use("pool:sluice"), Walk(-6.2, -4.9), Walk(-6.7, -5.1),
    Until(|world| Ok(world.interactables().tank_level("pool:water")? < 50.0)), Use("pool:take.bottom.0"),
    Walk(-6.0, -2.7), Walk(-2.8, -2.6), Walk(-2.2, 3.6), Walk(-5.6, 3.6), Walk(-6.0, 1.5),
    // The engine. He comes by the kitchen, so leave by the dining room.
    IN_THE_CONSERVATORY, Walk(-5.6, 3.6), Walk(5.4, 3.6), Walk(7.0, 4.2), Walk(10.4, 4.0), Walk(10.3, -10.0), Walk(8.6, -10.4),
    Use("engine:fill"), Wait(10), Use("engine:burner.motor"), Walk(10.3, -10.2), Use("switchboard:lever"), Walk(10.3, 0.3),
    Walk(5.7, 0.9), Walk(5.6, 2.2), Use("lantern:load"), Face(6.6, 2.1, -0.8), Wait(120),
    // Three towers, two sails, five birds and seven stars.
    Walk(5.7, 3.6), Walk(2.6, 3.6), Walk(1.4, 4.8), Use("keypad:keypad.keys"), Wait(10),
    Type(Key::Digit3), Wait(10), Type(Key::Digit2), Wait(10), Type(Key::Digit5), Wait(10), Type(Key::Digit7), Walk(0.0, 4.4), Wait(90),
    Walk(0.0, 24.0),
];

/// The game, ready to be solved.
pub fn game() -> EngineBuilder {
    admit(super::game::game())
}

pub fn script(engine: &mut Engine) -> Result<ControlFlow<()>> {
    if engine.shows("You are free") {
        return engine.advance(30).map(ControlFlow::Break);
    }
    follow(engine, SOLUTION)
}
