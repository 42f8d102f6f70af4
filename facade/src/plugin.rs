//! What a plugin is written with: `use playhouse::{plugin::*, prelude::*};`.
//!
//! ```
//! use playhouse::{plugin::*, prelude::*};
//!
//! struct Gravity;
//!
//! impl Plugin for Gravity {
//!     fn install(self, setup: &mut Setup) -> Result {
//!         let fall = FrameStage::new("falling", |world, dt| {
//!             world.query::<&mut Transform>().into_iter().for_each(|it| it.translate(DOWN * dt));
//!             Ok(())
//!         });
//!         setup.add_stage(fall.before(stages::COLLISION));
//!         Ok(())
//!     }
//! }
//!
//! let level = |world: &mut World| world.spawn((pos(0.0, 1.0, 0.0), "leaf")).map(drop);
//! let mut engine = Engine::builder().plugin(Gravity).level("autumn", level).headless()?;
//! engine.advance(60)?;
//! let leaf = engine.world().transform(engine.world().tagged("leaf")[0])?;
//! assert!(leaf.position.y.abs() < 1e-4);
//! # Ok::<(), Error>(())
//! ```

pub use playhouse_kernel::{
    AssetReader, AssetRegistry, AssetType, Checkpoint, Cue, CueReader, Cues, Failures, FrameInput,
    FrameStage, Handle, InPause, InWorld, Kernel, Moment, Plugin, PluginExt, PluginId, Setup,
};
pub use playhouse_render::{Scene, SceneHandle, ScreenFrame};

pub use crate::assets::AssetsPlugin;
#[cfg(feature = "audio")]
pub use crate::audio::plugin::AudioPlugin;
pub use crate::draw::{DrawPlugin, DrawSetupExt, Painter, Picture};
pub use crate::input::plugin::InputPlugin;
pub use crate::inspector::{InspectorPlugin, InspectorSetupExt, Panel};
pub use crate::motion::MotionPlugin;
pub use crate::settings::plugin::SettingsPlugin;
pub use crate::topics::*;
#[cfg(feature = "ui")]
pub use crate::ui::plugin::{UiPlugin, UiSetupExt};
pub use crate::view::{DrawnTransform, ViewPlugin};

/// The names of the engine's stages, to place a [`FrameStage`] beside.
pub mod stages {
    pub use playhouse_kernel::stages::*;

    pub use crate::stages::*;
}
