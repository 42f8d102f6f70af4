//! Bodies and joints.

fn main() {}
