//! The names of the stages that the engine adds to the kernel's, in the order that they run.

/// The first stage of the frame, which keeps texts in the player's language.
pub const SETTINGS: &str = "settings";
/// The stage of each fixed step in which `Hands` steer what they hold, just before the bodies move.
pub const CARRYING: &str = "carrying";
/// The stage of each fixed step in which rigid bodies move.
pub const BODIES: &str = "bodies";
/// The stage in which each `CountedTimer` fires, after the other timers.
pub const COUNTED_TIMERS: &str = "counted timers";
/// The stage in which each `StateMachine` starts, times out and updates, before anything moves.
pub const STATE_MACHINES: &str = "state machines";
/// The stage of tweens, `MoveTo` and lifespans.
pub const MOTION: &str = "motion";
/// The stage of movement by `Intent`, `Velocity` and `Knockback`, and of the stats' clocks.
pub const COMBAT_MOVEMENT: &str = "combat movement";
/// The stage in which models' clips move on.
pub const ANIMATION: &str = "animation";
/// The stage in which clips' events are emitted and their root motion moves objects.
pub const CLIP_EVENTS: &str = "clip events";
/// The stage of doors, lamps and the rest, and of those who use them.
pub const INTERACTIVE_OBJECTS: &str = "interactive objects";
/// The stage in which each `ThirdPerson` tells its character where to go, just before that moves.
pub const CONTROLLERS: &str = "controllers";
/// The stage in which agents plan, steer and use things. It is the last before characters move, so
/// an order overrules a controller.
#[cfg(feature = "navigation")]
pub const NAVIGATION: &str = "navigation";
/// The stage in which characters move, contacts are found and their events are emitted.
pub const COLLISION: &str = "collision";
/// The stage that tells of jumps, landings and steps once characters have moved, and brings back
/// what has fallen below its `RespawnPoint`.
pub const FOOTSTEPS: &str = "footsteps";
/// The stage after collision in which `Hands` let go of what they can no longer hold.
pub const LETTING_GO: &str = "letting go";
/// The stage of projectiles and weapons.
pub const WEAPONS: &str = "weapons";
/// The stage in which walks arrive and followers move.
pub const FOLLOWERS: &str = "followers";
/// The stage of `Sight` and `Hearing`, after everything has moved.
pub const SENSES: &str = "senses";
/// The stage that places the cameras, after everything that they might watch has moved.
pub const CAMERAS: &str = "cameras";
/// The stage in which followers keep up with what has moved since, such as an orbiting camera.
pub const LATE_FOLLOWERS: &str = "late followers";
/// The stage of `PlantFeet`, `AimBone` and `OnBone`, after everything has moved.
pub const BONES: &str = "bones";
/// The stage in which the screen's fade moves on. It keeps the clock's pace, in a pause too.
pub const SCREEN_FADE: &str = "screen fade";
/// The stage in which the `View` copies its camera.
pub const VIEW: &str = "view";
/// The stage in which each `Offscreen` is held against the finished view.
pub const OFFSCREEN: &str = "offscreen";
/// The stage in which widgets are listed, after everything has moved.
#[cfg(feature = "ui")]
pub const INTERFACE: &str = "interface";
/// The last stage, in which the collision world takes in the frame's remaining changes.
pub const PHYSICS_SYNC: &str = "physics sync";
