//! The traits that give a component behaviour.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::calls::Lender;
use super::{Phase, Ticker};
use crate::{Actor, Component, Result};

/// The life cycle of a component marked `#[component(hooks)]`. Write only the hooks you need: the
/// others cost nothing.
///
/// While a hook runs its component is checked out. `me.has` still says true, borrowing it again is
/// an error, queries skip it, and events and end hooks that reach it wait until the hook returns. A
/// hook that fails or panics leaves the component in place, and the other hooks still run.
#[allow(unused_variables)]
pub trait Hooks: Component {
    /// Runs once, when the component is spawned or inserted. The rest of its list is there already.
    fn begin(&mut self, me: &mut Actor) -> Result {
        Ok(())
    }

    /// Runs every frame from the next one on, with the frame's length in seconds.
    fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        me.world_mut().retire_default_tick(TypeId::of::<Self>(), Phase::Frame);
        Ok(())
    }

    /// Runs every fixed step from the next frame on, with the step's length in seconds.
    fn fixed_tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        me.world_mut().retire_default_tick(TypeId::of::<Self>(), Phase::Fixed);
        Ok(())
    }

    /// Runs once, when a component that has begun is removed or its entity is destroyed. A
    /// destroyed entity's other components, tags and place can still be read.
    fn end(&mut self, me: &mut Actor, reason: EndReason) -> Result {
        Ok(())
    }

    /// A short line for the inspector. Without one it shows the fields.
    fn inspect(&self) -> Option<String> {
        None
    }
}

/// The hook of a component marked `#[component(restored)]`, which installs its closures again after
/// a snapshot is restored.
///
/// A snapshot cannot hold closures. Having this hook vouches for those that the type's `begin` and
/// `restored` install, so they do not fail a save.
pub trait Restored: Component {
    /// Runs in place of `begin`, in spawn order, once the whole world is back.
    fn restored(&mut self, me: &mut Actor) -> Result;
}

/// The hook of a component marked `#[component(on(E))]`. Unlike a closure, it survives a save.
pub trait On<E>: Component {
    /// Runs for each `E` emitted at the component's entity.
    fn on(&mut self, me: &mut Actor, event: &E) -> Result;
}

/// Why a component's life ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EndReason {
    /// Its entity, or one above it, was destroyed.
    Destroyed,
    /// Its attachment was detached.
    Detached,
    /// It was removed from its entity.
    Removed,
    /// Another of its type or exclusive group took its place.
    Replaced,
    /// The world was cleared for the next level.
    LevelClosed,
    /// The world was cleared because the game is ending.
    WorldClosed,
}

type Hook = Arc<dyn Fn(&mut dyn Any, &mut Actor) -> Result + Send + Sync>;
type EndHook = Arc<dyn Fn(&mut dyn Any, &mut Actor, EndReason) -> Result + Send + Sync>;
type Listener = Arc<dyn Fn(&mut dyn Any, &mut Actor, &dyn Any) -> Result + Send + Sync>;
type Inspector = Arc<dyn Fn(&dyn Any) -> Option<String> + Send + Sync>;

/// The hooks of one type, with the type erased.
#[derive(Default)]
pub(crate) struct TypeHooks {
    pub lend: Option<Lender>,
    pub begin: Option<Hook>,
    pub restored: Option<Hook>,
    pub end: Option<EndHook>,
    /// By phase.
    pub ticks: [Option<Ticker>; 2],
    pub ticks_from_trait: [bool; 2],
    pub listeners: BTreeMap<TypeId, Listener>,
    pub inspect: Option<Inspector>,
}
