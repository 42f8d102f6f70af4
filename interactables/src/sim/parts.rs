//! Moving parts.

use playhouse_math::Mat4;

use super::state::{Latch, PartState};
use super::{Interactables, Key, set_member};
use crate::error::{Result, within};
use crate::{Host, InteractEvent, MemberKey, PartPose, PartSpec, Refusal};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Pace {
    Animated,
    Instant,
}

impl Interactables {
    /// Where a part is, from 0 (closed) to 1 (open).
    pub fn part_t(&self, part: impl MemberKey<PartSpec>) -> Result<f32> {
        Ok(self.part(self.key(part)?).t)
    }

    /// Where a part is going.
    pub fn part_target(&self, part: impl MemberKey<PartSpec>) -> Result<f32> {
        Ok(self.part(self.key(part)?).target)
    }

    /// The furthest that a part opens: 1, unless [`fit_sweep`](Self::fit_sweep) found less room.
    pub fn part_limit(&self, part: impl MemberKey<PartSpec>) -> Result<f32> {
        Ok(self.part(self.key(part)?).limit)
    }

    /// Whether a part is at t = 0.5 or beyond, or at 90% of a lower limit. One whose limit is
    /// under 0.1 never is.
    pub fn is_open(&self, part: impl MemberKey<PartSpec>) -> Result<bool> {
        Ok(self.part(self.key(part)?).is_open())
    }

    /// A part's pose relative to its pivot.
    pub fn part_pose(&self, part: impl MemberKey<PartSpec>) -> Result<PartPose> {
        let key = self.key(part)?;
        Ok(self.spec::<PartSpec>(key).motion.pose(self.part(key).t))
    }

    /// The matrix that takes whatever is on a part from the object's coordinates, with the part
    /// closed, to where it is in the world.
    pub fn part_matrix(&self, part: impl MemberKey<PartSpec>) -> Result<Mat4> {
        let key = self.key(part)?;
        Ok(self.objects[key].placement.matrix()
            * self.spec::<PartSpec>(key).matrix(self.part(key).t))
    }

    /// Sends a part and its group towards `target`, which is clamped between 0 and its limit.
    ///
    /// # Errors
    /// `target` is not finite, or would open a part whose required part is not open.
    pub fn set_part(&mut self, part: impl MemberKey<PartSpec>, target: f32) -> Result {
        self.drive_part(self.key(part)?, target, Pace::Animated)
    }

    /// [`set_part`](Self::set_part), arriving at once.
    pub fn snap_part(&mut self, part: impl MemberKey<PartSpec>, target: f32) -> Result {
        self.drive_part(self.key(part)?, target, Pace::Instant)?;
        self.settle_burners();
        Ok(())
    }

    /// Closes a part that is open or opening, and opens any other.
    pub fn toggle_part(&mut self, part: impl MemberKey<PartSpec>) -> Result {
        self.flip_part(self.key(part)?)
    }

    pub(crate) fn part(&self, key: Key) -> PartState {
        self.state(key).parts[key.index()]
    }

    /// Whether the part that this one requires is shut, or on its way there.
    pub(super) fn is_gated(&self, key: Key) -> bool {
        let required = self.objects[key].named::<PartSpec>(&self.spec::<PartSpec>(key).requires);
        required
            .map(|key| self.part(key))
            .is_some_and(|gate| !gate.is_open() || !gate.will_be_open())
    }

    pub(super) fn flip_part(&mut self, key: Key) -> Result {
        self.drive_part(key, if self.part(key).is_out() { 0.0 } else { 1.0 }, Pace::Animated)
    }

    pub(super) fn drive_part(&mut self, key: Key, target: f32, pace: Pace) -> Result {
        let what = || format!("the target of {:?}", self.path::<PartSpec>(key));
        within(target.into(), -1e6, 1e6, what)?;
        let is_held = |sim: &Self, key| target > sim.part(key).target && sim.is_gated(key);
        if is_held(self, key) {
            return Err(self.refused::<PartSpec>(key, Refusal::RequiresOpen));
        }
        for member in self.group_of(key).collect::<Vec<_>>() {
            if !is_held(self, member) {
                self.aim_part(member, target, pace);
                self.close_dependents(member, pace);
            }
        }
        Ok(())
    }

    /// A part, and those that move with it.
    pub(crate) fn group_of(&self, key: Key) -> impl Iterator<Item = Key> + use<'_> {
        let group = &self.spec::<PartSpec>(key).group;
        let parts = self.objects[key].each::<PartSpec>();
        parts
            .filter(move |(k, part)| *k == key || (group.is_some() && part.group == *group))
            .map(|(key, _)| key)
    }

    /// Closes the parts behind one that is closing, and the parts behind those.
    pub(super) fn close_dependents(&mut self, key: Key, pace: Pace) {
        let blueprint = self.objects[key].blueprint.clone();
        let mut closing =
            if self.part(key).will_be_open() { Vec::new() } else { vec![key.index()] };
        while let Some(gate) = closing.pop() {
            for (index, part) in blueprint.derived.parts.iter().enumerate() {
                let behind = part.requires.as_ref() == Some(&blueprint.derived.parts[gate].id);
                if behind && !blueprint.shows_state[index] {
                    self.aim_part(key.at(index), 0.0, pace);
                    closing.push(index);
                }
            }
        }
    }

    /// Moves a rocker, knob or handle to match the state that it shows.
    pub(super) fn show(&mut self, part: Option<Key>, on: bool) {
        if let Some(part) = part {
            self.aim_part(part, f32::from(u8::from(on)), Pace::Animated);
        }
    }

    /// Sets the target of one part, whatever gates it.
    pub(super) fn aim_part(&mut self, key: Key, target: f32, pace: Pace) {
        let was = self.part(key);
        let target = target.clamp(0.0, was.limit) + 0.0;
        let t = if pace == Pace::Instant { target } else { was.t };
        if (t, target) != (was.t, was.target) {
            self.place_part(key, PartState { t, target, ..was });
            self.report_part(key);
            if t != target {
                self.sound::<PartSpec>(
                    key,
                    |sounds| if target > t { &sounds.open } else { &sounds.close },
                );
            }
        }
    }

    pub(super) fn place_part(&mut self, key: Key, mut state: PartState) {
        state.latch.blocked &= state.target == self.part(key).target && state.t != state.target;
        self.index_points(key, Some(key.index()), false);
        self.edit(key).parts[key.index()] = state;
        self.index_points(key, Some(key.index()), true);
        set_member(&mut self.index.moving, key, state.t != state.target);
    }

    pub(super) fn report_part(&mut self, key: Key) {
        let ((object, part), PartState { t, target, .. }) =
            (self.ids::<PartSpec>(key), self.part(key));
        self.events.push(InteractEvent::Part { object, part, t, target });
    }

    pub(super) fn step_parts(&mut self, dt: f64, host: &(impl Host + ?Sized)) {
        for key in self.index.moving.clone() {
            let was = self.part(key);
            let stride = (f64::from(self.spec::<PartSpec>(key).motion.speed) * dt) as f32;
            let left = was.target - was.t;
            // The slack keeps rounding from costing a last, invisible step.
            let goal = if left.abs() <= stride + 1e-6 {
                was.target
            } else {
                was.t + stride.copysign(left)
            };
            let t = self.free_travel(key, goal, host);
            // A step too short to move it says nothing of whether the way is clear.
            let blocked = if goal == was.t { was.latch.blocked } else { t != goal };
            let now = PartState { t, latch: Latch { blocked, ..was.latch }, ..was };
            if !blocked || now != was {
                self.place_part(key, now);
            }
            if t == was.target {
                self.report_part(key);
                self.sound::<PartSpec>(
                    key,
                    |sounds| if t > 0.0 { &sounds.opened } else { &sounds.closed },
                );
            } else if blocked && !was.latch.blocked {
                let (object, part) = self.ids::<PartSpec>(key);
                self.events.push(InteractEvent::Blocked { object, part });
            }
        }
    }
}
