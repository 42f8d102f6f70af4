//! The choice of a font, and the CSS shorthand for it.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::RenderError;

const DEFAULT_SIZE: f32 = 16.0;

/// A family, size, weight and slant. It parses from, prints as and serialises as the CSS shorthand.
///
/// ```
/// use playhouse_render::Font;
///
/// let font = Font::parse("italic bold 12pt/1.5 'Press Start 2P', monospace")?;
/// assert_eq!((font.size, font.weight, font.line_height), (16.0, 700, Some(1.5)));
/// assert_eq!(Font::serif(20.0).bold().to_string(), "bold 20px serif");
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Font {
    /// Family names in order of preference, with commas between: `sans-serif` (the default), `serif`,
    /// `monospace`, or any added to [`Fonts`](crate::Fonts). Case is ignored.
    pub family: Cow<'static, str>,
    /// The height of the em square, in logical units. Default: 16.
    pub size: f32,
    /// From 1 to 1000, where 400 (the default) is regular and 700 is bold.
    pub weight: u16,
    /// Whether it slants. Default: false.
    pub italic: bool,
    /// The distance from line to line, as a multiple of the size. Default: the family's own.
    pub line_height: Option<f32>,
}

impl Font {
    /// The default sans-serif family at this size.
    pub const fn sans(size: f32) -> Self {
        Self::generic("sans-serif", size)
    }

    /// The default serif family at this size.
    pub const fn serif(size: f32) -> Self {
        Self::generic("serif", size)
    }

    /// The default fixed-width family at this size.
    pub const fn monospace(size: f32) -> Self {
        Self::generic("monospace", size)
    }

    const fn generic(family: &'static str, size: f32) -> Self {
        Self { family: Cow::Borrowed(family), size, weight: 400, italic: false, line_height: None }
    }

    /// Sets [`family`](field@Self::family).
    #[must_use]
    pub fn family(self, family: impl Into<Cow<'static, str>>) -> Self {
        Self { family: family.into(), ..self }
    }

    /// Sets [`size`](field@Self::size).
    #[must_use]
    pub fn size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    /// Sets [`weight`](field@Self::weight).
    #[must_use]
    pub fn weight(self, weight: u16) -> Self {
        Self { weight, ..self }
    }

    /// Sets the weight to 700.
    #[must_use]
    pub fn bold(self) -> Self {
        self.weight(700)
    }

    /// Makes it slant.
    #[must_use]
    pub fn italic(self) -> Self {
        Self { italic: true, ..self }
    }

    /// Sets [`line_height`](field@Self::line_height).
    #[must_use]
    pub fn line_height(self, multiple: f32) -> Self {
        Self { line_height: Some(multiple), ..self }
    }

    /// Reads the CSS font shorthand: `[style] [weight] size[/line-height] family, ..`.
    ///
    /// A `px` is a logical unit, and relative sizes are measured against 16. `small-caps` and the
    /// width keywords are accepted and have no effect.
    ///
    /// # Errors
    /// If the size or the family is missing, or a word is not part of the shorthand.
    pub fn parse(css: &str) -> Result<Self, RenderError> {
        parse(css).map_err(|cause| RenderError::Font {
            name: Some(css.chars().take(80).collect()),
            cause: format!("{cause}; write one like \"bold 16px sans-serif\""),
        })
    }

    /// The names in `family`, without quotes.
    pub(super) fn families(&self) -> impl Iterator<Item = &str> {
        let mut quote = None;
        let separates = move |c: char| {
            match quote {
                None if matches!(c, '"' | '\'') => quote = Some(c),
                Some(open) if c == open => quote = None,
                _ => {}
            }
            c == ',' && quote.is_none()
        };
        self.family.split(separates).map(|name| name.trim().trim_matches(['"', '\'']))
    }
}

/// Takes the next word off `rest`, ending at a space or a slash.
fn word(rest: &mut &str) -> String {
    let text = rest.trim_start();
    let end = text.find(|c: char| c.is_whitespace() || c == '/').unwrap_or(text.len());
    *rest = text[end..].trim_start();
    text[..end].to_ascii_lowercase()
}

fn number(text: &str) -> Option<f32> {
    text.parse().ok().filter(|value: &f32| value.is_finite() && *value >= 0.0)
}

/// A CSS length in logical units, where an `em` is `em` of them.
fn length(word: &str, em: f32) -> Option<f32> {
    let units = [
        ("px", 1.0),
        ("pt", 96.0 / 72.0),
        ("pc", 16.0),
        ("in", 96.0),
        ("cm", 96.0 / 2.54),
        ("mm", 96.0 / 25.4),
        ("rem", DEFAULT_SIZE),
        ("em", em),
        ("%", em / 100.0),
    ];
    let sized = |&(unit, size): &(&str, f32)| Some(number(word.strip_suffix(unit)?)? * size);
    units.iter().find_map(sized).filter(|length| length.is_finite())
}

fn parse(css: &str) -> Result<Font, String> {
    let (mut font, mut rest) = (Font::default(), css);
    font.size = loop {
        let word = word(&mut rest);
        match word.as_str() {
            "italic" | "oblique" => font.italic = true,
            "bold" | "bolder" => font.weight = 700,
            "lighter" => font.weight = 100,
            "normal" | "small-caps" => {}
            "xx-small" => break 9.0,
            "x-small" => break 10.0,
            "small" | "smaller" => break 13.0,
            "medium" => break DEFAULT_SIZE,
            "large" | "larger" => break 18.0,
            "x-large" => break 24.0,
            "xx-large" => break 32.0,
            "xxx-large" => break 48.0,
            "" => return Err("it has no size".into()),
            width if width.ends_with("condensed") || width.ends_with("expanded") => {}
            angle if font.italic && angle.ends_with("deg") => {}
            other => match (length(other, DEFAULT_SIZE), number(other)) {
                (Some(size), _) => break size,
                (_, Some(weight @ 1.0..=1000.0)) => font.weight = weight as u16,
                _ => {
                    let other: String = other.chars().take(40).collect();
                    return Err(format!("{other:?} stands where a size with its unit should"));
                }
            },
        }
    };
    if let Some(after) = rest.strip_prefix('/') {
        rest = after;
        let word = word(&mut rest);
        if word != "normal" {
            let multiple = number(&word).or_else(|| Some(length(&word, font.size)? / font.size));
            let multiple = multiple.filter(|multiple| multiple.is_finite());
            font.line_height = Some(multiple.ok_or("its line height is not a length")?);
        }
    }
    match rest.trim() {
        "" => Err("it has no family".into()),
        family => Ok(font.family(family.to_owned())),
    }
}

impl Default for Font {
    fn default() -> Self {
        Self::sans(DEFAULT_SIZE)
    }
}

/// The default family at this size.
impl From<f32> for Font {
    fn from(size: f32) -> Self {
        Self::sans(size)
    }
}

impl From<&Font> for Font {
    fn from(font: &Font) -> Self {
        font.clone()
    }
}

impl FromStr for Font {
    type Err = RenderError;

    fn from_str(css: &str) -> Result<Self, RenderError> {
        Self::parse(css)
    }
}

/// Always a shorthand that parses: a field that is out of range prints as the value it is drawn with.
impl fmt::Display for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let usable = |value: &f32| value.is_finite() && *value >= 0.0;
        if self.italic {
            f.write_str("italic ")?;
        }
        match self.weight.clamp(1, 1000) {
            400 => {}
            700 => f.write_str("bold ")?,
            weight => write!(f, "{weight} ")?,
        }
        write!(f, "{}px", Some(self.size).filter(usable).unwrap_or(0.0))?;
        if let Some(multiple) = self.line_height.filter(usable) {
            write!(f, "/{multiple}")?;
        }
        match self.family.trim() {
            "" => f.write_str(" sans-serif"),
            family if family.starts_with('/') => write!(f, " \"{family}\""),
            family => write!(f, " {family}"),
        }
    }
}

impl Serialize for Font {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Font {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
