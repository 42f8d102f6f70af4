#![doc = include_str!("../README.md")]

extern crate self as playhouse_components;

/// Calls a macro with the given names, and with each of their tails down to none.
macro_rules! for_tuples {
    ($each:ident:) => { $each!(); };
    ($each:ident: $first:tt $($rest:tt)*) => {
        $each!($first $($rest)*);
        for_tuples!($each: $($rest)*);
    };
}

mod behaviour;
mod checkpoint;
mod disposal;
mod entity;
mod error;
mod query;
mod relations;
mod schema;
#[cfg(doctest)]
#[doc = include_str!("../tests/must_not_compile.md")]
mod must_not_compile {}
mod snapshot;
mod storage;
mod system;
mod type_map;
mod world;
mod world_error;

pub use behaviour::{
    Destroyed, EndReason, Event, Handler, HandlerId, Hooks, On, Restored, on_event, on_fixed_tick,
    on_tick,
};
pub use checkpoint::{Difference, Holder, SerdeScope, Unsaved, WorldCheckpoint};
pub use entity::Entity;
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub use error::__ON_DEBUG;
pub use error::{Context, Error, Result};
pub use playhouse_components_derive::{Component, Field, RefField};
pub use playhouse_math as math;
pub use query::{
    Active, Added, Changed, Enabled, InGroup, Mut, Or, Query, QueryData, QueryFilter, QueryIter,
    ReadOnlyQueryData, With, Without,
};
pub use relations::{Backrefs, BackrefsIter, Ref, RefField, Refs};
pub use schema::{BoundedString, Component, Field, FieldInfo, FieldValue, Presence, Registration};
pub use snapshot::{Snapshot, StateHashes};
pub use storage::Storage;
pub use system::{
    Commands, Dt, IntoSystem, Objects, Removed, Res, ResMut, Stage, System, SystemLabel,
    SystemOutput, SystemParam, Threading, WorldTransforms,
};
pub use world::{
    Actor, AnyComponent, Bundle, Change, Inspection, Pinned, SpawnOrder, Table, Tags, Watcher,
    World, WorldMatrices,
};
pub use world_error::{WorldError, WorldErrorKind};

/// What a game needs, for `use playhouse_components::prelude::*`.
pub mod prelude {
    pub use playhouse_math::{Transform, Vec3, pos, vec3};

    pub use crate::{
        Active, Actor, Added, BoundedString, Bundle, Changed, Commands, Component, Context,
        Destroyed, Dt, Enabled, EndReason, Entity, Error, Field, Hooks, InGroup, IntoSystem, Mut,
        Objects, On, Or, Query, Ref, RefField, Refs, Removed, Res, ResMut, Restored, Result, Stage,
        Storage, Tags, With, Without, World, WorldTransforms, on_event, on_fixed_tick, on_tick,
    };
}

/// The derivable traits, with derives that reach this crate as `::playhouse::components`.
#[doc(hidden)]
pub mod facade {
    pub use playhouse_components_derive::{
        FacadeComponent as Component, FacadeField as Field, FacadeRefField as RefField,
    };

    pub use crate::relations::RefField;
    pub use crate::schema::{Component, Field};
}

/// What the derives expand to. Not part of the API.
#[doc(hidden)]
pub mod __derive {
    pub use crate::schema::probe::*;
}

/// What scene files and saved games are read and written with. Not part of the API.
#[doc(hidden)]
pub mod __data {
    pub use crate::snapshot::layout::{Layout, LayoutId, Layouts, Traceable};
    pub use crate::snapshot::{convert, from_bytes};
}
