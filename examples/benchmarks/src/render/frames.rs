//! Whole engine frames.

use playhouse::prelude::{BackendChoice, Engine, EngineBuilder, Error, Image};
use playhouse_render::ImageTolerance;

#[cfg(feature = "bevy")]
use super::bevy::Bevy;
use crate::harness::{Outcome, Result, agree, race, time};

/// A headless game whose every frame is drawn.
pub struct Game {
    engine: Engine,
    failure: Option<Error>,
}

impl Game {
    pub fn new(game: EngineBuilder, backend: BackendChoice) -> Result<Self> {
        let engine = game.backend(backend).headless().map_err(|error| error.to_string())?;
        Ok(Self { engine, failure: None })
    }

    /// The milliseconds to simulate a frame, draw it, and wait for the picture to be finished.
    pub fn frame(&mut self) -> f64 {
        let mut work = || -> playhouse::Result {
            self.engine.advance(1)?;
            self.engine.draw()?;
            Ok(self.engine.renderer()?.finish()?)
        };
        time(|| self.failure = self.failure.take().or(work().err()))
    }

    /// The last picture and the state's hash, unless a frame failed.
    pub fn finish(mut self) -> Result<(Image, u64)> {
        let outcome = match self.failure {
            Some(error) => Err(error),
            None => self.engine.state_hash().and_then(|hash| Ok((self.engine.screenshot()?, hash))),
        };
        Ok(outcome.map_err(|error| error.to_string())?)
    }
}

/// Fails the case unless two sides drew the same picture.
pub fn look_alike(ours: &Image, theirs: &Image, tolerance: ImageTolerance) -> Result<()> {
    let comparison = ours.compare(theirs, tolerance);
    if comparison.matches {
        return Ok(());
    }
    Err(format!("the sides drew different pictures: {comparison}").into())
}

/// The milliseconds of a game on the cpu back end and on the gpu one, and what they drew.
fn both(game: impl Fn() -> EngineBuilder, tolerance: ImageTolerance) -> Result<([f64; 2], String)> {
    let mut cpu = Game::new(game(), BackendChoice::Cpu)?;
    let mut gpu = Game::new(game(), BackendChoice::Gpu)?;
    let [cpu_ms, gpu_ms] = race(31, [&mut || cpu.frame(), &mut || gpu.frame()]);
    let triangles = cpu.engine.render_stats().triangles;
    let (cpu, gpu) = (cpu.finish()?, gpu.finish()?);
    if triangles == 0 {
        return Err("nothing is in view".into());
    }
    agree("the state", cpu.1, gpu.1)?;
    look_alike(&cpu.0, &gpu.0, tolerance)?;
    let note = format!("{triangles} triangles at {}x{}", cpu.0.width(), cpu.0.height());
    Ok(([cpu_ms, gpu_ms], note))
}

/// Times a game on the cpu back end, beside the same game on the gpu one.
pub fn cpu_beside_gpu(game: impl Fn() -> EngineBuilder, tolerance: ImageTolerance) -> Result {
    let ([cpu_ms, gpu_ms], note) = both(game, tolerance)?;
    Ok(Outcome::new(cpu_ms).peer("gpu back end", gpu_ms).note(note))
}

/// Times a game on the gpu back end beside Bevy's scene of this name, and on the cpu back end too.
///
/// Bevy runs twice: culling on the device, as it does by default, and on the host.
#[cfg(feature = "bevy")]
pub fn beside_bevy(scene: &str, game: impl Fn() -> EngineBuilder) -> Result {
    let mut gpu = Game::new(game(), BackendChoice::Gpu)?;
    let mut cpu = Game::new(game(), BackendChoice::Cpu)?;
    let (mut device, mut host) = (Bevy::start(scene, "device")?, Bevy::start(scene, "host")?);
    let [gpu_ms, cpu_ms, device_ms, host_ms] = race(
        11,
        [&mut || gpu.frame(), &mut || cpu.frame(), &mut || device.frame(), &mut || host.frame()],
    );
    let ours = gpu.finish()?.0;
    look_alike(&ours, &cpu.finish()?.0, ImageTolerance::default().channel(8).outliers(0.03))?;
    for bevy in [device, host] {
        // Its diffuse light follows another formula, its shadows are harder, and it mixes samples as light.
        let theirs = bevy.finish(ours.width(), ours.height())?;
        look_alike(&ours, &theirs, ImageTolerance::default().channel(48).outliers(0.04))?;
    }
    let outcome =
        Outcome::new(gpu_ms).peer("Bevy", device_ms).peer("Bevy culling on the host", host_ms);
    Ok(outcome.note(format!("the cpu back end takes {cpu_ms:.4} ms")))
}

/// Times a game on both back ends.
#[cfg(not(feature = "bevy"))]
pub fn beside_bevy(_scene: &str, game: impl Fn() -> EngineBuilder) -> Result {
    let ([cpu_ms, gpu_ms], _) = both(game, ImageTolerance::default().channel(8).outliers(0.03))?;
    let note = format!("the cpu back end takes {cpu_ms:.4} ms; the feature `bevy` adds the peer");
    Ok(Outcome::new(gpu_ms).note(note))
}
