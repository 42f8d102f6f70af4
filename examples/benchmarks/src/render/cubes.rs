//! The scene of `gpu_cubes` and `cpu_cubes`: a wall of 10,000 spinning cubes under one light.

use playhouse_math::{ORIGIN, Quat, Transform, axis_angle, pos, vec3};
use playhouse_render::{
    Antialiasing, BackendChoice, Camera, Color, Image, Light, Mesh, Renderer, Scene, SceneHandle,
};

use crate::harness::{Result, time};

pub const WIDTH: u32 = 640;
pub const HEIGHT: u32 = 360;
pub const CUBE: f32 = 0.5;
pub const COLOR: Color = Color::rgb(0.9, 0.5, 0.2);
pub const INTENSITY: f32 = 3.0;

pub fn camera() -> Transform {
    pos(0.0, 0.0, 100.0)
}

pub fn sun() -> Transform {
    pos(3.0, 5.0, 8.0).looking_at(ORIGIN)
}

/// Where each cube starts.
pub fn places() -> impl Iterator<Item = Transform> {
    (0..10_000_u16).map(|index| {
        let (column, row) = (f32::from(index % 100), f32::from(index / 100));
        let rotation = axis_angle(vec3(1.0, 2.0, 3.0), f32::from(index) * 0.1);
        pos(column - 49.5, row - 49.5, 0.0).with_rotation(rotation)
    })
}

/// How far every cube turns in a frame.
pub fn spin() -> Quat {
    axis_angle(vec3(0.0, 1.0, 0.0), 1.0 / 60.0)
}

/// Playhouse drawing the scene.
pub struct Cubes {
    renderer: Renderer,
    scene: Scene,
    cubes: Vec<(SceneHandle, Transform)>,
}

impl Cubes {
    pub fn new(backend: BackendChoice) -> Result<Self> {
        let builder = Renderer::builder().size(WIDTH, HEIGHT).antialiasing(Antialiasing::Off);
        let mut scene = Scene::new();
        scene.environment.background = Color::BLACK;
        scene.set_camera(Camera::default(), &camera());
        scene.add(&Light::directional().intensity(INTENSITY), sun());
        let cube = Mesh::cube(CUBE).color(COLOR);
        let cubes = places().map(|place| (scene.add(&cube, place), place)).collect();
        Ok(Self { renderer: builder.backend(backend).build()?, scene, cubes })
    }

    /// The milliseconds to turn every cube, draw, and wait for the picture to be finished.
    pub fn frame(&mut self) -> Result<f64> {
        let mut outcome = Ok(());
        let ms = time(|| outcome = self.turn_and_draw());
        outcome.map(|()| ms)
    }

    pub fn picture(&mut self) -> Result<Image> {
        Ok(self.renderer.screenshot()?)
    }

    fn turn_and_draw(&mut self) -> Result<()> {
        let spin = spin();
        for (handle, place) in &mut self.cubes {
            place.rotate(spin);
            self.scene.set_matrix(*handle, &place.matrix())?;
        }
        self.renderer.draw(&mut self.scene)?;
        Ok(self.renderer.finish()?)
    }
}
