//! The names of the topic modules' plugins. They are kept out of those modules, which games import
//! whole, and only `plugin` shows them.

/// Emits `ClipEvent`s, applies root motion, and runs `PlantFeet`, `AimBone` and `OnBone`.
#[derive(Debug)]
#[non_exhaustive]
pub struct AnimationPlugin;

/// Runs the `CombatSystem`s that the game chooses.
#[derive(Debug)]
#[non_exhaustive]
pub struct CombatPlugin;

/// Runs `FirstPerson`, `ThirdPerson`, `ChaseCamera`, `Orbit` and `RespawnPoint`.
#[derive(Debug)]
#[non_exhaustive]
pub struct ControlsPlugin;

/// Runs `StateMachine`, `CountedTimer`, `Offscreen`, `Sight` and `Hearing`.
#[derive(Debug)]
#[non_exhaustive]
pub struct GameplayPlugin;

/// Runs and draws `Interactive` objects.
#[derive(Debug)]
#[non_exhaustive]
pub struct InteractPlugin;

/// Keeps each level's `Looks`, its `Probe`s and the screen's fade.
#[derive(Debug)]
#[non_exhaustive]
pub struct LooksPlugin;

/// Runs `NavAgent`s.
#[cfg(feature = "navigation")]
#[derive(Debug)]
#[non_exhaustive]
pub struct NavigationPlugin;

/// Runs colliders, characters and bodies.
#[derive(Debug)]
#[non_exhaustive]
pub struct PhysicsPlugin;

/// Keeps spawned scenes up to date with their files.
#[derive(Debug)]
#[non_exhaustive]
pub struct ScenesPlugin;
