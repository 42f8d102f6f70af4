//! Everything that one picture is made of.

use std::ops::Range;

use playhouse_math::{Mat3, Mat4, Vec3};

use super::{DrawList, ImageData, InstanceData, LightGrid, Lighting, LooksData, MaterialData};
use crate::renderer::Foresight;
use crate::shader::Bound;
use crate::{Color, Fog, OverlayLine, PixelRect, RenderMode, ScreenLayer, SharedMesh, ToneMapping};

/// One picture. A back end takes in the changes, updates the shadow maps, draws the views in
/// order, and lays the overlay on top.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// The width of the picture in pixels.
    pub width: u32,
    /// The height of the picture in pixels.
    pub height: u32,
    /// Samples in each pixel of every view: 1 or 4.
    pub samples: u32,
    /// Vertex data.
    pub meshes: Table<'a, SharedMesh>,
    /// Textures. When one changes, the materials that read it are listed as changed too.
    pub images: Table<'a, ImageData>,
    /// Materials.
    pub materials: Table<'a, MaterialData>,
    /// Everything that can be drawn, by slot. Slots past the end are gone.
    pub instances: &'a [InstanceData],
    /// Ascending runs of `instances` that hold every slot that changed since the last frame.
    pub changed_instances: &'a [Range<u32>],
    /// Morph weights and joint matrices; see [`InstanceData::pose`].
    pub poses: &'a [[f32; 4]],
    /// Whether `poses` differs from the last frame's.
    pub poses_changed: bool,
    /// The lights and their shadow maps.
    pub lighting: &'a Lighting,
    /// What every view is cleared to, the bars around its viewport included.
    pub background: Color,
    /// Mixed into materials that take fog, after sRGB encoding; see [`Fog::amount`].
    pub fog: Option<Fog>,
    /// Applied to materials that take it, before sRGB encoding; see [`ToneMapping::apply`].
    pub tone_mapping: ToneMapping,
    /// Multiplies linear colour just before tone mapping, where that applies.
    pub exposure: f32,
    /// The render mode. The batches already take it into account.
    pub mode: RenderMode,
    /// Views into textures, and last the one into the picture.
    pub views: &'a [View],
    /// Drawn one pixel wide over the last view, blended, with no depth test.
    pub lines: &'a [OverlayLine],
    /// The screen pass, if it shows anything. It is as large as the picture.
    pub overlay: Option<&'a ScreenLayer>,
    /// How a back end that has a window shows the picture there.
    pub presenting: Presenting,
    pub(crate) looks: &'a LooksData,
    pub(crate) portion: Portion,
    /// What shaders are given, in seconds.
    pub(crate) time: f32,
    /// Run in order over the last view, before its lines.
    pub(crate) effects: &'a [Bound],
    #[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "only pipelines need it"))]
    pub(crate) foresight: Foresight<'a>,
}

impl Frame<'_> {
    /// The size of the last view, if that is not the picture's and so is to be stretched over it
    /// before the overlay. See [`Backend::can_scale`](super::Backend::can_scale).
    pub fn scaled_size(&self) -> Option<[u32; 2]> {
        let size = self.views.last().map(|view| [view.width, view.height]);
        size.filter(|&size| size != [self.width, self.height])
    }
}

/// How much of a picture a frame is. One with panes takes a frame for each, and then a last one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Portion {
    Whole,
    /// Its views are drawn as usual, but nothing is stretched, laid over them or shown.
    First,
    /// Its last view is drawn apart, and then put at `place` in what the first frame drew.
    Next {
        place: PixelRect,
        see_through: bool,
    },
    /// Only what comes after the views is done. Its one view is empty, and gives the field.
    Last,
}

/// How a back end that has a window shows its pictures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Presenting {
    /// At the pace of the display, without tearing.
    #[default]
    Vsync,
    /// As soon as each is finished, where the platform allows that.
    Immediate,
    /// Not at all: the window keeps the picture that it has.
    Off,
}

/// Values in numbered slots. A slot that is emptied may be used again.
#[derive(Debug)]
pub struct Table<'a, T> {
    pub(crate) slots: &'a [Option<T>],
    pub(crate) changed: &'a [u32],
}

impl<T> Clone for Table<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Table<'_, T> {}

impl<'a, T> Table<'a, T> {
    /// What is in a slot. The slots that batches, drawn instances and materials name are full.
    pub fn get(&self, slot: u32) -> Option<&'a T> {
        self.slots.get(slot as usize)?.as_ref()
    }

    /// The slots that changed since the last frame, ascending, each with what it holds now.
    /// `None` says to free what the back end keeps for it, if anything.
    pub fn changes(&self) -> impl Iterator<Item = (u32, Option<&'a T>)> + use<'a, T> {
        let table = *self;
        self.changed.iter().map(move |&slot| (slot, table.get(slot)))
    }

    /// Every full slot, ascending.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &'a T)> + use<'a, T> {
        (0..).zip(self.slots).filter_map(|(slot, value)| Some((slot, value.as_ref()?)))
    }
}

/// The world as one camera sees it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct View {
    /// The slot of the [`ImageData::Target`] that it fills, or `None` for the picture. No batch
    /// reads a target before the frame has filled it.
    pub target: Option<u32>,
    /// The width of the target in pixels.
    pub width: u32,
    /// The height of the target in pixels.
    pub height: u32,
    /// The part of the target that clip space maps to. If it is empty, nothing is drawn.
    pub viewport: PixelRect,
    /// From the world to the camera's space, in which depth is -Z. It has no scale.
    pub view: Mat4,
    /// From the camera's space to clip space. It may be off-centre, sheared or mirrored.
    pub projection: Mat4,
    /// Where the camera is.
    pub position: Vec3,
    /// For a parallel projection, the unit vector from every point towards the viewer.
    pub parallel: Option<Vec3>,
    /// The rotation that billboards take; see [`InstanceData::world_matrix`].
    pub billboard: Mat3,
    /// Which lights can reach each part of the view.
    pub light_grid: LightGrid,
    /// The opaque batches, and then the blended ones.
    pub draws: DrawList,
}

impl View {
    /// What turns a difference of stored depths into one of distances. In perspective the first
    /// gives the difference of their reciprocals, and in parallel the second gives their own. The
    /// other is 0.
    pub(crate) fn depth_scales(&self) -> [f32; 2] {
        match self.parallel {
            None => [1.0 / self.projection[(2, 3)], 0.0],
            Some(_) => [0.0, 1.0 / self.projection[(2, 2)]],
        }
    }

    /// The matrix from a pixel's (x, y, 1) to the direction from there to the viewer, of any length.
    pub(crate) fn to_eye(&self, viewport: PixelRect) -> Mat3 {
        if let Some(direction) = self.parallel {
            return Mat3::from_columns(&[Vec3::zeros(), Vec3::zeros(), direction]);
        }
        let rotation: Mat3 = self.view.fixed_view::<3, 3>(0, 0).into();
        let (x, y) = (viewport.x as f32, viewport.y as f32);
        let (across, down) = (viewport.width as f32 / 2.0, viewport.height as f32 / 2.0);
        let to_pixels = Mat3::new(across, 0.0, x + across, 0.0, -down, y + down, 0.0, 0.0, 1.0);
        // Clip-space X, Y and W of a direction in the camera's space.
        let lens = Mat3::from_fn(|row, column| self.projection[([0, 1, 3][row], column)]);
        -rotation.transpose() * (to_pixels * lens).try_inverse().unwrap_or_else(Mat3::identity)
    }
}
