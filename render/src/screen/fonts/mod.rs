//! Fonts: the embedded ones, the game's own, choosing among them, and shaping text.

mod embedded;
mod face;
mod font;
mod layout;
mod library;
mod wrap;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use embedded::left_out_by;
pub(super) use face::Styled;
pub use font::Font;
pub use layout::TextMetrics;
pub(super) use layout::{Layout, Lettering};

use crate::asset::read_file;
use crate::{RenderError, Text};
use face::Face;
use library::Library;

/// The fonts that text can use. Clones share one set.
///
/// It starts with DejaVu Sans, Serif and Sans Mono, each regular, bold, italic and bold italic, less
/// any that the features `without-serif`, `without-monospace`, `without-bold` and `without-italics`
/// leave out. They are part of the program and are first read when text is shaped. The machine's
/// fonts are never used, so text looks the same everywhere.
///
/// ```
/// use playhouse_render::{Fonts, Text};
///
/// let fonts = Fonts::new();
/// let narrow = fonts.measure(&Text::new("iii"));
/// assert!(narrow.width < fonts.measure(&Text::new("iii").family("monospace")).width);
/// ```
#[derive(Clone, Default)]
pub struct Fonts(Arc<Mutex<Library>>);

impl Fonts {
    /// The embedded fonts alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a TrueType or OpenType font or collection, and returns the family name that selects it.
    ///
    /// It replaces any added before with the same family, weight and slant. It also becomes a
    /// fallback for characters that other fonts lack.
    ///
    /// # Errors
    /// If the bytes are not a whole font.
    pub fn add(&self, file: impl Into<Vec<u8>>) -> Result<String, RenderError> {
        self.insert(file.into(), None, None)
    }

    /// Like [`add`](Self::add), under a family name of your choice. `sans-serif` makes it the default.
    ///
    /// # Errors
    /// If the bytes are not a whole font.
    pub fn add_as(&self, family: &str, file: impl Into<Vec<u8>>) -> Result<(), RenderError> {
        self.insert(file.into(), Some(family), Some(family.into())).map(drop)
    }

    /// Like [`add`](Self::add), from a file.
    ///
    /// # Errors
    /// If the file cannot be read or is not a whole font.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<String, RenderError> {
        let path = path.as_ref();
        self.insert(read_file(path)?, None, Some(path.display().to_string()))
    }

    fn insert(
        &self,
        file: Vec<u8>,
        family: Option<&str>,
        name: Option<String>,
    ) -> Result<String, RenderError> {
        let faces = Face::read(file, family).map_err(|cause| RenderError::Font { name, cause })?;
        let family = faces[0].family.clone();
        self.library().add(faces);
        Ok(family)
    }

    /// The names of all the families: the game's in the order added, then the embedded ones.
    pub fn families(&self) -> Vec<String> {
        self.library().families()
    }

    /// Checks that at least one of a font's families is here, as shaping does before it warns and
    /// falls back on `sans-serif`.
    ///
    /// # Errors
    /// If none is. The error lists those that are.
    pub fn check_family(&self, font: &Font) -> Result<(), RenderError> {
        self.library().check_family(font)
    }

    /// The size that `text` has when drawn. This shapes it anew; while drawing,
    /// [`Canvas::measure_text`](crate::Canvas::measure_text) is cached.
    pub fn measure(&self, text: &Text) -> TextMetrics {
        let lettering = text.lettering();
        self.shape(&lettering).map(|layout| layout.metrics(&lettering)).unwrap_or_default()
    }

    pub(super) fn shape(&self, lettering: &Lettering<'_>) -> Option<Layout> {
        self.library().shape(lettering)
    }

    /// A number that is different for every different set of fonts.
    pub(crate) fn edition(&self) -> u64 {
        self.library().edition
    }

    fn library(&self) -> MutexGuard<'_, Library> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Fonts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Fonts").field(&self.families()).finish()
    }
}
