//! Taking the travel out of clips, to move the object with it instead.

use playhouse_math::{Mat4, MatrixExt, Quat, Transform, UP, Vec3, VectorExt, axis_angle, float};
use serde::{Deserialize, Serialize};

use super::data::ModelData;
use super::definition::Clip;
use super::playback::{Player, Sample, in_step};
use super::pose::is_mirroring;
use crate::{ModelInstance, RenderError};

/// The most times round a looping clip that one step can travel.
const MAX_LOOPS: f64 = 64.0;

/// Which of a node's motion is taken out of the pose and [reported](crate::AnimationStep) instead.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct RootMotion {
    /// The node that clips move the whole body with: the hips, or a root bone.
    pub node: String,
    /// Whether its rise and fall is taken too. Default: false, so that a walk still bobs.
    pub climbing: bool,
    /// Whether its turning about +Y is taken too. Default: false, so that hips still swing.
    pub turning: bool,
}

impl RootMotion {
    /// Takes a node's travel along the ground.
    pub fn new(node: &str) -> Self {
        Self { node: node.into(), ..Self::default() }
    }

    /// Takes its rise and fall too.
    #[must_use]
    pub fn climbing(self) -> Self {
        Self { climbing: true, ..self }
    }

    /// Takes its turning about +Y too.
    #[must_use]
    pub fn turning(self) -> Self {
        Self { turning: true, ..self }
    }
}

/// Root motion.
impl ModelInstance {
    /// Keeps the model on the spot, and has [`step`](Self::step) report how far its clips travel.
    ///
    /// # Errors
    /// If the model has no such node.
    pub fn take_root_motion(&mut self, motion: RootMotion) -> Result<(), RenderError> {
        let rig = self.rig_for(&motion.node)?;
        (rig.root_motion, rig.halting) = (Some(motion), false);
        Ok(())
    }

    /// Lets clips move the model away from its origin again. The next step reports a standstill.
    pub fn stop_root_motion(&mut self) {
        if let Some(rig) = &mut self.rig {
            rig.halting |= rig.root_motion.take().is_some();
        }
    }
}

/// A turn about +Y, and then a move.
#[derive(Clone, Copy, Default)]
struct Travel {
    offset: Vec3,
    yaw: f32,
}

impl Travel {
    fn apply(self, point: Vec3) -> Vec3 {
        axis_angle(UP, self.yaw) * point + self.offset
    }

    /// This, and then `next` from where this ends.
    fn then(self, next: Self) -> Self {
        Self { offset: self.apply(next.offset), yaw: self.yaw + next.yaw }
    }

    fn undone(self) -> Self {
        Self { offset: axis_angle(UP, -self.yaw) * -self.offset, yaw: -self.yaw }
    }
}

/// A [`RootMotion`] resolved against the model as it is now.
pub(super) struct Root<'a> {
    options: &'a RootMotion,
    pub node: usize,
    rest: Transform,
    /// From the space of the node's parent, at rest, to the model's, and back.
    to_model: Mat4,
    to_parent: Mat4,
    /// The axis of the parent's space that a positive turn about the model's +Y is about.
    up: Vec3,
}

impl<'a> Root<'a> {
    pub fn new(instance: &'a ModelInstance, data: &ModelData) -> Option<Self> {
        let options = instance.rig.as_ref()?.root_motion.as_ref()?;
        let node = data.node_names.find(&options.node)?;
        let definition = &data.definition.nodes[node];
        let to_model = instance.rest_matrix(data, definition.parent);
        let to_parent = to_model.try_inverse()?;
        let up = to_parent.apply_to_vector(UP).normalize_or_zero();
        let up = if is_mirroring(&to_model) { -up } else { up };
        Some(Self { options, node, rest: definition.transform, to_model, to_parent, up })
    }

    /// How far a clip has come from its start.
    fn travelled(&self, clip: &Clip, time: f64) -> Travel {
        let [start, now] = [0.0, time].map(|time| Sample { clip, time }.pose(self.node, self.rest));
        let place = |pose: &Transform| {
            let point = self.to_model.apply_to_point(pose.position);
            if self.options.climbing { point } else { point - UP * point.y }
        };
        let turn: Quat = now.rotation * start.rotation.inverse();
        let twist = || 2.0 * float::atan2(turn.imag().dot(&self.up), turn.w);
        let yaw = if self.options.turning { twist() } else { 0.0 };
        Travel { offset: place(&now) - axis_angle(UP, yaw) * place(&start), yaw }
    }

    /// Takes the travel out of the node's pose in one clip.
    pub fn hold(&self, sample: Sample, posed: &mut Transform) {
        let back = self.travelled(sample.clip, sample.time).undone();
        let held = back.apply(self.to_model.apply_to_point(posed.position));
        posed.position = self.to_parent.apply_to_point(held);
        posed.rotation = axis_angle(self.up, back.yaw) * posed.rotation;
    }

    /// The travel of a clip over `stride` of its own seconds.
    fn over(&self, Sample { clip, time }: Sample, stride: f64, looping: bool) -> Travel {
        let (duration, mut end) = (f64::from(clip.duration), time + stride);
        let mut travel = self.travelled(clip, time).undone();
        if looping && duration > 0.0 {
            let (laps, lap) = (end.div_euclid(duration), self.travelled(clip, duration));
            let lap = if laps < 0.0 { lap.undone() } else { lap };
            travel = (0..laps.abs().min(MAX_LOOPS) as u32).fold(travel, |sum, _| sum.then(lap));
            end = end.rem_euclid(duration);
        }
        let Travel { offset, yaw } = travel.then(self.travelled(clip, end.clamp(0.0, duration)));
        // A quaternion and its negation give twists that are a whole turn apart.
        Travel { offset, yaw: float::atan2(float::sin(yaw), float::cos(yaw)) }
    }

    /// How far the clips of a player are about to travel, mixed as their poses are.
    pub fn ahead(&self, player: &Player, seconds: f32, data: &ModelData) -> Transform {
        let mix = |from: Travel, to: Travel, share: f32| Travel {
            offset: from.offset.lerp(&to.offset, share),
            yaw: float::lerp(from.yaw, to.yaw, share),
        };
        let mut total = Travel::default();
        for (playback, weight) in player.layers() {
            let travel = playback.and_then(|playback| {
                let (leader, partner) = playback.samples(data)?;
                let stride = playback.stride(seconds, data);
                let own = self.over(leader, stride, playback.looping);
                Some(partner.map_or(own, |(partner, share)| {
                    let stride = in_step(stride, leader.clip, partner.clip);
                    mix(own, self.over(partner, stride, playback.looping), share)
                }))
            });
            total = mix(total, travel.unwrap_or_default(), weight);
        }
        let moved = Transform::at(total.offset).with_rotation(axis_angle(UP, total.yaw));
        if moved.is_finite() { moved } else { Transform::IDENTITY }
    }
}
