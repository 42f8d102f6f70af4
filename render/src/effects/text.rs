//! Words in the world.

use playhouse_math::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use super::card::Card;
use super::numbers::{FAR, Limits, setters};
use super::pass::Kept;
use super::{EffectFrame, Facing};
use crate::finite::check_matrix;
use crate::{
    AlphaMode, Color, Fonts, Image, Material, Placement, RenderError, RenderMode, ScreenPass, Text,
    Viewport,
};

/// Text is painted with this many texels to its font's size, unless that would make a side longer
/// than the second.
const TEXELS: (f32, f32) = (64.0, 2048.0);

/// Text that stands in the world, shrinks with distance and is hidden by what is in front of it.
///
/// It is painted once, and again when its words or style change. A change of the text's opacity or
/// of the height costs nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(
    feature = "components",
    component(save, name = "playhouse.WorldText", check = Self::check)
)]
pub struct WorldText {
    /// The words and their style, as on the screen.
    pub text: Text,
    /// The metres that the font's size stands for. Default: 0.25.
    pub height: f32,
    /// Default: to the camera.
    pub facing: Facing,
}

impl Default for WorldText {
    fn default() -> Self {
        Self::new("")
    }
}

impl From<Text> for WorldText {
    fn from(text: Text) -> Self {
        Self { text, height: 0.25, facing: Facing::Camera }
    }
}

impl WorldText {
    /// Bold white words with a dark edge, centred on their place. A [`Text`] converts to one too.
    pub fn new(words: impl Into<String>) -> Self {
        Text::new(words).bold().outline(1.2, Color::hex(0x14161c)).into()
    }

    /// Sets the colour of the letters.
    #[must_use]
    pub fn color(mut self, color: Color) -> Self {
        self.text.fill = color;
        self
    }

    setters!(height: f32, facing: Facing);

    /// Looks for what would keep it from being drawn.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn check(&self) -> Result<(), RenderError> {
        let limits = Limits("a text in the world");
        limits.numbers("height", &[self.height], 0.0..=FAR)?;
        limits.numbers("font size", &[self.text.font.size], 0.01..=FAR).and(self.text.check())
    }
}

/// A text as a picture.
#[derive(Clone, Debug)]
pub(super) struct Lettering {
    image: Image,
    /// In the font's sizes.
    size: Vec2,
    anchor: Vec2,
}

#[derive(Debug, Default)]
pub(super) struct Letterings {
    fonts: Option<Fonts>,
    /// It is made for the first text.
    painter: Option<Box<ScreenPass>>,
    /// By the fonts' edition, and the text as JSON.
    pub kept: Kept<(u64, String), Lettering>,
}

impl Letterings {
    pub fn with_fonts(fonts: Fonts) -> Self {
        Self { fonts: Some(fonts), ..Self::default() }
    }

    fn get(&mut self, text: &Text) -> Lettering {
        let painter = self.painter.get_or_insert_with(Box::default);
        if let Some(fonts) = self.fonts.take() {
            painter.set_fonts(fonts);
        }
        let text = text.clone().opacity(1.0);
        let key = (painter.fonts().edition(), serde_json::to_string(&text).unwrap_or_default());
        self.kept.get(key, || paint(&text, painter)).clone()
    }
}

fn paint(text: &Text, painter: &mut ScreenPass) -> Lettering {
    let (bounds, em) = (painter.fonts().measure(text).bounds, text.font.size);
    let margin = 0.3 * em + text.outline.map_or(0.0, |_| text.outline_width.abs());
    let corner = vec2(bounds.x, bounds.y).add_scalar(-margin);
    let wanted = vec2(bounds.width, bounds.height).add_scalar(2.0 * margin);
    let scale = (TEXELS.0 / em).min(TEXELS.1 / wanted.max());
    let texels = wanted.map(|side| ((side * scale).ceil() as u32).clamp(1, TEXELS.1 as u32));
    let mut frame = painter.begin(&Viewport::unscaled(texels.x, texels.y), RenderMode::Shaded);
    {
        let mut canvas = frame.canvas(0);
        canvas.scale(scale, scale);
        canvas.text(text, -corner);
    }
    let size = texels.map(|side| side as f32 / scale);
    Lettering {
        image: frame.finish().to_image(),
        size: size / em,
        anchor: -corner.component_div(&size),
    }
}

impl EffectFrame<'_> {
    /// Draws a text.
    pub fn text(&mut self, label: &WorldText, place: impl Placement) {
        let (matrix, text) = (place.to_matrix(), &label.text);
        if !self.accepts(label.check().and(check_matrix(&matrix))) || !text.visible {
            return;
        }
        let Lettering { image, size, anchor } = self.pass.letterings.get(text);
        let mut material = Material::basic().map(image).alpha_mode(AlphaMode::Blend);
        (material.opacity, material.tone_mapped) = (text.opacity, false);
        let (size, facing) = (size * label.height, label.facing);
        self.card(Card { material, size, anchor, facing, layer: text.layer }, &matrix);
    }
}
