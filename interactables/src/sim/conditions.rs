//! Flags, held items, and whether a condition holds.

use super::{Interactables, Key};
use crate::handle::Listed;
use crate::*;

/// A member that can be turned on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Machine {
    Device(Key),
    Burner(Key),
    Fixture(Key),
}

/// A member with a level.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Store {
    Tank(Key),
    Fuel(Key),
}

impl Interactables {
    /// Whether a flag is set. Every one starts clear, unless a pack's `flags` say otherwise.
    pub fn flag(&self, flag: &str) -> bool {
        self.shared.puzzle.flags.get(flag) == Some(&true)
    }

    /// The flags that are set, sorted.
    pub fn flags(&self) -> impl Iterator<Item = &str> {
        self.shared.puzzle.flags.iter().filter(|(_, on)| **on).map(|(flag, _)| flag.as_str())
    }

    /// Sets or clears a flag. Rules answer at the next use or update.
    pub fn set_flag(&mut self, flag: &str, on: bool) {
        if self.flag(flag) != on {
            self.shared.puzzle.flags.insert(flag.to_owned(), on);
            self.index.rules.touch_flag(flag);
            self.events.push(InteractEvent::Flag { flag: flag.to_owned(), on });
        }
    }

    /// How many of an item an actor has in the simulation's own pockets, which it fills for hosts
    /// that do not answer [`Host::held`].
    pub fn held(&self, actor: &str, item: &str) -> u32 {
        let pockets = self.shared.puzzle.pockets.get(actor);
        pockets.and_then(|items| items.get(item)).copied().unwrap_or(0)
    }

    /// Puts items in an actor's [pockets](Self::held).
    pub fn give(&mut self, actor: &str, item: &str, qty: u32) {
        self.give_item(actor, item, qty, &());
    }

    /// Takes up to `qty` of an item from an actor's [pockets](Self::held), and returns how many.
    pub fn take_from(&mut self, actor: &str, item: &str, qty: u32) -> u32 {
        self.take_item(actor, item, qty, &())
    }

    /// How many an actor has, with what the host has yet to learn from the queued events.
    fn holding(&self, actor: &str, item: &str, host: &(impl Host + ?Sized)) -> u32 {
        let Some(count) = host.held(actor, item) else { return self.held(actor, item) };
        self.events.iter().fold(count, |count, event| match event {
            InteractEvent::Pickup { actor: who, stack, .. }
            | InteractEvent::Given { actor: who, stack }
                if who == actor && stack.item == item =>
            {
                count.saturating_add(stack.qty)
            }
            InteractEvent::Taken { actor: who, item: what, qty }
                if who == actor && what == item =>
            {
                count.saturating_sub(*qty)
            }
            _ => count,
        })
    }

    /// Changes what is in an actor's pockets, unless the host keeps them.
    pub(super) fn pocket(
        &mut self,
        actor: &str,
        item: &str,
        change: i64,
        host: &(impl Host + ?Sized),
    ) {
        if host.held(actor, item).is_some() {
            return;
        }
        let count = (i64::from(self.held(actor, item)) + change).clamp(0, u32::MAX.into()) as u32;
        let pockets = &mut self.shared.puzzle.pockets;
        let items = pockets.entry(actor.to_owned()).or_default();
        items.insert(item.to_owned(), count);
        items.retain(|_, count| *count > 0);
        if items.is_empty() {
            pockets.remove(actor);
        }
    }

    pub(super) fn give_item(
        &mut self,
        actor: &str,
        item: &str,
        qty: u32,
        host: &(impl Host + ?Sized),
    ) {
        if qty > 0 {
            self.pocket(actor, item, qty.into(), host);
            let stack = ItemStack::new(item).qty(qty);
            self.events.push(InteractEvent::Given { actor: actor.to_owned(), stack });
        }
    }

    pub(super) fn take_item(
        &mut self,
        actor: &str,
        item: &str,
        qty: u32,
        host: &(impl Host + ?Sized),
    ) -> u32 {
        let qty = qty.min(self.holding(actor, item, host));
        if qty > 0 {
            self.pocket(actor, item, -i64::from(qty), host);
            self.events.push(InteractEvent::Taken {
                actor: actor.to_owned(),
                item: item.to_owned(),
                qty,
            });
        }
        qty
    }

    /// `owner` is the object whose own members the condition may name by their ids alone. A test
    /// of a member that is not there fails.
    pub(crate) fn holds_in(
        &self,
        owner: Option<Key>,
        condition: &Condition,
        actor: &str,
        host: &(impl Host + ?Sized),
    ) -> bool {
        let holds = |inner| self.holds_in(owner, inner, actor, host);
        condition.tests().all(|test| self.passes(owner, test, actor, host))
            && condition.all.iter().all(holds)
            && (condition.any.is_empty() || condition.any.iter().any(holds))
            && !condition.not.as_deref().is_some_and(holds)
    }

    /// The message of a condition that fails.
    pub(super) fn excuse<'a>(
        &self,
        owner: Key,
        condition: &'a Condition,
        actor: &str,
        host: &(impl Host + ?Sized),
    ) -> Option<&'a str> {
        let failed = condition.all.iter().find(|it| !self.holds_in(Some(owner), it, actor, host));
        failed.and_then(|it| self.excuse(owner, it, actor, host)).or(condition.message.as_deref())
    }

    pub(crate) fn passes(
        &self,
        owner: Option<Key>,
        test: Test<'_>,
        actor: &str,
        host: &(impl Host + ?Sized),
    ) -> bool {
        let part = |link| self.linked::<PartSpec>(owner, link).map(|key| self.part(key));
        match test {
            Test::Flag(flag) => self.flag(flag),
            Test::Holds(item, qty) => self.holding(actor, item, host) >= qty,
            Test::Actor(name) => name == actor,
            Test::Open(link) => part(link).is_some_and(|part| part.is_open()),
            Test::Locked(link) => part(link).is_some_and(|part| part.is_locked()),
            Test::On(link) => self.machine(owner, link).is_some_and(|it| self.is_turned_on(it)),
            Test::Running(link, channel) => {
                self.linked::<DeviceSpec>(owner, link).is_some_and(|key| {
                    let device = self.device(key);
                    device.running && channel.is_none_or(|channel| channel == device.channel)
                })
            }
            Test::Breaker(circuit) => self.breaker(circuit),
            Test::Grid(up) => self.grid() == up,
            Test::Lit(link) => {
                self.linked::<BurnerSpec>(owner, link).is_some_and(|key| self.burner(key).lit)
            }
            Test::Flowing(link) => {
                self.linked::<FixtureSpec>(owner, link).is_some_and(|key| self.fixture(key).flowing)
            }
            Test::Level(link, least, most) => self
                .store(owner, link)
                .is_some_and(|store| (least..=most).contains(&self.stored(store))),
            Test::Destroyed(link) => self
                .linked::<DamageSpec>(owner, link)
                .is_some_and(|key| self.state(key).damage[key.index()] == 0.0),
        }
    }

    /// Follows a link of an object, or of a pack if there is no `owner`.
    pub(crate) fn linked<M: Listed>(&self, owner: Option<Key>, link: &str) -> Option<Key> {
        match link.split_once(':') {
            Some((object, id)) => self.objects.by_id(object)?.find::<M>(id),
            None => self.objects[owner?].find::<M>(link),
        }
    }

    pub(crate) fn machine(&self, owner: Option<Key>, link: &str) -> Option<Machine> {
        (self.linked::<DeviceSpec>(owner, link).map(Machine::Device))
            .or_else(|| self.linked::<BurnerSpec>(owner, link).map(Machine::Burner))
            .or_else(|| self.linked::<FixtureSpec>(owner, link).map(Machine::Fixture))
    }

    pub(crate) fn is_turned_on(&self, machine: Machine) -> bool {
        match machine {
            Machine::Device(key) => self.device(key).on,
            Machine::Burner(key) => self.burner(key).on,
            Machine::Fixture(key) => self.fixture(key).on,
        }
    }

    pub(crate) fn store(&self, owner: Option<Key>, link: &str) -> Option<Store> {
        (self.linked::<TankSpec>(owner, link).map(Store::Tank))
            .or_else(|| self.linked::<FuelSpec>(owner, link).map(Store::Fuel))
    }

    pub(crate) fn stored(&self, store: Store) -> f64 {
        match store {
            Store::Tank(key) => self.level(key),
            Store::Fuel(key) => self.fuel(key),
        }
    }

    pub(crate) fn store_path(&self, store: Store) -> String {
        match store {
            Store::Tank(key) => self.path::<TankSpec>(key),
            Store::Fuel(key) => self.path::<FuelSpec>(key),
        }
    }

    /// By how much a level grows each second, until it is empty or full.
    pub(crate) fn rate_of(&self, store: Store) -> f64 {
        match store {
            Store::Tank(tank) => {
                let taps =
                    self.index.fixtures_on.iter().filter(|&&key| self.tank_of(key) == Some(tank));
                let drawn: f64 =
                    taps.map(|&key| self.spec::<FixtureSpec>(key).litres_per_minute()).sum();
                self.rain() * self.spec::<TankSpec>(tank).rain_area / 3600.0
                    - drawn / 60.0
                    - self.leak_rate(tank)
            }
            Store::Fuel(fuel) => {
                let fires = self
                    .index
                    .burning
                    .iter()
                    .filter(|&&key| self.burner(key).lit && self.source_of(key) == Some(fuel));
                fires.map(|&key| -self.spec::<BurnerSpec>(key).rate).sum()
            }
        }
    }

    pub(crate) fn capacity(&self, store: Store) -> f64 {
        match store {
            Store::Tank(key) => self.spec::<TankSpec>(key).capacity,
            Store::Fuel(key) => self.spec::<FuelSpec>(key).capacity,
        }
    }
}
