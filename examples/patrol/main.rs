//! A guard who finds the way, sees and hears.

fn main() {}
