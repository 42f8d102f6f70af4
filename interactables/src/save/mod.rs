//! Saving and loading: the state alone, or the whole simulation.

mod fit;
mod partial;
mod whole;

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::partial::LoadReport;
use crate::error::Result;
use crate::sim::Shared;
use crate::sim::state::NamedState;
use crate::{InteractError, Interactables, PlacedObject, Placement};

/// The state of a simulation without its specs, to be loaded onto the same objects.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InteractablesState {
    version: Version,
    shared: Shared,
    /// In the order of adding.
    objects: Vec<SavedObject>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedObject {
    id: String,
    placement: Placement,
    state: NamedState,
}

/// The version of both saved forms. It comes first, so that a newer save fails on it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct Version(u32);

impl From<Version> for u32 {
    fn from(version: Version) -> u32 {
        version.0
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> std::result::Result<Self, String> {
        const KNOWN: u32 = InteractablesState::VERSION;
        let unknown =
            || format!("its format is version {version}, not 1 to {KNOWN}; update Playhouse");
        (1..=KNOWN).contains(&version).then_some(Self(version)).ok_or_else(unknown)
    }
}

impl InteractablesState {
    /// The newest version of the save format. A simulation with nothing of version 2 writes 1.
    pub const VERSION: u32 = 2;

    /// The state as JSON, which keeps every bit of every number.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every key of a save is text")
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    ///
    /// # Errors
    /// It is damaged, or of a newer version.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self> {
        let bad = |error: serde_json::Error| InteractError::BadSave(error.to_string());
        let value = crate::format::parse(json.as_ref(), &mut Default::default());
        let value = value.map_err(InteractError::BadSave)?;
        value.get("version").map(Version::deserialize).transpose().map_err(bad)?;
        Self::deserialize(&value).map_err(bad)
    }
}

impl Interactables {
    /// Everything that has changed since the objects were added: their placements, swept limits
    /// and state, the breakers, flags, rules and pockets, the weather and the locale. Queued
    /// events are left out.
    pub fn save(&self) -> InteractablesState {
        let save = |object: &PlacedObject| SavedObject {
            id: object.id.clone(),
            placement: object.placement,
            state: object.state.named(object.spec()),
        };
        let objects = self.objects().map(save).collect();
        let is_new = self.has_version_2() || !self.shared.puzzle.is_empty();
        InteractablesState {
            version: Version(1 + u32::from(is_new)),
            shared: self.shared.clone(),
            objects,
        }
    }

    /// Puts a simulation that has the same objects, added in any order, back in a saved state.
    /// Handles stay good, and queued events are dropped.
    ///
    /// # Errors
    /// The objects or their members are not those of the save, or a value does not fit its spec.
    /// Then nothing changes; see [`load_what_fits`](Self::load_what_fits).
    pub fn load(&mut self, saved: &InteractablesState) -> Result {
        let bad = InteractError::BadSave;
        let listed: BTreeSet<_> = saved.objects.iter().map(|object| object.id.as_str()).collect();
        if let Some(extra) = self.objects().find(|object| !listed.contains(object.id())) {
            return Err(bad(format!("it has no object {:?}; remove that first", extra.id)));
        }
        let restore = |saved: &SavedObject| {
            let missing = || bad(format!("it needs the object {:?}; add that first", saved.id));
            let object = self.objects.by_id(&saved.id).ok_or_else(missing)?;
            let state = fit::object(saved, object.spec())?;
            Ok(PlacedObject { placement: saved.placement, state, ..object.clone() })
        };
        let objects = saved.objects.iter().map(restore).collect::<Result<Vec<_>>>()?;
        fit::together(&saved.shared, &objects)?;
        fit::rules(&saved.shared, &self.index.rules)?;
        self.install(saved.shared.clone(), objects, self.objects.next_serial);
        self.changed = self.objects().map(PlacedObject::handle).collect();
        self.events.clear();
        Ok(())
    }

    /// Replaces the objects and the shared state, and derives everything else from them.
    fn install(&mut self, shared: Shared, objects: Vec<PlacedObject>, next_serial: u64) {
        Arc::make_mut(&mut self.catalog).merge(&shared.locale);
        (self.shared, self.objects, self.index) = (shared, Default::default(), Default::default());
        self.objects.next_serial = next_serial;
        for (rank, object) in (0..).zip(objects) {
            let key = self.objects.insert(PlacedObject { rank, ..object });
            self.set_attached(key, true);
            self.index_object_rules(key, true);
        }
        self.index_pack_rules();
        self.plug_in();
    }
}
