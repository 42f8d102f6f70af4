//! What the player can choose.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use playhouse_components::{Context, Result};
use playhouse_kernel::{Bindings, Kernel};
use playhouse_render::Antialiasing;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::dead_zones::DeadZones;

/// The player's choices. They belong to no saved game: they are kept in a file of their own.
///
/// ```
/// use playhouse::{prelude::*, settings::*};
///
/// let mut engine = Engine::builder().level("hall", |_| Ok(())).headless()?;
/// engine.change_settings(|settings| {
///     settings.fullscreen = true;
///     settings.set_volume("music", 0.5);
/// })?;
/// assert_eq!(engine.settings().volume("music"), 0.5);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// Whether the window covers its monitor, with no border. Default: no.
    pub fullscreen: bool,
    /// The window's width and height in points, each from 1 to 16,384. Default: the field's.
    pub window_size: Option<[u32; 2]>,
    /// What happens when the window and the field differ in shape. Default: bars.
    pub fit: WindowFit,
    /// The window's icon, as the path of an image among the assets. Default: the system's.
    pub icon: Option<String>,
    /// The name that a Linux desktop knows the window by. Default: the program's.
    pub app_id: Option<String>,
    /// Whether frames keep to the pace of the monitor. Default: yes.
    pub vsync: bool,
    /// The most pictures in a second, from 10 to 1000. Default: no cap.
    pub frame_cap: Option<u32>,
    /// The frames in a second, from 10 to 1000, that a window holds by drawing the 3D world more
    /// cheaply than the other settings ask. Default: none.
    pub frame_target: Option<u32>,
    /// How edges are smoothed. Default: 4x multisampling.
    pub antialiasing: Antialiasing,
    /// How finely shadows are drawn, where the level has them. Default: medium.
    pub shadows: ShadowQuality,
    /// The share of the window's width and height that the 3D world is drawn at, from 0.25 to 2.
    /// Text and sprites stay sharp. Default: 1.
    pub render_scale: f32,
    /// What the size of menus and other widgets is multiplied by, from 0.5 to 2. Default: 1.
    pub interface_scale: f32,
    /// A language tag such as `pt-BR`, for prompts and messages. Default: none, which leaves the
    /// choice to the game.
    pub language: Option<String>,
    /// The actions and axes that the player has bound anew. Default: none.
    pub bindings: Bindings,
    /// How much of a stick's or a trigger's travel is ignored.
    pub dead_zones: DeadZones,
    /// What every rumble is multiplied by, from 0 to 1. Default: 1.
    pub rumble: f32,
    volumes: BTreeMap<String, f32>,
    pub(super) options: BTreeMap<String, Value>,
}

/// How the field meets a window of another shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WindowFit {
    /// The field keeps its size, between bars.
    #[default]
    Bars,
    /// The field grows wider or taller, and [`View::size`](crate::View::size) with it.
    Fill,
}

/// How finely shadows are drawn, against the game's [`shadow_size`](crate::EngineBuilder::shadow_size).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ShadowQuality {
    /// No shadows.
    Off,
    /// Maps of half that side.
    Low,
    /// Maps of that side.
    #[default]
    Medium,
    /// Maps of twice that side, up to 4096.
    High,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            fullscreen: false,
            window_size: None,
            fit: WindowFit::default(),
            icon: None,
            app_id: None,
            vsync: true,
            frame_cap: None,
            frame_target: None,
            antialiasing: Antialiasing::default(),
            shadows: ShadowQuality::default(),
            render_scale: 1.0,
            interface_scale: 1.0,
            language: None,
            bindings: Bindings::new(),
            dead_zones: DeadZones::default(),
            rumble: 1.0,
            volumes: BTreeMap::new(),
            options: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// The name of the volume that scales all the others.
    pub const MASTER: &'static str = "master";

    /// The settings in force, for a painter or a service. The simulation reads
    /// [`world.settings()`](super::SettingsExt::settings), which in a replay are the recorded ones.
    pub fn of(kernel: &Kernel) -> &Self {
        kernel.fact::<KnownSettings>().map_or(&DEFAULT, |known| &known.0)
    }

    /// The volume of a bus from 0 to 1: `"master"`, `"music"`, `"effects"`, `"interface"` or one of
    /// the game's own. It is 1 until it is set.
    pub fn volume(&self, bus: &str) -> f32 {
        self.volumes.get(bus).copied().unwrap_or(1.0)
    }

    /// Sets the volume of a bus. It is kept from 0 to 1, so that a key can step it.
    pub fn set_volume(&mut self, bus: &str, volume: f32) {
        self.volumes.insert(bus.to_owned(), volume.clamp(0.0, 1.0));
    }

    /// The buses whose volumes have been set, by name.
    pub fn volumes(&self) -> impl Iterator<Item = (&str, f32)> {
        self.volumes.iter().map(|(bus, &volume)| (bus.as_str(), volume))
    }

    /// One of the game's own options, which the builder's
    /// [`option`](crate::EngineBuilder::option) gave its name and its default.
    ///
    /// # Errors
    /// If there is no such option, or it is not a `T`.
    pub fn option<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let value = self.options.get(name).with_context(|| no_option(name, &self.options))?;
        T::deserialize(value).with_context(|| format!("the option {name:?} is not of that type"))
    }

    /// Sets one of the game's own options. Its name and type are checked with the whole change.
    pub fn set_option(&mut self, name: &str, value: impl Serialize) {
        // That check also refuses this stand-in for a value that JSON cannot hold.
        let unfit = |error: serde_json::Error| serde_json::json!({ UNFIT: error.to_string() });
        self.options.insert(name.to_owned(), to_json(&value).unwrap_or_else(unfit));
    }
}

/// The settings as a fact of the kernel. Being private, the resource cannot be changed unnoticed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct KnownSettings(pub Settings);

/// The settings of a world that no engine made.
pub(super) static DEFAULT: LazyLock<Settings> = LazyLock::new(Settings::default);

/// The key of what stands in for an option's value that could not be turned into JSON.
pub(super) const UNFIT: &str = "$unfit";

/// A value as JSON. It goes through text, so that an `f32` of 0.1 does not become 0.10000000149.
pub(super) fn to_json(value: &impl Serialize) -> serde_json::Result<Value> {
    serde_json::from_str(&serde_json::to_string(value)?)
}

pub(super) fn no_option<T>(name: &str, known: &BTreeMap<String, T>) -> String {
    let known: Vec<_> = known.keys().map(String::as_str).collect();
    let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
    format!("there is no option {name:?}; add it with the builder's `option` (it has: {known})")
}
