//! An image on the screen.

use playhouse_math::{Rect, Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::{Color, Image};

/// How an image on the screen is scaled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Sampling {
    /// Bilinear, with pixels averaged where the image is much reduced.
    #[default]
    Smooth,
    /// The nearest pixel, for pixel art.
    Nearest,
}

/// An image, or one cell of a sheet, on the screen. A negative scale or size mirrors it.
///
/// ```
/// use playhouse_math::vec2;
/// use playhouse_render::{Color, Image, Sampling, Sprite};
///
/// let sheet = Image::filled(64, 32, Color::GOLD)?;
/// let mut coin = Sprite::new(sheet).cell(4, 2, 0).sampling(Sampling::Nearest);
/// assert_eq!(coin.drawn_size(), vec2(16.0, 16.0));
/// coin.set_cell(4, 2, 5);
/// assert_eq!(coin.source.map(|cell| cell.min()), Some(vec2(16.0, 16.0)));
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.Sprite"))]
pub struct Sprite {
    /// The picture. Default: an empty one.
    pub image: Image,
    /// The part of the image to draw, in its pixels. Default: all of it.
    pub source: Option<Rect>,
    /// The drawn width in logical units. Default: the source's width in pixels.
    pub width: Option<f32>,
    /// The drawn height in logical units. Default: the source's height in pixels.
    pub height: Option<f32>,
    /// The point that sits on the transform, from (0, 0) at the top left to (1, 1) at the bottom
    /// right. Default: the centre.
    pub anchor: Vec2,
    /// Multiplies the image's colour and alpha. Default: white, which changes nothing.
    pub tint: Color,
    /// How it is scaled. Default: as the [`ScreenPass`](crate::ScreenPass) says.
    pub sampling: Option<Sampling>,
    /// Lower layers are drawn first. Default: 0.
    pub layer: i32,
    /// Whether it is drawn. Default: true.
    pub visible: bool,
    /// From 0 to 1. Default: 1.
    pub opacity: f32,
}

impl Default for Sprite {
    fn default() -> Self {
        Self::new(Image::default())
    }
}

impl Sprite {
    /// The whole image, centred, one logical unit to a pixel.
    pub fn new(image: impl Into<Image>) -> Self {
        Self {
            image: image.into(),
            source: None,
            width: None,
            height: None,
            anchor: vec2(0.5, 0.5),
            tint: Color::WHITE,
            sampling: None,
            layer: 0,
            visible: true,
            opacity: 1.0,
        }
    }

    /// Sets [`source`](field@Self::source).
    #[must_use]
    pub fn source(self, source: impl Into<Rect>) -> Self {
        Self { source: Some(source.into()), ..self }
    }

    /// Shows one cell of a sheet, as [`set_cell`](Self::set_cell) does.
    #[must_use]
    pub fn cell(mut self, columns: u32, rows: u32, index: u32) -> Self {
        self.set_cell(columns, rows, index);
        self
    }

    /// Shows cell `index` of a sheet of `columns` by `rows` equal cells, counted along each row from
    /// the top left. The index wraps round, so a frame counter loops.
    pub fn set_cell(&mut self, columns: u32, rows: u32, index: u32) {
        let (columns, rows) = (columns.max(1), rows.max(1));
        let width = self.image.width() as f32 / columns as f32;
        let height = self.image.height() as f32 / rows as f32;
        let (column, row) = (index % columns, index / columns % rows);
        self.source = Some(Rect::new(column as f32 * width, row as f32 * height, width, height));
    }

    /// Sets the drawn [`width`](Self::width) and [`height`](Self::height).
    #[must_use]
    pub fn size(self, width: f32, height: f32) -> Self {
        Self { width: Some(width), height: Some(height), ..self }
    }

    /// Sets [`anchor`](field@Self::anchor).
    #[must_use]
    pub fn anchor(self, x: f32, y: f32) -> Self {
        Self { anchor: vec2(x, y), ..self }
    }

    /// Sets [`tint`](field@Self::tint).
    #[must_use]
    pub fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Sets [`sampling`](field@Self::sampling).
    #[must_use]
    pub fn sampling(self, sampling: Sampling) -> Self {
        Self { sampling: Some(sampling), ..self }
    }

    crate::drawable::setters!();

    /// The size in logical units, before the transform's scale.
    pub fn drawn_size(&self) -> Vec2 {
        let whole = || vec2(self.image.width() as f32, self.image.height() as f32);
        let natural = self.source.map_or_else(whole, |source| source.size());
        vec2(self.width.unwrap_or(natural.x), self.height.unwrap_or(natural.y))
    }

    /// The rectangle that it covers, relative to its transform.
    pub fn bounds(&self) -> Rect {
        let Rect { x, y, width, height } = self.placement();
        Rect::from_corners(vec2(x, y), vec2(x + width, y + height))
    }

    /// Like `bounds`, but with a negative size where the sprite is mirrored.
    pub(super) fn placement(&self) -> Rect {
        let size = self.drawn_size();
        Rect::new(-self.anchor.x * size.x, -self.anchor.y * size.y, size.x, size.y)
    }
}
