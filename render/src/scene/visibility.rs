//! Which cameras see a thing, and from how far.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Scene, SceneHandle};
use crate::RenderError;

/// Which cameras draw a mesh, model, node tree or mirror, and from how far. Things with ranges that
/// follow one another are levels of detail.
///
/// ```
/// use playhouse_math::ORIGIN;
/// use playhouse_render::{Mesh, Scene, Visibility};
///
/// let mut scene = Scene::new();
/// for (segments, range) in [(48, 0.0..20.0), (8, 20.0..200.0)] {
///     let level = scene.add(&Mesh::sphere(1.0).segments(segments), ORIGIN);
///     scene.set_visibility(level, Visibility::within(range))?;
/// }
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.Visibility"))]
pub struct Visibility {
    /// A [`Pane`](crate::Pane) draws it if their masks share a bit. It casts its shadow either way.
    /// Default: 1, which is the mask of a camera with no pane.
    pub mask: u32,
    /// It is neither drawn nor casts a shadow while its origin is nearer to the camera than this,
    /// in metres. Default: 0.
    pub near: f32,
    /// The same for this far or farther. Default: `None`, for no limit.
    pub far: Option<f32>,
}

impl Default for Visibility {
    fn default() -> Self {
        Self { mask: 1, near: 0.0, far: None }
    }
}

impl Visibility {
    /// Seen from any distance by the panes whose masks share a bit with this one.
    pub fn masked(mask: u32) -> Self {
        Self::default().mask(mask)
    }

    /// Seen from these distances, in metres. The end may be infinite.
    pub fn within(metres: Range<f32>) -> Self {
        let far = Some(metres.end).filter(|&far| far != f32::INFINITY);
        Self { near: metres.start, far, ..Self::default() }
    }

    /// Sets which panes draw it.
    #[must_use]
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Looks for a number that cannot be drawn, as drawing does before it warns.
    ///
    /// # Errors
    /// If `near` or `far` is NaN.
    pub fn check(&self) -> Result<(), RenderError> {
        if self.near.is_nan() || self.far.is_some_and(f32::is_nan) {
            return Err(RenderError::NotFinite { place: "a visibility's near or far".into() });
        }
        Ok(())
    }

    fn is_out_of_range(&self, distance: f32) -> bool {
        distance < self.near || self.far.is_some_and(|far| distance >= far)
    }
}

/// Why the camera that is being drawn leaves an instance out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Unseen {
    pub masked: bool,
    pub out_of_range: bool,
}

/// Those that are not the default.
pub(super) type Visibilities = BTreeMap<SceneHandle, Visibility>;

impl Scene {
    /// Sets which cameras see what a handle names, and from how far.
    ///
    /// # Errors
    /// When the handle is stale.
    pub fn set_visibility(
        &mut self,
        handle: SceneHandle,
        visibility: Visibility,
    ) -> Result<(), RenderError> {
        if !self.contains(handle) {
            return Err(RenderError::StaleHandle);
        }
        self.warned.report(visibility.check());
        if visibility == Visibility::default() {
            self.visibilities.remove(&handle);
        } else {
            self.visibilities.insert(handle, visibility);
        }
        Ok(())
    }

    /// Works out what the scene's camera leaves out, if it has this mask.
    pub(crate) fn refresh_unseen(&mut self, mask: u32) {
        let usual = Unseen { masked: mask & 1 == 0, out_of_range: false };
        let mut visibilities = std::mem::take(&mut self.visibilities);
        let is_needed = usual.masked || !visibilities.is_empty();
        let mut unseen = vec![usual; if is_needed { self.instances.data.len() } else { 0 }];
        visibilities.retain(|&handle, visibility| {
            let visited = self.visit_slots(handle, |slot, origin| {
                let out_of_range =
                    visibility.is_out_of_range((origin - self.camera.1.position).norm());
                unseen[slot as usize] =
                    Unseen { masked: visibility.mask & mask == 0, out_of_range };
            });
            visited.is_ok()
        });
        self.visibilities = visibilities;
        self.instances.set_unseen(unseen);
    }
}
