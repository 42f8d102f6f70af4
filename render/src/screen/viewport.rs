//! Fitting a game's logical field into the pixels of a window.

use playhouse_math::{Vec2, vec2};

/// A rectangle of whole device pixels, measured from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PixelRect {
    /// The left column.
    pub x: u32,
    /// The top row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl PixelRect {
    /// A rectangle from its top left corner and its size.
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// Whether it covers no pixel.
    pub const fn is_empty(&self) -> bool {
        self.width == 0 || self.height == 0
    }
}

/// How a field of logical units fits a target of device pixels: as large as it can be, centred, with
/// bars on the two sides that are left over.
///
/// Both have their origin at the top left, with y downward. A size that is zero, negative or not
/// finite gives a [`scale`](Self::scale) of 0, and nothing is drawn.
///
/// ```
/// use playhouse_math::vec2;
/// use playhouse_render::{PixelRect, Viewport};
///
/// let viewport = Viewport::new(vec2(320.0, 180.0), 800, 360);
/// assert_eq!(viewport.scale(), 2.0);
/// assert_eq!(viewport.field(), PixelRect::new(80, 0, 640, 360));
/// assert_eq!(viewport.to_device(vec2(10.0, 10.0)), vec2(100.0, 20.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    logical_size: Vec2,
    width: u32,
    height: u32,
    pixel_ratio: f32,
    scale: f32,
    offset: Vec2,
}

impl Viewport {
    /// Fits a field of `logical_size` into `width` by `height` device pixels.
    pub fn new(logical_size: Vec2, width: u32, height: u32) -> Self {
        Self::fit(logical_size, (width, height), vec2(width as f32, height as f32), 1.0)
    }

    /// A viewport in which a logical unit is a device pixel.
    pub fn unscaled(width: u32, height: u32) -> Self {
        Self::new(vec2(width as f32, height as f32), width, height)
    }

    /// Fits a field into a window whose size is in points, each `pixel_ratio` device pixels across.
    /// A ratio that is not positive and finite counts as 1.
    pub fn from_window(logical_size: Vec2, window_size: Vec2, pixel_ratio: f32) -> Self {
        let ratio = valid_ratio(pixel_ratio);
        let exact = (window_size * ratio).map(length);
        Self::fit(logical_size, (exact.x.round() as u32, exact.y.round() as u32), exact, ratio)
    }

    /// The same fit, noting that a point of the window is `pixel_ratio` device pixels across.
    #[must_use]
    pub fn with_pixel_ratio(self, pixel_ratio: f32) -> Self {
        Self { pixel_ratio: valid_ratio(pixel_ratio), ..self }
    }

    fn fit(logical: Vec2, (width, height): (u32, u32), exact: Vec2, pixel_ratio: f32) -> Self {
        let logical_size = logical.map(length);
        let usable = logical_size.x > 0.0 && logical_size.y > 0.0 && width > 0 && height > 0;
        let scale = if usable { length(exact.component_div(&logical_size).min()) } else { 0.0 };
        let offset = (vec2(width as f32, height as f32) - logical_size * scale) / 2.0;
        Self { logical_size, width, height, pixel_ratio, scale, offset }
    }

    /// The size of the field in logical units.
    pub fn logical_size(&self) -> Vec2 {
        self.logical_size
    }

    /// The field's width over its height, which is the camera's too. It is 1 for an empty field.
    pub fn aspect(&self) -> f32 {
        valid_ratio(self.logical_size.x / self.logical_size.y)
    }

    /// The width of the whole target in device pixels, bars included.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height of the whole target in device pixels, bars included.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Device pixels to a point of the window; 1 unless it was given.
    pub fn pixel_ratio(&self) -> f32 {
        self.pixel_ratio
    }

    /// Device pixels to a logical unit.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Where the field's top left corner is, in device pixels.
    pub fn offset(&self) -> Vec2 {
        self.offset
    }

    /// The device pixels that the field covers, which is all but the bars.
    pub fn field(&self) -> PixelRect {
        let end = self.to_device(self.logical_size);
        let edge = |at: f32, limit: u32| ((at + 0.5) as u32).min(limit);
        let (x, y) = (edge(self.offset.x, self.width), edge(self.offset.y, self.height));
        let (right, bottom) = (edge(end.x, self.width), edge(end.y, self.height));
        PixelRect::new(x, y, right.saturating_sub(x), bottom.saturating_sub(y))
    }

    /// Whether there is nowhere to draw.
    pub fn is_empty(&self) -> bool {
        self.field().is_empty()
    }

    /// The device position of a logical one.
    pub fn to_device(&self, logical: Vec2) -> Vec2 {
        self.offset + logical * self.scale
    }

    /// The logical position of a device one. A point in a bar lands outside the field, and at scale 0
    /// every point lands on the origin.
    pub fn to_logical(&self, device: Vec2) -> Vec2 {
        if self.scale > 0.0 { (device - self.offset) / self.scale } else { Vec2::zeros() }
    }
}

fn length(value: f32) -> f32 {
    if value.is_finite() && value > 0.0 { value } else { 0.0 }
}

fn valid_ratio(ratio: f32) -> f32 {
    if length(ratio) > 0.0 { ratio } else { 1.0 }
}
