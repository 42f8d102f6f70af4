//! The house example's first view, with shadows: the cpu back end against the gpu one on lavapipe.

#[path = "../../../house/cat.rs"]
mod cat;
#[path = "../../../house/game.rs"]
mod game;

use playhouse_render::ImageTolerance;

use super::frames::cpu_beside_gpu;
use crate::harness::Result;

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets");

pub fn run() -> Result {
    cpu_beside_gpu(|| game::game(ASSETS), ImageTolerance::default().channel(8).outliers(0.01))
}
