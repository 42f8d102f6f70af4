//! How far a part can open before it meets a wall.

use playhouse_math::Vec3;

use super::Interactables;
use super::parts::Pace;
use super::state::PartState;
use crate::error::Result;
use crate::{MemberKey, MotionKind, PartSpec, rotate_y};

/// A long edge is sampled more sparsely rather than for ever.
const MAX_SAMPLES_ALONG_AN_EDGE: f32 = 200.0;

impl Interactables {
    /// Finds the largest t to which a part can open without touching a place where
    /// `blocked(x, z)` is true in the world, keeps the part within it, and returns it.
    ///
    /// With `bounds`, the part's whole box goes through its motion in 48 steps, sampled every
    /// 0.05 m. With only `sweep`, its leaf or leading edge goes through 24, sampled every 0.1 m.
    /// A part with neither has room to open fully. Call it again after moving the object.
    pub fn fit_sweep(
        &mut self,
        part: impl MemberKey<PartSpec>,
        mut blocked: impl FnMut(f32, f32) -> bool,
    ) -> Result<f32> {
        let key = self.key(part)?;
        let (spec, placement) = (self.spec::<PartSpec>(key), self.objects[key].placement);
        let mut is_clear = |point| {
            let world = placement.to_world(point);
            !blocked(world.x, world.z)
        };
        let limit = match (spec.bounds, spec.sweep) {
            (Some(bounds), _) => {
                let slab = slab(spec, bounds);
                furthest(48, |t| slab.iter().all(|&point| is_clear(spec.carry(t, point))))
            }
            (None, Some(sweep)) => {
                furthest(24, |t| front(spec, sweep, t).into_iter().all(&mut is_clear))
            }
            (None, None) => 1.0,
        };
        let was = self.part(key);
        let now = PartState { t: was.t.min(limit), target: was.target.min(limit), limit, ..was };
        self.place_part(key, now);
        if (now.t, now.target) != (was.t, was.target) {
            self.report_part(key);
            self.close_dependents(key, Pace::Instant);
            self.settle_burners();
        }
        Ok(limit)
    }
}

fn furthest(steps: u16, mut is_clear_at: impl FnMut(f32) -> bool) -> f32 {
    let ts = (1..=steps).map(|step| f32::from(step) / f32::from(steps));
    ts.take_while(|&t| is_clear_at(t)).last().unwrap_or(0.0)
}

/// Numbers from `from` to `to`, both included, at most `spacing` apart.
fn samples(from: f32, to: f32, spacing: f32) -> impl Iterator<Item = f32> + Clone {
    let count = ((to - from).abs() / spacing - 1e-3).ceil().clamp(1.0, MAX_SAMPLES_ALONG_AN_EDGE);
    (0..=count as u16).map(move |i| from + (to - from) * f32::from(i) / count)
}

/// Points over the surface of a box. Height matters only if the motion tips it.
fn slab(part: &PartSpec, [x0, y0, z0, x1, y1, z1]: [f32; 6]) -> Vec<Vec3> {
    let upright = part.motion.axis.xz().norm() < 1e-6 || part.motion.kind == MotionKind::Slide;
    let (xs, zs) = (samples(x0, x1, 0.05), samples(z0, z1, 0.05));
    let floor = |y| {
        xs.clone().flat_map(|x| zs.clone().map(move |z| Vec3::new(x, y, z))).collect::<Vec<_>>()
    };
    let mut points = floor(y0);
    if !upright {
        points.extend(floor(y1));
        for y in samples(y0, y1, 0.05) {
            points.extend(xs.clone().flat_map(|x| [z0, z1].map(|z| Vec3::new(x, y, z))));
            points.extend(zs.clone().flat_map(|z| [x0, x1].map(|x| Vec3::new(x, y, z))));
        }
    }
    points
}

/// Points along the foremost edge of a part at `t`, given the floor that it passes over.
fn front(part: &PartSpec, [xa, za, xb, zb]: [f32; 4], t: f32) -> Vec<Vec3> {
    let (x0, x1, z0, z1) = (xa.min(xb), xa.max(xb), za.min(zb), za.max(zb));
    let at = |x, z| Vec3::new(x, part.pivot.y, z);
    let along_x = |z| samples(x0, x1, 0.1).map(move |x| at(x, z));
    let along_z = |x| samples(z0, z1, 0.1).map(move |z| at(x, z));
    let full = part.motion.pose(1.0);
    if part.motion.kind == MotionKind::Slide {
        let travel = rotate_y(full.position, part.ry);
        let mut edges = Vec::new();
        if travel.x.abs() > 1e-4 {
            edges.extend(along_z(if travel.x > 0.0 { x1 } else { x0 }));
        }
        if travel.z.abs() > 1e-4 {
            edges.extend(along_x(if travel.z > 0.0 { z1 } else { z0 }));
        }
        return edges.into_iter().map(|point| point - travel * (1.0 - t)).collect();
    }
    if part.motion.kind != MotionKind::Scale && full.axis.y.abs() > 0.7 {
        // The closed leaf lies along whichever side of the pivot swings it into the rectangle.
        let inwards = at((x0 + x1) / 2.0, (z0 + z1) / 2.0) - part.pivot;
        let sides =
            [Vec3::x(), -Vec3::x(), Vec3::z(), -Vec3::z()].map(|side| rotate_y(side, part.ry));
        let fit = |side: &Vec3| (part.rotation(0.5) * side).dot(&inwards);
        let side = sides.into_iter().max_by(|a, b| fit(a).total_cmp(&fit(b))).unwrap_or_default();
        let corners = [at(x0, z0), at(x0, z1), at(x1, z0), at(x1, z1)];
        let length = corners.iter().map(|c| (c - part.pivot).dot(&side)).fold(0.0, f32::max);
        let leaf = samples(0.0, length, 0.1).skip(1);
        return leaf.map(|along| part.carry(t, part.pivot + side * along)).collect();
    }
    // A flap or a lid covers more of the rectangle the further it opens.
    let rim = along_x(z0).chain(along_x(z1)).chain(along_z(x0)).chain(along_z(x1));
    let axis = rotate_y(full.axis, part.ry);
    let spread = |point: Vec3| {
        let (offset, tips) = (point - part.pivot, part.motion.kind != MotionKind::Scale);
        let along = axis * offset.dot(&axis);
        part.pivot + if tips { along + (offset - along) * t } else { offset - along + along * t }
    };
    rim.map(spread).collect()
}
