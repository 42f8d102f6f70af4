//! Emitters as particles. Each particle is a function of the time, so none has any state.

use std::f32::consts::{PI, TAU};

use playhouse_components::Result;
use playhouse_interactables::{ActiveEmitter, EmitterKind, LootRng};
use playhouse_math::float::{sin, sin_cos};
use playhouse_math::{Mat4, Quat, Transform, UP, Vec3, vec3};
use playhouse_render::{AlphaMode, Color, Image, Material, Mesh, Scene, SceneHandle};

const GRAVITY: f32 = 9.8;

#[derive(Default)]
pub(super) struct Particles {
    handles: Vec<SceneHandle>,
    /// A white disc that fades to its edge.
    puff: Option<Image>,
}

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

fn puff() -> Result<Image> {
    const SIDE: u32 = 32;
    let pixel = |i: u32| {
        let [x, y] = [i % SIDE, i / SIDE].map(|at| (at as f32 + 0.5) / SIDE as f32 * 2.0 - 1.0);
        let inside = (1.0 - x * x - y * y).max(0.0);
        [255, 255, 255, (inside * inside * 255.0) as u8]
    };
    Ok(Image::from_rgba(SIDE, SIDE, (0..SIDE * SIDE).flat_map(pixel).collect::<Vec<_>>())?)
}

fn quad(image: &Image, mode: AlphaMode) -> Mesh {
    Mesh::plane(1.0, 1.0).material(Material::basic().map(image).alpha_mode(mode)).billboard()
}

/// A hidden particle of each kind.
pub(super) fn samples() -> Result<[Mesh; 2]> {
    let image = puff()?;
    Ok([AlphaMode::Blend, AlphaMode::Add].map(|mode| quad(&image, mode).hidden()))
}

impl Particles {
    pub fn clear(&mut self, scene: &mut Scene) -> Result {
        Ok(self.handles.drain(..).try_for_each(|handle| scene.remove(handle))?)
    }

    pub fn update(&mut self, emitters: &[ActiveEmitter], time: f64, scene: &mut Scene) -> Result {
        let mut used = 0;
        for emitter in emitters {
            let image = match &self.puff {
                Some(image) => image,
                None => self.puff.insert(puff()?),
            };
            let (count, life, mode) = recipe(emitter);
            let mut mesh = quad(image, mode);
            let salt = (emitter.position.x + 3.0 * emitter.position.z).to_bits();
            for i in 0..count {
                // The golden ratio spreads births evenly in time, unrelated to places on the ring.
                let lives = time / f64::from(life) + f64::from(i) * 0.618_034;
                let mut rng =
                    LootRng::new((lives as u32).wrapping_mul(0x9e37_79b9) ^ (i << 20) ^ salt);
                let random = [(); 3].map(|()| rng.next_f64() as f32);
                let it =
                    particle(emitter, lives.fract() as f32, i as f32 / count as f32, random, life);
                (mesh.material.color, mesh.opacity) = (it.color, it.opacity.clamp(0.0, 1.0));
                let matrix: Mat4 = Transform::at(it.position)
                    .matrix()
                    .prepend_nonuniform_scaling(&vec3(it.width, it.height, 1.0));
                match self.handles.get(used) {
                    Some(&handle) => scene
                        .update(handle, &mesh)
                        .and_then(|()| scene.set_matrix(handle, &matrix))?,
                    None => self.handles.push(scene.add(&mesh, matrix)),
                }
                used += 1;
            }
        }
        Ok(self.handles.drain(used..).try_for_each(|handle| scene.remove(handle))?)
    }
}
