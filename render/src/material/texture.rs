//! An image with the rules for laying it on a surface.

use playhouse_math::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::Image;

/// What a texture shows outside the coordinates 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wrap {
    /// The nearest edge of the image.
    #[default]
    Clamp,
    /// The image again.
    Repeat,
    /// The image again, flipped each time.
    Mirror,
}

/// How neighbouring texels, or neighbouring mip levels, are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TextureFilter {
    /// The nearest one alone: crisp pixel art.
    Nearest,
    /// A weighted mean: smooth.
    #[default]
    Linear,
}

/// Which of a mesh's texture coordinates a texture follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UvSet {
    /// [`MeshData::uvs`](crate::MeshData#structfield.uvs).
    #[default]
    First,
    /// [`MeshData::uvs1`](crate::MeshData::uvs1).
    Second,
}

/// How a texture's image is read. The default is clamped and trilinear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Sampler {
    /// Beyond the left and right edges.
    pub wrap_u: Wrap,
    /// Beyond the top and bottom edges.
    pub wrap_v: Wrap,
    /// Where a texel is larger than a pixel.
    pub mag_filter: TextureFilter,
    /// Where a texel is smaller than a pixel.
    pub min_filter: TextureFilter,
    /// Between mip levels; `None` reads only the full-size image.
    pub mip_filter: Option<TextureFilter>,
}

impl Default for Sampler {
    fn default() -> Self {
        Self {
            wrap_u: Wrap::Clamp,
            wrap_v: Wrap::Clamp,
            mag_filter: TextureFilter::Linear,
            min_filter: TextureFilter::Linear,
            mip_filter: Some(TextureFilter::Linear),
        }
    }
}

/// One map of a [`Material`](crate::Material). An [`Image`] converts into one.
///
/// Coordinates are scaled, then rotated, then offset, as in glTF's `KHR_texture_transform`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Texture {
    /// The picture.
    pub image: Image,
    /// Wrapping and filtering.
    #[serde(default)]
    pub sampler: Sampler,
    /// The coordinates that it follows. Default: the first set.
    #[serde(default)]
    pub uv_set: UvSet,
    /// Added to the coordinates. Default: zero.
    #[serde(default)]
    pub offset: Vec2,
    /// Turns the coordinates anticlockwise about (0, 0), in radians. Default: 0.
    #[serde(default)]
    pub rotation: f32,
    /// Multiplies the coordinates. Default: (1, 1).
    #[serde(default = "unscaled")]
    pub scale: Vec2,
}

fn unscaled() -> Vec2 {
    vec2(1.0, 1.0)
}

impl Texture {
    /// The whole image, once, smoothly filtered.
    pub fn new(image: impl Into<Image>) -> Self {
        Self {
            image: image.into(),
            sampler: Sampler::default(),
            uv_set: UvSet::First,
            offset: Vec2::zeros(),
            rotation: 0.0,
            scale: unscaled(),
        }
    }

    /// Tiles the image this many times across and down.
    #[must_use]
    pub fn repeat(mut self, across: f32, down: f32) -> Self {
        self.scale = vec2(across, down);
        self.wrap(Wrap::Repeat)
    }

    /// Sets the wrapping in both directions.
    #[must_use]
    pub fn wrap(mut self, wrap: Wrap) -> Self {
        (self.sampler.wrap_u, self.sampler.wrap_v) = (wrap, wrap);
        self
    }

    /// Sets the filter between texels, near and far.
    #[must_use]
    pub fn filter(mut self, filter: TextureFilter) -> Self {
        (self.sampler.mag_filter, self.sampler.min_filter) = (filter, filter);
        self
    }

    /// Sets what is added to the coordinates.
    #[must_use]
    pub fn offset(mut self, u: f32, v: f32) -> Self {
        self.offset = vec2(u, v);
        self
    }

    /// Sets the rotation of the coordinates, in radians.
    #[must_use]
    pub fn rotation(mut self, radians: f32) -> Self {
        self.rotation = radians;
        self
    }

    /// Sets which coordinates the texture follows.
    #[must_use]
    pub fn uv_set(mut self, uv_set: UvSet) -> Self {
        self.uv_set = uv_set;
        self
    }
}

impl From<Image> for Texture {
    fn from(image: Image) -> Self {
        Self::new(image)
    }
}

impl From<&Image> for Texture {
    fn from(image: &Image) -> Self {
        Self::new(image.clone())
    }
}
