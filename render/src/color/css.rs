//! A colour's text form, which is also its serialised form.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Color;
use crate::RenderError;

/// Longer than any colour that this crate prints, and short enough to bound `calc()` nesting.
const LONGEST: usize = 400;

impl Color {
    /// Reads a CSS colour: a name, `#rgb`, `#rgba`, `#rrggbb`, `#rrggbbaa`, `rgb()`, `hsl()`,
    /// `hwb()`, `lab()`, `lch()`, `oklab()`, `oklch()` or `color()`.
    ///
    /// # Errors
    /// If the text is none of these.
    pub fn parse(text: &str) -> Result<Self, RenderError> {
        let general = || {
            let parsed = csscolorparser::parse(text).ok()?.clamp();
            Some(Self::rgba(parsed.r, parsed.g, parsed.b, parsed.a))
        };
        // The parser would take hexadecimal digits without a `#`, and so words like "bad".
        (text.len() <= LONGEST && !text.trim().chars().all(|c| c.is_ascii_hexdigit()))
            .then(|| parse_exact(text).or_else(general))
            .flatten()
            .filter(|color| color.to_array().iter().all(|channel| channel.is_finite()))
            .ok_or_else(|| RenderError::Color { text: text.chars().take(60).collect() })
    }
}

/// Reads the `color(srgb ..)` form that `Display` writes, keeping every bit and any channel above 1.
fn parse_exact(text: &str) -> Option<Color> {
    let inside = text.strip_prefix("color(srgb ")?.strip_suffix(')')?;
    let (channels, alpha) = inside.split_once('/').unwrap_or((inside, "1"));
    let mut channels = channels.split_ascii_whitespace();
    let mut next = || channels.next()?.parse().ok();
    let color = Color::rgba(next()?, next()?, next()?, alpha.trim().parse().ok()?);
    channels.next().is_none().then_some(color)
}

impl FromStr for Color {
    type Err = RenderError;

    fn from_str(text: &str) -> Result<Self, RenderError> {
        Self::parse(text)
    }
}

/// Hexadecimal where that is exact, and `color(srgb ..)` otherwise. A non-finite channel prints as 0.
impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let channels = self.to_array().map(|value| if value.is_finite() { value } else { 0.0 });
        let [r, g, b, a] = channels;
        let bytes = Self::rgba(r, g, b, a).to_rgba8();
        if Self::from(bytes).to_array().map(f32::to_bits) == channels.map(f32::to_bits) {
            match u32::from_be_bytes(bytes) {
                all if bytes[3] == 255 => write!(f, "#{:06x}", all >> 8),
                all => write!(f, "#{all:08x}"),
            }
        } else if a == 1.0 {
            write!(f, "color(srgb {r} {g} {b})")
        } else {
            write!(f, "color(srgb {r} {g} {b} / {a})")
        }
    }
}

impl fmt::Debug for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.to_array().iter().all(|channel| channel.is_finite()) {
            fmt::Display::fmt(self, f)
        } else {
            write!(f, "Color{:?}", self.to_array())
        }
    }
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Css;
        impl de::Visitor<'_> for Css {
            type Value = Color;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a CSS colour such as \"#dc143c\"")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Color, E> {
                Color::parse(text).map_err(E::custom)
            }
        }
        deserializer.deserialize_str(Css)
    }
}

/// The inspector shows a colour as CSS, and takes any CSS colour for it.
#[cfg(feature = "components")]
impl playhouse_components::Field for Color {
    fn to_value(&self) -> playhouse_components::FieldValue {
        playhouse_components::FieldValue::Opaque(format!("{self:?}"))
    }

    fn from_value(value: &playhouse_components::FieldValue) -> playhouse_components::Result<Self> {
        match value {
            playhouse_components::FieldValue::Text(css) => Ok(Self::parse(css)?),
            other => Err(format!("{other} is not a colour; write one as CSS does").into()),
        }
    }
}
