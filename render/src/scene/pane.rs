//! The parts of a picture that cameras draw.

use playhouse_math::__sort::CompactSort;
use playhouse_math::{Rect, Transform, Vec2};
use serde::{Deserialize, Serialize};

use super::Scene;
use crate::warnings::warn;
use crate::{Camera, RenderError, check_transform};

/// The part of the field that a [`Camera`] draws, when it does, and what it sees: one side of a
/// split screen, a minimap, or a gun over the world.
///
/// ```
/// use playhouse_math::{ORIGIN, pos};
/// use playhouse_render::{Camera, Pane, Scene};
///
/// let mut scene = Scene::new();
/// scene.set_panes([
///     (Pane::new(0.0, 0.0, 0.5, 1.0), Camera::default(), pos(0.0, 2.0, 6.0).looking_at(ORIGIN)),
///     (Pane::new(0.5, 0.0, 0.5, 1.0), Camera::default(), pos(6.0, 2.0, 0.0).looking_at(ORIGIN)),
/// ]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.Pane"))]
pub struct Pane {
    /// In shares of the field, from its top left. What is outside the field is cut off it.
    /// Default: the whole field.
    pub rect: Rect,
    /// Higher ones are drawn over lower ones. Default: 0.
    pub order: i32,
    /// It draws what has a [`Visibility`](crate::Visibility) mask that shares a bit with this.
    /// Default: 1.
    pub mask: u32,
    /// Whether what is under it shows in place of the background and the sky. Default: false.
    pub see_through: bool,
}

impl Default for Pane {
    fn default() -> Self {
        Self::new(0.0, 0.0, 1.0, 1.0)
    }
}

impl Pane {
    /// The most in one picture.
    pub const MAX_COUNT: usize = 16;

    /// A part of the field, in shares of its width and height from the top left.
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { rect: Rect::new(x, y, width, height), order: 0, mask: 1, see_through: false }
    }

    /// The whole field, see-through and of order 1: it lays what has this mask over the world.
    pub fn overlay(mask: u32) -> Self {
        Self { order: 1, mask, see_through: true, ..Self::default() }
    }

    /// Sets where it comes among the panes.
    #[must_use]
    pub fn order(self, order: i32) -> Self {
        Self { order, ..self }
    }

    /// Sets what it draws.
    #[must_use]
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Where it lies in a field of this size. Give its size to [`Camera::view`] to convert points.
    pub fn area(&self, field: Vec2) -> Rect {
        let scaled = |corner: Vec2| corner.map(crate::color::unit).component_mul(&field);
        let (min, max) = (scaled(self.rect.min()), scaled(self.rect.max()));
        Rect::from_corners(min, max.sup(&min))
    }

    /// Looks for a number that cannot be drawn, as drawing does before it warns.
    ///
    /// # Errors
    /// If its rectangle holds NaN or infinity.
    pub fn check(&self) -> Result<(), RenderError> {
        if self.rect.max().iter().all(|edge| edge.is_finite()) {
            return Ok(());
        }
        Err(RenderError::NotFinite { place: "a pane's rect".into() })
    }
}

impl Scene {
    /// Has these cameras drawn in place of the scene's own, until it is given none. Those of equal
    /// order are drawn as they are listed. Each pose's scale is ignored.
    pub fn set_panes(&mut self, panes: impl IntoIterator<Item = (Pane, Camera, Transform)>) {
        self.panes.clear();
        self.panes.extend(panes);
        self.panes.compact_sort_by_key(|(pane, ..)| pane.order);
        if self.panes.len() > Pane::MAX_COUNT
            && !std::mem::replace(&mut self.has_dropped_panes, true)
        {
            warn(format_args!(
                "there are more than {} panes; the last are left out",
                Pane::MAX_COUNT
            ));
        }
        self.panes.truncate(Pane::MAX_COUNT);
        for (pane, camera, pose) in &self.panes {
            self.warned.report(pane.check().and(camera.check()).and(check_transform(pose)));
        }
    }
}
