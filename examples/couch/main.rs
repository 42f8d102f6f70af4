//! Local players with gamepads, keys and touch.

fn main() {}
