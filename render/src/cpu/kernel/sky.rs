//! The sky as the background of a tile.

use super::lanes::{V3, f, i, lane_numbers};
use super::outlined;
use super::surroundings::{sky_bytes, sky_light};
use super::visibility::farthest;
use crate::backend::SkyData;
use crate::cpu::pass::{Illumination, Pass};
use crate::cpu::scratch::{Scratch, TILE_PIXELS};
use crate::cpu::{LANES, TILE_WIDTH};
use crate::looks::Octahedral;

/// Colours each pixel of a tile that is in the viewport and has a sample with no owner.
#[inline(always)]
pub(super) fn paint_sky<const S: usize>(
    pass: &Pass<'_>,
    illumination: &Illumination<'_>,
    (sky, picture): (&SkyData, &Octahedral),
    [left, top]: [usize; 2],
    Scratch { samples, light, .. }: &mut Scratch,
) {
    outlined(
        #[inline(always)]
        || {
            let (frame, field) = (pass.frame, pass.viewport);
            let rows = (-illumination.to_eye).transpose().data.0;
            for at in (0..TILE_PIXELS).step_by(LANES) {
                let (x, y) =
                    (lane_numbers() + i((left + at % TILE_WIDTH) as i32), top + at / TILE_WIDTH);
                let open = farthest::<S>(&samples.nearest, at).1.le(f(0.0));
                let inside = x.gt(i(field.x as i32 - 1)) & i((field.x + field.width) as i32).gt(x);
                let lanes = (open & inside).signs();
                if lanes == 0 || !(field.y..field.y + field.height).contains(&(y as u32)) {
                    continue;
                }
                let direction =
                    V3(x.to_floats() + f(0.5), f(y as f32 + 0.5), f(1.0)).transform(rows);
                let color = sky_light(frame, sky, picture, direction);
                let lanes = (0..LANES).filter(|lane| lanes >> lane & 1 == 1);
                if frame.looks.linear {
                    let [r, g, b] = [color.0.to_array(), color.1.to_array(), color.2.to_array()];
                    lanes.for_each(|n| light[(at + n) * S..][..S].fill([r[n], g[n], b[n], 1.0]));
                } else {
                    let bytes = sky_bytes(frame, color).to_array();
                    lanes.for_each(|n| samples.color[(at + n) * S..][..S].fill(bytes[n] as u32));
                }
            }
        },
    );
}
