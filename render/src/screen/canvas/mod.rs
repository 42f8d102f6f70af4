//! The canvas: its state here, and what it draws in the other files.

mod figure;
mod gradient;
mod images;
mod items;
mod labels;
mod marks;
mod path;
mod shapes;
mod style;

use std::fmt;

use playhouse_math::{Mat3, Rect, Transform, Vec2, float};

pub use gradient::Gradient;
pub use path::{FillRule, Path2d};
pub use style::{CanvasBlend, LineCap, LineJoin, Paint, Stroke};

use super::pass::Recorder;
use super::raster::{Affine, Placed, Region};
use crate::color::unit;
use crate::{RenderMode, Sampling, Viewport};
use figure::Figure;

/// Draws on the screen, call by call. The origin is at the top left, with y downward.
///
/// Points are a `Vec2` or `[x, y]`, and rectangles a `Rect` or `[x, y, width, height]`. Upright
/// rectangles, lines, images and text land on whole device pixels, so they are sharp at any scale. A
/// call with a number that is not finite draws nothing.
///
/// ```
/// use playhouse_render::{Canvas, Color, Image};
///
/// fn health_bar(canvas: &mut Canvas, share: f32) {
///     canvas.fill_rounded_rect([8.0, 8.0, 104.0, 20.0], 4.0, Color::BLACK.with_alpha(0.6));
///     canvas.fill_rect([10.0, 10.0, 100.0 * share, 16.0], Color::CRIMSON);
///     canvas.label(format!("{:.0}%", share * 100.0), [118.0, 10.0], 16.0, Color::WHITE);
/// }
///
/// let picture = Image::paint(160, 36, |canvas| health_bar(canvas, 0.75))?;
/// assert_eq!(picture.pixel(84, 16), Some(Color::CRIMSON));
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
pub struct Canvas<'a> {
    recorder: &'a mut Recorder,
    layer: i64,
    size: Vec2,
    /// The device pixels that it can ever touch.
    field: Region,
    state: State,
    saved: Vec<State>,
}

#[derive(Clone)]
struct State {
    to_device: Affine,
    opacity: f32,
    blend: CanvasBlend,
    sampling: Sampling,
    /// Within the field, and within the mask if there is one.
    clip: Region,
    mask: Option<Placed>,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(
        recorder: &'a mut Recorder,
        layer: i64,
        to_device: Affine,
        field: Region,
        size: Vec2,
    ) -> Self {
        let (blend, sampling) = (CanvasBlend::Normal, recorder.sampling);
        let state = State { to_device, opacity: 1.0, blend, sampling, clip: field, mask: None };
        Self { recorder, layer, size, field, state, saved: Vec::new() }
    }
}

/// # State
impl Canvas<'_> {
    /// The width and height, in the units that the canvas started with.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// How the logical field fits the target in this frame.
    pub fn viewport(&self) -> Viewport {
        self.recorder.viewport
    }

    /// The frame's render mode. It does not change what a canvas draws.
    pub fn mode(&self) -> RenderMode {
        self.recorder.mode
    }

    /// Runs `draw`, then puts the transform, clip, opacity, blend and sampling back as they were.
    pub fn scoped<R>(&mut self, draw: impl FnOnce(&mut Self) -> R) -> R {
        let outer = (self.state.clone(), std::mem::take(&mut self.saved));
        let result = draw(self);
        (self.state, self.saved) = outer;
        result
    }

    /// Remembers the transform, clip, opacity, blend and sampling for [`restore`](Self::restore).
    pub fn save(&mut self) {
        self.saved.push(self.state.clone());
    }

    /// Goes back to the last [`save`](Self::save), if there is one.
    pub fn restore(&mut self) {
        if let Some(state) = self.saved.pop() {
            self.state = state;
        }
    }

    /// Moves the origin.
    pub fn translate(&mut self, offset: impl Into<Vec2>) {
        let offset = offset.into();
        self.concat(Affine::from_translate(offset.x, offset.y));
    }

    /// Turns later drawing clockwise about the origin, by radians.
    pub fn rotate(&mut self, angle: f32) {
        let (sin, cos) = tidy(float::sin_cos(angle));
        self.concat(Affine::from_row(cos, sin, -sin, cos, 0.0, 0.0));
    }

    /// Scales later drawing about the origin. A negative factor mirrors it.
    pub fn scale(&mut self, x: f32, y: f32) {
        self.concat(Affine::from_scale(x, y));
    }

    /// Applies any affine map, given as the top two rows of a homogeneous matrix.
    pub fn transform(&mut self, m: &Mat3) {
        self.concat(Affine::from_row(m.m11, m.m21, m.m12, m.m22, m.m13, m.m23));
    }

    /// Applies the part of a 3D transform that lies in the screen, as is done for a sprite.
    pub fn place(&mut self, transform: &Transform) {
        let Transform { position, rotation, scale } = transform;
        // The twist about z, which a tilt about x or y leaves alone.
        let (z, w) = (rotation.k, rotation.w);
        let (sin, cos) = match z * z + w * w {
            ..1e-12 => (0.0, 1.0),
            norm => tidy((2.0 * w * z / norm, (w * w - z * z) / norm)),
        };
        let (x, y) = (scale.x, scale.y);
        self.concat(Affine::from_row(cos * x, sin * x, -sin * y, cos * y, position.x, position.y));
    }

    fn concat(&mut self, local: Affine) {
        self.state.to_device = self.state.to_device.pre_concat(local);
    }

    /// Multiplies the opacity of later drawing by a factor from 0 to 1.
    pub fn fade(&mut self, opacity: f32) {
        self.state.opacity *= unit(opacity);
    }

    /// Sets how later drawing combines with what the screen pass has drawn before it.
    pub fn set_blend(&mut self, blend: CanvasBlend) {
        self.state.blend = blend;
    }

    /// Sets how later images are scaled.
    pub fn set_sampling(&mut self, sampling: Sampling) {
        self.state.sampling = sampling;
    }

    /// Keeps later drawing inside a rectangle, as well as inside any earlier clip.
    pub fn clip_rect(&mut self, rect: impl Into<Rect>) {
        let rect = rect.into();
        match self.snap(rect) {
            Some(snapped) => self.state.clip = self.state.clip.intersect(snapped.solid()),
            None => self.clip(&Figure::rounded(rect, 0.0)),
        }
    }

    /// Keeps later drawing inside a path, as well as inside any earlier clip.
    pub fn clip_path(&mut self, path: &Path2d) {
        self.clip(&Figure::Path(path));
    }
}

/// Makes the sine and cosine of a quarter turn exact, so that edges stay on their pixels.
fn tidy((sin, cos): (f32, f32)) -> (f32, f32) {
    if (sin * cos).abs() < 1e-6 { (sin.round(), cos.round()) } else { (sin, cos) }
}

impl fmt::Debug for Canvas<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Canvas").field("size", &self.size).finish_non_exhaustive()
    }
}
