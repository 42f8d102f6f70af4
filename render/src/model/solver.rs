//! Turning bones towards their targets.
//!
//! Each turn is worked out in the node's own frame, so that it holds under parents that are scaled
//! or mirrored.

use std::collections::BTreeMap;

use playhouse_math::__sort::CompactSort;
use playhouse_math::{
    Mat4, MatrixExt, Quat, Transform, UP, Vec3, VectorExt, axis_angle, float, slerp,
};

use super::curve::unit_rotation;
use super::mixer::Mixer;
use super::rig::Rig;
use super::targets::{AimTarget, IkTarget};

impl Mixer<'_> {
    /// Corrects the pose that the clips give.
    pub(super) fn solve(&mut self, rig: &Rig) {
        self.plant_feet(rig);
        for (node, target) in self.resolve(&rig.aims) {
            self.aim(node, &target);
        }
        for (node, target) in self.resolve(&rig.limbs) {
            self.reach(node, &target, Quat::identity());
        }
    }

    /// The targets whose nodes the model has, each before those under it.
    fn resolve<T: Copy>(&self, targets: &BTreeMap<String, T>) -> Vec<(usize, T)> {
        let names = &self.data.node_names;
        let found = targets.iter().filter_map(|(name, target)| Some((names.find(name)?, *target)));
        let mut found: Vec<_> = found.collect();
        found.compact_sort_by_key(|(node, _)| *node);
        found
    }

    fn plant_feet(&mut self, rig: &Rig) {
        let feet = self.resolve(&rig.feet);
        let places = feet.iter().map(|&(foot, ground)| self.place(foot) + UP * ground.height);
        let places: Vec<_> = places.collect();
        self.sink = feet.iter().map(|(_, ground)| -ground.height).fold(0.0, f32::max);
        for (&(foot, ground), place) in feet.iter().zip(places) {
            let carries = |hip, other| other != foot && self.data.branch(hip).contains(&other);
            let is_own = |&[hip, _]: &[usize; 2]| !feet.iter().any(|(it, _)| carries(hip, *it));
            if self.data.limb(foot).filter(is_own).is_some() {
                self.reach(foot, &IkTarget::at(place), between(UP, ground.normal));
            } else if let Some(frame) = self.frame(foot) {
                let mut local = self.local(foot);
                local.position += local.rotation * frame.apply_to_point(place);
                self.correct(foot, local);
            }
        }
    }

    fn aim(&mut self, node: usize, target: &AimTarget) -> Option<()> {
        let frame = self.frame(node)?;
        let rest = self.instance.rest_matrix(self.data, Some(node)).try_inverse()?;
        let scale = self.data.definition.nodes[node].transform.scale;
        let front = rest.apply_to_vector(target.front).component_mul(&scale).try_normalize(0.0)?;
        let mut wanted = frame.apply_to_point(target.point).try_normalize(0.0)?;
        let angle = float::acos(front.dot(&wanted).clamp(-1.0, 1.0));
        if angle > target.limit {
            wanted = slerp(Quat::identity(), between(front, wanted), target.limit / angle) * front;
        }
        // Turning about the vertical first keeps a head level, which the shortest way would tilt.
        let up = frame.apply_to_vector(UP).try_normalize(0.0)?;
        let (from, to) = (across(front, up), across(wanted, up));
        let has_heading = from.norm().min(to.norm()) > 0.01;
        let yaw =
            if has_heading { float::atan2(from.cross(&to).dot(&up), from.dot(&to)) } else { 0.0 };
        let yaw = axis_angle(up, yaw);
        self.turn(node, slerp(Quat::identity(), between(yaw * front, wanted) * yaw, target.weight));
        Some(())
    }

    /// Two-bone inverse kinematics. The end keeps its rotation in the model's space, but for `tilt`.
    fn reach(&mut self, end: usize, target: &IkTarget, tilt: Quat) -> Option<()> {
        let [upper, lower] = self.data.limb(end)?;
        let [hip, knee, foot] = [upper, lower, end].map(|node| self.place(node));
        let wanted_frame = tilt.to_homogeneous() * self.frame(end)?.try_inverse()?;
        let goal = foot.lerp(&target.point, target.weight);
        let (thigh, shin) = ((knee - hip).norm(), (foot - knee).norm());
        let (along, old_along) =
            ((goal - hip).try_normalize(0.0)?, (foot - hip).normalize_or_zero());
        let span = (goal - hip).norm().min(thigh + shin).max((thigh - shin).abs());

        let own_bend = between(old_along, along) * across(knee - hip, old_along);
        let own_bend = own_bend.try_normalize(thigh * 1e-3);
        let side = |direction: Vec3| across(direction, along).try_normalize(1e-6);
        let own_bend = own_bend.or_else(|| side(Vec3::z())).or_else(|| side(UP))?;
        let poled = target.pole.and_then(|pole| side(pole - hip));
        let swing = poled
            .map_or(0.0, |to| float::atan2(own_bend.cross(&to).dot(&along), own_bend.dot(&to)));
        let bend = axis_angle(along, swing * target.weight) * own_bend;

        // The law of cosines gives how far along the line to the goal the knee is.
        let ahead = (thigh * thigh - shin * shin + span * span) / (2.0 * span);
        let aside = (thigh * thigh - ahead * ahead).max(0.0).sqrt();
        self.point(upper, foot, hip + along);
        self.roll(upper, along, swing * target.weight);
        self.point(upper, self.place(lower), hip + along * ahead + bend * aside);
        self.point(lower, self.place(end), hip + along * span);
        self.turn(end, Transform::from_matrix(&(self.frame(end)? * wanted_frame)).rotation);
        Some(())
    }

    fn place(&self, node: usize) -> Vec3 {
        self.matrix(node).position()
    }

    /// From the model's space to the node's own, without the node's scale.
    fn frame(&self, node: usize) -> Option<Mat4> {
        let scale = self.local(node).scale;
        Some(self.matrix(node).try_inverse()?.append_nonuniform_scaling(&scale))
    }

    /// Turns a node so that what it carries at `from` lies towards `to`.
    fn point(&mut self, node: usize, from: Vec3, to: Vec3) {
        if let Some(frame) = self.frame(node) {
            self.turn(node, between(frame.apply_to_point(from), frame.apply_to_point(to)));
        }
    }

    /// Turns a node about an axis of the model's space.
    fn roll(&mut self, node: usize, axis: Vec3, angle: f32) {
        if let Some(frame) = self.frame(node).filter(|_| angle != 0.0) {
            let angle = if super::pose::is_mirroring(&frame) { -angle } else { angle };
            self.turn(node, axis_angle(frame.apply_to_vector(axis), angle));
        }
    }

    fn turn(&mut self, node: usize, turn: Quat) {
        let mut local = self.local(node);
        local.rotation = unit_rotation((local.rotation * turn).coords);
        self.correct(node, local);
    }
}

/// The part of a vector that is square to a unit axis.
fn across(vector: Vec3, axis: Vec3) -> Vec3 {
    vector - axis * vector.dot(&axis)
}

/// The shortest turn from one direction to another.
fn between(from: Vec3, to: Vec3) -> Quat {
    let (from, to) = (from.normalize_or_zero(), to.normalize_or_zero());
    let sum = 1.0 + from.dot(&to);
    if sum > 1e-6 {
        return unit_rotation(from.cross(&to).push(sum));
    }
    let axis = across(UP, from).try_normalize(1e-3).unwrap_or_else(Vec3::x);
    unit_rotation(axis.push(0.0))
}
