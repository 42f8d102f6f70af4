//! `cpu_cubes`: the spinning cubes on the cpu back end, beside the gpu one.

use playhouse_render::{BackendChoice, ImageTolerance};

use super::cubes::Cubes;
use crate::harness::{Outcome, Result, race};

pub fn run() -> Result {
    let mut sides = [Cubes::new(BackendChoice::Cpu)?, Cubes::new(BackendChoice::Gpu)?];
    let [mut cpu, mut gpu] = sides.each_mut().map(|side| || side.frame().unwrap_or(f64::NAN));
    let [cpu_ms, gpu_ms] = race(31, [&mut cpu, &mut gpu]);

    let [cpu, gpu] = sides.map(|mut side| side.frame().and_then(|_| side.picture()));
    let comparison = cpu?.compare(&gpu?, ImageTolerance::default().outliers(0.005));
    if !comparison.matches {
        return Err(format!("the back ends drew different pictures: {comparison}").into());
    }
    Ok(Outcome::new(cpu_ms).peer("gpu back end", gpu_ms))
}
