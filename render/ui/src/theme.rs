//! Colours, fonts, sizes and sounds.

use std::collections::BTreeMap;

use playhouse_render::{Color, Font};
use serde::{Deserialize, Serialize};

use crate::{Skin, UiError};

/// How the interface looks and sounds. With serde, a file gives only what it changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Theme {
    /// The version of the format: 1.
    pub version: u32,
    /// The colours that the built-in skins are made from.
    pub colors: Palette,
    /// The font of text. Default: `16px sans-serif`.
    pub font: Font,
    /// The font of titles. Default: `bold 24px sans-serif`.
    pub heading_font: Font,
    /// The files that those two are in, for whatever loads the theme to add to its fonts.
    pub font_files: Vec<String>,
    /// The gap between widgets. Default: 8.
    pub spacing: f32,
    /// The room inside a panel, and between the screen's edge and what is anchored there. Default: 20.
    pub padding: f32,
    /// The radius of corners. Default: 7.
    pub radius: f32,
    /// The least height of a button or a setting's row. Default: 38.
    pub control_height: f32,
    /// The width of a slider's track, a choice or a text field. Default: 200.
    pub control_width: f32,
    /// The seconds that a highlight or a new panel takes to fade in. Default: 0.1.
    pub transition: f32,
    /// The seconds until a tooltip shows. Default: 0.5.
    pub tooltip_delay: f32,
    /// Changes to the built-in skins, and the game's own, by `name` or `name:state`. The states are
    /// `hover`, `selected`, `focus`, `pressed` and `disabled`.
    pub skins: BTreeMap<String, Skin>,
    /// The file to play for each of [`UiOutput::sounds`](crate::UiOutput::sounds), or `""` for silence.
    /// The engine has a sound of its own for any that is left out.
    pub sounds: BTreeMap<UiSound, String>,
}

/// The colours of a [`Theme`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Palette {
    /// Text.
    pub text: Color,
    /// Text that matters less.
    pub muted: Color,
    /// Panels and dialogs.
    pub panel: Color,
    /// Buttons.
    pub control: Color,
    /// Outlines, and the empty part of a track.
    pub border: Color,
    /// The focus, and whatever is on or chosen.
    pub accent: Color,
    /// Text on the accent.
    pub on_accent: Color,
    /// What dims the screen behind a dialog.
    pub dim: Color,
}

/// A moment that may have a sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum UiSound {
    /// The focus or the pointer came to another widget.
    Move,
    /// A widget was used.
    Accept,
    /// A value went up or down by a step, or another tab opened.
    Change,
    /// Something was closed or cancelled.
    Back,
    /// A disabled widget was pressed.
    Refused,
}

impl Default for Palette {
    fn default() -> Self {
        Self {
            text: Color::hex(0xeef1f7),
            muted: Color::hex(0x9aa4b8),
            panel: Color::hex(0x1b2130),
            control: Color::hex(0x2c3549),
            border: Color::hex(0x3d4861),
            accent: Color::hex(0xffbe4d),
            on_accent: Color::hex(0x241a05),
            dim: Color::hex(0x070910).with_alpha(0.65),
        }
    }
}

impl Default for Theme {
    fn default() -> Self {
        Self {
            version: 1,
            colors: Palette::default(),
            font: Font::sans(16.0),
            heading_font: Font::sans(24.0).bold(),
            font_files: Vec::new(),
            spacing: 8.0,
            padding: 20.0,
            radius: 7.0,
            control_height: 38.0,
            control_width: 200.0,
            transition: 0.1,
            tooltip_delay: 0.5,
            skins: BTreeMap::new(),
            sounds: BTreeMap::new(),
        }
    }
}

impl Theme {
    /// Checks what [`Interface::set_theme`](crate::Interface::set_theme) does, but for the fonts.
    ///
    /// # Errors
    /// If the version is unknown, a number is out of range, or a skin names no state.
    pub fn check(&self) -> Result<(), UiError> {
        if self.version != 1 {
            let problem = format_args!("is {}; this build reads version 1", self.version);
            return Err(UiError::invalid("the theme's version", problem));
        }
        for (name, value, low, high) in [
            ("font size", self.font.size, 1.0, 1000.0),
            ("heading_font size", self.heading_font.size, 1.0, 1000.0),
            ("spacing", self.spacing, 0.0, 1000.0),
            ("padding", self.padding, 0.0, 1000.0),
            ("radius", self.radius, 0.0, 1000.0),
            ("control_height", self.control_height, 1.0, 1000.0),
            ("control_width", self.control_width, 1.0, 10_000.0),
            ("transition", self.transition, 0.0, 60.0),
            ("tooltip_delay", self.tooltip_delay, 0.0, 60.0),
        ] {
            UiError::in_range(format_args!("the theme's {name}"), value, low, high)?;
        }
        self.skins.iter().try_for_each(|(key, skin)| skin.check(key))
    }
}
