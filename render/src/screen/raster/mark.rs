//! One thing to composite, and painting it.

use super::stamp::StampPixels;
use super::{Fingerprint, Picture, Placed, Region};
use crate::CanvasBlend;
use crate::screen::blend;

pub(in crate::screen) struct Mark {
    /// Not empty, and within the layer, the source and the clip.
    pub region: Region,
    pub source: Source,
    /// Premultiplied. It multiplies the source.
    pub color: u32,
    pub clip: Option<Placed>,
    pub blend: CanvasBlend,
    pub layer: i64,
}

pub(in crate::screen) enum Source {
    Fill,
    Stamp(Placed),
    Picture(Picture),
}

impl Mark {
    /// What it puts on each pixel, whatever its region.
    pub fn fingerprint(&self) -> Fingerprint {
        let look = match &self.source {
            Source::Fill => Fingerprint::default(),
            Source::Stamp(placed) => placed.fingerprint(),
            Source::Picture(picture) => picture.key,
        };
        let look = look.pair(self.color as i32, self.blend as i32 + 1);
        self.clip.as_ref().map_or(look, |clip| look.and(clip.fingerprint()))
    }

    /// Paints `part` of it on `pixels`, which hold `area`. `row` is scratch space.
    pub fn paint(&self, part: Region, (area, pixels): (Region, &mut [u32]), row: &mut Vec<u32>) {
        let color = self.color;
        let mut colored = |y: i32, from: &[u32], row: &mut Vec<u32>| {
            if color == blend::WHITE && self.clip.is_none() {
                return self.blend_row(&mut pixels[area.row(part, y)], from);
            }
            row.clear();
            row.extend(from.iter().map(|&pixel| blend::multiply(pixel, color)));
            self.finish_row(&mut pixels[area.row(part, y)], part, y, row);
        };
        let ys = part.top..part.bottom;
        match &self.source {
            Source::Picture(picture) => picture.rows(part, |y, from| colored(y, from, row)),
            Source::Stamp(placed) => match &placed.stamp.pixels {
                StampPixels::Color(from) => {
                    ys.for_each(|y| colored(y, &from[placed.region().row(part, y)], row));
                }
                StampPixels::Mask(mask) => {
                    for y in ys {
                        let mask = &mask[placed.region().row(part, y)];
                        if mask.iter().any(|&coverage| coverage != 0) {
                            row.clear();
                            row.extend(mask.iter().map(|&coverage| blend::scale(color, coverage)));
                            self.finish_row(&mut pixels[area.row(part, y)], part, y, row);
                        }
                    }
                }
            },
            Source::Fill => {
                for y in ys {
                    row.clear();
                    row.resize(part.width(), color);
                    self.finish_row(&mut pixels[area.row(part, y)], part, y, row);
                }
            }
        }
    }

    fn finish_row(&self, target: &mut [u32], part: Region, y: i32, row: &mut [u32]) {
        if let Some(clip) = &self.clip
            && let StampPixels::Mask(mask) = &clip.stamp.pixels
        {
            let pixels = row.iter_mut().zip(&mask[clip.region().row(part, y)]);
            pixels.for_each(|(pixel, &coverage)| *pixel = blend::scale(*pixel, coverage));
        }
        self.blend_row(target, row);
    }

    fn blend_row(&self, target: &mut [u32], row: &[u32]) {
        let pixels = target.iter_mut().zip(row);
        match self.blend {
            CanvasBlend::Normal => pixels.for_each(|(to, &from)| *to = blend::over(*to, from)),
            CanvasBlend::Add => pixels.for_each(|(to, &from)| *to = blend::add(*to, from)),
            CanvasBlend::Erase => pixels.for_each(|(to, &from)| *to = blend::erase(*to, from)),
        }
    }
}
