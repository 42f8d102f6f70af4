#![doc = include_str!("../README.md")]

// The derives name this crate, here as in a game.
extern crate self as playhouse;

mod assets;
mod combat;
mod controls;
mod draw;
mod engine;
mod error;
mod game;
mod input;
mod inspector;
mod interact;
mod level;
mod logging;
mod motion;
mod physics;
pub mod prelude;
mod save;
mod time;
mod view;
#[cfg(feature = "window")]
mod window;

pub use playhouse_collision as collision;
pub use playhouse_components as components;
pub use playhouse_interactables as interactables;
pub use playhouse_math as math;
pub use playhouse_render as render;
pub use playhouse_stats as stats;

pub use assets::{Asset, AssetEvent, AssetFiles, Assets, LoadProgress};
pub use combat::{
    ActorCombatExt, Blast, CombatExt, CombatSystem, CustomHit, Died, Equipped, FiredBy, Healed,
    Hurt, Launched, Revived, Struck, Team, WeaponEvent,
};
pub use controls::{FirstPerson, Orbit};
pub use draw::Draw;
pub use engine::{Engine, EngineBuilder};
pub use error::EngineError;
pub use game::GameExt;
pub use input::{Bindings, Button, Control, Input, InputEvent, Key, PointerButton};
pub use inspector::FrameTimes;
pub use interact::{Brush, InteractExt, Interactive, Interactor, Inventory, Lock, OnPart};
pub use level::LevelEvent;
pub use motion::{Arrived, Easing, Follow, Lifespan, MotionExt, MoveTo, Tween, TweenEnded};
pub use physics::{
    Clicked, Collision, CollisionBegin, CollisionEnd, CollisionExt, CollisionUpdate,
    TagCollisionExt, on_collide, on_collide_end, on_collide_update,
};
pub use playhouse_components::facade::{Component, Field, RefField};
pub use playhouse_components::{Error, Result};
pub use save::{Replay, SaveEvent};
pub use time::{Clock, Time, Timer, TimerExt, TimerId};
pub use view::{View, ViewTarget};
