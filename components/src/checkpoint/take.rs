//! Taking a checkpoint.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::record::{Outline, Part};
use super::{Baseline, Content, Record, SerdeScope, Unseen, Value, WorldCheckpoint, no_scope};
use crate::schema::Persistence;
use crate::storage::ComponentId;
use crate::{Context, Entity, Result, World};

impl World {
    /// Copies what a [`snapshot`](Self::snapshot) would hold, to [`rewind`](Self::rewind) to. Call it
    /// between frames. It costs in proportion to what has changed since the last checkpoint or rewind.
    ///
    /// A component is copied with `Clone` if it derives `Component` and has that, and through serde
    /// if not. It counts as changed when it is borrowed mutably, so a change behind a lock or an
    /// atomic is missed. Saved resources are copied every time.
    ///
    /// It fails where a snapshot would, except that no value is read back.
    pub fn checkpoint(&self) -> Result<WorldCheckpoint> {
        self.checkpoint_with(&no_scope)
    }

    /// Like [`checkpoint`](Self::checkpoint), with each value that goes through serde inside `scope`.
    pub fn checkpoint_with(&self, scope: SerdeScope<'_>) -> Result<WorldCheckpoint> {
        self.at_rest("take a checkpoint")?;
        self.schedule.check_restorable()?;
        let closures = self.handler_keys()?;
        let state = &self.state;
        for id in state.stores.ids() {
            self.check_savable(id)?;
            if self.is_saved(id) {
                state.stores[id].history_wanted.store(true, Relaxed);
            }
        }
        let resources = self.copy_resources(scope)?;
        let mut deleted = Vec::new();
        for (&(id, entity), old) in &state.deleted {
            if let Persistence::Saved(codec) = &self.registry[id].persistence {
                let value = self.hold(id, codec, &*old.value, scope);
                deleted.push((
                    entity,
                    old.frames_left,
                    value.with_context(|| self.cannot_copy(id, entity))?,
                ));
            }
        }

        let mut baseline = state.baseline();
        let (suspects, mut records) = (baseline.suspects(self), baseline.records.clone());
        for index in suspects.iter() {
            records.set(index, self.record(index, &baseline, scope)?);
        }
        baseline.move_to(self, records.clone(), &suspects);
        Ok(WorldCheckpoint(Arc::new(Content {
            records,
            reach: state.slots.generations().len() as u32,
            next_order: state.slots.next_order,
            game_paused: state.game_paused,
            deleted,
            resources,
            unseen: Unseen::of(self),
            closures,
        })))
    }

    fn record(&self, index: u32, baseline: &Baseline, scope: SerdeScope<'_>) -> Result<Record> {
        static BIRTHS: AtomicU64 = AtomicU64::new(0);
        let (state, outline) = (&self.state, Outline::of(&self.state, index));
        let old = baseline.records.get(index).filter(|old| old.outline.is_of(outline.generation));
        let birth = old.map_or_else(|| BIRTHS.fetch_add(1, Relaxed), |old| old.birth);
        let mut record = Record { outline, birth, parts: Default::default() };
        for &id in self.types_at(index) {
            let info = &self.registry[id];
            let Persistence::Saved(codec) = &info.persistence else { continue };
            let old = old.and_then(|old| old.part(info.rust_type)).map(|part| &part.value);
            let value = match old.filter(|_| baseline.still_holds(state, index, id)) {
                Some(old) => Arc::clone(old),
                None => {
                    let Some(value) = state.stores[id].any(index) else { continue };
                    let new = self.hold(id, codec, value, scope);
                    let new =
                        new.with_context(|| self.cannot_copy(id, state.slots.entity(index)))?;
                    let same = old.filter(|old| Value::has_the_bytes_of(old, &new));
                    same.map_or_else(|| Arc::new(new), Arc::clone)
                }
            };
            record.parts.push(Part { value, is_off: state.is_switched_off(index, id) });
        }
        Ok(record)
    }

    fn cannot_copy(&self, id: ComponentId, entity: Entity) -> String {
        format!("cannot copy {} of {}", self.registry[id].rust_type, self.describe(entity))
    }
}
