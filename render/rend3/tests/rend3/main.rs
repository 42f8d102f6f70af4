//! The rend3 back end, held against the cpu back end.
//!
//! Without an adapter these tests say that they were skipped, or fail if `PLAYHOUSE_REQUIRE_GPU=1`.

mod changes;
mod engine;
mod lit;
mod unlit;

use std::io::Write;
use std::path::Path;

use playhouse_math::{ORIGIN, UP, axis_angle, pos};
use playhouse_rend3::Rend3Backend;
use playhouse_render::{
    Antialiasing, BackendChoice, Camera, Color, Image, Mesh, Renderer, Scene, ScreenLayer, Texture,
};

const BACKGROUND: Color = Color::hex(0x400060);

/// A back end, or `None` after saying that the test is skipped.
fn backend() -> Option<Rend3Backend> {
    let skip = |error: &_| {
        let required = std::env::var_os("PLAYHOUSE_REQUIRE_GPU").is_some_and(|set| set == "1");
        assert!(!required, "PLAYHOUSE_REQUIRE_GPU is set, but {error}");
        // Written directly, since the harness hides what a passing test prints.
        writeln!(std::io::stderr().lock(), "skipped {}: {error}", test_name()).unwrap();
    };
    Rend3Backend::new().inspect_err(skip).ok()
}

/// Our own renderer, and an application's in the best profile that rend3 has for the adapter.
fn both_profiles() -> impl Iterator<Item = Rend3Backend> {
    backend().into_iter().flat_map(|ours| {
        let device = pollster::block_on(rend3::create_iad(None, None, None, None)).unwrap();
        let theirs = rend3::Renderer::new(device, rend3::types::Handedness::Right, None).unwrap();
        [ours, Rend3Backend::with_renderer(theirs).unwrap()]
    })
}

fn renderer(backend: Rend3Backend) -> Renderer {
    let builder = Renderer::builder().size(160, 120).antialiasing(Antialiasing::Off);
    builder.custom_backend(backend).build().unwrap()
}

fn test_name() -> String {
    std::thread::current().name().unwrap_or("a test").replace("::", "-")
}

/// An empty scene, seen from 6 m away and a little above.
fn stage() -> Scene {
    let mut scene = Scene::new();
    scene.environment.background = BACKGROUND;
    scene.set_camera(Camera::perspective(50.0), &pos(0.0, 2.0, 6.0).looking_at(ORIGIN));
    scene
}

/// Lays up to eight meshes out in two rows.
fn arrange(scene: &mut Scene, meshes: impl IntoIterator<Item = Mesh>) {
    for (index, mesh) in (0_u8..).zip(meshes) {
        let place = pos(f32::from(index % 4) * 1.7 - 2.55, 0.9 - f32::from(index / 4) * 1.8, 0.0);
        scene.add(&mesh, place.with_rotation(axis_angle(UP, 0.3)));
    }
}

/// A small picture with no symmetry, whose alpha falls from left to right.
fn swatch() -> Image {
    let texel = |i: u8| [i % 8 * 36, i / 8 * 36, 255 - i * 4, 255 - i % 8 * 30];
    Image::from_rgba(8, 8, (0..64).flat_map(texel).collect()).unwrap()
}

/// The swatch without mip levels, for slanted faces, where each driver picks levels its own way.
fn unmipped() -> Texture {
    let mut texture = Texture::new(swatch());
    texture.sampler.mip_filter = None;
    texture
}

/// One scene as rend3 and the cpu back end draw it.
struct Pair {
    drawn: Image,
    expected: Image,
}

impl Pair {
    fn of(rend3: &mut Renderer, scene: &mut Scene) -> Self {
        Self::under(rend3, scene, &ScreenLayer::default())
    }

    /// Both pictures are left in the target folder, under the test's name.
    fn under(rend3: &mut Renderer, scene: &mut Scene, screen: &ScreenLayer) -> Self {
        let cpu = Renderer::builder().viewport(rend3.viewport()).antialiasing(rend3.antialiasing());
        let mut cpu = cpu.backend(BackendChoice::Cpu).build().unwrap();
        let [drawn, expected] = [rend3, &mut cpu].map(|renderer| {
            renderer.draw_with_screen(scene, screen).unwrap();
            let picture = renderer.screenshot().unwrap();
            let file = format!("{}.{}.png", test_name(), renderer.backend_name());
            picture.save_png(Path::new(env!("CARGO_TARGET_TMPDIR")).join(file)).unwrap();
            picture
        });
        Self { drawn, expected }
    }

    /// The share of the subject, in either picture, whose pixels `differ`.
    fn share(&self, differ: impl Fn([u8; 4], [u8; 4]) -> bool) -> f32 {
        let (drawn, expected) = (self.drawn.pixels(), self.expected.pixels());
        let blank = expected.rgba()[0];
        let pairs = drawn.rgba().iter().zip(expected.rgba());
        let subject = pairs.filter(|&(&a, &b)| a != blank || b != blank);
        let (all, off) =
            subject.fold((0, 0), |(all, off), (&a, &b)| (all + 1, off + u32::from(differ(a, b))));
        assert!(all > 100, "the scene shows next to nothing");
        off as f32 / all as f32
    }

    /// At most `share` of the subject is more than `levels` off in any channel.
    #[track_caller]
    fn assert_close(&self, levels: u8, share: f32) {
        let off = self.share(|a, b| (0..4).any(|channel| a[channel].abs_diff(b[channel]) > levels));
        assert!(off <= share, "{:.2}% of the subject is over {levels} levels off", off * 100.0);
    }

    /// For unlit scenes: the same picture, but for a few pixels on edges.
    #[track_caller]
    fn assert_same(&self) {
        self.assert_close(3, 0.01);
    }

    #[track_caller]
    fn assert_same_silhouette(&self) {
        let blank = BACKGROUND.to_rgba8();
        let off = self.share(|a, b| (a == blank) != (b == blank));
        assert!(off <= 0.01, "{:.2}% of the silhouette differs", off * 100.0);
    }
}
