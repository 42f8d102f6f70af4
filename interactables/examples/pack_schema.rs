//! Prints the JSON Schema of pack files.
//!
//! `cargo run -p playhouse-interactables --features schema --example pack_schema > interactables/pack.schema.json`

fn main() {
    print!("{}", playhouse_interactables::Pack::json_schema());
}
