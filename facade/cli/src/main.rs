//! `cargo playhouse`.

fn main() {}
