//! What is played.

use std::fmt;
use std::sync::Arc;

use playhouse_components::{Result, World};
use playhouse_kernel::{Handle, PluginExt};
use serde::{Deserialize, Serialize};

use super::clip::Clip;
use super::synth::{Sfx, Synth};

/// No asset path can start so, since it may have no colon in its first name.
const PRESET_PREFIX: &str = "synth:";

/// Something to play: the path of a file in the asset folder, an [`Sfx`] or a [`Synth`]. Each of
/// them converts to one. Clones are cheap, and a save holds a file as its path.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Sound(Kind);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Kind {
    Named(Arc<str>),
    Synth(Arc<Synth>),
}

/// Where a sound's samples come from.
pub(super) enum Origin<'a> {
    File(Handle<Clip>),
    Preset(Sfx),
    Synth(&'a Synth),
}

impl Sound {
    /// Its path, a preset's name such as `synth:coin`, or `synth` for a [`Synth`].
    pub fn name(&self) -> &str {
        match &self.0 {
            Kind::Named(name) => name,
            Kind::Synth(_) => "synth",
        }
    }

    pub(super) fn path(&self) -> Option<&str> {
        matches!(&self.0, Kind::Named(name) if !name.starts_with(PRESET_PREFIX))
            .then(|| self.name())
    }

    /// Loads its file, or checks its description.
    pub(super) fn origin(&self, world: &World) -> Result<Origin<'_>> {
        match &self.0 {
            Kind::Synth(synth) => match synth.check() {
                Ok(()) => Ok(Origin::Synth(synth)),
                Err(problem) => Err(format!("cannot make a Synth: {problem}").into()),
            },
            Kind::Named(name) if name.starts_with(PRESET_PREFIX) => {
                let preset = Sfx::ALL.iter().find(|preset| preset.name() == &**name);
                preset.map(|&it| Origin::Preset(it)).ok_or_else(|| {
                    let names: Vec<_> = Sfx::ALL.iter().map(|preset| preset.name()).collect();
                    format!("there is no sound {name:?}; use one of {}", names.join(", ")).into()
                })
            }
            Kind::Named(path) => world.asset_registry().handle(path).map(Origin::File),
        }
    }
}

impl From<&str> for Sound {
    fn from(name: &str) -> Self {
        Self(Kind::Named(name.into()))
    }
}

impl From<String> for Sound {
    fn from(name: String) -> Self {
        name.as_str().into()
    }
}

impl From<&String> for Sound {
    fn from(name: &String) -> Self {
        name.as_str().into()
    }
}

impl From<Sfx> for Sound {
    fn from(preset: Sfx) -> Self {
        preset.name().into()
    }
}

impl From<Synth> for Sound {
    fn from(synth: Synth) -> Self {
        Self(Kind::Synth(Arc::new(synth)))
    }
}

impl From<&Sound> for Sound {
    fn from(sound: &Sound) -> Self {
        sound.clone()
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.name(), f)
    }
}
