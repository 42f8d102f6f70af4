//! The geometry of moving a capsule among convex obstacles.

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::{Pose, Vector};
use playhouse_math::float::cos;

use super::Character;
use crate::geometry::{Convex, Gap, Impact, Piece, Solid, grown, stretched};

/// The gap kept around the capsule, in metres.
const SKIN: f32 = 0.01;
/// How much of the skin a path may shave without being stopped. Without it the seams between
/// flush floors and walls would count as corners.
const SLACK: f32 = 0.002;
/// The most surfaces that one motion is turned by.
const TURNS: usize = 6;

pub(super) struct Obstacle<'a> {
    pub slot: u32,
    pub solid: &'a Solid,
    pub piece: Piece<'a>,
    pub bounds: Aabb,
}

/// Something that the capsule stands on.
#[derive(Clone, Copy)]
pub(super) struct Ground {
    pub slot: u32,
    pub normal: Vector,
    /// Where it is touched.
    height: f32,
}

pub(super) struct Mover<'a> {
    pub position: Vector,
    /// What the capsule was stopped by: a slot, and the gap from the capsule to it.
    pub bumps: Vec<(u32, Gap)>,
    obstacles: &'a [Obstacle<'a>],
    character: Character,
    /// The least Y of a normal that can be stood on.
    flat_enough: f32,
}

impl<'a> Mover<'a> {
    pub fn new(character: &Character, position: Vector, obstacles: &'a [Obstacle<'a>]) -> Self {
        let flat_enough = (cos(character.max_slope) - 1e-4).max(0.02);
        Self { position, bumps: Vec::new(), obstacles, character: *character, flat_enough }
    }

    /// A box that holds all that a move of `distance` from `position` can touch.
    pub fn reach(character: &Character, position: Vector, distance: f32) -> Aabb {
        let size = character.height + 2.0 * character.radius;
        let extra = character.step_height.max(character.snap_to_ground) + distance * 2.0 + 0.1;
        let half = Vector::new(character.radius * 3.0, size, character.radius * 3.0);
        Aabb::from_half_extents(position, half + extra)
    }

    fn capsule(&self) -> Piece<'static> {
        let Character { radius, height, .. } = self.character;
        let convex = Convex::Round { half_height: height / 2.0, radius };
        Piece { pose: Pose::from_translation(self.position), convex }
    }

    fn feet(&self) -> f32 {
        self.position.y - self.character.height / 2.0 - self.character.radius - SKIN
    }

    /// Everything within `limit` of the capsule.
    fn around(&self, limit: f32) -> impl Iterator<Item = (&'a Obstacle<'a>, Gap)> + use<'a> {
        let capsule = self.capsule();
        let region = grown(&capsule.bounds(), limit);
        let near = self.obstacles.iter().filter(move |it| it.bounds.intersects(&region));
        near.filter_map(move |it| Some((it, capsule.gap(&it.piece, limit)?)))
    }

    /// Goes as far along `motion` as it can, and returns what stopped it.
    fn advance(&mut self, motion: Vector, skip: Option<u32>) -> Option<(&'a Obstacle<'a>, Impact)> {
        let capsule = self.capsule();
        let region = grown(&stretched(&capsule.bounds(), motion), SKIN);
        let near = self
            .obstacles
            .iter()
            .filter(|it| Some(it.slot) != skip && it.bounds.intersects(&region));
        let impacts = near.filter_map(|it| {
            let certain = capsule.cast(motion, &it.piece, SKIN - SLACK)?;
            Some((it, capsule.cast(motion, &it.piece, SKIN).unwrap_or(certain)))
        });
        // Of two at once, the one met more squarely.
        let first = impacts.min_by(|(_, a), (_, b)| {
            let square = |impact: &Impact| impact.gap.normal.dot(motion);
            a.fraction.total_cmp(&b.fraction).then(square(b).total_cmp(&square(a)))
        });
        self.position += motion * first.map_or(1.0, |(_, impact)| impact.fraction);
        first
    }

    /// Follows `motion`, sliding along whatever is in the way but the slot `skip`.
    pub fn slide(&mut self, motion: Vector, skip: Option<u32>) {
        self.slide_until(motion, skip, |_, _, _| false);
    }

    /// As `slide`, but gives up at a surface that `stops` accepts, and then returns true.
    fn slide_until(
        &mut self,
        mut motion: Vector,
        skip: Option<u32>,
        stops: impl Fn(&Self, &Obstacle<'_>, Gap) -> bool,
    ) -> bool {
        let mut planes = Vec::new();
        while planes.len() < TURNS {
            let allowed = along(motion, &planes);
            if allowed.length_squared() < 1e-14 {
                break;
            }
            let Some((obstacle, impact)) = self.advance(allowed, skip) else { break };
            self.bumps.push((obstacle.slot, impact.gap));
            if stops(self, obstacle, impact.gap) {
                return true;
            }
            motion *= 1.0 - impact.fraction;
            planes.push(-impact.gap.normal);
        }
        false
    }

    /// Gets out of whatever has moved into the capsule, without passing through anything else.
    /// Returns false if there is no way out.
    pub fn get_clear(&mut self) -> bool {
        let deepest = |mover: &Self, limit| {
            mover.around(limit).min_by(|(_, a), (_, b)| a.distance.total_cmp(&b.distance))
        };
        for _ in 0..12 {
            let Some((obstacle, gap)) = deepest(self, SKIN - 1.5 * SLACK) else { return true };
            self.bumps.push((obstacle.slot, gap));
            let (out, depth, before) = (-gap.normal, SKIN - gap.distance, self.position);
            // Straight up out of ground, or standing on a slope would creep downhill.
            let upright = out.y >= self.flat_enough.max(0.5);
            self.slide(if upright { Vector::Y * (depth / out.y) } else { out * depth }, None);
            if self.position.distance_squared(before) < 1e-10 {
                break;
            }
        }
        deepest(self, -SKIN).is_none()
    }

    /// Walks a level `motion`, and steps up from `ground` if that gets it further.
    pub fn walk(&mut self, motion: Vector, ground: Option<Ground>) {
        let (start, earlier_bumps) = (self.position, self.bumps.len());
        let walled = self.stride(motion);
        let Some(ground) = ground.filter(|_| walled && self.character.step_height > 0.0) else {
            return;
        };
        let (plain, plain_bumps) = (self.position, self.bumps.len());
        let highest = ground.height + self.character.step_height + SLACK;

        self.position = start;
        self.advance(Vector::Y * (highest - self.feet()).max(0.0), None);
        self.stride(motion);
        let landing = self.advance(Vector::Y * (start.y - self.position.y).min(0.0), None);
        let safe = landing.is_none_or(|(obstacle, impact)| {
            self.footing(obstacle, impact.gap).is_some_and(|ground| ground.height <= highest)
        });
        if safe && (self.position - plain).dot(motion) > motion.length_squared() * 0.01 {
            self.bumps.drain(earlier_bumps..plain_bumps);
        } else {
            self.position = plain;
            self.bumps.truncate(plain_bumps);
        }
    }

    /// Follows a level `motion` up gentle slopes, keeping its level speed. Anything steeper acts
    /// as an upright wall. Returns whether it met one.
    fn stride(&mut self, mut motion: Vector) -> bool {
        let (mut walls, mut slope) = (Vec::new(), Vector::Y);
        for _ in 0..TURNS {
            let level = along(motion, &walls);
            if level.length_squared() < 1e-14 {
                break;
            }
            let climb = (-slope.dot(level) / slope.y).max(0.0) * 1.001;
            let Some((obstacle, impact)) = self.advance(level.with_y(climb), None) else { break };
            self.bumps.push((obstacle.slot, impact.gap));
            motion *= 1.0 - impact.fraction;
            let normal = -impact.gap.normal;
            if normal.y >= self.flat_enough {
                slope = normal;
            } else {
                // A flat ceiling over a ramp has no side to slide along.
                walls.push(normal.with_y(0.0).try_normalize().unwrap_or(-level.normalize()));
            }
        }
        !walls.is_empty()
    }

    /// Rises or falls by `distance`. Returns whether a ceiling or the ground stopped it.
    pub fn fly(&mut self, distance: f32) -> bool {
        self.slide_until(Vector::Y * distance, None, |mover, obstacle, gap| {
            if distance > 0.0 { gap.normal.y > 0.5 } else { mover.footing(obstacle, gap).is_some() }
        })
    }

    /// Drops onto ground that is at most `distance` below, and otherwise stays.
    pub fn snap(&mut self, distance: f32) -> Option<Ground> {
        let start = self.position;
        let landing = self.advance(Vector::Y * -(distance + 2.0 * SLACK), None);
        let ground = landing.and_then(|_| self.ground());
        if ground.is_none() {
            self.position = start;
        }
        ground
    }

    /// What the capsule stands on where it is.
    pub fn ground(&self) -> Option<Ground> {
        let (mut best, mut steep, mut lowest) = (None::<(f32, Ground)>, Vec::new(), None);
        for (obstacle, gap) in self.around(SKIN + SLACK) {
            if let Some(ground) = self.footing(obstacle, gap) {
                if best.is_none_or(|(under, _)| gap.normal.y < under) {
                    best = Some((gap.normal.y, ground));
                }
            } else if gap.normal.y < 0.01 {
                steep.push(-gap.normal);
                if lowest.is_none_or(|ground: Ground| gap.point.y < ground.height) {
                    lowest = Some(Ground {
                        slot: obstacle.slot,
                        normal: Vector::Y,
                        height: gap.point.y,
                    });
                }
            }
        }
        // Steep faces that form a gentle groove hold it up together, or it could never jump out.
        let steepest_slide = 1.0 - self.flat_enough * self.flat_enough;
        let wedged =
            steep.len() > 1 && along(-Vector::Y, &steep).length_squared() <= steepest_slide;
        best.map(|(_, ground)| ground).or(lowest.filter(|_| wedged))
    }

    /// The ground that a touch offers: a gentle surface, or the edge of one.
    fn footing(&self, obstacle: &Obstacle<'_>, gap: Gap) -> Option<Ground> {
        let (touch, height) = (-gap.normal, gap.point.y);
        let gentle = touch.y >= self.flat_enough;
        if !gentle && (touch.y < 0.02 || height - self.feet() > self.character.step_height + SKIN) {
            return None;
        }
        // On an edge the touch points at the capsule's centre, so look at the surface behind it.
        let inwards = gap.normal.with_y(0.0).normalize_or_zero();
        let probe = gap.point + inwards * 0.005 + Vector::Y * 0.05;
        let surface = obstacle.solid.raycast(probe, -Vector::Y, 0.06);
        let surface =
            surface.filter(|&(distance, normal)| distance > 0.0 && normal.y >= self.flat_enough);
        let normal = surface.map(|(_, normal)| normal).or(gentle.then_some(touch))?;
        Some(Ground { slot: obstacle.slot, normal, height })
    }
}

/// The nearest motion to `wish` that goes into none of `planes`: along one, along the crease of
/// two, or none at all.
fn along(wish: Vector, planes: &[Vector]) -> Vector {
    let margin = wish.length() * 1e-5;
    let free = |motion: &Vector| planes.iter().all(|plane| plane.dot(*motion) >= -margin);
    if free(&wish) {
        return wish;
    }
    // Each leans a hair outwards, so that rounding cannot run it into the same plane again.
    let faces = planes.iter().filter(|plane| plane.dot(wish) < 0.0);
    let faces = faces.map(|&plane| wish - plane * (plane.dot(wish) - margin));
    let creases = planes.iter().enumerate().flat_map(|(nth, &a)| {
        planes[..nth].iter().filter_map(move |&b| {
            let crease = a.cross(b);
            (crease.length_squared() > 1e-8).then(|| wish.project_onto(crease) + (a + b) * margin)
        })
    });
    let best = faces.chain(creases).filter(free).max_by(|a, b| a.dot(wish).total_cmp(&b.dot(wish)));
    best.filter(|motion| motion.length() > 4.0 * margin).unwrap_or(Vector::ZERO)
}
