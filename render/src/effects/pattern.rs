//! The pictures that particles, trails and decals are drawn with.

use std::sync::OnceLock;

use playhouse_math::{Rng, Vec2, float, vec2};
use serde::{Deserialize, Serialize};

use crate::{Image, Texture};

/// A picture to tint. The built-in ones are white or grey on clear, and take no room in a save.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pattern {
    /// A disc that fades to its edge.
    #[default]
    Glow,
    /// A solid disc.
    Disc,
    /// A solid square.
    Square,
    /// A thin circle.
    Ring,
    /// A glint with four points.
    Star,
    /// A ragged cloud.
    Puff,
    /// A blot with drops around it.
    Splat,
    /// A game's own. An [`Image`] converts to this.
    Image(Image),
}

impl From<Image> for Pattern {
    fn from(image: Image) -> Self {
        Self::Image(image)
    }
}

impl From<&Image> for Pattern {
    fn from(image: &Image) -> Self {
        Self::Image(image.clone())
    }
}

/// The grey and the alpha at a point from -1 to 1.
type Paint = fn(Vec2) -> (f32, f32);

impl Pattern {
    pub(super) fn texture(&self) -> Texture {
        static PAINTED: [OnceLock<Image>; 7] = [const { OnceLock::new() }; 7];
        let (index, side, paint): (usize, u32, Paint) = match self {
            Self::Image(image) => return image.into(),
            Self::Glow => (0, 32, glow),
            Self::Disc => (1, 64, |at| (1.0, fall(0.88, 0.98, at.norm()))),
            Self::Square => (2, 1, |_| (1.0, 1.0)),
            Self::Ring => (3, 128, |at| (1.0, fall(0.03, 0.1, (at.norm() - 0.88).abs()))),
            Self::Star => (4, 64, star),
            Self::Puff => (5, 64, puff),
            Self::Splat => (6, 128, splat),
        };
        PAINTED[index].get_or_init(|| painted(side, paint)).into()
    }
}

fn painted(side: u32, paint: Paint) -> Image {
    let pixel = |index: u32| {
        let at = [index % side, index / side].map(|at| (at as f32 + 0.5) / side as f32 * 2.0 - 1.0);
        let (grey, alpha) = paint(at.into());
        [grey, grey, grey, alpha].map(|channel| (channel * 255.0) as u8)
    };
    let rgba = (0..side * side).flat_map(pixel).collect();
    Image::from_rgba(side, side, rgba).expect("there are four bytes for each pixel")
}

/// 1 up to `from`, falling smoothly to 0 at `to`.
pub(super) fn fall(from: f32, to: f32, value: f32) -> f32 {
    let share = ((to - value) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Smooth noise from 0 to 1, with one bump to a unit.
pub(super) fn noise(at: Vec2, seed: u64) -> f32 {
    let cell = at.map(f32::floor);
    let corner = |x: f32, y: f32| {
        let [x, y] = [cell.x + x, cell.y + y].map(|whole| u64::from(whole as i32 as u32));
        Rng::new(seed ^ ((x << 32) | y)).next_f32()
    };
    let share = (at - cell).map(|past| 1.0 - fall(0.0, 1.0, past));
    let row = |y: f32| float::lerp(corner(0.0, y), corner(1.0, y), share.x);
    float::lerp(row(0.0), row(1.0), share.y)
}

fn clouds(at: Vec2) -> f32 {
    0.55 * noise(at * 2.3, 11) + 0.3 * noise(at * 4.9, 23) + 0.15 * noise(at * 10.1, 37)
}

fn glow(at: Vec2) -> (f32, f32) {
    let inside = (1.0 - at.x * at.x - at.y * at.y).max(0.0);
    (1.0, inside * inside)
}

fn star(at: Vec2) -> (f32, f32) {
    let points = fall(0.45, 1.05, at.x.abs().sqrt() + at.y.abs().sqrt());
    (1.0, (points + 0.5 * glow(at * 2.4).1).min(1.0))
}

fn puff(at: Vec2) -> (f32, f32) {
    let (cloud, out) = (clouds(at), at.norm());
    let body = fall(0.1, 0.95, out + 0.9 * (0.5 - cloud)) * fall(0.7, 0.98, out);
    (0.78 + 0.22 * clouds(at + vec2(5.2, 1.3)), body * (0.55 + 0.6 * cloud).min(1.0))
}

fn splat(at: Vec2) -> (f32, f32) {
    let edge = 0.3 + 0.38 * noise(at.normalize() * 2.6, 5);
    let (mut alpha, mut rng) = (fall(edge - 0.02, edge + 0.02, at.norm()), Rng::new(3));
    for _ in 0..14 {
        let (sin, cos) = float::sin_cos(rng.next_f32() * std::f32::consts::TAU);
        let (out, radius) = (0.55 + 0.33 * rng.next_f32(), 0.025 + 0.06 * rng.next_f32());
        alpha = alpha.max(fall(radius - 0.015, radius + 0.015, (at - vec2(cos, sin) * out).norm()));
    }
    (1.0, alpha)
}

/// One cell of an image that is a grid, counted along its rows. `inset` is how many texels are left
/// out at each side, so that filtering takes nothing from the next cell.
pub(super) fn cell(mut texture: Texture, grid: [u32; 2], index: u32, inset: f32) -> Texture {
    if grid != [1, 1] {
        let size = vec2(1.0 / grid[0] as f32, 1.0 / grid[1] as f32);
        let margin =
            vec2(inset / texture.image.width() as f32, inset / texture.image.height() as f32);
        let place = vec2((index % grid[0]) as f32, (index / grid[0]) as f32);
        (texture.offset, texture.scale) =
            (place.component_mul(&size) + margin, size - margin * 2.0);
    }
    texture
}
