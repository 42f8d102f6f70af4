//! Particles and the other effects. Pictures are checked on the cpu back end, and held against the
//! gpu one if there is any.

mod cards;
mod decals;
mod outlines;
mod particles;
mod streams;

use playhouse_math::{Vec3, vec3};
use playhouse_render::effects::{EffectFrame, EffectPass, Particles, Pattern};
use playhouse_render::{Color, Image, Scene};

use crate::world::stage::{HEIGHT, WIDTH, shoot};

const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];
const RED: [u8; 4] = [255, 0, 0, 255];

/// The scene's picture, which every back end agrees on.
#[track_caller]
fn agreed(scene: &mut Scene) -> Image {
    #[cfg(feature = "gpu")]
    if let Some(mut gpu) = crate::gpu::gpu() {
        gpu.resize(WIDTH, HEIGHT);
        crate::gpu::assert_agrees(&mut gpu, scene);
    }
    shoot(scene)
}

/// The scene with these effects in it.
fn with(mut scene: Scene, list: impl FnOnce(&mut EffectFrame<'_>)) -> Scene {
    list(&mut EffectPass::new().begin(&mut scene));
    scene
}

/// White squares of one metre that stay where they are born, for two seconds.
fn squares() -> Particles {
    let plain = Particles::default().pattern(Pattern::Square).color_over_life([Color::WHITE]);
    plain.size(1.0).speed(0.0).life(2.0)
}

/// The least and the greatest corner of all that is not black in a picture of `flat_scene`, in metres.
fn extent(picture: &Image) -> [Vec3; 2] {
    let (pixels, mut extent) = (picture.pixels(), [Vec3::repeat(99.0), Vec3::repeat(-99.0)]);
    for (at, _) in (0..).zip(pixels.rgba()).filter(|(_, pixel)| **pixel != BLACK) {
        let [x, y] =
            [(at % WIDTH) as f32 - WIDTH as f32 / 2.0, HEIGHT as f32 / 2.0 - (at / WIDTH) as f32];
        extent = [
            extent[0].inf(&(vec3(x, y - 1.0, 0.0) / 10.0)),
            extent[1].sup(&(vec3(x + 1.0, y, 0.0) / 10.0)),
        ];
    }
    extent
}

/// Checks the left, bottom, right and top of what is drawn, to a pixel.
#[track_caller]
fn assert_spans(picture: &Image, expected: [f32; 4]) {
    let [min, max] = extent(picture);
    let actual = [min.x, min.y, max.x, max.y];
    let near = actual.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.11);
    assert!(near, "it spans {actual:?}, not {expected:?}");
}
