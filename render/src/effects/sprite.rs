//! Animated pictures in the world.

use std::ops::Range;

use playhouse_math::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use super::card::Card;
use super::numbers::{FAR, Limits, setters};
use super::{EffectFrame, Facing, pattern};
use crate::finite::check_matrix;
use crate::{AlphaMode, Color, Image, Material, Placement, RenderError, Texture, TextureFilter};

/// A picture that stands in the world, and may play the cells of a sheet.
///
/// ```
/// use playhouse_render::effects::WorldSprite;
/// use playhouse_render::{Color, Image};
///
/// let mut walker = WorldSprite::new(Image::filled(64, 32, Color::RED)?).sheet(4, 2).fps(10.0);
/// walker.play(4..8);
/// walker.advance(0.25);
/// assert_eq!(walker.cell(), 6);
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(
    feature = "components",
    component(save, name = "playhouse.WorldSprite", check = Self::check)
)]
pub struct WorldSprite {
    /// The picture, or the sheet.
    pub image: Image,
    /// The sheet's columns and rows. Default: 1 by 1.
    pub grid: [u32; 2],
    /// The cells that it plays, counted along the rows from 0. Default: all.
    pub cells: Range<u32>,
    /// How many cells it plays in a second. Default: 12.
    pub fps: f32,
    /// Whether it stops on the last cell, and does not start again. Default: false.
    pub once: bool,
    /// How many cells it has played since its first, with the share of the present one.
    pub progress: f32,
    /// In metres. The width follows from the shape of a cell. Default: 1.
    pub height: f32,
    /// The point that is at its place, from (0, 0) at the top left to (1, 1). Default: the middle.
    pub anchor: Vec2,
    /// Default: to the camera.
    pub facing: Facing,
    /// Whether left and right are swapped. Default: false.
    pub flipped: bool,
    /// Multiplies the picture and its alpha. Default: white.
    pub color: Color,
    /// What the picture's alpha does. Default: blend.
    pub alpha_mode: AlphaMode,
    /// Whether its texels are sharp squares. Default: false.
    pub pixelated: bool,
    /// Whether lights shade it. Default: false.
    pub lit: bool,
}

impl Default for WorldSprite {
    fn default() -> Self {
        Self::new(Image::default())
    }
}

impl WorldSprite {
    /// A still picture, one metre high.
    pub fn new(image: impl Into<Image>) -> Self {
        Self {
            image: image.into(),
            grid: [1, 1],
            cells: 0..1,
            fps: 12.0,
            once: false,
            progress: 0.0,
            height: 1.0,
            anchor: vec2(0.5, 0.5),
            facing: Facing::Camera,
            flipped: false,
            color: Color::WHITE,
            alpha_mode: AlphaMode::Blend,
            pixelated: false,
            lit: false,
        }
    }

    /// Cuts the image into a grid, and plays all of its cells.
    #[must_use]
    pub fn sheet(self, columns: u32, rows: u32) -> Self {
        Self { grid: [columns, rows], cells: 0..columns.saturating_mul(rows), ..self }
    }

    /// Stands it upright on its place, as a character or a tree.
    #[must_use]
    pub fn standing(self) -> Self {
        self.anchor(vec2(0.5, 1.0)).facing(Facing::Upright)
    }

    setters!(cells: Range<u32>, fps: f32, height: f32, anchor: Vec2, facing: Facing);
    setters!(color: Color, alpha_mode: AlphaMode);
    setters!(switch once, flipped, pixelated, lit);

    /// Plays these cells from the first, unless they are the ones that it has.
    pub fn play(&mut self, cells: Range<u32>) {
        if self.cells != cells {
            (self.cells, self.progress) = (cells, 0.0);
        }
    }

    /// Moves its animation on. A step that is not finite is passed over.
    pub fn advance(&mut self, seconds: f32) {
        let (progress, count) =
            (self.progress + seconds * self.fps, self.cells.len().max(1) as f32);
        if progress.is_finite() {
            self.progress =
                if self.once { progress.clamp(0.0, count) } else { progress.rem_euclid(count) };
        }
    }

    /// The cell that it shows.
    pub fn cell(&self) -> u32 {
        self.cells.start + (self.progress as u32).min(self.cells.len().saturating_sub(1) as u32)
    }

    /// Whether it plays [`once`](field@Self::once), and has shown its last cell for its time.
    pub fn is_finished(&self) -> bool {
        self.once && self.progress >= self.cells.len() as f32
    }

    /// Whether [`advance`](Self::advance) would change anything that shows.
    pub fn is_animating(&self) -> bool {
        self.fps != 0.0 && !self.is_finished() && (self.once || self.cells.len() > 1)
    }

    /// Looks for what would keep it from being drawn.
    ///
    /// # Errors
    /// If a number is out of range, or its cells are not those of its sheet.
    pub fn check(&self) -> Result<(), RenderError> {
        let limits = Limits("a sprite");
        limits.numbers("grid", &self.grid.map(|side| side as f32), 1.0..=4096.0)?;
        let (cells, count) = (&self.cells, self.grid[0] * self.grid[1]);
        if cells.is_empty() || cells.end > count {
            limits.refuse("cells", format_args!("are {cells:?}; use some of 0..{count}"))?;
        }
        limits.numbers("fps", &[self.fps], 0.0..=FAR)?;
        limits.numbers("progress", &[self.progress], 0.0..=f32::MAX)?;
        limits.numbers("height", &[self.height], 0.0..=FAR)?;
        limits.numbers("anchor", self.anchor.as_slice(), -FAR..=FAR)?;
        limits.colors("color", &[self.color])
    }
}

impl EffectFrame<'_> {
    /// Draws a sprite's present cell.
    pub fn sprite(&mut self, sprite: &WorldSprite, place: impl Placement) {
        let (matrix, &WorldSprite { grid, anchor, facing, .. }) = (place.to_matrix(), sprite);
        if !self.accepts(sprite.check().and(check_matrix(&matrix))) {
            return;
        }
        let (filter, inset) = if sprite.pixelated {
            (TextureFilter::Nearest, 0.01)
        } else {
            (TextureFilter::Linear, 0.5)
        };
        let texture = Texture::new(&sprite.image).filter(filter);
        let material = if sprite.lit { Material::lambert() } else { Material::basic() };
        let material = material.map(pattern::cell(texture, grid, sprite.cell(), inset));
        let material = material.color(sprite.color).alpha_mode(sprite.alpha_mode);
        let (image, way) = (&sprite.image, if sprite.flipped { -1.0 } else { 1.0 });
        let aspect = (image.width() * grid[1]) as f32 / (image.height() * grid[0]) as f32;
        let size = vec2(way * aspect, 1.0) * sprite.height;
        self.card(Card { material, size, anchor, facing, layer: 0 }, &matrix);
    }
}
