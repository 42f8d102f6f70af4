//! Draws particles, as copies of one mesh.

use playhouse_math::float::sin_cos;
use playhouse_math::{Aabb, BACK, Mat3, Transform, Vec2, Vec3, Vec4, axis_angle, vec2, vec3};
use rayon::prelude::*;

use super::flight::{Birth, Flight, Mote};
use super::pass::{EffectFrame, Viewer};
use super::{Particles, pattern};
use crate::scene::Template;
use crate::{AlphaMode, Color, Material, Mesh, check_transform};

/// How many particles one thread takes at a time.
pub(super) const CHUNK: usize = 4096;

/// A particle that a game moves by rules of its own, for [`EffectFrame::particles`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particle {
    /// Where it is in the world.
    pub position: Vec3,
    /// Its width and height in metres. The width multiplies a mesh's size.
    pub size: Vec2,
    /// Its colour and alpha.
    pub color: Color,
}

impl Particle {
    /// A particle.
    pub fn new(position: Vec3, size: Vec2, color: Color) -> Self {
        Self { position, size, color }
    }
}

impl EffectFrame<'_> {
    /// Draws `count` particles that left `pose` together, `age` seconds ago. One seed always gives
    /// the same burst. The pose's scale is ignored.
    pub fn burst(&mut self, kind: &Particles, count: u32, pose: &Transform, seed: u64, age: f32) {
        if !self.accepts(kind.check_burst(count).and(check_transform(pose)))
            || !(0.0..kind.longest_life()).contains(&age)
        {
            return;
        }
        let (flight, &Transform { position, rotation, .. }) = (Flight::new(kind, seed), pose);
        let births = (0..count).into_par_iter().with_min_len(CHUNK);
        let births = births.map(|number| Birth { number: number.into(), age, position, rotation });
        let motes: Vec<_> = births.filter_map(|birth| flight.follow(&birth)).collect();
        self.swarm(kind, &motes);
    }

    /// Draws particles just as they are given, with the picture or mesh and the blending of `look`.
    pub fn particles(&mut self, look: &Particles, all: impl IntoIterator<Item = Particle>) {
        let all = all.into_iter().take(Particles::MAX_COUNT as usize + 1);
        let motes = all.map(|Particle { position, size, color }| {
            let color = Vec4::from(color.to_linear()).map(|channel| channel.min(1e9));
            Mote { position, size, color, ..Mote::default() }
        });
        let mut motes: Vec<_> = motes.collect();
        let counted = Particles::check_count("a list", motes.len() as f32);
        motes.retain(|mote| (mote.position.sum() + mote.size.sum()).is_finite());
        if self.accepts(look.check().and(counted)) {
            self.swarm(look, &motes);
        }
    }

    pub(super) fn swarm(&mut self, kind: &Particles, motes: &[Mote]) {
        if motes.is_empty() || !self.has_room_for(motes.len()) {
            return;
        }
        match &kind.mesh {
            Some(mesh) => self.meshes(mesh, motes),
            None => self.billboards(kind, motes),
        }
    }

    fn meshes(&mut self, mesh: &Mesh, motes: &[Mote]) {
        let solid = self.template(mesh);
        let fades = motes.iter().any(|mote| mote.color.w < 1.0);
        let faded =
            if fades { self.template(&mesh.clone().opacity(mesh.opacity / 2.0)) } else { solid };
        let own = Vec4::from(solid.color());
        let copies = motes.par_iter().with_min_len(CHUNK).map(|mote| {
            let turn = if mote.axis == Vec3::zeros() {
                Mat3::identity()
            } else {
                axis_angle(mote.axis, mote.angle).to_rotation_matrix().into_inner()
            };
            let [x, y, z] = (turn * mote.size.x).data.0.map(Vec3::from);
            let template = if mote.color.w < 1.0 { &faded } else { &solid };
            let bounds = (mote.position, Vec3::repeat(solid.reach * mote.size.x.abs()));
            template.copy([x, y, z, mote.position], own.component_mul(&mote.color).into(), bounds)
        });
        self.pass.copies.list.par_extend(copies);
    }

    fn billboards(&mut self, kind: &Particles, motes: &[Mote]) {
        let mode = if kind.additive { AlphaMode::Add } else { AlphaMode::Blend };
        let material = if kind.lit { Material::lambert() } else { Material::basic() };
        let material = material.alpha_mode(mode).softness(kind.softness);
        let (mut quad, texture) =
            (Mesh::plane(1.0, 1.0).material(material).billboard(), kind.pattern.texture());
        quad.receive_shadow = kind.lit;
        let cells: Vec<Template> = (0..kind.cells())
            .map(|cell| {
                quad.material.map = Some(pattern::cell(texture.clone(), kind.grid, cell, 0.5));
                self.template(&quad)
            })
            .collect();

        // Copies with one box are at one depth, and so are drawn together in the order listed.
        let shared = (!kind.interleaved).then(|| {
            let all = Aabb::from_points(motes.iter().map(|mote| mote.position));
            let all = all.expanded(motes.iter().map(reach).fold(0.0, f32::max));
            (all.center(), all.half_size())
        });
        let viewer = self.viewer;
        let copy = |mote: &Mote| {
            let [x, y] = sides(mote, &viewer);
            let bounds = shared.unwrap_or_else(|| (mote.position, Vec3::repeat(reach(mote))));
            cells[mote.cell as usize].copy([x, y, BACK, mote.position], mote.color.into(), bounds)
        };
        let list = &mut self.pass.copies.list;
        if kind.interleaved || (kind.additive && cells.len() == 1) {
            return list.par_extend(motes.par_iter().with_min_len(CHUNK).map(copy));
        }
        let order = drawing_order(motes, &viewer);
        let sorted = order.par_iter().with_min_len(CHUNK);
        list.par_extend(sorted.map(|key| copy(&motes[(key & INDEX) as usize])));
    }
}

/// The bits of a sorting key that hold a particle's place in its list.
const INDEX: u64 = (1 << 24) - 1;

/// Sorted keys: the later cells first, since each cell is a draw call, and then from far to near.
fn drawing_order(motes: &[Mote], viewer: &Viewer) -> Vec<u64> {
    let key = |(index, mote): (u64, &Mote)| {
        let depth = viewer.sees(mote.position).z.abs();
        (u64::from(255 - mote.cell) << 56) | (u64::from(!depth.to_bits()) << 24) | index
    };
    let mut keys: Vec<u64> = (0..).zip(motes).map(key).collect();
    keys.sort_unstable();
    keys
}

/// The radius of a ball that holds a billboard.
fn reach(mote: &Mote) -> f32 {
    (mote.size.norm() + mote.streak.norm()) / 2.0
}

/// A billboard's width and height, in the camera's axes.
fn sides(mote: &Mote, viewer: &Viewer) -> [Vec3; 2] {
    let (mut up, mut height) = (vec2(0.0, 1.0), mote.size.y);
    if mote.streak != Vec3::zeros() {
        let streak = viewer.to_camera * mote.streak;
        let mut seen = streak.xy();
        if viewer.perspective {
            let at = viewer.sees(mote.position);
            seen -= at.xy() * (streak.z / at.z.min(-1e-3));
        }
        let length = seen.norm();
        if length > 1e-9 {
            (up, height) = (seen / length, height + length.min(streak.norm()));
        }
    } else if mote.angle != 0.0 {
        let (sin, cos) = sin_cos(mote.angle);
        up = vec2(-sin, cos);
    }
    [vec3(up.y, -up.x, 0.0) * mote.size.x, up.push(0.0) * height]
}
