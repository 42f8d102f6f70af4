//! Emitters as particles. Each particle is a function of the time, so none has any state.

use std::f32::consts::{PI, TAU};

use playhouse_interactables::{ActiveEmitter, EmitterKind, LootRng};
use playhouse_math::float::{sin, sin_cos};
use playhouse_math::{Quat, UP, Vec3, vec2, vec3};
use playhouse_render::effects::{self, EffectFrame};
use playhouse_render::{AlphaMode, Color, Image, Mesh};

const GRAVITY: f32 = 9.8;

/// One particle at one moment.
struct Particle {
    position: Vec3,
    width: f32,
    height: f32,
    color: Color,
    opacity: f32,
}

/// How many particles an emitter has, the seconds that each lasts, and how they mix with the scene.
fn recipe(emitter: &ActiveEmitter) -> (u32, f32, AlphaMode) {
    match emitter.kind {
        EmitterKind::Flame => (28, 0.3, AlphaMode::Blend),
        EmitterKind::Fire => (30, 0.75, AlphaMode::Blend),
        EmitterKind::Spark => (10, 1.1, AlphaMode::Add),
        EmitterKind::Water => {
            let count = (20.0 + 300.0 * emitter.size * emitter.reach).min(120.0);
            (count as u32, (2.0 * emitter.reach.max(0.02) / GRAVITY).sqrt(), AlphaMode::Blend)
        }
        EmitterKind::Steam => (14, 2.2, AlphaMode::Blend),
        _ => (16, 3.5, AlphaMode::Blend),
    }
}

/// A particle at `age` from 0 to 1. `place` is its own share of a turn, and `random` is new each life.
fn particle(
    emitter: &ActiveEmitter,
    age: f32,
    place: f32,
    random: [f32; 3],
    life: f32,
) -> Particle {
    let &ActiveEmitter { position, direction, size, intensity, reach, .. } = emitter;
    let frame = Quat::rotation_between(&UP, &direction).unwrap_or_default();
    let around = |share: f32| {
        let (sin, cos) = sin_cos(TAU * share);
        frame * vec3(cos, 0.0, sin)
    };
    let scatter = around(random[0]) * (random[1].sqrt() * size / 2.0);
    let (swell, vigour) = (sin(PI * age.sqrt()), 0.6 + 0.8 * random[2]);
    let round = |offset: Vec3, width: f32, color, opacity| Particle {
        position: position + offset,
        width,
        height: width,
        color,
        opacity,
    };
    match emitter.kind {
        EmitterKind::Flame => {
            let offset = around(place) * (size * (0.42 + 0.1 * age))
                + direction * (size * (0.08 + 0.3 * age * intensity * vigour));
            let color = Color::hex(0x2f6bff).lerp(Color::hex(0x9fd4ff), age);
            Particle {
                height: size * 0.42,
                ..round(offset, size * 0.2 * (1.1 - 0.5 * age), color, swell)
            }
        }
        EmitterKind::Fire => {
            let offset =
                scatter * (1.0 - 0.7 * age) + direction * (size * 1.3 * age * intensity * vigour);
            let color = Color::hex(0xffe070).lerp(Color::hex(0xf03c08), age.sqrt());
            let width = size * 0.55 * (1.0 - 0.6 * age);
            Particle { height: width * 1.7, ..round(offset, width, color, swell * 0.9) }
        }
        EmitterKind::Spark => {
            let offset = scatter * (1.0 + 2.0 * age)
                + direction * (size * 3.0 * age * vigour * (1.0 - 0.35 * age));
            round(offset, 0.02, Color::hex(0xffb040), (1.0 - age) * intensity)
        }
        EmitterKind::Water => {
            // It leaves at a metre and a half a second, and lands `reach` below whichever way it went.
            let thrown = direction * (1.5 * age * life);
            let fall = if direction.y > 0.0 {
                thrown.y * (1.0 - age) - reach * age * age
            } else {
                -reach * age * (0.4 + 0.6 * age)
            };
            let offset =
                scatter * (0.5 + age * size.min(0.3) * 8.0) + vec3(thrown.x, fall, thrown.z);
            Particle {
                height: (reach * 0.25).clamp(0.03, 0.14),
                ..round(offset, 0.016, Color::hex(0xc4e2f8), 0.75)
            }
        }
        kind => {
            let (color, thickness) =
                if kind == EmitterKind::Steam { (0xf4f6f8, 0.22) } else { (0x8a8a8c, 0.4) };
            let offset = scatter * (0.6 + 2.0 * age) + direction * (life * 0.4 * age * vigour);
            round(
                offset,
                size * (0.7 + 1.8 * age),
                Color::hex(color),
                swell * thickness * intensity,
            )
        }
    }
}

/// A hidden mesh that is drawn as each kind of particle is.
pub(super) fn samples() -> [Mesh; 2] {
    let quad = Mesh::plane(1.0, 1.0).unlit().map(Image::default()).billboard().hidden();
    [AlphaMode::Blend, AlphaMode::Add]
        .map(|mode| quad.clone().material(quad.material.clone().alpha_mode(mode)))
}

/// Draws the emitters as they are at this time.
pub(super) fn draw(emitters: &[ActiveEmitter], time: f64, frame: &mut EffectFrame<'_>) {
    for emitter in emitters {
        let (count, life, mode) = recipe(emitter);
        let mut look = effects::Particles::default().interleaved();
        look.additive = mode == AlphaMode::Add;
        let salt = (emitter.position.x + 3.0 * emitter.position.z).to_bits();
        let particles = (0..count).map(|i| {
            // The golden ratio spreads births evenly in time, unrelated to places on the ring.
            let lives = time / f64::from(life) + f64::from(i) * 0.618_034;
            let mut rng = LootRng::new((lives as u32).wrapping_mul(0x9e37_79b9) ^ (i << 20) ^ salt);
            let random = [(); 3].map(|()| rng.next_f64() as f32);
            let it = particle(emitter, lives.fract() as f32, i as f32 / count as f32, random, life);
            let color = it.color.with_alpha(it.opacity);
            effects::Particle::new(it.position, vec2(it.width, it.height), color)
        });
        frame.particles(&look, particles);
    }
}
