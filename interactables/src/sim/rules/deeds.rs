//! What rules do.

use super::super::conditions::{Machine, Store};
use super::super::parts::Pace;
use super::super::sounds::body_position;
use super::super::{Interactables, Key};
use crate::*;

impl Interactables {
    /// A deed on a member that is gone, or on a part behind a closed one, does nothing.
    pub(super) fn perform(
        &mut self,
        owner: Option<Key>,
        deed: Deed<'_>,
        actor: &str,
        host: &(impl Host + ?Sized),
    ) {
        match deed {
            Deed::Flag(flag, on) => self.set_flag(flag, on),
            Deed::Toggle(name) => {
                if let Some(deed) = self.toggling(owner, name) {
                    self.perform(owner, deed, actor, host);
                }
            }
            Deed::Open(link, open) => {
                if let Some(part) = self.linked::<PartSpec>(owner, link) {
                    _ = self.drive_part(part, f32::from(u8::from(open)), Pace::Animated);
                }
            }
            Deed::Lock(link, locked) => {
                if let Some(part) = self.linked::<PartSpec>(owner, link) {
                    self.turn_lock(part, locked);
                }
            }
            Deed::Turn(link, on) => match self.machine(owner, link) {
                Some(Machine::Device(key)) => self.switch_devices([key], on),
                Some(Machine::Burner(key)) => self.set_flame(key, on, on),
                Some(Machine::Fixture(key)) => self.turn_fixture(key, on),
                None => {}
            },
            Deed::Breaker(circuit, on) => self.set_breaker(circuit, on),
            Deed::Grid(up) => self.set_grid(up),
            Deed::Fill(link, amount) => {
                if let Some(store) = self.store(owner, link) {
                    self.fill(store, amount);
                }
            }
            Deed::Give(item, qty) => self.give_item(actor, item, qty, host),
            Deed::Take(item, qty) => _ = self.take_item(actor, item, qty, host),
            Deed::Say(text) => self.say(InteractMessage::Said(text.to_owned())),
            Deed::Play(sound) => {
                let object = owner.map(|key| &self.objects[key]);
                self.events.push(InteractEvent::Sound {
                    object: object.map(|object| object.id.clone()),
                    sound: sound.to_owned(),
                    pos: object.map(body_position),
                    volume: 1.0,
                    range: None,
                });
            }
            Deed::Emit(signal) => self.signal(signal, actor),
        }
    }

    /// What a `toggle` comes to just now.
    pub(crate) fn toggling<'a>(&self, owner: Option<Key>, name: &'a str) -> Option<Deed<'a>> {
        let part = self.linked::<PartSpec>(owner, name);
        part.map(|part| Deed::Open(name, !self.part(part).is_out()))
            .or_else(|| Some(Deed::Turn(name, !self.is_turned_on(self.machine(owner, name)?))))
            .or_else(|| (!name.contains(':')).then(|| Deed::Flag(name, !self.flag(name))))
    }

    fn fill(&mut self, store: Store, amount: f64) {
        let level = (self.stored(store) + amount).clamp(0.0, self.capacity(store));
        match store {
            Store::Tank(key) => {
                self.set_level(key, level);
                self.settle_fixtures();
            }
            Store::Fuel(key) => {
                self.edit(key).fuels[key.index()] = level;
                self.settle_burners();
            }
        }
    }
}
