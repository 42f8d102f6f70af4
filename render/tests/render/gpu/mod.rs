//! The gpu back end, held against the cpu back end.
//!
//! Without an adapter these tests say that they were skipped, or fail if `PLAYHOUSE_REQUIRE_GPU=1`.

mod changes;
mod extremes;
mod pictures;
mod screen;

use std::io::Write;
use std::path::Path;

use playhouse_math::{ORIGIN, pos};
use playhouse_render::{
    Antialiasing, BackendChoice, Camera, Color, Image, Light, Renderer, Scene, ScreenLayer,
};

const WIDTH: u32 = 160;
const HEIGHT: u32 = 120;

/// A renderer on the gpu back end, or `None` after saying that the test is skipped.
pub(crate) fn gpu() -> Option<Renderer> {
    let builder = Renderer::builder().size(WIDTH, HEIGHT).antialiasing(Antialiasing::Off);
    match builder.shadow_size(256).backend(BackendChoice::Gpu).build() {
        Ok(renderer) => Some(renderer),
        Err(error) => {
            let required = std::env::var_os("PLAYHOUSE_REQUIRE_GPU").is_some_and(|set| set == "1");
            assert!(!required, "PLAYHOUSE_REQUIRE_GPU is set, but {error}");
            // Written directly, since the harness hides what a passing test prints.
            _ = writeln!(std::io::stderr(), "skipped {}: {error}", test_name());
            None
        }
    }
}

#[test]
fn the_automatic_choice_is_the_gpu_unless_it_is_a_software_one() {
    let forced = BackendChoice::Auto.or_from_env().unwrap();
    let hardware = playhouse_render::GpuBackend::new().is_ok_and(|gpu| !gpu.is_software());
    let on_gpu = forced == BackendChoice::Gpu || forced == BackendChoice::Auto && hardware;
    let renderer = Renderer::builder().build().unwrap();
    assert_eq!(renderer.backend_name(), if on_gpu { "gpu" } else { "cpu" });
}

fn test_name() -> String {
    std::thread::current().name().unwrap_or("a test").replace("::", "-")
}

/// An empty scene with a dark background, seen from 6 m away and a little above.
fn stage() -> Scene {
    let mut scene = Scene::new();
    scene.environment.background = Color::hex(0x101828);
    scene.set_camera(Camera::perspective(50.0), &pos(0.0, 2.0, 6.0).looking_at(ORIGIN));
    scene
}

fn lit_stage() -> Scene {
    let mut scene = stage();
    scene.add(&Light::ambient().intensity(0.4), ORIGIN);
    let sun = Light::directional().intensity(2.5).cast_shadow();
    scene.add(&sun, pos(3.0, 5.0, 4.0).looking_at(ORIGIN));
    scene
}

fn shoot(renderer: &mut Renderer, scene: &mut Scene) -> Image {
    renderer.draw(scene).unwrap();
    renderer.screenshot().unwrap()
}

/// Draws the scene on `gpu` and on a new cpu renderer, and checks that they agree.
#[track_caller]
pub(crate) fn assert_agrees(gpu: &mut Renderer, scene: &mut Scene) -> Image {
    assert_agrees_under(gpu, scene, &ScreenLayer::default())
}

#[track_caller]
fn assert_agrees_under(gpu: &mut Renderer, scene: &mut Scene, screen: &ScreenLayer) -> Image {
    let builder = Renderer::builder().viewport(gpu.viewport()).antialiasing(gpu.antialiasing());
    let mut cpu = builder.shadow_size(256).backend(BackendChoice::Cpu).build().unwrap();
    let [drawn, expected] = [gpu, &mut cpu].map(|renderer| {
        renderer.draw_with_screen(scene, screen).unwrap();
        renderer.screenshot().unwrap()
    });
    let pixels = expected.pixels();
    let subject = pixels.rgba().iter().filter(|&pixel| *pixel != pixels.rgba()[0]).count();
    assert!(subject > 100, "the scene shows next to nothing");
    let off = unmatched(&drawn, &expected) + unmatched(&expected, &drawn);
    if off * 200 > subject {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
        drawn.save_png(folder.join(format!("{}.gpu.png", test_name()))).unwrap();
        expected.save_png(folder.join(format!("{}.cpu.png", test_name()))).unwrap();
        panic!("{off} of {subject} pixels differ; both pictures are in {}", folder.display());
    }
    drawn
}

/// How many pixels of `a` have a channel more than 4 outside the range of the nine around it in
/// `b`. Rasterisers differ by a pixel along edges and lines.
fn unmatched(a: &Image, b: &Image) -> usize {
    let (width, height) = (a.width() as usize, a.height() as usize);
    let (a, b) = (a.pixels(), b.pixels());
    let seen = |[r, g, b, a]: [u8; 4]| [r, g, b, 255].map(|c| i32::from(c) * i32::from(a) / 255);
    let is_off = |&at: &usize| {
        let near = |at: usize, end: usize| at.saturating_sub(1)..(at + 2).min(end);
        let around = near(at / width, height)
            .flat_map(|y| near(at % width, width).map(move |x| y * width + x))
            .map(|at| seen(b.rgba()[at]));
        seen(a.rgba()[at]).into_iter().enumerate().any(|(channel, value)| {
            around.clone().all(|other| other[channel] > value + 4)
                || around.clone().all(|other| other[channel] < value - 4)
        })
    };
    (0..width * height).filter(is_off).count()
}

/// A small picture with no symmetry, whose alpha falls from left to right.
fn swatch() -> Image {
    let texel = |i: u8| [i % 8 * 36, i / 8 * 36, 255 - i * 4, 255 - i % 8 * 30];
    Image::from_rgba(8, 8, (0..64).flat_map(texel).collect()).unwrap()
}
