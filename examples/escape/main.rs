//! A room whose puzzles are data.

fn main() {}
