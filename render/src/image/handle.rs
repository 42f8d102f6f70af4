//! The shared image handle.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, fs};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::decode::decode;
use super::orientation::upright;
use super::pixels::{Bitmap, Pixels, byte_count};
use crate::asset::scope::{self, Saved};
use crate::asset::{Shared, normalize_path, read_file};
use crate::{AssetId, AssetSource, AssetWatch, Color, RenderError};

/// A picture in 8-bit sRGB with straight alpha: a texture, a sprite or a screenshot.
///
/// Cloning is cheap and gives another handle to the same picture, so [`replace`](Self::replace) and
/// [`edit`](Self::edit) show wherever it is used. `==` compares pixels, and [`id`](Self::id) tells
/// handles apart. An image with an [asset path](Self::asset_path) is saved as that path, and any
/// other with its pixels; see [`with_assets`](crate::with_assets).
///
/// ```
/// use playhouse_render::{Color, Image};
///
/// let board = Image::from_fn(8, 8, |x, y| [Color::WHITE, Color::BLACK][(x + y) as usize % 2])?;
/// let decoded = Image::from_bytes(&board.to_png()?)?;
/// assert_eq!(decoded.pixel(1, 0), Some(Color::BLACK));
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
#[derive(Clone)]
pub struct Image(Shared<Bitmap>);

impl Image {
    /// The greatest width or height.
    pub const MAX_SIDE: u32 = 65_535;

    /// The greatest number of pixels: 16,384 squared, or 1 GiB.
    pub const MAX_PIXELS: u64 = 1 << 28;

    /// Reads a PNG or JPEG file, whatever its name ends in. The `packed-models` feature adds WebP,
    /// and `ktx2` adds KTX2 files of Basis Universal data.
    ///
    /// Every colour type and bit depth becomes 8-bit RGBA, and an Exif orientation is applied.
    /// Colour profiles are ignored. The image has no asset path: [`AssetRoot`](crate::AssetRoot)
    /// gives one.
    ///
    /// # Errors
    /// If the file is missing, truncated, damaged, of another format, or over the limits.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, RenderError> {
        let path = path.as_ref();
        Self::decode(&read_file(path)?, Some(&path.display().to_string()))
    }

    /// Decodes the bytes of a file that [`load`](Self::load) could read.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RenderError> {
        Self::decode(bytes, None)
    }

    /// Decodes a file, calling it `file` in errors.
    pub(crate) fn decode(bytes: &[u8], file: Option<&str>) -> Result<Self, RenderError> {
        let bitmap = upright(stored(bytes, file)?);
        Ok(Self(Shared::new(Bitmap { file: Arc::<[u8]>::from(bytes).into(), ..bitmap })))
    }

    /// Decodes a file without applying its Exif orientation.
    pub(crate) fn decode_as_stored(bytes: &[u8], file: Option<&str>) -> Result<Self, RenderError> {
        let mut bitmap = stored(bytes, file)?;
        // A file that asks to be turned would come back from a save turned.
        if bitmap.orientation.take().is_none() {
            bitmap.file = Arc::<[u8]>::from(bytes).into();
        }
        Ok(Self(Shared::new(bitmap)))
    }

    /// Whether an Exif orientation was applied to it.
    pub(crate) fn was_turned(&self) -> bool {
        self.0.get().orientation.is_some()
    }

    /// An image from four bytes a pixel (sRGB and straight alpha), in rows from the top left.
    ///
    /// # Errors
    /// If the size is over the limits or is not that of `rgba`.
    pub fn from_rgba(width: u32, height: u32, rgba: Vec<u8>) -> Result<Self, RenderError> {
        match byte_count(width, height).map_err(bad)? {
            count if count == rgba.len() => Ok(Self::from_checked(width, height, rgba)),
            count => Err(bad(format!(
                "{width}x{height} needs {count} bytes of RGBA, but {} were given",
                rgba.len()
            ))),
        }
    }

    pub(crate) fn check_size(width: u32, height: u32) -> Result<(), RenderError> {
        byte_count(width, height).map(drop).map_err(bad)
    }

    pub(super) fn from_checked(width: u32, height: u32, rgba: Vec<u8>) -> Self {
        Self(Shared::new(Bitmap::new(width, height, rgba)))
    }

    /// An image of one colour.
    ///
    /// # Errors
    /// If the size is over the limits.
    pub fn filled(width: u32, height: u32, color: Color) -> Result<Self, RenderError> {
        let pixels = byte_count(width, height).map_err(bad)? / 4;
        Ok(Self::from_checked(width, height, color.to_rgba8().repeat(pixels)))
    }

    /// An image whose pixel at column `x` of row `y` is `color(x, y)`.
    ///
    /// # Errors
    /// If the size is over the limits.
    pub fn from_fn(
        width: u32,
        height: u32,
        mut color: impl FnMut(u32, u32) -> Color,
    ) -> Result<Self, RenderError> {
        let mut rgba = Vec::with_capacity(byte_count(width, height).map_err(bad)?);
        for y in 0..height {
            (0..width).for_each(|x| rgba.extend(color(x, y).to_rgba8()));
        }
        Ok(Self::from_checked(width, height, rgba))
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.0.get().width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.0.get().height
    }

    /// The colour at column `x` of row `y`, or `None` outside the image.
    pub fn pixel(&self, x: u32, y: u32) -> Option<Color> {
        self.pixels().get(x, y)
    }

    /// All the pixels as they are now, without a copy.
    pub fn pixels(&self) -> Pixels {
        let (bitmap, version) = self.0.snapshot();
        Pixels { bitmap, version }
    }

    /// A new image of another size. Shrinking averages pixels, and enlarging repeats them.
    ///
    /// # Errors
    /// If the size is over the limits.
    pub fn resized(&self, width: u32, height: u32) -> Result<Self, RenderError> {
        let pixels = self.pixels();
        if byte_count(width, height).map_err(bad)? == 0 || pixels.is_empty() {
            return Self::filled(width, height, Color::TRANSPARENT);
        }
        Ok(Self::from_checked(width, height, pixels.resampled(width, height)))
    }

    /// Gives this image the size and pixels of `new`, for every holder. Its id and asset path stay.
    pub fn replace(&self, new: &Image) {
        self.0.replace(new.0.get());
    }

    /// Changes the pixels, given as `[r, g, b, a]` in rows from the top left, for every holder.
    pub fn edit(&self, change: impl FnOnce(&mut [[u8; 4]])) {
        let old = self.0.get();
        let mut new = Bitmap::new(old.width, old.height, old.rgba.clone());
        change(new.rgba.as_chunks_mut().0);
        self.0.replace(Arc::new(new));
    }

    /// The identity that clones of this handle share.
    pub fn id(&self) -> AssetId {
        self.0.id()
    }

    /// How many times the pixels have been replaced or edited.
    pub fn version(&self) -> u64 {
        self.0.version()
    }

    /// A way for a cache to learn that the last handle has gone.
    pub fn watch(&self) -> AssetWatch {
        self.0.watch()
    }

    /// The path under the asset root that this image is saved as, if it has one.
    pub fn asset_path(&self) -> Option<&str> {
        self.0.path()
    }

    /// A separate image with these pixels, which is saved as `path`.
    ///
    /// # Errors
    /// As [`AssetRoot::normalize`](crate::AssetRoot::normalize).
    pub fn with_asset_path(&self, path: &str) -> Result<Self, RenderError> {
        Ok(Self(self.0.with_path(&normalize_path(path)?)))
    }

    /// The bytes of a PNG file of this image.
    ///
    /// # Errors
    /// If the image has no pixels.
    pub fn to_png(&self) -> Result<Vec<u8>, RenderError> {
        self.0.get().to_png()
    }

    /// Writes a PNG file, making its folder if need be.
    ///
    /// # Errors
    /// If the image has no pixels or the file cannot be written.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), RenderError> {
        let (path, png) = (path.as_ref(), self.to_png()?);
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(path, png))
            .map_err(|cause| RenderError::Write { path: path.into(), cause })
    }
}

fn stored(bytes: &[u8], file: Option<&str>) -> Result<Bitmap, RenderError> {
    decode(bytes).map_err(|cause| RenderError::Image { file: file.map(Into::into), cause })
}

fn bad(cause: String) -> RenderError {
    RenderError::Image { file: None, cause }
}

/// An image with no pixels, which draws nothing.
impl Default for Image {
    fn default() -> Self {
        Self::from_checked(0, 0, Vec::new())
    }
}

impl From<&Image> for Image {
    /// Another handle to the same pixels.
    fn from(image: &Image) -> Self {
        image.clone()
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        if self.id() == other.id() {
            return true;
        }
        let (a, b) = (self.0.get(), other.0.get());
        Arc::ptr_eq(&a, &b) || (a.width, a.height, &a.rgba) == (b.width, b.height, &b.rgba)
    }
}

impl Eq for Image {}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{}", self.width(), self.height())?;
        self.asset_path().map_or(Ok(()), |path| write!(f, ", {path:?}"))?;
        f.write_str(")")
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct InlineImage {
    width: u32,
    height: u32,
    /// An image file, or nothing for an image with no pixels.
    #[serde(with = "crate::asset::blob")]
    file: Arc<[u8]>,
}

impl Saved for Image {
    const KIND: &'static str = "image";
    type Inline = InlineImage;

    fn address(&self) -> usize {
        self.0.address()
    }

    fn to_inline(&self) -> Result<InlineImage, RenderError> {
        let bitmap = self.0.get();
        if bitmap.file.get().is_none() && !bitmap.rgba.is_empty() {
            _ = bitmap.file.set(bitmap.to_png()?.into());
        }
        let file = bitmap.file.get().cloned().unwrap_or_default();
        Ok(InlineImage { width: bitmap.width, height: bitmap.height, file })
    }

    fn from_inline(InlineImage { width, height, file }: InlineImage) -> Result<Self, RenderError> {
        if file.is_empty() {
            return Self::from_rgba(width, height, Vec::new());
        }
        let image = Self::from_bytes(&file)?;
        if (image.width(), image.height()) != (width, height) {
            return Err(bad(format!("{image:?} was saved as {width}x{height}")));
        }
        Ok(image)
    }

    fn saved_path(&self) -> Option<&str> {
        self.asset_path()
    }

    fn from_path(source: &dyn AssetSource, path: &str) -> Result<Self, RenderError> {
        source.image(&normalize_path(path)?)
    }
}

impl Serialize for Image {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        scope::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Image {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        scope::deserialize(deserializer)
    }
}
