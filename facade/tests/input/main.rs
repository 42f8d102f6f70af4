//! Gamepads, players, touch and text, through the engine.

mod bindings;
mod mappings;
mod pads;
mod players;
mod probe;
mod recording;
mod rumble;
mod touch;
mod typing;
