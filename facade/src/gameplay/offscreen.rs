//! Noticing that an object has left the view.

use std::collections::BTreeSet;

use playhouse_components::{Actor, EndReason, Entity, Result, World};
use playhouse_kernel::Failures;
use playhouse_math::{Mat4, Vec3};
use serde::{Deserialize, Serialize};

use super::object_of;
use crate::motion::check::check_amount;
use crate::objects::nearby::{Nearby, Spot, origin};
use crate::objects::{travel, with_cache};
use crate::{Component, GameExt};

/// With no more holders than this, it is quicker to test them all.
const FEW: usize = 64;

/// Emits [`LeftView`] when its object is too far from the [`View`](crate::View) or out of its
/// picture, and [`EnteredView`] when it is back. It can also hide, pause or destroy the object.
///
/// An object counts as in view until its first frame ends.
///
/// ```
/// use playhouse::{gameplay::*, prelude::*};
///
/// let bullet = || (Mesh::sphere(0.1), pos(0.0, 0.0, -200.0), Offscreen::default().destroy(), "bullet");
/// let mut engine = Engine::builder().level("sky", move |world| world.spawn(bullet()).map(drop)).headless()?;
/// engine.advance(1)?;
/// assert!(engine.world().tagged("bullet").is_empty());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.Offscreen", check = Self::validate)]
#[serde(default)]
pub struct Offscreen {
    distance: f32,
    frustum_radius: Option<f32>,
    destroys: bool,
    hides: bool,
    pauses: bool,
    is_offscreen: bool,
}

/// The event that an [`Offscreen`] emits when its object leaves the view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeftView;

/// The event that an [`Offscreen`] emits when its object comes back into view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EnteredView;

/// Offscreen beyond 100 m.
impl Default for Offscreen {
    fn default() -> Self {
        Self::beyond(100.0)
    }
}

impl Offscreen {
    /// Offscreen when further than `distance` metres from the view, in any direction.
    pub fn beyond(distance: f32) -> Self {
        Self {
            distance,
            frustum_radius: None,
            destroys: false,
            hides: false,
            pauses: false,
            is_offscreen: false,
        }
    }

    /// Also offscreen when a ball of `radius` metres around the object is outside the picture.
    #[must_use]
    pub fn frustum(self, radius: f32) -> Self {
        Self { frustum_radius: Some(radius), ..self }
    }

    /// Destroys the object when it leaves, after the event.
    #[must_use]
    pub fn destroy(self) -> Self {
        Self { destroys: true, ..self }
    }

    /// Hides the object when it leaves, and shows it when it is back.
    #[must_use]
    pub fn hide(self) -> Self {
        Self { hides: true, ..self }
    }

    /// Pauses the object when it leaves, and lets it go on when it is back.
    #[must_use]
    pub fn pause(self) -> Self {
        Self { pauses: true, ..self }
    }

    /// Whether the object was out of view at the end of the last frame.
    pub fn is_offscreen(&self) -> bool {
        self.is_offscreen
    }

    fn validate(&self) -> Result {
        check_amount("the offscreen distance", self.distance)?;
        Ok(check_amount("the offscreen radius", self.frustum_radius.unwrap_or(0.0))?)
    }

    fn set_switches(&self, world: &mut World, object: Entity, on: bool) -> Result {
        if self.hides {
            world.set_hidden(object, on)?;
        }
        if self.pauses {
            world.set_paused(object, on)?;
        }
        Ok(())
    }

    /// Without this, nothing would ever show or wake an object that it had put away.
    pub(super) fn end(&mut self, me: &mut Actor, reason: EndReason) -> Result {
        let object = object_of(me.world(), me.id());
        if self.is_offscreen && (reason == EndReason::Removed || object != me.id()) {
            let world = me.world_mut();
            if world.is_alive(object) {
                self.set_switches(world, object, false)?;
            }
        }
        Ok(())
    }

    pub(super) fn summary(&self) -> String {
        if self.is_offscreen { "offscreen" } else { "in view" }.to_owned()
    }
}

/// Whether any of a ball is before the camera and between the four sides of its picture.
fn is_in_picture(to_camera: &Mat4, projection: &Mat4, center: Vec3, radius: f32) -> bool {
    let point = to_camera * center.push(1.0);
    let is_inside = |(row, sign): (usize, f32)| {
        let plane = (projection.row(3) + projection.row(row) * sign).transpose();
        plane.dot(&point) >= -radius * plane.xyz().norm()
    };
    point.z <= radius && [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)].into_iter().all(is_inside)
}

/// What tells which holders may cross. Each was on the right side of `view` when last visited.
#[derive(Default)]
struct Holders {
    outside: Nearby<Offscreen, 32>,
    inside: BTreeSet<Entity>,
    view: Option<(Vec3, Mat4, Mat4)>,
}

impl Holders {
    /// In order, those that have changed or moved, and if the view has, all those in or near it.
    fn may_cross(&mut self, world: &World, view: (Vec3, Mat4, Mat4)) -> Vec<Entity> {
        let mut found = self.outside.catch_up(world, |_, rule, matrix| {
            rule.is_offscreen.then(|| Spot { point: origin(matrix), reach: rule.distance })
        });
        for &holder in &found {
            let is_inside = world.try_get::<Offscreen>(holder).is_some_and(|it| !it.is_offscreen);
            if is_inside && world.is_active(holder) {
                self.inside.insert(holder);
            } else {
                self.inside.remove(&holder);
            }
        }
        if self.view.replace(view) != Some(view) {
            found.extend(&self.inside);
            found.extend(self.outside.around(view.0, self.outside.furthest()));
            found.sort();
            found.dedup();
        }
        found
    }
}

pub(super) fn update(world: &mut World) -> Result {
    if world.count::<Offscreen>() == 0 {
        return Ok(());
    }
    let (eye, view) = (world.view().transform.position, world.view().snapshot());
    let (to_camera, projection) = (view.view_matrix(), view.projection_matrix());
    let holders = if world.count::<Offscreen>() <= FEW || world.is_game_paused() {
        world.query_ref::<Entity>().with::<Offscreen>().into_iter().collect()
    } else {
        with_cache(world, |world, it: &mut Holders| {
            it.may_cross(world, (eye, to_camera, projection))
        })
    };
    let has_changed = |&holder: &Entity| {
        let Some(rule) = world.try_get::<Offscreen>(holder) else { return false };
        let is_off = |place: Vec3| {
            let shows = |radius| is_in_picture(&to_camera, &projection, place, radius);
            place.metric_distance(&eye) > rule.distance || !rule.frustum_radius.is_none_or(shows)
        };
        // One that has paused its own object must go on watching.
        let runs = world.is_component_enabled::<Offscreen>(holder)
            && (world.is_active(holder) || rule.pauses && rule.is_offscreen);
        runs && travel::position(world, holder).is_ok_and(|it| is_off(it) != rule.is_offscreen)
    };
    let changed: Vec<_> = holders.into_iter().filter(has_changed).collect();
    let mut failures = Failures::default();
    for holder in changed {
        if world.is_alive(holder) && world.has::<Offscreen>(holder) {
            failures.note(cross(world, holder));
        }
    }
    failures.finish()
}

fn cross(world: &mut World, holder: Entity) -> Result {
    let object = object_of(world, holder);
    let rule = world.get_mut::<Offscreen>(holder)?;
    rule.is_offscreen = !rule.is_offscreen;
    let rule = rule.clone();
    rule.set_switches(world, object, rule.is_offscreen)?;
    if !rule.is_offscreen {
        return world.emit_at(object, EnteredView);
    }
    let told = world.emit_at(object, LeftView);
    if rule.destroys && world.is_alive(object) {
        world.destroy(object)?;
    }
    told
}
