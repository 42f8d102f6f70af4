//! What can go wrong in this crate.

use std::fmt;
use std::io;
use std::path::PathBuf;

/// An error from loading, drawing or comparing. It prints as one line.
#[derive(Debug)]
#[non_exhaustive]
pub enum RenderError {
    /// A file could not be read.
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        cause: io::Error,
    },
    /// A file could not be written.
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        cause: io::Error,
    },
    /// An asset path was refused before anything was read.
    #[non_exhaustive]
    AssetPath {
        /// The path as it was given.
        path: String,
        /// The rule that it breaks.
        cause: &'static str,
    },
    /// A string is not a CSS colour.
    #[non_exhaustive]
    Color {
        /// The string.
        text: String,
    },
    /// An image is damaged, too large or of an unknown format.
    #[non_exhaustive]
    Image {
        /// The file, where there is one.
        file: Option<String>,
        /// What is wrong with it.
        cause: String,
    },
    /// A model is damaged, inconsistent or over the limits, or requires an unsupported extension.
    #[non_exhaustive]
    Model {
        /// The file, where there is one.
        file: Option<String>,
        /// What is wrong with it.
        cause: String,
    },
    /// A model has no clip, node or morph target of the name that was asked for.
    #[non_exhaustive]
    NotInModel {
        /// The model's file, where there is one.
        file: Option<String>,
        /// What was looked for: `"clip"`, `"node"`, `"morph target"` or `"material variant"`.
        kind: &'static str,
        /// The name that was asked for.
        name: String,
        /// The names that there are.
        known: Vec<String>,
    },
    /// A font file or a CSS font shorthand cannot be used.
    #[non_exhaustive]
    Font {
        /// The file or the shorthand, where there is one.
        name: Option<String>,
        /// What is wrong with it.
        cause: String,
    },
    /// A shader does not compile, or is given what it cannot take.
    #[non_exhaustive]
    Shader {
        /// The file, where there is one.
        file: Option<String>,
        /// The line and the column, each from 1, where the fault has a place.
        place: Option<(u32, u32)>,
        /// What is wrong.
        cause: String,
    },
    /// Custom vertex data is inconsistent.
    #[non_exhaustive]
    Mesh {
        /// What is wrong with it.
        cause: String,
    },
    /// Particles, a trail, a decal or another effect was given a number that it cannot use.
    #[non_exhaustive]
    Effect {
        /// What is wrong with it.
        cause: String,
    },
    /// A handle names nothing in the scene that it was given to.
    StaleHandle,
    /// A picture cannot have this size.
    #[non_exhaustive]
    PictureSize {
        /// In pixels.
        width: u32,
        /// In pixels.
        height: u32,
    },
    /// A picture was asked for before any was drawn.
    NothingDrawn,
    /// A name is not that of a built-in back end.
    #[non_exhaustive]
    UnknownBackend {
        /// The name.
        name: String,
    },
    /// A back end could not start or draw. Make one with [`RenderError::backend`].
    #[non_exhaustive]
    Backend {
        /// The back end.
        name: String,
        /// What went wrong.
        cause: String,
    },
    /// A picture does not match its golden image.
    #[non_exhaustive]
    Golden {
        /// The golden image.
        path: PathBuf,
        /// How they differ, and where to look.
        cause: String,
    },
    /// Something to be drawn holds NaN or infinity.
    #[non_exhaustive]
    NotFinite {
        /// Where the number is, such as `"a light's intensity"`.
        place: String,
    },
    /// None of a font's families has been added.
    #[non_exhaustive]
    UnknownFamily {
        /// The families that were asked for.
        family: String,
        /// The families that there are.
        known: Vec<String>,
    },
    /// A blend, layer, event or target was given a number or a node that it cannot use.
    #[non_exhaustive]
    Animation {
        /// What is wrong with it.
        cause: String,
    },
}

impl RenderError {
    /// The failure of the back end called `name`. Line breaks in `cause` become spaces.
    pub fn backend(name: &str, cause: impl fmt::Display) -> Self {
        let cause = cause.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        Self::Backend { name: name.into(), cause }
    }
}

impl fmt::Display for RenderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Read { path, cause } => write!(f, "cannot read {}: {cause}", path.display()),
            Self::Write { path, cause } => write!(f, "cannot write {}: {cause}", path.display()),
            Self::AssetPath { path, cause } => write!(
                f,
                "asset path {path:?} {cause}; name a file under the asset root, like \"images/coin.png\""
            ),
            Self::Color { text } => write!(
                f,
                "{text:?} is not a CSS colour; write one like \"crimson\", \"#dc143c\" or \"rgb(220 20 60)\""
            ),
            Self::Image { file: Some(file), cause } => write!(f, "bad image {file}: {cause}"),
            Self::Image { file: None, cause } => write!(f, "bad image: {cause}"),
            Self::Model { file: Some(file), cause } => write!(f, "bad model {file}: {cause}"),
            Self::Model { file: None, cause } => write!(f, "bad model: {cause}"),
            Self::NotInModel { file, kind, name, known } => {
                write!(f, "{} has no {kind} {name:?}; ", file.as_deref().unwrap_or("the model"))?;
                match known.len() {
                    0 => f.write_str("it has none"),
                    1..=20 => write!(f, "use one of {known:?}"),
                    all => write!(f, "use one of {:?} or {} more", &known[..20], all - 20),
                }
            }
            Self::Animation { cause } => write!(f, "cannot animate the model: {cause}"),
            Self::Font { name: Some(name), cause } => write!(f, "bad font {name:?}: {cause}"),
            Self::Font { name: None, cause } => write!(f, "bad font: {cause}"),
            Self::Shader { file, place, cause } => match (file, place) {
                (Some(file), Some((line, at))) => write!(f, "bad shader {file}:{line}:{at}: {cause}"),
                (Some(file), None) => write!(f, "bad shader {file}: {cause}"),
                (None, Some((line, at))) => write!(f, "bad shader, line {line}:{at}: {cause}"),
                (None, None) => write!(f, "bad shader: {cause}"),
            },
            Self::Effect { cause } => write!(f, "bad effect: {cause}"),
            Self::Mesh { cause } => write!(f, "bad mesh data: {cause}"),
            Self::StaleHandle => f.write_str(
                "the handle's object was removed, or is in another scene; add it to get a new handle",
            ),
            Self::PictureSize { width, height } => write!(
                f,
                "there can be no picture of {width}x{height} pixels; give each side 1 to 16384"
            ),
            Self::NothingDrawn => f.write_str("there is no picture yet; draw a frame first"),
            Self::UnknownBackend { name } => write!(
                f,
                "there is no back end called {name:?}; an option or PLAYHOUSE_BACKEND must be gpu, cpu or auto"
            ),
            Self::Backend { name, cause } => write!(f, "the {name} back end failed: {cause}"),
            Self::Golden { path, cause } => write!(f, "golden image {}: {cause}", path.display()),
            Self::NotFinite { place } => write!(
                f,
                "{place} is NaN or infinite, which cannot be drawn; give it finite numbers, and look for a division by zero"
            ),
            Self::UnknownFamily { family, .. } if let Some(feature) = crate::screen::left_out_by(family) => write!(
                f,
                "the font family {family:?} is left out of this program, so sans-serif is used; turn off the `{feature}` cargo feature"
            ),
            Self::UnknownFamily { family, known } => write!(
                f,
                "no font family {family:?} has been added, so sans-serif is used; add its file to the fonts, or use sans-serif, serif, monospace or one of {known:?}"
            ),
        }
    }
}

impl std::error::Error for RenderError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Read { cause, .. } | Self::Write { cause, .. } => Some(cause),
            _ => None,
        }
    }
}
