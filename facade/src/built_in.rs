//! The engine's own plugins, and the whole frame.

use playhouse_kernel::{KernelBuilder, stages as kernel};
use playhouse_math::vec2;

use crate::assets::AssetsPlugin;
#[cfg(feature = "audio")]
use crate::audio::AudioPlugin;
use crate::draw::DrawPlugin;
use crate::effects::EffectsPlugin;
use crate::history::HistoryPlugin;
use crate::input::InputPlugin;
use crate::inspector::InspectorPlugin;
use crate::motion::MotionPlugin;
use crate::settings::SettingsPlugin;
use crate::shaders::ShadersPlugin;
use crate::stages;
#[cfg(feature = "navigation")]
use crate::topics::NavigationPlugin;
use crate::topics::{
    AnimationPlugin, CombatPlugin, ControlsPlugin, GameplayPlugin, InteractPlugin, LooksPlugin,
    PhysicsPlugin, ScenesPlugin,
};
#[cfg(feature = "ui")]
use crate::ui::UiPlugin;
use crate::view::ViewPlugin;

/// Every stage, in order. A game's plugins put theirs before or after these.
const FRAME: &[&str] = &[
    stages::SETTINGS,
    kernel::ASSET_EVENTS,
    // These run once for each fixed step.
    kernel::FIXED_TICKS,
    kernel::FIXED_SYSTEMS,
    stages::CARRYING,
    stages::BODIES,
    // The game's own logic.
    kernel::TICKS,
    kernel::SYSTEMS,
    kernel::TIMERS,
    stages::COUNTED_TIMERS,
    stages::STATE_MACHINES,
    // What moves things.
    stages::MOTION,
    stages::COMBAT_MOVEMENT,
    stages::ANIMATION,
    stages::CLIP_EVENTS,
    stages::INTERACTIVE_OBJECTS,
    stages::CONTROLLERS,
    #[cfg(feature = "navigation")]
    stages::NAVIGATION,
    stages::COLLISION,
    stages::FOOTSTEPS,
    // What needs to see where they have ended up.
    stages::LETTING_GO,
    stages::WEAPONS,
    stages::FOLLOWERS,
    stages::SENSES,
    kernel::PURGE,
    kernel::LEVEL_CHANGE,
    stages::CAMERAS,
    stages::LATE_FOLLOWERS,
    stages::BONES,
    stages::SCREEN_FADE,
    stages::VIEW,
    stages::OFFSCREEN,
    #[cfg(feature = "ui")]
    stages::INTERFACE,
    stages::PHYSICS_SYNC,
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
            .plugin(LooksPlugin)
            .plugin(self.inspector)
            .plugin(self.history)
            .plugin(self.settings)
            .plugin(self.input)
            .plugin(PhysicsPlugin)
            .plugin(InteractPlugin)
            .plugin(ScenesPlugin)
            .plugin(MotionPlugin)
            .plugin(AnimationPlugin)
            .plugin(CombatPlugin)
            .plugin(ControlsPlugin)
            .plugin(ViewPlugin { size: vec2(width as f32, height as f32) })
            .plugin(ShadersPlugin)
            .plugin(GameplayPlugin)
            .plugin(EffectsPlugin);
        #[cfg(feature = "ui")]
        let kernel = kernel.plugin(self.ui).plugin(crate::inspector_panels::InspectorPanelsPlugin);
        #[cfg(feature = "navigation")]
        let kernel = kernel.plugin(NavigationPlugin);
        #[cfg(feature = "audio")]
        let kernel = kernel.plugin(self.audio);
        kernel
    }
}
