//! The engine's own plugins, and the whole frame.

use playhouse_kernel::{KernelBuilder, stages as kernel};
use playhouse_math::vec2;

use crate::animation::{self, AnimationPlugin};
use crate::assets::AssetsPlugin;
#[cfg(feature = "audio")]
use crate::audio::AudioPlugin;
use crate::combat::{self, CombatPlugin};
use crate::controls::{self, ControlsPlugin};
use crate::draw::{self, DrawPlugin};
use crate::effects::EffectsPlugin;
use crate::gameplay::{self, GameplayPlugin};
use crate::history::HistoryPlugin;
use crate::input::InputPlugin;
use crate::inspector::InspectorPlugin;
use crate::interact::{self, InteractPlugin};
use crate::looks::{self, LooksPlugin};
use crate::motion::{self, MotionPlugin};
#[cfg(feature = "navigation")]
use crate::navigation::{self, NavigationPlugin};
use crate::physics::{self, PhysicsPlugin};
use crate::scenes::ScenesPlugin;
use crate::settings::{self, SettingsPlugin};
use crate::shaders::ShadersPlugin;
#[cfg(feature = "ui")]
use crate::ui::{self, UiPlugin};
use crate::view::{self, ViewPlugin};

/// Every stage, in order. A game's plugins put theirs before or after these.
const FRAME: &[&str] = &[
    settings::SETTINGS,
    kernel::ASSET_EVENTS,
    // These run once for each fixed step.
    kernel::FIXED_TICKS,
    kernel::FIXED_SYSTEMS,
    interact::CARRYING,
    physics::BODIES,
    // The game's own logic.
    kernel::TICKS,
    kernel::SYSTEMS,
    kernel::TIMERS,
    gameplay::COUNTED_TIMERS,
    gameplay::STATE_MACHINES,
    // What moves things.
    motion::MOTION,
    combat::COMBAT_MOVEMENT,
    draw::ANIMATION,
    animation::CLIP_EVENTS,
    interact::INTERACTIVE_OBJECTS,
    controls::CONTROLLERS,
    #[cfg(feature = "navigation")]
    navigation::NAVIGATION,
    physics::COLLISION,
    controls::FOOTSTEPS,
    // What needs to see where they have ended up.
    interact::LETTING_GO,
    combat::WEAPONS,
    motion::FOLLOWERS,
    gameplay::SENSES,
    kernel::PURGE,
    kernel::LEVEL_CHANGE,
    controls::CAMERAS,
    motion::LATE_FOLLOWERS,
    animation::BONES,
    looks::SCREEN_FADE,
    view::VIEW,
    gameplay::OFFSCREEN,
    #[cfg(feature = "ui")]
    ui::INTERFACE,
    physics::PHYSICS_SYNC,
];

/// The plugins that the builder has options for.
pub(crate) struct BuiltIn {
    pub assets: AssetsPlugin,
    pub draw: DrawPlugin,
    #[cfg(feature = "ui")]
    pub ui: UiPlugin,
    pub inspector: InspectorPlugin,
    pub history: HistoryPlugin,
    pub settings: SettingsPlugin,
    pub input: InputPlugin,
    #[cfg(feature = "audio")]
    pub audio: AudioPlugin,
}

impl BuiltIn {
    pub fn add_to(self, kernel: KernelBuilder) -> KernelBuilder {
        let (width, height) = self.draw.size;
        let kernel = kernel
            .frame(FRAME)
            .plugin(self.assets)
            .plugin(self.draw)
            .plugin(LooksPlugin::default())
            .plugin(self.inspector)
            .plugin(self.history)
            .plugin(self.settings)
            .plugin(self.input)
            .plugin(PhysicsPlugin)
            .plugin(InteractPlugin)
            .plugin(ScenesPlugin)
            .plugin(MotionPlugin)
            .plugin(AnimationPlugin::default())
            .plugin(CombatPlugin)
            .plugin(ControlsPlugin)
            .plugin(ViewPlugin { size: vec2(width as f32, height as f32) })
            .plugin(ShadersPlugin)
            .plugin(GameplayPlugin::default())
            .plugin(EffectsPlugin);
        #[cfg(feature = "ui")]
        let kernel = kernel.plugin(self.ui).plugin(crate::inspector_panels::InspectorPanelsPlugin);
        #[cfg(feature = "navigation")]
        let kernel = kernel.plugin(NavigationPlugin::default());
        #[cfg(feature = "audio")]
        let kernel = kernel.plugin(self.audio);
        kernel
    }
}
