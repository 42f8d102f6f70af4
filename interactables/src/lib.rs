#![doc = include_str!("../README.md")]

mod error;
mod event;
mod format;
mod geometry;
mod handle;
mod host;
mod locale;
mod loot;
mod pack;
mod reach;
mod save;
mod sim;
mod spec;

pub use error::{InteractError, Refusal};
pub use event::{InteractEvent, InteractMessage};
pub use format::{PackProblem, PackProblems};
pub use geometry::{Placement, rotate_axis, rotate_y};
pub use handle::{Member, MemberHandle, MemberKey, ObjectHandle, ObjectKey};
pub use host::{DamageMode, HitStyle, Host, PartHit, PartStep, UseRequest, WaterSource};
pub use locale::{BUILT_IN_LOCALES, format_text, pick_locale, resolve_strings};
pub use loot::{LootRng, LootSeed};
pub use pack::{MeasuredNode, Pack, PackObject, StringTable};
pub use playhouse_math as math;
pub use reach::{PlanStep, Reach, ReachReport};
pub use save::{InteractablesState, LoadReport};
pub use sim::{
    ActiveEmitter, ActiveMirror, ColliderBox, Gaze, Interactables, Interaction, MergeOptions,
    Outcome, PackChanges, PlacedObject, ResourceUsage, SeatView, SoundLoop, Sway, TargetOptions,
    merge_colliders,
};
pub use spec::*;
