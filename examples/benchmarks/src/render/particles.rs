//! `particles`: the cost of particles against their number.

use playhouse_math::{ORIGIN, Rng, Transform, pos};
use playhouse_render::effects::{EffectPass, ParticleStream, Particles, Track};
use playhouse_render::{
    Antialiasing, BackendChoice, Camera, Light, Mesh, RenderError, Renderer, RendererBuilder, Scene,
};

use super::crowd::Idle;
use crate::harness::{Outcome, Result, agree, race, time};

const PARTICLES: usize = 100_000;
const STREAMS: usize = 20;

/// The time is that of a whole frame on the cpu back end. The note leaves the back end out, and so
/// is what the game's thread pays when a GPU draws.
pub fn run() -> Result {
    let measure = |rounds, renderer: fn() -> RendererBuilder| -> Result<[f64; 2]> {
        let mut usual = Show::new(PARTICLES, renderer())?;
        let mut tenfold = Show::new(10 * PARTICLES, renderer())?;
        let medians = race(rounds, [&mut || usual.frame(), &mut || tenfold.frame()]);
        usual.check()?;
        tenfold.check()?;
        Ok(medians)
    };
    let [drawn, drawn_tenfold] = measure(5, || Renderer::builder().backend(BackendChoice::Cpu))?;
    let [listed, listed_tenfold] = measure(11, || Renderer::builder().custom_backend(Idle))?;
    let growth = listed_tenfold / listed;
    let note =
        format!("without the back end {listed:.3} ms, and {growth:.1}x that at 10x the size");
    Ok(Outcome::new(drawn).growth(drawn_tenfold).note(note))
}

/// Streams of five presets over a floor: streaks, soft and sorted puffs, additive stars and meshes.
struct Show {
    streams: Vec<(ParticleStream, Track, Transform)>,
    count: usize,
    time: f64,
    effects: EffectPass,
    scene: Scene,
    renderer: Renderer,
    failure: Option<RenderError>,
}

impl Show {
    fn new(count: usize, renderer: RendererBuilder) -> Result<Self> {
        let (mut scene, mut rng) = (Scene::new(), Rng::new(2));
        scene.add(&Light::directional(), pos(3.0, 5.0, 4.0).looking_at(ORIGIN));
        scene.add(&Mesh::cuboid(80.0, 1.0, 80.0), pos(0.0, -0.5, 0.0));
        scene.set_camera(Camera::perspective(60.0), &pos(0.0, 20.0, 40.0).looking_at(ORIGIN));
        use Particles as P;
        let kinds = [P::sparks(), P::fire(), P::steam(), P::sparkles(), P::confetti()];
        let streams = (0..).zip(kinds.iter().cycle().take(STREAMS)).map(|(seed, kind)| {
            let rate = (count / STREAMS) as f32 / ((kind.life.0 + kind.life.1) / 2.0);
            let place = pos(rng.range(-20.0..20.0), 0.2, rng.range(-20.0..10.0));
            (ParticleStream::new(kind.clone(), rate), Track::under_way(seed), place)
        });
        let (streams, effects) = (streams.collect(), EffectPass::new());
        let renderer = renderer.size(640, 360).antialiasing(Antialiasing::Off).build()?;
        Ok(Self { streams, count, time: 0.0, effects, scene, renderer, failure: None })
    }

    fn frame(&mut self) -> f64 {
        time(|| self.failure = self.failure.take().or(self.step().err()))
    }

    fn step(&mut self) -> std::result::Result<(), RenderError> {
        self.time += 1.0 / 60.0;
        let mut frame = self.effects.begin(&mut self.scene);
        for (stream, track, place) in &mut self.streams {
            place.position.x += 0.02;
            stream.record(track, self.time, place);
            frame.stream(stream, track, self.time);
        }
        drop(frame);
        self.renderer.draw(&mut self.scene)?;
        self.renderer.finish()
    }

    fn check(self) -> Result<()> {
        self.failure.map_or(Ok(()), Err)?;
        let share = self.renderer.stats().instances as f64 / self.count as f64;
        agree("the tenths of the particles that are drawn", (share * 10.0).round(), 10.0)
    }
}
