//! Arithmetic on premultiplied pixels, each four bytes of RGBA held in a `u32`.

use crate::Color;
use crate::color::unit;

pub(super) const WHITE: u32 = u32::MAX;

const EVEN_BYTES: u32 = 0x00ff_00ff;

#[inline]
pub(super) fn alpha(pixel: u32) -> u8 {
    pixel.to_ne_bytes()[3]
}

/// Every channel times `amount / 255`, rounded, two channels at a time.
#[inline]
pub(super) fn scale(pixel: u32, amount: u8) -> u32 {
    let pair = |two: u32| {
        let product = (two & EVEN_BYTES) * u32::from(amount) + 0x0080_0080;
        (product + (product >> 8 & EVEN_BYTES)) >> 8 & EVEN_BYTES
    };
    pair(pixel) | pair(pixel >> 8) << 8
}

/// `a * b / 255`, rounded.
#[inline]
pub(super) fn product(a: u8, b: u8) -> u8 {
    let product = u16::from(a) * u16::from(b) + 128;
    ((product + (product >> 8)) >> 8) as u8
}

#[inline]
fn per_channel(a: u32, b: u32, combine: impl Fn(u8, u8) -> u8) -> u32 {
    let (a, b) = (a.to_ne_bytes(), b.to_ne_bytes());
    u32::from_ne_bytes(std::array::from_fn(|c| combine(a[c], b[c])))
}

#[inline]
pub(super) fn multiply(a: u32, b: u32) -> u32 {
    per_channel(a, b, product)
}

/// No channel of `above` exceeds its alpha, so no sum carries into the next channel.
#[inline]
pub(super) fn over(below: u32, above: u32) -> u32 {
    above.wrapping_add(scale(below, !alpha(above)))
}

#[inline]
pub(super) fn add(below: u32, above: u32) -> u32 {
    per_channel(below, above, u8::saturating_add)
}

#[inline]
pub(super) fn erase(below: u32, above: u32) -> u32 {
    scale(below, !alpha(above))
}

#[inline]
pub(super) fn premultiply([r, g, b, a]: [u8; 4]) -> u32 {
    scale(u32::from_ne_bytes([r, g, b, 255]), a)
}

pub(super) fn pack(color: Color, opacity: f32) -> u32 {
    premultiply(color.with_alpha(unit(color.a) * opacity).to_rgba8())
}

pub(super) fn straight(pixel: u32) -> [u8; 4] {
    let [r, g, b, a] = pixel.to_ne_bytes().map(u32::from);
    let divide = |c: u32| (c * 255 + a / 2).checked_div(a).map_or(0, |c| c.min(255) as u8);
    [divide(r), divide(g), divide(b), a as u8]
}
