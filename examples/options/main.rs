//! Window options, settings and save slots.

fn main() {}
