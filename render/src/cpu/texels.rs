//! Textures as the kernel reads them.

use std::sync::{LazyLock, OnceLock};

use rayon::prelude::*;

use crate::Color;
use crate::backend::ImageData;

/// The largest value of a packed channel.
pub(super) const CHANNEL_MAX: f32 = 1023.0;

/// An image and its mip levels.
#[derive(Debug)]
pub(super) struct Texels {
    /// Largest first; never empty.
    pub levels: Vec<Level>,
    /// What a view drew, with premultiplied alpha; empty for an image, or if all is opaque.
    drawn: Vec<[u8; 4]>,
    weighted: OnceLock<Option<Vec<Level>>>,
}

#[derive(Clone, Debug)]
pub(super) struct Level {
    pub width: usize,
    pub height: usize,
    /// The square roots of linear red, green and blue, in ten bits each. That keeps every sRGB
    /// byte apart, and takes one multiplication to undo.
    pub colors: Vec<u32>,
    /// The bits of each alpha as a float; empty if all are 1.
    pub alphas: Vec<u32>,
}

fn pack(linear: f32) -> u32 {
    (linear.sqrt() * CHANNEL_MAX + 0.5) as u32
}

/// The packed value of each byte, read as linear and as sRGB.
static PACKED: LazyLock<[[u32; 256]; 2]> = LazyLock::new(|| {
    let decode = |byte: usize| Color::rgb(byte as f32 / 255.0, 0.0, 0.0).to_linear()[0];
    [
        std::array::from_fn(|byte| pack(byte as f32 / 255.0)),
        std::array::from_fn(|byte| pack(decode(byte))),
    ]
});

impl Texels {
    pub fn new(data: &ImageData) -> Self {
        let ImageData::Pixels { image, srgb } = data else {
            return Self::drawn(1, 1, &[[0; 4]]);
        };
        let pixels = image.pixels();
        if pixels.rgba().is_empty() {
            return Self::drawn(1, 1, &[[255; 4]]);
        }
        let (width, height) = (pixels.width() as usize, pixels.height() as usize);
        let levels = Level::new(width, height, pixels.rgba(), *srgb).with_mips(Weight::Even);
        Self { levels, drawn: Vec::new(), weighted: OnceLock::new() }
    }

    /// What a view drew.
    pub fn drawn(width: usize, height: usize, rgba: &[[u8; 4]]) -> Self {
        let level = Level::new(width, height, rgba, true);
        let drawn = if level.alphas.is_empty() { Vec::new() } else { rgba.to_vec() };
        Self { levels: vec![level], drawn, weighted: OnceLock::new() }
    }

    /// The levels to read where clear texels are hidden, each colour being weighed by its alpha.
    /// `None` if that would change nothing. They are made when they are first needed.
    pub fn weighted(&self) -> Option<&[Level]> {
        let make = || {
            let full = &self.levels[0];
            if !self.drawn.is_empty() {
                let straight: Vec<_> = self.drawn.iter().copied().map(unpremultiplied).collect();
                return Some(vec![Level::new(full.width, full.height, &straight, true)]);
            }
            let varies = |words: &[u32]| words.iter().any(|word| *word != words[0]);
            (varies(&full.alphas) && varies(&full.colors))
                .then(|| full.clone().with_mips(Weight::ByAlpha))
        };
        self.weighted.get_or_init(make).as_deref()
    }
}

fn unpremultiplied([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let alpha = u32::from(a).max(1);
    let [r, g, b] = [r, g, b].map(|c| ((u32::from(c) * 255 + alpha / 2) / alpha).min(255) as u8);
    [r, g, b, a]
}

/// How much a texel's colour counts in a mean.
#[derive(Clone, Copy, PartialEq)]
enum Weight {
    Even,
    ByAlpha,
}

impl Level {
    fn new(width: usize, height: usize, rgba: &[[u8; 4]], srgb: bool) -> Self {
        let table = &PACKED[usize::from(srgb)];
        let color = |&[r, g, b, _]: &[u8; 4]| {
            table[r as usize] | table[g as usize] << 10 | table[b as usize] << 20
        };
        let colors = rgba.par_iter().with_min_len(1 << 15).map(color).collect();
        let translucent = rgba.iter().fold(255, |all, texel| all & texel[3]) != 255;
        let alphas = rgba.iter().take(if translucent { usize::MAX } else { 0 });
        Self {
            width,
            height,
            colors,
            alphas: alphas.map(|texel| (f32::from(texel[3]) / 255.0).to_bits()).collect(),
        }
    }

    fn with_mips(self, weight: Weight) -> Vec<Self> {
        let mut levels = vec![self];
        while let Some(last) = levels.last().filter(|level| level.width.max(level.height) > 1) {
            levels.push(last.halved(weight));
        }
        levels
    }

    fn halved(&self, weight: Weight) -> Self {
        let (width, height) = ((self.width / 2).max(1), (self.height / 2).max(1));
        // `mix` is given the places of four texels, and their shares.
        let shrink = |mix: &(dyn Fn([usize; 4], [f32; 4]) -> u32 + Sync)| {
            let mut out = vec![0; width * height];
            out.par_chunks_mut(width).with_min_len(32).enumerate().for_each(|(y, row)| {
                let (top, bottom, down) = between(y, height, self.height);
                let (top, bottom) = (top * self.width, bottom * self.width);
                for (x, word) in row.iter_mut().enumerate() {
                    let (left, right, across) = between(x, width, self.width);
                    let (back, up) = (1.0 - across, 1.0 - down);
                    let shares = [back * up, across * up, back * down, across * down];
                    *word = mix([top + left, top + right, bottom + left, bottom + right], shares);
                }
            });
            out
        };
        let mean = |values: [f32; 4], shares: [f32; 4]| {
            (0..4).map(|at| values[at] * shares[at]).sum::<f32>()
        };
        let alphas_at = |places: [usize; 4]| places.map(|at| f32::from_bits(self.alphas[at]));
        let colors = shrink(&|places, mut shares| {
            if weight == Weight::ByAlpha {
                let alphas = alphas_at(places);
                let alpha = mean(alphas, shares);
                if alpha > 0.0 && alphas != [alphas[0]; 4] {
                    shares = std::array::from_fn(|at| shares[at] * alphas[at] / alpha);
                }
            }
            let words = places.map(|at| self.colors[at]);
            let channel = |shift: u32| {
                let roots = words.map(|word| (word >> shift & 1023) as f32 / CHANNEL_MAX);
                pack(mean(roots.map(|root| root * root), shares).min(1.0)) << shift
            };
            channel(0) | channel(10) | channel(20)
        });
        let alphas = match self.alphas.is_empty() {
            true => Vec::new(),
            false => shrink(&|places, shares| mean(alphas_at(places), shares).to_bits()),
        };
        Self { width, height, colors, alphas }
    }
}

/// The two texels of a row of `from` that lie around texel `at` of a row of `to`, and the share
/// of the second.
fn between(at: usize, to: usize, from: usize) -> (usize, usize, f32) {
    let place = ((at as f32 + 0.5) * (from as f32 / to as f32) - 0.5).max(0.0);
    let first = (place as usize).min(from - 1);
    (first, (first + 1).min(from - 1), place - first as f32)
}
