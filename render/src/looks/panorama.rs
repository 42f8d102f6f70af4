//! A picture of every direction.

use std::f32::consts::{PI, TAU};
use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use playhouse_math::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::octahedral::{pack, unpack};
use super::{Octahedral, Prefiltered, SkyMaps, radiance};
use crate::asset::scope::{self, Saved};
use crate::asset::{Shared, normalize_path, read_file};
use crate::{AssetSource, Color, Image, RenderError};

/// An equirectangular picture for a [`Sky`](super::Sky): a Radiance file (`.hdr`), which holds
/// light far brighter than white, or an ordinary [`Image`].
///
/// Its top row is straight up, its middle is towards +X, and +Z is to the right of that. Cloning is
/// cheap, and it is saved as an image is: by its asset path if it has one, and otherwise whole.
///
/// ```
/// use playhouse_render::looks::{Panorama, Sky};
/// use playhouse_render::{Color, Image};
///
/// let dusk = Image::from_fn(64, 32, |_, y| Color::NAVY.lerp(Color::ORANGE, y as f32 / 31.0))?;
/// let sky = Sky::panorama(&Panorama::from_image(&dusk)?).intensity(2.0);
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
#[derive(Clone)]
pub struct Panorama(Shared<Content>);

struct Content {
    file: Arc<[u8]>,
    texels: Texels,
    /// Each is made when a picture first needs it.
    light: OnceLock<Arc<Prefiltered>>,
    picture: OnceLock<Arc<Octahedral>>,
}

/// Packed light, in rows from the top.
struct Texels {
    width: usize,
    height: usize,
    words: Vec<u32>,
}

impl Panorama {
    /// The greatest width; the height may be half of it.
    pub const MAX_WIDTH: u32 = 16_384;

    /// Reads a Radiance file or an ordinary image, whatever its name ends in. It has no asset path:
    /// [`AssetSource::panorama`] gives one.
    ///
    /// # Errors
    /// If the file is missing, damaged, of another format, empty or too large.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, RenderError> {
        let path = path.as_ref();
        Self::decode(&read_file(path)?, Some(&path.display().to_string()))
    }

    /// Decodes the bytes of a Radiance file or of an ordinary image.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RenderError> {
        Self::decode(bytes, None)
    }

    /// A copy of an image as it is now, without its alpha.
    ///
    /// # Errors
    /// If it is empty or too large.
    pub fn from_image(image: &Image) -> Result<Self, RenderError> {
        Self::from_bytes(&image.to_png()?)
    }

    pub(crate) fn from_source<S: AssetSource + ?Sized>(
        source: &S,
        path: &str,
    ) -> Result<Self, RenderError> {
        let path = normalize_path(path)?;
        Ok(Self(Self::decode(&source.bytes(&path)?, Some(&path))?.0.with_path(&path)))
    }

    fn decode(bytes: &[u8], file: Option<&str>) -> Result<Self, RenderError> {
        let bad = |cause| RenderError::Image { file: file.map(Into::into), cause };
        let (width, height, words) = if radiance::is_radiance(bytes) {
            radiance::decode(bytes, pack).map_err(bad)?
        } else if bytes.starts_with(b"v/1\x01") {
            return Err(bad("its format is OpenEXR; convert it to Radiance (.hdr)".into()));
        } else {
            let pixels = Image::decode(bytes, file)?.pixels();
            let (width, height) = (pixels.width() as usize, pixels.height() as usize);
            Self::check_size(width, height).map_err(bad)?;
            let linear: [f32; 256] =
                std::array::from_fn(|byte| Color::rgb8(byte as u8, 0, 0).to_linear()[0]);
            let light = |rgba: &[u8; 4]| Vec3::from_fn(|at, _| linear[usize::from(rgba[at])]);
            (width, height, pixels.rgba().iter().map(light).map(pack).collect())
        };
        let (texels, light, picture) =
            (Texels { width, height, words }, OnceLock::new(), OnceLock::new());
        Ok(Self(Shared::new(Content { file: bytes.into(), texels, light, picture })))
    }

    pub(super) fn check_size(width: usize, height: usize) -> Result<(), String> {
        let most = Self::MAX_WIDTH as usize;
        if (1..=most).contains(&width) && (1..=most / 2).contains(&height) {
            return Ok(());
        }
        Err(format!(
            "a panorama may be from 1x1 to {most}x{}, and this is {width}x{height}; resize it",
            most / 2
        ))
    }

    /// Gives this panorama the picture of `new`, for every holder. Its asset path stays.
    pub fn replace(&self, new: &Panorama) {
        self.0.replace(new.0.get());
    }

    /// The path under the asset root that it is saved as, if it has one.
    pub fn asset_path(&self) -> Option<&str> {
        self.0.path()
    }

    pub(crate) fn maps(&self, visible: bool) -> SkyMaps {
        let content = self.0.get();
        let Content { texels, light, picture, .. } = &*content;
        let light = light.get_or_init(|| {
            let mut small = None;
            while small.as_ref().unwrap_or(texels).width > 3 * Prefiltered::FINE {
                small = Some(Texels::halved(small.as_ref().unwrap_or(texels)));
            }
            let texels = small.as_ref().unwrap_or(texels);
            let side = if texels.width > 256 { Prefiltered::FINE } else { Prefiltered::COARSE };
            Arc::new(Prefiltered::new(side, 2 * side, &|direction| texels.light(direction)))
        });
        let picture = visible.then(|| {
            let side = texels.width.clamp(256, 2048);
            let make = || Octahedral::from_fn(side, &|direction| texels.light(direction));
            Arc::clone(picture.get_or_init(|| Arc::new(make())))
        });
        SkyMaps { light: Arc::clone(light), picture }
    }
}

impl Texels {
    fn get(&self, x: usize, y: usize) -> Vec3 {
        let x = if x >= self.width { x % self.width } else { x };
        unpack(self.words[y.min(self.height - 1) * self.width + x])
    }

    fn halved(&self) -> Self {
        let (width, height) = (self.width / 2, self.height.div_ceil(2));
        let mean = |at: usize| {
            let (x, y) = (at % width * 2, at / width * 2);
            let pair = |y: usize| self.get(x, y) + self.get(x + 1, y);
            pack((pair(y) + pair(y + 1)) / 4.0)
        };
        Self { width, height, words: (0..width * height).map(mean).collect() }
    }

    fn light(&self, direction: Vec3) -> Vec3 {
        let x = (libm::atan2f(direction.z, direction.x) / TAU + 0.5) * self.width as f32 + 0.5;
        let y = libm::acosf(direction.y.clamp(-1.0, 1.0)) / PI * self.height as f32 - 0.5;
        let (right, top) = (x as usize, y.max(0.0) as usize);
        let left = right.checked_sub(1).unwrap_or(self.width - 1);
        let row = |y: usize| self.get(left, y).lerp(&self.get(right, y), x - right as f32);
        row(top).lerp(&row(top + 1), y.max(0.0) - top as f32)
    }
}

impl PartialEq for Panorama {
    fn eq(&self, other: &Self) -> bool {
        self.0.id() == other.0.id() || self.0.get().file == other.0.get().file
    }
}

impl fmt::Debug for Panorama {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Texels { width, height, .. } = self.0.get().texels;
        write!(f, "Panorama({width}x{height}")?;
        self.asset_path().map_or(Ok(()), |path| write!(f, ", {path:?}"))?;
        f.write_str(")")
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct InlinePanorama {
    #[serde(with = "crate::asset::blob")]
    file: Arc<[u8]>,
}

impl Saved for Panorama {
    const KIND: &'static str = "panorama";
    type Inline = InlinePanorama;

    fn address(&self) -> usize {
        self.0.address()
    }

    fn to_inline(&self) -> Result<InlinePanorama, RenderError> {
        Ok(InlinePanorama { file: Arc::clone(&self.0.get().file) })
    }

    fn from_inline(inline: InlinePanorama) -> Result<Self, RenderError> {
        Self::from_bytes(&inline.file)
    }

    fn saved_path(&self) -> Option<&str> {
        self.asset_path()
    }

    fn from_path(source: &dyn AssetSource, path: &str) -> Result<Self, RenderError> {
        source.panorama(&normalize_path(path)?)
    }
}

impl Serialize for Panorama {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        scope::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Panorama {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        scope::deserialize(deserializer)
    }
}
