//! Where a particle is at any age, worked out at once, with no steps before it.

use std::f32::consts::TAU;

use playhouse_math::float::{acos, cos, exp, sin, sin_cos};
use playhouse_math::{Quat, RIGHT, Rng, UP, Vec2, Vec3, Vec4, axis_angle, vec3};

use super::numbers::{Between, along, linear};
use super::{EmitterShape, Particles};

/// One particle's start.
#[derive(Clone, Copy, Debug)]
pub(super) struct Birth {
    /// Tells it from the others of its emitter.
    pub number: u64,
    pub age: f32,
    pub position: Vec3,
    pub rotation: Quat,
}

/// One particle, as it is drawn.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mote {
    pub position: Vec3,
    /// The length and direction of its streak.
    pub streak: Vec3,
    pub size: Vec2,
    /// Linear.
    pub color: Vec4,
    pub angle: f32,
    /// What a mesh turns about.
    pub axis: Vec3,
    pub cell: u32,
}

/// What is the same for all the particles of an emitter.
pub(super) struct Flight<'a> {
    kind: &'a Particles,
    seed: u64,
    /// From up to the direction of travel.
    aim: Quat,
    /// The cosine of the spread.
    widest: f32,
    colors: Vec<Vec4>,
    tints: Vec<Vec4>,
}

impl<'a> Flight<'a> {
    /// `kind` has been checked.
    pub fn new(kind: &'a Particles, seed: u64) -> Self {
        let direction = kind.direction.normalize();
        let axis = UP.cross(&direction).try_normalize(1e-6).unwrap_or(RIGHT);
        let angle = acos(direction.y.clamp(-1.0, 1.0));
        Self {
            kind,
            seed: Rng::new(seed).next_u64(),
            aim: axis_angle(axis, angle),
            widest: cos(kind.spread),
            colors: linear(&kind.color_over_life, kind.brightness),
            tints: linear(&kind.tints, 1.0),
        }
    }

    /// `None` before its birth and after its death.
    pub fn follow(&self, birth: &Birth) -> Option<Mote> {
        let (kind, age) = (self.kind, birth.age);
        let rng = &mut Rng::new(self.seed ^ birth.number).fork();
        let share = age / kind.life.draw(rng);
        if !(0.0..1.0).contains(&share) {
            return None;
        }
        let (start, away) = place_in(kind.shape, rng);
        let thrown = self.aim * in_cone(self.widest, rng) * kind.speed.draw(rng);
        let thrown = birth.rotation * (thrown + away * kind.outward.draw(rng));
        let (kept, carried, fallen) = slowed(kind.drag, age);
        let mut position =
            birth.position + birth.rotation * start + thrown * carried + kind.gravity * fallen;
        if kind.wobble > 0.0 {
            let mut wave = || sin(age * (1.5 + 2.5 * rng.next_f32()) + TAU * rng.next_f32());
            position += vec3(wave(), 0.3 * wave(), wave()) * (kind.wobble * (age * 3.0).min(1.0));
        }
        let tint = &self.tints[rng.next_u32() as usize % self.tints.len()];
        let mut mote = Mote {
            position,
            // A young streak does not stick out behind its emitter.
            streak: (thrown * kept + kind.gravity * carried) * kind.stretch.min(2.0 * age),
            size: Vec2::repeat(kind.size.draw(rng) * along(&kind.size_over_life, share)),
            color: along(&self.colors, share).component_mul(tint),
            cell: ((share * kind.cells() as f32) as u32).min(kind.cells() - 1),
            ..Mote::default()
        };
        if kind.spin != Between::default() {
            let way = if rng.next_f32() < 0.5 { -1.0 } else { 1.0 };
            mote.angle = TAU * rng.next_f32() + way * kind.spin.draw(rng) * age;
            if kind.mesh.is_some() {
                mote.axis = in_cone(-1.0, rng);
            }
        }
        Some(mote)
    }
}

/// After `age` seconds of drag: the share of a first speed that is left, the metres that each unit
/// of it has carried a particle, and the metres that each unit of acceleration has.
fn slowed(drag: f32, age: f32) -> (f32, f32, f32) {
    let loss = drag * age;
    if loss < 0.05 {
        // The exact forms lose their digits here.
        let fallen = age * age * (0.5 - loss / 6.0 + loss * loss / 24.0);
        let carried = age - drag * fallen;
        return (1.0 - drag * carried, carried, fallen);
    }
    let kept = exp(-loss);
    let carried = (1.0 - kept) / drag;
    (kept, carried, (age - carried) / drag)
}

/// A direction whose angle from up has at least this cosine, with all such equally likely.
fn in_cone(widest: f32, rng: &mut Rng) -> Vec3 {
    let up = 1.0 - (1.0 - widest) * rng.next_f32();
    level(rng) * (1.0 - up * up).max(0.0).sqrt() + UP * up
}

fn level(rng: &mut Rng) -> Vec3 {
    let (sin, cos) = sin_cos(TAU * rng.next_f32());
    vec3(cos, 0.0, sin)
}

/// A point of the shape, and the direction to it from the middle.
fn place_in(shape: EmitterShape, rng: &mut Rng) -> (Vec3, Vec3) {
    let (away, distance) = match shape {
        EmitterShape::Point => (in_cone(-1.0, rng), 0.0),
        EmitterShape::Sphere(radius) => {
            // The largest of three is spread as the radii within a ball are.
            (in_cone(-1.0, rng), radius * rng.next_f32().max(rng.next_f32()).max(rng.next_f32()))
        }
        EmitterShape::Disc(radius) => (level(rng), radius * rng.next_f32().sqrt()),
        EmitterShape::Ring(radius) => (level(rng), radius),
        EmitterShape::Cuboid(sizes) => {
            let point = sizes.map(|size| size * (rng.next_f32() - 0.5));
            return (point, point.try_normalize(1e-9).unwrap_or(UP));
        }
    };
    (away * distance, away)
}
