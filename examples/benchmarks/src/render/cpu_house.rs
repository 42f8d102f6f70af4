//! The house example's first view, with shadows: the cpu back end against the gpu one on lavapipe.

#[path = "../../../house/cat.rs"]
mod cat;
#[path = "../../../house/game.rs"]
mod game;

use playhouse::prelude::{BackendChoice, Engine, Error, Image};

use crate::harness::{Outcome, Result, race, time};

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets");
/// The most that the pictures may differ by on average, of 255.
const TOLERANCE: f64 = 2.0;

pub fn run() -> Result {
    measure().map_err(|error| error.to_string().into())
}

fn measure() -> playhouse::Result<Outcome> {
    let start = |backend| game::game(ASSETS).backend(backend).headless();
    let (mut cpu, mut gpu) = (start(BackendChoice::Cpu)?, start(BackendChoice::Gpu)?);
    let (mut cpu_failure, mut gpu_failure) = (None, None);
    let [ours, theirs] = race(
        30,
        [&mut || frame(&mut cpu, &mut cpu_failure), &mut || frame(&mut gpu, &mut gpu_failure)],
    );
    if let Some(error) = cpu_failure.or(gpu_failure) {
        return Err(error);
    }
    let apart = mean_difference(&cpu.screenshot()?, &gpu.screenshot()?);
    if cpu.state_hash()? != gpu.state_hash()? || apart > TOLERANCE {
        return Err(format!("the sides disagree; their pictures differ by {apart:.2} of 255").into());
    }
    Ok(Outcome::new(ours).peer("gpu back end", theirs).note(format!("{apart:.2} of 255 apart")))
}

/// The milliseconds to simulate a frame, draw it, and wait for the picture to be finished.
fn frame(engine: &mut Engine, failure: &mut Option<Error>) -> f64 {
    let mut work = || {
        engine.advance(1)?;
        engine.draw()?;
        Ok(engine.renderer()?.finish()?)
    };
    time(|| *failure = failure.take().or(work().err()))
}

fn mean_difference(a: &Image, b: &Image) -> f64 {
    let channels = |image: &Image, x, y| image.pixel(x, y).map_or([0; 4], |it| it.to_rgba8());
    let pixels = (0..a.height()).flat_map(|y| (0..a.width()).map(move |x| (x, y)));
    let pairs = pixels.flat_map(|(x, y)| channels(a, x, y).into_iter().zip(channels(b, x, y)).take(3));
    pairs.map(|(a, b)| f64::from(a.abs_diff(b))).sum::<f64>() / f64::from(3 * a.width() * a.height())
}
