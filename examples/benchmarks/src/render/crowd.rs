//! `crowd`: the cost of skinned, animated models against their number.

use playhouse_math::{Euler, ORIGIN, Rng, pos, vec3};
use playhouse_render::backend::Frame;
use playhouse_render::{
    AnimationClip, Antialiasing, Backend, BackendChoice, Camera, Geometry, Interpolation, Light,
    Mesh, Model, ModelInstance, RenderError, Renderer, RendererBuilder, Scene, SceneHandle,
};

use crate::harness::{Outcome, Result, agree, race, time};

const MODELS: usize = 500;
const JOINTS: usize = 24;

/// The time is that of a whole frame on the cpu back end. The note leaves the back end out, and so
/// is what the game's thread pays when a GPU does the skinning and drawing.
pub fn run() -> Result {
    let model = eel()?;
    let measure = |rounds, renderer: fn() -> RendererBuilder| -> Result<[f64; 2]> {
        let mut usual = Crowd::new(&model, MODELS, renderer())?;
        let mut tenfold = Crowd::new(&model, 10 * MODELS, renderer())?;
        let medians = race(rounds, [&mut || usual.frame(), &mut || tenfold.frame()]);
        usual.check()?;
        tenfold.check()?;
        Ok(medians)
    };
    let [drawn, drawn_tenfold] = measure(7, || Renderer::builder().backend(BackendChoice::Cpu))?;
    let [posed, posed_tenfold] = measure(31, || Renderer::builder().custom_backend(Idle))?;
    let growth = posed_tenfold / posed;
    let note = format!("without the back end {posed:.3} ms, and {growth:.1}x that at 10x the size");
    Ok(Outcome::new(drawn).growth(drawn_tenfold).note(note))
}

/// A body of 480 triangles on a chain of joints, with two clips that turn every joint.
fn eel() -> Result<Model> {
    let names: Vec<_> = (0..JOINTS).map(|joint| format!("joint {joint}")).collect();
    let mut builder = Model::builder().node(&names[0], pos(0.0, 0.0, 0.0));
    for pair in names.windows(2) {
        builder = builder.child(&pair[0], &pair[1], pos(0.0, 2.0 / JOINTS as f32, 0.0));
    }
    let mut rng = Rng::new(1);
    for name in ["swim", "dart"] {
        let mut clip = AnimationClip::new(name);
        for joint in &names {
            let mut angle = || rng.range(-0.2..0.2);
            let keys = (0..30).map(|key| (key as f32 / 15.0, Euler::new(angle(), 0.0, angle())));
            clip = clip.rotation(joint, Interpolation::Linear, keys);
        }
        builder = builder.clip(clip);
    }
    let body = Mesh::new(Geometry::sphere(1.0).segments(16));
    let placement = pos(0.0, 1.0, 0.0).with_scale(vec3(0.2, 1.0, 0.2));
    Ok(builder.skin(body, placement, names.iter().map(String::as_str)).build()?)
}

struct Crowd {
    members: Vec<(SceneHandle, ModelInstance)>,
    scene: Scene,
    renderer: Renderer,
    failure: Option<RenderError>,
}

impl Crowd {
    /// Each member has its own phase, and every fourth is in the middle of a cross-fade.
    fn new(model: &Model, count: usize, renderer: RendererBuilder) -> Result<Self> {
        let (mut scene, mut rng, mut members) = (Scene::new(), Rng::new(2), Vec::new());
        scene.add(&Light::directional(), pos(3.0, 5.0, 4.0).looking_at(ORIGIN));
        scene.set_camera(Camera::perspective(60.0), &pos(0.0, 30.0, 50.0).looking_at(ORIGIN));
        for index in 0..count {
            let mut eel = ModelInstance::new(model).playing("swim")?;
            eel.seek(rng.range(0.0..2.0));
            if index % 4 == 0 {
                eel.cross_fade("dart", 60.0)?;
            }
            let place = pos(rng.range(-25.0..25.0), 0.0, rng.range(-25.0..15.0));
            members.push((scene.add(&eel, place), eel));
        }
        let renderer = renderer.size(640, 360).antialiasing(Antialiasing::Off).build()?;
        Ok(Self { members, scene, renderer, failure: None })
    }

    fn frame(&mut self) -> f64 {
        time(|| self.failure = self.failure.take().or(self.step().err()))
    }

    fn step(&mut self) -> std::result::Result<(), RenderError> {
        for (handle, eel) in &mut self.members {
            eel.advance(1.0 / 60.0);
            self.scene.update(*handle, &*eel)?;
        }
        self.renderer.draw(&mut self.scene)?;
        self.renderer.finish()
    }

    fn check(self) -> Result<()> {
        self.failure.map_or(Ok(()), Err)?;
        agree("the models drawn", self.renderer.stats().instances, self.members.len())
    }
}

/// A back end that draws nothing.
pub struct Idle;

impl Backend for Idle {
    fn name(&self) -> &str {
        "idle"
    }

    fn draw(&mut self, frame: &Frame<'_>) -> std::result::Result<(), RenderError> {
        std::hint::black_box(frame.poses);
        Ok(())
    }

    fn read_pixels(&mut self) -> std::result::Result<&[u8], RenderError> {
        Ok(&[])
    }
}
