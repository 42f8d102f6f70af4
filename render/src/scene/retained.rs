//! The scene and its handles.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};

use playhouse_math::{Mat4, Transform, Vec3, pos};
use rayon::prelude::*;

use super::assembly::{Assembly, Content};
use super::instances::{Instances, Overrides};
use super::shaded::Shaders;
use super::visibility::Visibilities;
use super::{Environment, OverlayLine, Pane, Placement, SceneItem};
use crate::finite::check_matrix;
use crate::looks::Looks;
use crate::warnings::Warned;
use crate::{Camera, Color, RenderError, check_transform};

/// Names one thing in one [`Scene`]. Once that is removed, the handle names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SceneHandle {
    scene: u32,
    index: u32,
    generation: u32,
}

#[derive(Clone, Copy, Debug)]
enum Body {
    Free,
    /// A slot of the instances.
    Mesh(u32),
    /// A slot of the assemblies.
    Assembly(u32),
}

#[derive(Debug)]
struct Object {
    generation: u32,
    body: Body,
}

/// Meshes, lights, models and a camera, for a [`Renderer`](crate::Renderer) to draw.
///
/// It copies what it is given, and keeps it until it is removed. What does not change costs
/// nothing to upload, and what nothing uses any more is freed at the next draw. A thing whose
/// matrix has zero scale or is not finite is not drawn. NaN and infinity get one warning for
/// each field that they are found in.
///
/// ```
/// use playhouse_math::{ORIGIN, pos};
/// use playhouse_render::{Color, Light, Mesh, Scene};
///
/// let mut scene = Scene::new();
/// scene.environment.background = Color::BLACK;
/// scene.add(&Light::directional(), pos(3.0, 5.0, 4.0).looking_at(ORIGIN));
/// let ball = scene.add(&Mesh::sphere(0.5), ORIGIN);
///
/// scene.set_matrix(ball, &pos(0.0, 1.0, 0.0).matrix())?;
/// scene.update(ball, &Mesh::sphere(0.5).color(Color::CRIMSON))?;
/// scene.remove(ball)?;
/// assert!(!scene.contains(ball));
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
pub struct Scene {
    /// Background, fog, tone mapping, shadows and render mode.
    pub environment: Environment,
    /// The sky, and effects such as bloom. Default: none.
    pub looks: Looks,
    /// What [shaders](crate::Shader) read as `time`, in seconds. Default: 0.
    pub time: f32,
    pub(crate) shaders: Shaders,
    /// In the order of drawing.
    pub(crate) panes: Vec<(Pane, Camera, Transform)>,
    pub(super) has_dropped_panes: bool,
    pub(super) visibilities: Visibilities,
    pub(crate) id: u32,
    pub(crate) camera: (Camera, Transform),
    pub(crate) lines: Vec<OverlayLine>,
    pub(crate) instances: Instances,
    pub(crate) poses: Vec<[f32; 4]>,
    /// The last frame in which `poses` changed.
    pub(crate) poses_stamp: u64,
    objects: Vec<Object>,
    free_objects: Vec<u32>,
    len: usize,
    assemblies: Vec<Option<Assembly>>,
    free_assemblies: Vec<u32>,
    pub(super) warned: Warned,
}

impl Default for Scene {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene")
            .field("len", &self.len)
            .field("environment", &self.environment)
            .field("camera", &self.camera)
            .finish_non_exhaustive()
    }
}

impl Scene {
    /// An empty scene, with the default camera at (0, 0, 10) looking at the origin.
    pub fn new() -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        Self {
            environment: Environment::default(),
            looks: Looks::default(),
            time: 0.0,
            shaders: Shaders::default(),
            panes: Vec::new(),
            has_dropped_panes: false,
            visibilities: Visibilities::new(),
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            camera: (Camera::default(), pos(0.0, 0.0, 10.0)),
            lines: Vec::new(),
            instances: Instances::default(),
            poses: Vec::new(),
            poses_stamp: 0,
            objects: Vec::new(),
            free_objects: Vec::new(),
            len: 0,
            assemblies: Vec::new(),
            free_assemblies: Vec::new(),
            warned: Warned::default(),
        }
    }

    /// Puts a mesh, light, model instance, node tree, mirror, texture camera or probe in the world.
    pub fn add<'a>(
        &mut self,
        item: impl Into<SceneItem<'a>>,
        place: impl Placement,
    ) -> SceneHandle {
        let index = self.free_objects.pop().unwrap_or_else(|| {
            self.objects.push(Object { generation: 0, body: Body::Free });
            self.objects.len() as u32 - 1
        });
        let (item, matrix) = (item.into(), place.to_matrix());
        self.warned.report(check_matrix(&matrix));
        self.new_body(index as usize, item, &matrix);
        self.describe(index as usize, item);
        self.len += 1;
        SceneHandle { scene: self.id, index, generation: self.objects[index as usize].generation }
    }

    /// Replaces what a handle names, leaving it where it is. This is cheap when nothing differs.
    ///
    /// # Errors
    /// When the handle is stale.
    pub fn update<'a>(
        &mut self,
        handle: SceneHandle,
        item: impl Into<SceneItem<'a>>,
    ) -> Result<(), RenderError> {
        self.describe(self.find(handle)?, item.into());
        Ok(())
    }

    /// Moves what a handle names. The matrix is affine: its last row is ignored.
    ///
    /// # Errors
    /// When the handle is stale.
    #[inline]
    pub fn set_matrix(&mut self, handle: SceneHandle, matrix: &Mat4) -> Result<(), RenderError> {
        let index = self.find(handle)?;
        self.warned.report(check_matrix(matrix));
        match self.objects[index].body {
            Body::Mesh(slot) => self.instances.move_later(slot, matrix),
            Body::Assembly(slot) => {
                if let Some(assembly) = &mut self.assemblies[slot as usize] {
                    assembly.set_matrix(matrix);
                }
            }
            Body::Free => {}
        }
        Ok(())
    }

    /// Takes what a handle names out of the world.
    ///
    /// # Errors
    /// When the handle is stale.
    pub fn remove(&mut self, handle: SceneHandle) -> Result<(), RenderError> {
        self.remove_at(self.find(handle)?);
        Ok(())
    }

    /// Removes everything that was added, and the lines. The camera and environment stay.
    pub fn clear(&mut self) {
        for index in (0..self.objects.len()).rev() {
            if !matches!(self.objects[index].body, Body::Free) {
                self.remove_at(index);
            }
        }
        self.lines.clear();
    }

    /// Whether a handle names something in this scene.
    pub fn contains(&self, handle: SceneHandle) -> bool {
        self.find(handle).is_ok()
    }

    /// How many things have been added and not removed.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether nothing is in the scene.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Sets the camera that the scene is seen through. The pose's scale is ignored.
    pub fn set_camera(&mut self, camera: Camera, pose: &Transform) {
        self.warned.report(camera.check());
        self.warned.report(check_transform(pose));
        self.camera = (camera, *pose);
    }

    /// The camera and its pose.
    pub fn camera(&self) -> (Camera, Transform) {
        self.camera
    }

    /// Draws a line over the world, with no depth test, until [`clear_lines`](Self::clear_lines).
    pub fn add_line(&mut self, from: Vec3, to: Vec3, color: Color) {
        if (from - to).iter().all(|value| value.is_finite()) {
            self.lines.push(OverlayLine { from, to, color });
        }
    }

    /// Removes every line.
    pub fn clear_lines(&mut self) {
        self.lines.clear();
    }

    #[inline]
    fn find(&self, handle: SceneHandle) -> Result<usize, RenderError> {
        match self.objects.get(handle.index as usize) {
            Some(object) if object.generation == handle.generation && handle.scene == self.id => {
                Ok(handle.index as usize)
            }
            _ => Err(RenderError::StaleHandle),
        }
    }

    /// Calls `visit` with each instance of what a handle names, and with where that thing is.
    pub(super) fn visit_slots(
        &self,
        handle: SceneHandle,
        mut visit: impl FnMut(u32, Vec3),
    ) -> Result<(), RenderError> {
        match self.objects[self.find(handle)?].body {
            Body::Mesh(slot) => visit(slot, self.instances.matrix(slot).column(3).xyz()),
            Body::Assembly(slot) => {
                if let Some(assembly) = &self.assemblies[slot as usize] {
                    assembly
                        .instance_slots()
                        .for_each(|slot| visit(slot, assembly.matrix.column(3).xyz()));
                }
            }
            Body::Free => {}
        }
        Ok(())
    }

    /// Describes an object, first changing its body if that is of the wrong kind.
    fn describe(&mut self, index: usize, item: SceneItem<'_>) {
        self.warned.report(item.check());
        let matrix = match (item, self.objects[index].body) {
            (SceneItem::Mesh(mesh), Body::Mesh(slot)) => {
                if self.instances.describe(slot, mesh, Overrides::of(mesh)) {
                    self.instances.place_later(slot);
                }
                return;
            }
            (_, Body::Mesh(slot)) => self.instances.matrix(slot),
            (_, Body::Assembly(slot)) => match &mut self.assemblies[slot as usize] {
                Some(assembly) if matches!(item, SceneItem::Mesh(_)) => assembly.matrix,
                Some(assembly) => return assembly.describe(item, &mut self.instances),
                None => return,
            },
            (_, Body::Free) => return,
        };
        self.release_body(index);
        self.new_body(index, item, &matrix);
        self.describe(index, item);
    }

    fn new_body(&mut self, index: usize, item: SceneItem<'_>, matrix: &Mat4) {
        self.objects[index].body = if matches!(item, SceneItem::Mesh(_)) {
            let slot = self.instances.allocate();
            self.instances.move_later(slot, matrix);
            Body::Mesh(slot)
        } else {
            let slot = self.free_assemblies.pop().unwrap_or_else(|| {
                self.assemblies.push(None);
                self.assemblies.len() as u32 - 1
            });
            self.assemblies[slot as usize] = Some(Assembly::new(*matrix));
            Body::Assembly(slot)
        };
    }

    fn release_body(&mut self, index: usize) {
        match std::mem::replace(&mut self.objects[index].body, Body::Free) {
            Body::Mesh(slot) => self.instances.release(slot),
            Body::Assembly(slot) => {
                if let Some(assembly) = self.assemblies[slot as usize].take() {
                    assembly.release(&mut self.instances);
                }
                self.free_assemblies.push(slot);
            }
            Body::Free => {}
        }
    }

    fn remove_at(&mut self, index: usize) {
        self.release_body(index);
        self.objects[index].generation += 1;
        // An index whose generations have run out is retired.
        if self.objects[index].generation != u32::MAX {
            self.free_objects.push(index as u32);
        }
        self.len -= 1;
    }

    /// Poses and places what changed, and frees what nothing uses.
    pub(crate) fn refresh(&mut self) {
        self.warned.report(self.environment.check());
        self.warned.report(self.looks.check());
        let mut unposed: Vec<_> =
            self.assemblies.iter_mut().flatten().flat_map(Assembly::unposed).collect();
        unposed.par_iter_mut().with_min_len(16).for_each(|model| model.update_pose());
        self.instances.place_waiting();
        let mut posed = false;
        for assembly in self.assemblies.iter_mut().flatten() {
            posed |= assembly.place(&mut self.instances);
        }
        if posed {
            self.poses.clear();
            self.poses_stamp = self.instances.frame;
            for assembly in self.assemblies.iter().flatten() {
                assembly.pack_poses(&mut self.poses, &mut self.instances);
            }
        }
        self.instances.resources.sweep(self.instances.frame);
    }

    /// The instance slots of what a handle names, as of the last [`refresh`](Self::refresh).
    pub(crate) fn slots_of(&self, handle: SceneHandle) -> Result<Vec<u32>, RenderError> {
        let mut slots = Vec::new();
        self.visit_slots(handle, |slot, _| slots.push(slot))?;
        Ok(slots)
    }

    /// Notices repainted images, and turns the images in these slots into targets of these sizes.
    pub(crate) fn refresh_images(&mut self, targets: &[(u32, [u32; 2])]) {
        self.instances.resources.refresh_images(targets, self.instances.frame);
    }

    /// The lights, mirrors, texture cameras and probes, each with its matrix.
    pub(crate) fn fixtures(&self) -> impl Iterator<Item = (&Content, Mat4)> {
        self.assemblies.iter().flatten().flat_map(|assembly| {
            let leaves = assembly.leaves.iter();
            leaves.flat_map(|leaf| {
                let matrix = || assembly.matrix * leaf.matrix;
                let (own, lights) = match &leaf.content {
                    Content::Mesh(_) => (None, &[][..]),
                    Content::Model(model) => (None, &model.lights[..]),
                    content => (Some((content, matrix())), &[][..]),
                };
                own.into_iter().chain(lights.iter().map(move |(light, at)| (light, matrix() * at)))
            })
        })
    }
}
