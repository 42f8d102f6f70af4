//! The trait of a feature.

use std::any::{TypeId, type_name};
use std::fmt;

use playhouse_components::Result;

use super::Setup;

/// A feature of a game: stages of the frame, saved state, asset types, sources of input and so on.
///
/// Plugins are installed in the order that they were added, except that each comes after those that
/// it requires. All are installed before the game's own setups and its first level.
///
/// ```
/// use playhouse_kernel::prelude::*;
///
/// #[derive(Default, serde::Serialize, serde::Deserialize)]
/// struct Hour(f32);
///
/// struct DayAndNight;
///
/// impl Plugin for DayAndNight {
///     fn install(self, setup: &mut Setup) -> Result {
///         setup.save_resource::<Hour>("sky.Hour")?;
///         setup.add_stage(FrameStage::new("day and night", |world, dt| {
///             world.resource_or_default::<Hour>().0 += dt;
///             Ok(())
///         }));
///         Ok(())
///     }
/// }
///
/// let mut game = Kernel::builder().plugin(DayAndNight).level("field", |_| Ok(())).headless()?;
/// game.advance(90)?;
/// assert!((game.world().resource::<Hour>()?.0 - 1.5).abs() < 1e-4);
/// # Ok::<(), Error>(())
/// ```
pub trait Plugin: Sized + 'static {
    /// The plugins that the game must also have, and that are installed first. Default: none.
    fn requires(&self) -> Vec<PluginId> {
        Vec::new()
    }

    /// Adds what the plugin brings.
    ///
    /// # Errors
    /// Any. The game does not start, and the error names the plugin.
    fn install(self, setup: &mut Setup<'_>) -> Result;
}

/// Names a type of plugin, for [`Plugin::requires`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PluginId {
    type_id: TypeId,
    name: &'static str,
}

impl PluginId {
    /// The id of `P`.
    pub fn of<P: Plugin>() -> Self {
        Self { type_id: TypeId::of::<P>(), name: type_name::<P>() }
    }
}

/// The type's name, without its module.
impl fmt::Display for PluginId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.name.split('<').next().unwrap_or(self.name);
        f.write_str(&self.name[path.rfind(':').map_or(0, |at| at + 1)..])
    }
}
