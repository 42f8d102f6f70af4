//! The serde form of a whole simulation, which needs nothing else to go on.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::fit::{self, as_bad_save};
use super::{InteractablesState, Version};
use crate::error::Result;
use crate::format::{MAX_OBJECTS, check_built};
use crate::sim::object::Origin;
use crate::sim::{Catalog, Settings};
use crate::*;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Whole<'a> {
    version: Version,
    settings: Cow<'a, Settings>,
    /// This and the specs are JSON text in any format, so that a game's build need not generate
    /// the code to read every spec type from its own.
    catalog: String,
    /// Each spec once, in the order of first use.
    specs: Vec<Cow<'a, str>>,
    /// One for each object of `state`.
    identities: Vec<Identity>,
    next_serial: u64,
    state: InteractablesState,
    events: Cow<'a, [InteractEvent]>,
    changed: Cow<'a, BTreeSet<ObjectHandle>>,
}

#[derive(Serialize, Deserialize)]
struct Identity {
    handle: ObjectHandle,
    revision: u32,
    spec: usize,
    origin: Option<Origin>,
}

impl Serialize for Interactables {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.whole().serialize(serializer)
    }
}

impl Interactables {
    fn whole(&self) -> Whole<'_> {
        // Equal specs always share a blueprint, so its address stands for its content.
        let (mut specs, mut places, mut identities) = (Vec::new(), BTreeMap::new(), Vec::new());
        for object in self.objects() {
            let spec = *places.entry(Arc::as_ptr(&object.blueprint)).or_insert_with(|| {
                specs.push(Cow::Borrowed(&*object.blueprint.text));
                specs.len() - 1
            });
            let PlacedObject { handle, revision, .. } = *object;
            identities.push(Identity { handle, revision, spec, origin: object.origin.clone() });
        }
        let state = self.save();
        // Events of version 2 can outlast the objects and the items that caused them.
        let has_new_events = self.events.iter().any(InteractEvent::needs_version_2);
        Whole {
            version: if has_new_events { Version(2) } else { state.version },
            settings: Cow::Borrowed(&self.settings),
            catalog: serde_json::to_string(&*self.catalog).expect("every key of a pack is text"),
            specs,
            identities,
            next_serial: self.objects.next_serial,
            state,
            events: Cow::Borrowed(&self.events),
            changed: Cow::Borrowed(&self.changed),
        }
    }
}

impl<'de> Deserialize<'de> for Interactables {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> std::result::Result<Self, D::Error> {
        Whole::deserialize(reader)?.restore().map_err(serde::de::Error::custom)
    }
}

impl Whole<'_> {
    fn restore(self) -> Result<Interactables> {
        let damaged = || InteractError::BadSave("it is damaged: its lists do not agree".to_owned());
        let mut new = Interactables::new();
        (new.settings, new.catalog) =
            (self.settings.into_owned(), from_text::<Catalog>(&self.catalog)?.into());
        for pack in new.catalog.packs.values().chain([&new.catalog.own]) {
            check_built(pack, |_, _| {}).map_err(|problems| as_bad_save(problems.into()))?;
        }
        let blueprint = |json| new.blueprints.get(&from_text(json)?).map_err(as_bad_save);
        let blueprints = self.specs.iter().map(|json| blueprint(json));
        let blueprints = blueprints.collect::<Result<Vec<_>>>()?;
        let count = self.identities.len();
        if count != self.state.objects.len() || !(count as u64..1 << 62).contains(&self.next_serial)
        {
            return Err(damaged());
        }
        let mut objects = Vec::with_capacity(count);
        for (identity, saved) in self.identities.into_iter().zip(&self.state.objects) {
            let Identity { handle, revision, spec, origin } = identity;
            let is_sane = handle.serial < self.next_serial && (handle.slot as usize) < MAX_OBJECTS;
            let blueprint = blueprints.get(spec).filter(|_| is_sane).ok_or_else(damaged)?;
            let state = fit::object(saved, &blueprint.given)?;
            let (id, placement) = (saved.id.clone(), saved.placement);
            let blueprint = new.blueprints.retain(blueprint.clone());
            objects.push(PlacedObject {
                id,
                handle,
                revision,
                rank: 0,
                blueprint,
                placement,
                origin,
                state,
            });
        }
        fit::together(&self.state.shared, &objects)?;
        new.install(self.state.shared, objects, self.next_serial);
        fit::rules(&new.shared, &new.index.rules)?;
        new.changed = self.changed.into_owned();
        new.events = self.events.into_owned();
        Ok(new)
    }
}

fn from_text<T: DeserializeOwned>(json: &str) -> Result<T> {
    let value = serde_json::from_str::<serde_json::Value>(json).and_then(|v| T::deserialize(&v));
    value.map_err(|error| InteractError::BadSave(format!("it is damaged: {error}")))
}
