//! A visitor who tries everything in the house, with a gamepad if one is plugged in, and
//! otherwise with the keyboard and the mouse.

use std::ops::ControlFlow;

use playhouse::{input::PadButton, prelude::*};
use playhouse_examples::ASSETS;
use playhouse_examples::visitor::Step::{self, Face, Press, Until, Use, Wait, Walk};
use playhouse_examples::visitor::{admit, follow};

#[rustfmt::skip]
const TOUR: &[Step] = &[
    // The living room: the note, the curtains, the television, the sofa and the fire.
    Wait(30), Walk(-2.7, -0.2), Use("table:note"), Wait(30),
    Walk(-3.4, -0.4), Walk(-4.15, -0.6), Walk(-4.15, 0.3), Use("television:device.screen"),
    Walk(-3.3, 0.9), Use("television:channel.screen"),
    Walk(-1.8, -0.3), Walk(-1.8, -1.6), Use("sofa:seat.right"), Wait(60), Face(-2.3, 2.0, 3.0), Press(Key::E, PadButton::West),
    Walk(-1.0, -1.55), Use("fireplace:ignite.grate"), Wait(30),
    // The kitchen: the fridge, the stove without gas and with it, and the tap.
    Walk(1.1, -1.45), Use("fridge:part.door"), Wait(30), Walk(0.95, -1.75),
    Use("fridge:take.shelves.0"), Use("fridge:take.shelves.1"), Use("fridge:take.shelves.3"), Use("fridge:part.door"),
    Walk(3.3, -1.55), Use("stove:burner.ring"), Wait(30), Use("cabinet:part.door"), Wait(30),
    Use("gas_bottle:valve"), Face(3.6, 0.9, -2.6), Wait(45),
    Walk(2.4, -1.6), Use("kitchen_sink:fixture.tap"), Wait(20),
    // The bathroom: the mirror, and all the water that it can use.
    Walk(1.3, -1.4), Walk(1.0, 1.95), Use("bathroom_door:part.leaf"), Wait(30), Walk(3.1, 2.0),
    Use("toilet:fixture.flush"), Use("washer:device.motor"), Walk(3.6, 2.05), Use("shower:fixture.head"), Wait(30),
    Face(4.5, 1.5, 2.3), Wait(60),
    // The breaker of the lights, off and on again.
    Walk(1.0, 1.95), Walk(-0.75, 2.1), Use("panel:part.door"), Wait(30), Use("panel:lights"),
    Face(-1.3, 1.0, -3.0), Wait(60), Use("panel:lights"),
    // The yard: the grill, the washing, and the last of the water.
    Walk(0.6, 2.2), Use("front_door:part.leaf"), Wait(30), Walk(0.6, 5.0), Walk(-0.4, 6.0), Use("grill:ignite.bed"), Wait(60),
    Walk(3.2, 8.2), Walk(4.0, 6.4), Face(0.0, 1.8, 3.0), Walk(3.4, 5.3), Use("water_tank:fixture.tap"),
    Until(|world| Ok(world.interactables().tank_level("water_tank:water")? == 0.0)), Wait(30),
    // Home again, in Portuguese.
    Press(Key::L, PadButton::Select), Walk(0.6, 4.6), Walk(0.6, 2.1), Walk(-2.3, 1.8), Face(-1.3, 1.0, -3.0), Wait(10),
];

/// The game, ready to be toured.
pub fn game() -> EngineBuilder {
    admit(super::game::game(ASSETS))
}

pub fn script(engine: &mut Engine) -> Result<ControlFlow<()>> {
    let flow = follow(engine, TOUR)?;
    if flow.is_break() {
        // Last of all, save and load.
        let saved = engine.save_to_bytes()?;
        engine.load_from_bytes(&saved)?;
    }
    Ok(flow)
}
