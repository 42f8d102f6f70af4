//! Skies, effects, shadows and materials: what each does, and that both back ends do it alike.

mod effects;
mod materials;
mod panoramas;
#[cfg(feature = "gpu")]
mod pipelines;
mod shadows;
mod skies;

use playhouse_math::{ORIGIN, Vec3, pos, vec2, vec3};
use playhouse_render::{
    Antialiasing, BackendChoice, Camera, Color, Image, Light, Mesh, Renderer, Scene,
};

/// Draws scenes on the cpu back end, and checks that the gpu one agrees.
struct Both {
    cpu: Renderer,
    #[cfg(feature = "gpu")]
    gpu: Option<Renderer>,
}

impl Both {
    fn new() -> Self {
        let options = Renderer::builder().size(160, 120).antialiasing(Antialiasing::Off);
        Self {
            cpu: options.shadow_size(256).backend(BackendChoice::Cpu).build().unwrap(),
            #[cfg(feature = "gpu")]
            gpu: crate::gpu::gpu(),
        }
    }

    fn each(&mut self, change: impl Fn(&mut Renderer)) {
        change(&mut self.cpu);
        #[cfg(feature = "gpu")]
        self.gpu.iter_mut().for_each(change);
    }

    /// The picture of the cpu back end alone.
    fn plain(&mut self, scene: &mut Scene) -> Shot {
        self.cpu.draw(scene).unwrap();
        Shot { image: self.cpu.screenshot().unwrap(), camera: scene.camera() }
    }

    #[track_caller]
    fn shoot(&mut self, scene: &mut Scene) -> Shot {
        #[cfg(feature = "gpu")]
        if let Some(gpu) = &mut self.gpu {
            crate::gpu::assert_agrees(gpu, scene);
        }
        self.plain(scene)
    }
}

struct Shot {
    image: Image,
    camera: (Camera, playhouse_math::Transform),
}

impl Shot {
    fn pixel(&self, x: u32, y: u32) -> [i32; 3] {
        let [r, g, b, _] = self.image.pixel(x, y).unwrap().to_rgba8().map(i32::from);
        [r, g, b]
    }

    /// The pixel that shows a point.
    fn at(&self, point: Vec3) -> [i32; 3] {
        let size = vec2(self.image.width() as f32, self.image.height() as f32);
        let place = self.camera.0.view(&self.camera.1, size).world_to_logical(point).position;
        self.pixel(place.x as u32, place.y as u32)
    }

    /// The linear green light there.
    fn light(&self, point: Vec3) -> f32 {
        Color::rgb8(0, self.at(point)[1] as u8, 0).to_linear()[1]
    }
}

#[track_caller]
fn assert_within(levels: i32, actual: [i32; 3], expected: [i32; 3]) {
    let near = actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= levels);
    assert!(near, "{actual:?} is not within {levels} of {expected:?}");
}

/// Nothing, seen from 6 m along +Z.
fn void() -> Scene {
    let mut scene = Scene::new();
    scene.environment.background = Color::hex(0x101828);
    scene.set_camera(Camera::perspective(50.0), &pos(0.0, 0.0, 6.0));
    scene
}

/// A floor that takes shadows, in faint ambient light, seen from above and in front.
fn yard() -> Scene {
    let mut scene = void();
    scene.environment.shadows = true;
    scene.set_camera(Camera::perspective(50.0), &pos(0.0, 5.0, 5.0).looking_at(ORIGIN));
    scene.add(&Light::ambient().intensity(0.4), ORIGIN);
    scene.add(&Mesh::cuboid(9.0, 0.2, 7.0).receive_shadow(), vec3(0.0, -0.1, 0.0));
    scene
}

/// A Radiance file with no runs in it.
fn radiance(width: u32, height: u32, light: impl Fn(u32, u32) -> [f32; 3]) -> Vec<u8> {
    let mut file =
        format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n").into_bytes();
    for at in 0..width * height {
        let light = light(at % width, at / width);
        let (_, exponent) = libm::frexpf(light.into_iter().fold(1e-9, f32::max));
        file.extend(light.map(|channel| libm::ldexpf(channel, 8 - exponent) as u8));
        file.push((exponent + 128) as u8);
    }
    file
}
