//! Words on the screen.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::fonts::Lettering;
use crate::{Color, Font};

/// Which part of each line sits on the text's position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TextAlign {
    /// Its left end.
    Left,
    /// Its middle.
    #[default]
    Center,
    /// Its right end.
    Right,
}

/// Which height of the text sits on its position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TextBaseline {
    /// The top of the first line's em square.
    Top,
    /// Halfway between top and bottom.
    #[default]
    Middle,
    /// The line that the first line's letters stand on.
    Alphabetic,
    /// The bottom of the last line's em square.
    Bottom,
}

/// Text on the screen, shaped for any script and direction. A newline starts another line.
///
/// ```
/// use playhouse_render::{Color, Font, Text};
///
/// let mut score = Text::new("Score 0").size(24.0).bold().top_left().outline(2.0, Color::BLACK);
/// score.text = format!("Score {}", 120);
/// let title = Text::new("The End").font(Font::parse("italic 48px serif")?).fill(Color::GOLD);
/// assert_eq!((score.font.weight, title.font.size), (700, 48.0));
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.Text"))]
pub struct Text {
    /// What it says. Only the first 100,000 bytes are drawn.
    pub text: String,
    /// The font, whose size is in logical units. Default: `16px sans-serif`.
    pub font: Font,
    /// The colour of the letters. Default: white.
    pub fill: Color,
    /// The horizontal alignment. Default: centre.
    pub align: TextAlign,
    /// The vertical alignment. Default: middle.
    pub baseline: TextBaseline,
    /// The width at which lines wrap, in logical units. A word that is wider breaks between
    /// grapheme clusters, and spaces at the end of a line take no room. Default: none.
    pub wrap: Option<f32>,
    /// Room added after each letter, in logical units. Default: 0.
    pub letter_spacing: f32,
    /// The colour of a border behind the letters. Default: none.
    pub outline: Option<Color>,
    /// How far that border reaches outside them, in logical units. Default: 1.
    pub outline_width: f32,
    /// Lower layers are drawn first. Default: 0.
    pub layer: i32,
    /// Whether it is drawn. Default: true.
    pub visible: bool,
    /// From 0 to 1. Default: 1.
    pub opacity: f32,
}

impl Default for Text {
    fn default() -> Self {
        Self::new("")
    }
}

impl Text {
    /// White 16-unit text, centred on its position.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            font: Font::default(),
            fill: Color::WHITE,
            align: TextAlign::Center,
            baseline: TextBaseline::Middle,
            wrap: None,
            letter_spacing: 0.0,
            outline: None,
            outline_width: 1.0,
            layer: 0,
            visible: true,
            opacity: 1.0,
        }
    }

    /// Sets the whole [`font`](field@Self::font).
    #[must_use]
    pub fn font(self, font: impl Into<Font>) -> Self {
        Self { font: font.into(), ..self }
    }

    /// Sets the font's size, in logical units.
    #[must_use]
    pub fn size(mut self, size: f32) -> Self {
        self.font.size = size;
        self
    }

    /// Sets the font's [`family`](field@Font::family).
    #[must_use]
    pub fn family(self, family: impl Into<Cow<'static, str>>) -> Self {
        Self { font: self.font.family(family), ..self }
    }

    /// Makes the font bold.
    #[must_use]
    pub fn bold(self) -> Self {
        Self { font: self.font.bold(), ..self }
    }

    /// Makes the font italic.
    #[must_use]
    pub fn italic(self) -> Self {
        Self { font: self.font.italic(), ..self }
    }

    /// Sets [`fill`](field@Self::fill).
    #[must_use]
    pub fn fill(self, fill: Color) -> Self {
        Self { fill, ..self }
    }

    /// Sets [`align`](field@Self::align).
    #[must_use]
    pub fn align(self, align: TextAlign) -> Self {
        Self { align, ..self }
    }

    /// Sets [`baseline`](field@Self::baseline).
    #[must_use]
    pub fn baseline(self, baseline: TextBaseline) -> Self {
        Self { baseline, ..self }
    }

    /// Puts the text's top left corner on its position.
    #[must_use]
    pub fn top_left(self) -> Self {
        self.align(TextAlign::Left).baseline(TextBaseline::Top)
    }

    /// Sets [`wrap`](field@Self::wrap).
    #[must_use]
    pub fn wrap(self, width: f32) -> Self {
        Self { wrap: Some(width), ..self }
    }

    /// Sets [`letter_spacing`](field@Self::letter_spacing).
    #[must_use]
    pub fn letter_spacing(self, letter_spacing: f32) -> Self {
        Self { letter_spacing, ..self }
    }

    /// Sets [`outline_width`](Self::outline_width) and [`outline`](field@Self::outline).
    #[must_use]
    pub fn outline(self, width: f32, color: Color) -> Self {
        Self { outline: Some(color), outline_width: width, ..self }
    }

    crate::drawable::setters!();

    pub(super) fn lettering(&self) -> Lettering<'_> {
        let Self { ref text, ref font, align, baseline, wrap, letter_spacing, .. } = *self;
        Lettering { text, font, align, baseline, wrap, letter_spacing }
    }
}
