//! Makes the bytes of a picture from its linear light, and fades them.

use rayon::prelude::*;

use super::linear::{self, BILINEAR, LinearPicture};
use super::{Kernel, LANES};
use crate::Color;
use crate::backend::{Frame, View};

/// `glow` is scratch space. `bars` fills what is outside the viewport.
pub(super) fn develop(
    kernel: Kernel,
    (frame, view): (&Frame<'_>, &View),
    picture: &LinearPicture,
    glow: &mut Vec<LinearPicture>,
    (pixels, bars): (&mut [u32], u32),
) {
    let bloom = frame.looks.bloom.filter(|_| view.target.is_none());
    if let Some(bloom) = bloom {
        linear::glow(picture, bloom, view.bloom_levels(), glow);
    }
    let field = view.viewport;
    let columns = field.x as usize..(field.x + field.width) as usize;
    let rows = pixels.par_chunks_mut(picture.width).zip(picture.pixels.par_chunks(picture.width));
    let scratch = || (Vec::new(), Vec::new());
    rows.enumerate().with_min_len(16).for_each_init(scratch, |(light, sums), (y, (row, drawn))| {
        if !(field.y..field.y + field.height).contains(&(y as u32)) {
            return row.fill(bars.to_le());
        }
        row[..columns.start].fill(bars.to_le());
        row[columns.end..].fill(bars.to_le());
        light.clear();
        light.extend_from_slice(drawn);
        if let Some(bloom) = bloom {
            let share = wide::f32x4::from([bloom.intensity, bloom.intensity, bloom.intensity, 0.0]);
            glow[0].enlarge_row(y, BILINEAR, sums, light, |light, glow| light + glow * share);
        }
        light.resize(drawn.len() + LANES, [0.0; 4]);
        (kernel.develop_row)(frame, view, y, &light[columns.start..], &mut row[columns.clone()]);
    });
}

/// Lays a colour over the viewport.
pub(super) fn fade(view: &View, color: Color, pixels: &mut [[u8; 4]]) {
    let (field, [r, g, b, a]) = (view.viewport, color.to_rgba8().map(u16::from));
    let over = [r, g, b, 255].map(|channel| channel * a + 127);
    let rows = pixels.chunks_mut(view.width as usize).skip(field.y as usize);
    for row in rows.take(field.height as usize) {
        for pixel in &mut row[field.x as usize..][..field.width as usize] {
            *pixel = std::array::from_fn(|at| {
                ((over[at] + u16::from(pixel[at]) * (255 - a)) / 255) as u8
            });
        }
    }
}
