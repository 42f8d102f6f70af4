//! Applying packs, and giving a running object a new spec.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::blueprint::Blueprint;
use super::object::Origin;
use super::state::ObjectState;
use super::{Interactables, Key};
use crate::error::Result;
use crate::format::Report;
use crate::handle::Listed;
use crate::*;

/// What [`Interactables::apply`] did.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackChanges {
    /// The objects that are new.
    pub added: Vec<ObjectHandle>,
    /// The objects that got another spec or placement.
    pub changed: Vec<ObjectHandle>,
    /// The objects that are gone.
    pub removed: Vec<ObjectHandle>,
}

impl Interactables {
    /// A new simulation of a pack.
    ///
    /// # Errors
    /// The pack has problems.
    pub fn from_pack(pack: &Pack) -> Result<Self> {
        let mut new = Self::new();
        new.apply(pack)?;
        new.events.clear();
        Ok(new)
    }

    /// Brings in a pack's items, loot, materials, strings and settings, and places its objects.
    ///
    /// Applying an edited pack of the same name reloads it. Objects that it no longer lists go,
    /// and the others keep their state as [`replace_spec`](Self::replace_spec) describes. A
    /// placement or a setting takes effect only if it was edited, so that what the game has moved
    /// or set stays.
    ///
    /// # Errors
    /// The pack has problems, or one of its ids belongs to an object that it did not place.
    pub fn apply(&mut self, pack: &Pack) -> Result<PackChanges> {
        pack.check()?;
        self.check_rule_ids(pack)?;
        let is_ours = |object: &PlacedObject| object.pack() == Some(&pack.name);
        let (types, mut known) = (pack.types(), self.blueprints.clone());
        let mut plan = Vec::with_capacity(pack.objects.len());
        for object in &pack.objects {
            if !self.objects.by_id(&object.id).is_some_and(is_ours) {
                self.check_new_id(&object.id)?;
            }
            let spec = object.resolve(&types).expect("the pack has been checked");
            let blueprint = known.get(&spec)?;
            plan.push((object, known.retain(blueprint)));
        }

        let mut changes = PackChanges::default();
        let before = Arc::make_mut(&mut self.catalog)
            .set_pack(pack, &self.shared.locale)
            .unwrap_or_default();
        if let Some(seed) = edited(&before.seed, &pack.seed, LootSeed::default()) {
            self.set_seed(seed);
        }
        self.apply_starting_values(&before, pack);
        let listed: BTreeSet<_> = pack.objects.iter().map(|object| object.id.as_str()).collect();
        let dropped =
            self.objects().filter(|object| is_ours(object) && !listed.contains(object.id()));
        for key in dropped.map(|object| object.key(0)).collect::<Vec<_>>() {
            changes.removed.push(self.discard(key).handle);
        }
        let mut new = Vec::new();
        for (object, blueprint) in plan {
            let placement = object.placement();
            let origin = Some(Origin { pack: pack.name.clone(), placement });
            let Some(key) = self.objects.by_id(&object.id).map(|object| object.key(0)) else {
                let key = self.insert(object.id.clone(), blueprint, placement, origin);
                changes.added.push(self.objects[key].handle);
                new.push(key);
                continue;
            };
            let moved = std::mem::replace(&mut self.objects[key].origin, origin.clone()) != origin;
            if moved {
                self.relocate(key, placement);
            }
            if self.refit(key, blueprint) || moved {
                changes.changed.push(self.objects[key].handle);
            }
        }
        self.index_pack_rules();
        self.settle_new(&new);
        self.apply_settings(&before, pack)?;
        self.settle_burners();
        self.settle_fixtures();
        self.settle_rules();
        Ok(changes)
    }

    /// A save knows a pack's rule by its id alone.
    fn check_rule_ids(&self, pack: &Pack) -> Result {
        let others = self.catalog.packs.values().filter(|other| other.name != pack.name);
        let taken: BTreeMap<_, _> =
            others.flat_map(|it| it.rules.iter().map(|rule| (&rule.id, &it.name))).collect();
        let mut report = Report::default();
        for (i, rule) in pack.rules.iter().enumerate() {
            if let Some(other) = taken.get(&rule.id) {
                report.add(&format!("rules[{i}].id"), || {
                    format!("the pack {other:?} has a rule {:?} too; rename one", rule.id)
                });
            }
        }
        Ok(report.finish(|_| None)?)
    }

    /// Sets the breakers and flags whose starting values are new or were edited.
    fn apply_starting_values(&mut self, before: &Pack, pack: &Pack) {
        let breakers = self.catalog.packs[&pack.name].breakers.clone();
        for circuit in before.breakers.keys().chain(breakers.keys()).collect::<BTreeSet<_>>() {
            let [was, on] = [&before.breakers, &breakers].map(|it| it.get(circuit) != Some(&false));
            if was != on {
                self.set_breaker(circuit, on);
            }
        }
        for (name, flag) in &pack.flags {
            self.shared.puzzle.flags.entry(name.clone()).or_insert(false);
            if before.flags.get(name).is_some_and(|it| it.on) != flag.on {
                self.set_flag(name, flag.on);
            }
        }
    }

    fn apply_settings(&mut self, before: &Pack, pack: &Pack) -> Result {
        let default = super::Shared::default();
        if let Some(locale) = edited(&before.locale, &pack.locale, default.locale) {
            self.set_locale(&locale);
        }
        if let Some(grid) = edited(&before.grid, &pack.grid, default.grid) {
            self.set_grid(grid);
        }
        if before.default_tank != pack.default_tank {
            self.shared.default_tank.clone_from(&pack.default_tank);
        }
        edited(&before.rain, &pack.rain, default.rain)
            .map_or(Ok(()), |rain| self.set_rain(rain))?;
        edited(&before.wind, &pack.wind, default.wind).map_or(Ok(()), |wind| self.set_wind(wind))
    }

    /// Gives an object another spec. A member with the same id keeps its state, brought within any
    /// new capacity, unless its starting value (`t0`, `on`, `level`, `hp`, `contents`, `loot` or
    /// `locked`) was edited.
    /// Stacks whose slots are gone move to empty ones while there are any.
    ///
    /// # Errors
    /// The spec has problems.
    pub fn replace_spec(&mut self, object: impl ObjectKey, spec: &ObjectSpec) -> Result {
        let key = self.object(object)?.key(0);
        if self.refit(key, self.blueprints.get(spec)?) {
            self.replug();
            self.settle_burners();
            self.settle_fixtures();
            self.settle_rules();
        }
        Ok(())
    }

    /// Returns whether the spec is a different one.
    fn refit(&mut self, key: Key, blueprint: Arc<Blueprint>) -> bool {
        let old = self.objects[key].blueprint.clone();
        if old.text == blueprint.text {
            return false;
        }
        for (index, seat) in old.derived.seats.iter().enumerate() {
            if blueprint.derived.seats.iter().all(|new| new.id != seat.id) {
                self.vacate(key.at(index));
            }
        }
        self.set_attached(key, false);
        let mut state = self.initial_state(&self.objects[key].id, &blueprint.derived);
        carry_over(
            Refit { old: &old.derived, new: &blueprint.derived },
            self.state(key),
            &mut state,
        );
        *self.edit(key) = state;
        self.blueprints.release(&old);
        let object = &mut self.objects[key];
        object.blueprint = self.blueprints.retain(blueprint);
        object.revision = object.revision.wrapping_add(1);
        self.set_attached(key, true);
        self.index_object_rules(key, true);
        self.show_states(key);
        true
    }
}

/// A setting's new value, if it differs between two editions of a pack.
fn edited<T: PartialEq + Clone>(before: &Option<T>, now: &Option<T>, default: T) -> Option<T> {
    (before != now).then(|| now.clone().unwrap_or(default))
}

#[derive(Clone, Copy)]
struct Refit<'a> {
    old: &'a ObjectSpec,
    new: &'a ObjectSpec,
}

impl Refit<'_> {
    /// Calls `keep` with the old and new spec and state of each member that is in both specs.
    fn each<M: Listed, S>(self, was: &[S], now: &mut [S], keep: impl Fn(&M, &M, &S, &mut S)) {
        for (new, now) in M::of(self.new).iter().zip(now) {
            if let Some((old, was)) = M::of(self.old).iter().zip(was).find(|o| o.0.id() == new.id())
            {
                keep(old, new, was, now);
            }
        }
    }
}

fn carry_over(refit: Refit<'_>, was: &ObjectState, now: &mut ObjectState) {
    refit.each(&was.parts, &mut now.parts, |old: &PartSpec, new, was, now| {
        let starts_locked = now.latch.locked;
        if old.t0 == new.t0 {
            *now = *was;
        }
        let is_edited = old.lock.as_ref().map(|lock| lock.locked) != starts_locked;
        now.latch.locked = if is_edited { starts_locked } else { was.latch.locked };
        let swept =
            |part: &PartSpec| (part.motion.clone(), part.pivot, part.ry, part.sweep, part.bounds);
        if swept(old) != swept(new) {
            now.limit = 1.0;
        }
    });
    refit.each(&was.containers, &mut now.containers, |old: &ContainerSpec, new, was, now| {
        if (&old.contents, &old.loot) == (&new.contents, &new.loot) {
            let mut displaced = was.iter().skip(now.len()).flatten();
            for (slot, kept) in now.iter_mut().zip(was) {
                *slot = kept.as_ref().or_else(|| displaced.next()).cloned();
            }
        }
    });
    refit.each(&was.devices, &mut now.devices, |old: &DeviceSpec, new, was, now| {
        now.on = if old.on == new.on { was.on } else { new.on };
        now.running = now.on && was.running;
        now.channel = was.channel.min(new.channels - 1);
    });
    refit.each(&was.fuels, &mut now.fuels, |old: &FuelSpec, new, was, now| {
        if old.level == new.level {
            *now = was.min(new.capacity);
        }
    });
    refit.each(&was.tanks, &mut now.tanks, |old: &TankSpec, new, was, now| {
        if old.level == new.level {
            *now = was.min(new.capacity);
        }
    });
    refit.each(&was.fixtures, &mut now.fixtures, |old: &FixtureSpec, new, was, now| {
        if (old.kind == FixtureKind::Flush) == (new.kind == FixtureKind::Flush) {
            *now = *was;
        }
    });
    refit.each(&was.damage, &mut now.damage, |old: &DamageSpec, new, was, now| {
        if old.hp == new.hp {
            *now = *was;
        }
    });
    refit.each(&was.keypads, &mut now.keypads, |old: &KeypadSpec, new, was, now| {
        if old.code == new.code {
            now.clone_from(was);
        }
    });
    refit.each(&was.switches, &mut now.switches, |_: &SwitchSpec, _, was, now| *now = *was);
    refit.each(&was.burners, &mut now.burners, |_: &BurnerSpec, _, was, now| *now = *was);
    refit.each(&was.soft, &mut now.soft, |_: &SoftSpec, _, was, now| *now = *was);
    refit.each(&was.seats, &mut now.seats, |_: &SeatSpec, _, was, now| now.clone_from(was));
}
