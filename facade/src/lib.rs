#![doc = include_str!("../README.md")]

// The derives name this crate, here as in a game.
extern crate self as playhouse;

pub mod animation;
mod assets;
#[cfg(feature = "audio")]
pub mod audio;
#[cfg(target_family = "wasm")]
mod browser;
mod built_in;
pub mod cameras;
pub mod combat;
pub mod controls;
mod draw;
pub mod effects;
mod engine;
mod game;
pub mod gameplay;
mod history;
pub mod input;
mod inspector;
#[cfg(feature = "ui")]
mod inspector_panels;
pub mod interact;
pub mod looks;
mod motion;
#[cfg(feature = "navigation")]
pub mod navigation;
#[cfg(feature = "net")]
pub mod net;
mod objects;
pub mod physics;
pub mod plugin;
pub mod prelude;
mod readings;
pub mod rewind;
pub mod scenes;
pub mod settings;
pub mod shaders;
mod stages;
mod topics;
#[cfg(feature = "ui")]
pub mod ui;
mod view;
#[cfg(feature = "window")]
mod window;
mod without;

pub use playhouse_collision as collision;
pub use playhouse_components as components;
pub use playhouse_interactables as interactables;
pub use playhouse_kernel as kernel;
pub use playhouse_kernel::files;
pub use playhouse_math as math;
pub use playhouse_render as render;
pub use playhouse_stats as stats;

pub use assets::{Asset, AssetFiles, Assets};
pub use combat::{
    ActorCombatExt, Blast, CombatExt, CombatSystem, CustomHit, Died, Equipped, FiredBy, Healed,
    Hurt, Launched, Revived, Struck, Team, WeaponEvent,
};
pub use controls::{FirstPerson, Orbit};
pub use draw::Draw;
pub use engine::{Engine, EngineBuilder, Starting};
pub use game::GameExt;
pub use interact::{Brush, InteractExt, Interactive, Interactor, Inventory, Lock, OnPart};
pub use motion::{Arrived, Easing, Follow, Lifespan, MotionExt, MoveTo, Tween, TweenEnded};
pub use physics::{
    Clicked, Collision, CollisionBegin, CollisionEnd, CollisionExt, CollisionUpdate,
    TagCollisionExt, on_collide, on_collide_end, on_collide_update,
};
pub use playhouse_components::facade::{Component, Field, RefField};
pub use playhouse_components::{Error, Result};
pub use playhouse_kernel::{
    AssetEvent, Bindings, Button, Clock, Control, EngineError, FrameTimes, Input, InputEvent, Key,
    LevelEvent, LoadProgress, PointerButton, Replay, SaveEvent, Time, Timer, TimerExt, TimerId,
};
pub use view::{View, ViewTarget};

/// What the derives expand to. Not part of the API.
#[doc(hidden)]
pub mod __derive {
    pub use crate::draw::{DrawProbe, NotDraw};
}
