#![doc = include_str!("../README.md")]

mod assets;
mod builder;
mod cues;
mod error;
pub mod files;
mod frame;
mod in_world;
mod input;
mod kernel;
mod level;
mod outside;
mod plugin;
mod save;
mod services;
mod time;
mod warnings;

pub use playhouse_components as components;
pub use playhouse_math as math;

pub use assets::{AssetEvent, AssetReader, AssetRegistry, AssetType, Handle, LoadProgress};
pub use builder::{KernelBuilder, Starting};
pub use cues::{Cue, CueReader, Cues};
pub use error::{EngineError, ErrorSource, Failures};
pub use frame::{FrameInput, FrameStage, FrameTimes, InPause, stages};
pub use in_world::InWorld;
pub use input::{
    Bindings, Button, Control, Device, Finger, Input, InputDeviceKind, InputEvent, Key, PadButton,
    PadEvent, PadId, PadKind, PlayerEvent, PlayerId, PlayerInput, PointerButton, PointerKind,
    Stick,
};
pub use input::{ControlState, PlayerFrame};
pub use kernel::{Checkpoint, Kernel, Moment};
pub use level::LevelEvent;
pub use plugin::{Plugin, PluginId, Setup};
pub use save::{Replay, SaveEvent};
pub use services::{KernelExt, PluginExt};
pub use time::{Clock, Instant, Time, Timer, TimerExt, TimerId};

/// What a game or a plugin on the kernel alone needs: `use playhouse_kernel::prelude::*;`.
pub mod prelude {
    pub use playhouse_components::prelude::*;

    pub use crate::{
        AssetEvent, AssetReader, AssetType, Bindings, Button, Clock, CueReader, EngineError,
        FrameInput, FrameStage, Handle, InPause, Input, InputEvent, Kernel, KernelBuilder,
        KernelExt, Key, LevelEvent, Moment, Plugin, PluginExt, PluginId, PointerButton, Replay,
        SaveEvent, Setup, Time, Timer, TimerExt, stages,
    };
}
