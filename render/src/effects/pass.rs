//! Putting effects in a scene.

use std::hash::Hash;

use playhouse_math::{Mat3, Vec3};
use rustc_hash::FxHashMap;

use super::numbers::{Checked, Limits};
use super::outline::Hulls;
use super::projection::Projections;
use super::text::Letterings;
use crate::scene::{Copies, Template};
use crate::warnings::Warned;
use crate::{Fonts, Mesh, Projection, Scene};

/// The most particles and other pieces in one frame.
const MOST_PIECES: usize = 2_000_000;

/// Keeps effects in one scene. Several passes may share a scene.
///
/// Each [frame](Self::begin) replaces the one before, and an empty one takes the effects out. An
/// effect that fails its `check` is left out, with one warning.
#[derive(Debug, Default)]
pub struct EffectPass {
    /// The scene that the copies are in.
    scene: Option<u32>,
    pub(super) copies: Copies,
    pub(super) hulls: Hulls,
    pub(super) projections: Projections,
    pub(super) letterings: Letterings,
    warned: Warned,
}

impl EffectPass {
    /// A pass with nothing in any scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the fonts of text in the world. Default: the built-in ones.
    pub fn set_fonts(&mut self, fonts: Fonts) {
        self.letterings = Letterings::with_fonts(fonts);
    }

    /// Starts to list the effects of the next picture. Do this last, once the camera and all else
    /// are in their places. The effects enter the scene when the frame is dropped.
    pub fn begin<'a>(&'a mut self, scene: &'a mut Scene) -> EffectFrame<'a> {
        if self.scene.replace(scene.id) != Some(scene.id) {
            (self.copies, self.projections) = Default::default();
        }
        let (camera, pose) = scene.camera();
        let viewer = Viewer {
            position: pose.position,
            to_camera: pose.rotation.inverse().to_rotation_matrix().into_inner(),
            perspective: camera.projection == Projection::Perspective,
        };
        EffectFrame { pass: self, scene, viewer, settled: false, decals: 0 }
    }
}

/// The scene's own camera.
#[derive(Clone, Copy, Debug)]
pub(super) struct Viewer {
    pub position: Vec3,
    pub to_camera: Mat3,
    pub perspective: bool,
}

impl Viewer {
    /// A point in the camera's axes.
    #[inline]
    pub fn sees(&self, point: Vec3) -> Vec3 {
        self.to_camera * (point - self.position)
    }

    /// The camera's right, up or back, in the world.
    pub fn axis(&self, axis: usize) -> Vec3 {
        self.to_camera.row(axis).transpose()
    }
}

/// The effects of one picture, from [`EffectPass::begin`].
#[derive(Debug)]
pub struct EffectFrame<'a> {
    pub(super) pass: &'a mut EffectPass,
    pub(super) scene: &'a mut Scene,
    pub(super) viewer: Viewer,
    settled: bool,
    /// How many have been drawn.
    pub(super) decals: i32,
}

impl EffectFrame<'_> {
    /// Warns of a check that failed.
    pub(super) fn accepts(&mut self, checked: Checked) -> bool {
        let sound = checked.is_ok();
        self.pass.warned.report(checked);
        sound
    }

    pub(super) fn has_room_for(&mut self, pieces: usize) -> bool {
        let count = self.pass.copies.list.len() + pieces;
        let problem = "is over 2,000,000, so some are left out; use fewer";
        count <= MOST_PIECES
            || self.accepts(Limits("a picture").refuse("number of particles", problem))
    }

    pub(super) fn template(&mut self, mesh: &Mesh) -> Template {
        self.pass.copies.template(&mut self.scene.instances, mesh, false)
    }

    /// Draws a mesh whose vertices are in the world's axes, about `origin`.
    pub(super) fn mesh_at(&mut self, mesh: &Mesh, origin: Vec3) {
        let (template, bounds) = (self.template(mesh), mesh.geometry.bounds());
        let axes = [Vec3::x(), Vec3::y(), Vec3::z(), origin];
        let bounds = (origin + bounds.center(), bounds.half_size());
        self.pass.copies.list.push(template.copy(axes, template.color(), bounds));
    }

    /// Brings the scene's instances up to date, for an effect that follows them.
    pub(super) fn settle(&mut self) {
        if !std::mem::replace(&mut self.settled, true) {
            self.scene.refresh();
        }
    }
}

impl Drop for EffectFrame<'_> {
    fn drop(&mut self) {
        let EffectPass { copies, hulls, projections, letterings, .. } = &mut *self.pass;
        copies.commit(&mut self.scene.instances);
        hulls.sweep();
        projections.kept.sweep();
        letterings.kept.sweep();
    }
}

/// What is costly to make, kept for as long as each frame asks for it.
#[derive(Debug)]
pub(super) struct Kept<K, V>(FxHashMap<K, (V, bool)>);

impl<K, V> Default for Kept<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Hash + Eq, V> Kept<K, V> {
    pub fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let (value, used) = self.0.entry(key).or_insert_with(|| (make(), true));
        *used = true;
        value
    }

    pub fn sweep(&mut self) {
        self.0.retain(|_, (_, used)| std::mem::take(used));
    }
}
