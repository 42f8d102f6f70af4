//! The examples' demos, with every frame rolled back and run again.

use playhouse::prelude::*;
use playhouse::rewind::check_rollback;

use crate::{arena, collect, house, playground};

#[test]
fn arena_survives_a_rollback_of_every_frame() -> Result {
    check_rollback(arena::game::game, 300, |engine| arena::demo::script(engine).map(drop))
}

#[test]
fn collect_survives_a_rollback_of_every_frame() -> Result {
    check_rollback(collect::game::game, 200, |engine| collect::demo::script(engine).map(drop))
}

#[test]
fn the_house_survives_a_rollback_of_every_frame() -> Result {
    check_rollback(house::tour::game, 450, |engine| house::tour::script(engine).map(drop))
}

#[test]
fn the_playground_survives_a_rollback_of_every_frame() -> Result {
    check_rollback(playground::game::game, 300, |engine| playground::demo::script(engine).map(drop))
}
