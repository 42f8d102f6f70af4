//! Particles that look right as they are, at the scale of a person.

use playhouse_math::{DOWN, UP, vec3};

use super::{EmitterShape, Particles, Pattern};
use crate::{Color, Mesh};

/// Colours from their hex digits and alphas.
fn ramp<const N: usize>(stops: [(u32, f32); N]) -> [Color; N] {
    stops.map(|(rgb, alpha)| Color::hex(rgb).with_alpha(alpha))
}

/// One colour at these alphas.
fn fading<const N: usize>(rgb: u32, alphas: [f32; N]) -> [Color; N] {
    ramp(alphas.map(|alpha| (rgb, alpha)))
}

/// Presets. Each says how many suit a burst, or a second of a stream.
impl Particles {
    /// Hot streaks that fly out and fall. Burst 20.
    pub fn sparks() -> Self {
        Self::default()
            .life(0.35..0.8)
            .spread(1.7)
            .speed(2.0..5.5)
            .gravity(DOWN * 7.0)
            .drag(2.2)
            .size(0.04..0.065)
            .size_over_life([1.0, 0.9, 0.5])
            .stretch(0.08)
            .color_over_life(ramp([
                (0xfff0b8, 1.0),
                (0xffa030, 1.0),
                (0xff7020, 0.9),
                (0xd02808, 0.0),
            ]))
            .brightness(2.5)
    }

    /// A camp fire, half a metre wide. Stream 60.
    pub fn fire() -> Self {
        let colors =
            [(0xffc040, 0.0), (0xffc850, 0.85), (0xff8c20, 0.75), (0xe84810, 0.5), (0x701808, 0.0)];
        Self::default()
            .life(0.55..0.95)
            .shape(EmitterShape::Disc(0.2))
            .spread(0.15)
            .speed(0.4..0.8)
            .outward(-0.2..-0.05)
            .gravity(UP * 1.8)
            .wobble(0.04)
            .size(0.26..0.42)
            .size_over_life([0.8, 1.0, 0.7, 0.25])
            .stretch(0.2)
            .pattern(Pattern::Puff)
            .color_over_life(ramp(colors))
            .brightness(2.2)
            .softness(0.08)
    }

    /// A grey plume that rises and spreads. Stream 14.
    pub fn smoke() -> Self {
        Self::default()
            .life(2.4..3.6)
            .shape(EmitterShape::Disc(0.1))
            .spread(0.2)
            .speed(0.6..0.9)
            .gravity(vec3(0.06, 0.25, 0.0))
            .drag(0.5)
            .wobble(0.1)
            .spin(0.1..0.6)
            .size(0.9..1.3)
            .size_over_life([0.3, 0.75, 1.1, 1.4])
            .pattern(Pattern::Puff)
            .color_over_life(fading(0xffffff, [0.0, 0.65, 0.5, 0.38, 0.26, 0.15, 0.06, 0.0]))
            .tints([0x6c6c70, 0x808084, 0x949498].map(Color::hex))
            .softness(0.3)
    }

    /// A thin white plume, as from a pot. Stream 14.
    pub fn steam() -> Self {
        let thin = fading(0xffffff, [0.0, 0.4, 0.3, 0.18, 0.07, 0.0]);
        Self::smoke().scaled(0.55).life(1.4..2.2).color_over_life(thin).tints([Color::WHITE])
    }

    /// A low ring of dust, as from a landing. Burst 16.
    pub fn dust() -> Self {
        Self::default()
            .life(0.6..1.0)
            .shape(EmitterShape::Ring(0.15))
            .spread(0.5)
            .speed(0.3..0.9)
            .outward(1.5..3.0)
            .gravity(UP * 0.5)
            .drag(4.0)
            .spin(0.3..1.2)
            .size(0.5..0.8)
            .size_over_life([0.4, 0.9, 1.1, 1.2])
            .pattern(Pattern::Puff)
            .color_over_life(fading(0xc8b8a0, [0.7, 0.55, 0.25, 0.0]))
            .softness(0.1)
    }

    /// A fireball that cools to smoke, about two metres wide. Burst 40.
    pub fn explosion() -> Self {
        let colors = [
            (0xfff4c8, 1.0),
            (0xffc048, 1.0),
            (0xc86010, 0.95),
            (0x58240c, 0.85),
            (0x2c2624, 0.6),
            (0x302e2e, 0.3),
            (0x343434, 0.0),
        ];
        Self::default()
            .life(0.35..1.4)
            .shape(EmitterShape::Sphere(0.15))
            .speed(0.0)
            .outward(1.5..6.0)
            .gravity(UP * 2.5)
            .drag(6.0)
            .spin(0.3..1.5)
            .size(0.7..1.2)
            .size_over_life([0.45, 1.0, 1.15, 1.25, 1.3])
            .pattern(Pattern::Puff)
            .color_over_life(ramp(colors))
            .brightness(2.5)
            .softness(0.25)
    }

    /// Golden glints that twinkle and drift, for treasure and magic. Burst 16, or stream 14.
    pub fn sparkles() -> Self {
        Self::default()
            .life(0.7..1.4)
            .shape(EmitterShape::Sphere(0.35))
            .speed(0.0)
            .outward(0.3..1.2)
            .gravity(UP * 0.8)
            .drag(2.5)
            .size(0.18..0.36)
            .size_over_life([0.0, 1.0, 0.5, 0.9, 0.4, 0.0])
            .pattern(Pattern::Star)
            .color_over_life([Color::WHITE])
            .tints([0xffe080, 0xfff4d0, 0xffc050].map(Color::hex))
            .brightness(2.0)
            .additive()
    }

    /// Scraps of coloured paper, shot upwards. Burst 80.
    pub fn confetti() -> Self {
        Self::default()
            .life(1.8..2.8)
            .spread(0.55)
            .speed(3.0..9.0)
            .gravity(DOWN * 3.5)
            .drag(3.2)
            .wobble(0.12)
            .spin(5.0..12.0)
            .size(0.07..0.11)
            .size_over_life([1.0, 1.0, 1.0, 1.0, 1.0, 0.0])
            .color_over_life([Color::WHITE])
            .tints([0xff4868, 0xffc830, 0x38d088, 0x38a8ff, 0xb070ff, 0xffffff].map(Color::hex))
            .mesh(Mesh::plane(1.0, 0.6).unlit().double_sided())
    }

    /// Chips of stone that tumble and fall. They are lit. Burst 14.
    pub fn debris() -> Self {
        Self::default()
            .life(0.7..1.1)
            .shape(EmitterShape::Sphere(0.1))
            .spread(0.75)
            .speed(2.5..5.0)
            .gravity(DOWN * 9.8)
            .spin(4.0..12.0)
            .size(0.06..0.17)
            .size_over_life([1.0, 1.0, 1.0, 1.0, 0.0])
            .color_over_life([Color::WHITE])
            .tints([0x9a9088, 0x7c746c, 0xb4aca0].map(Color::hex))
            .mesh(Mesh::cuboid(1.0, 0.55, 0.75).cast_shadow())
    }

    /// Drops of water, thrown up. Burst 50, or stream 200 for a fountain.
    pub fn splash() -> Self {
        Self::default()
            .life(0.6..0.95)
            .shape(EmitterShape::Disc(0.06))
            .spread(0.12)
            .speed(2.4..4.6)
            .outward(0.1..0.9)
            .gravity(DOWN * 9.8)
            .size(0.035..0.075)
            .stretch(0.035)
            .color_over_life(fading(0xffffff, [0.9, 0.85, 0.7, 0.0]))
            .tints([0xe8f4ff, 0xa8d4f8, 0x80b8e8].map(Color::hex))
    }

    /// Rain on 20 by 20 metres, which falls 10 from its emitter. Stream 3,000.
    pub fn rain() -> Self {
        Self::default()
            .life(1.0)
            .shape(EmitterShape::Cuboid(vec3(20.0, 0.0, 20.0)))
            .direction(vec3(0.1, -1.0, 0.0))
            .spread(0.02)
            .speed(10.0..13.0)
            .size(0.012..0.02)
            .stretch(0.04)
            .color_over_life([Color::hex(0xc8d8e8).with_alpha(0.55)])
    }

    /// Snow on 20 by 20 metres, which falls 8 from its emitter. Stream 600.
    pub fn snow() -> Self {
        Self::default()
            .life(9.0..10.0)
            .shape(EmitterShape::Cuboid(vec3(20.0, 0.0, 20.0)))
            .direction(DOWN)
            .spread(0.2)
            .speed(0.9..1.3)
            .wobble(0.2)
            .size(0.04..0.09)
            .color_over_life(fading(0xffffff, [0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0]))
    }
}
