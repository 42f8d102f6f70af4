//! A third-person platformer.

fn main() {}
