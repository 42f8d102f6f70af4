//! Fuel sources and burners.

use std::collections::BTreeMap;

use super::lookup::explicit;
use super::plugs::LINK_RANGE;
use super::state::BurnerState;
use super::{Interactables, Key, set_member};
use crate::error::{Result, within};
use crate::*;

/// Seconds that charcoal and wood smoke on after the fire is out.
pub(crate) const SMOKE_SECONDS: f64 = 20.0;

impl Interactables {
    /// The kilograms left in a fuel source.
    pub fn fuel_level(&self, fuel: impl MemberKey<FuelSpec>) -> Result<f64> {
        Ok(self.fuel(self.key(fuel)?))
    }

    /// Adds up to `kilograms` to a fuel source, and returns how many there was room for. Infinity
    /// fills it.
    pub fn refuel(&mut self, fuel: impl MemberKey<FuelSpec>, kilograms: f64) -> Result<f64> {
        let key = self.key(fuel)?;
        let what = || format!("the fuel for {:?}", self.path::<FuelSpec>(key));
        within(kilograms, 0.0, f64::INFINITY, what)?;
        let was = self.fuel(key);
        let level = (was + kilograms).min(self.spec::<FuelSpec>(key).capacity);
        self.edit(key).fuels[key.index()] = level;
        self.settle_burners();
        Ok(level - was)
    }

    /// Whether a burner burns.
    pub fn is_lit(&self, burner: impl MemberKey<BurnerSpec>) -> Result<bool> {
        Ok(self.burner(self.key(burner)?).lit)
    }

    /// Whether a burner is turned on, lit or not.
    pub fn is_burner_on(&self, burner: impl MemberKey<BurnerSpec>) -> Result<bool> {
        Ok(self.burner(self.key(burner)?).on)
    }

    /// The source that a burner draws on.
    pub fn fuel_of(
        &self,
        burner: impl MemberKey<BurnerSpec>,
    ) -> Result<Option<MemberHandle<FuelSpec>>> {
        Ok(self.source_of(self.key(burner)?).map(|fuel| self.objects[fuel].member_handle(fuel)))
    }

    /// Turns a burner as its knob does. Nothing is reported if it is that way already.
    ///
    /// # Errors
    /// Turning on charcoal or wood that needs ignition is refused; [`ignite`](Self::ignite) it.
    pub fn set_burner(&mut self, burner: impl MemberKey<BurnerSpec>, on: bool) -> Result {
        self.turn_burner(self.key(burner)?, on)
    }

    /// Lights a burner by hand. Without fuel it stays out, and a message says so.
    ///
    /// # Errors
    /// It is refused if the burner is lit, or is a gas burner that is turned off.
    pub fn ignite(&mut self, burner: impl MemberKey<BurnerSpec>) -> Result {
        self.light_burner(self.key(burner)?)
    }

    pub(crate) fn fuel(&self, key: Key) -> f64 {
        self.state(key).fuels[key.index()]
    }

    pub(crate) fn burner(&self, key: Key) -> BurnerState {
        self.state(key).burners[key.index()]
    }

    pub(crate) fn valve(&self, fuel: Key) -> Option<Key> {
        self.objects[fuel].named::<PartSpec>(&self.spec::<FuelSpec>(fuel).valve)
    }

    pub(crate) fn source_of(&self, burner: Key) -> Option<Key> {
        let spec = self.spec::<BurnerSpec>(burner);
        if let Some(link) = explicit(&spec.fuel) {
            return self.follow::<FuelSpec>(burner, link);
        }
        let flame = self.objects[burner].placement.to_world(spec.pos);
        self.index.gas.near(flame, LINK_RANGE).first().copied()
    }

    pub(crate) fn burns_solids(&self, burner: Key) -> bool {
        self.source_of(burner).is_some_and(|fuel| self.spec::<FuelSpec>(fuel).kind != FuelKind::Gas)
    }

    fn is_fuelled(&self, burner: Key) -> bool {
        let is_open = |fuel| self.valve(fuel).is_none_or(|valve| self.part(valve).is_open());
        self.source_of(burner).is_some_and(|fuel| self.fuel(fuel) > 0.0 && is_open(fuel))
    }

    pub(super) fn why_not_turn_on(&self, key: Key) -> Option<Refusal> {
        let by_hand = self.spec::<BurnerSpec>(key).needs_ignition && self.burns_solids(key);
        (by_hand && !self.burner(key).on).then_some(Refusal::NeedsIgnition)
    }

    pub(super) fn why_not_ignite(&self, key: Key) -> Option<Refusal> {
        match self.burner(key) {
            BurnerState { lit: true, .. } => Some(Refusal::AlreadyLit),
            BurnerState { on: false, .. } if !self.burns_solids(key) => Some(Refusal::TurnOnFirst),
            _ => None,
        }
    }

    pub(super) fn turn_burner(&mut self, key: Key, on: bool) -> Result {
        if self.burner(key).on == on {
            return Ok(());
        }
        if let Some(reason) = self.why_not_turn_on(key) {
            return Err(self.refused::<BurnerSpec>(key, reason));
        }
        self.set_flame(key, on, false);
        if on {
            self.mention_lack_of_fuel(key);
        }
        Ok(())
    }

    pub(super) fn light_burner(&mut self, key: Key) -> Result {
        if let Some(reason) = self.why_not_ignite(key) {
            return Err(self.refused::<BurnerSpec>(key, reason));
        }
        self.set_flame(key, true, true);
        self.mention_lack_of_fuel(key);
        Ok(())
    }

    fn mention_lack_of_fuel(&mut self, key: Key) {
        if !self.is_fuelled(key) {
            self.say(if self.burns_solids(key) {
                InteractMessage::Empty
            } else {
                InteractMessage::NoGas
            });
        }
    }

    /// Sets a burner's knob, and its flame as far as fuel and `sparked` allow.
    pub(super) fn set_flame(&mut self, key: Key, on: bool, sparked: bool) {
        let (was, spec) = (self.burner(key), self.spec::<BurnerSpec>(key));
        let lit = on && (was.lit || sparked || !spec.needs_ignition) && self.is_fuelled(key);
        // Solid fuel has no knob to stay on: it is burning or it is not.
        let solid = !lit && self.burns_solids(key);
        let on = on && !solid;
        if (on, lit) == (was.on, was.lit) {
            return;
        }
        let smoke = match (was.lit, lit) {
            (true, false) if solid => SMOKE_SECONDS,
            (false, false) => was.smoke,
            _ => 0.0,
        };
        self.show(self.objects[key].named::<PartSpec>(&spec.part), on);
        self.edit(key).burners[key.index()] = BurnerState { on, lit, smoke };
        self.changed.extend(self.source_of(key).map(|fuel| self.objects[fuel].handle));
        set_member(&mut self.index.burning, key, on || smoke > 0.0);
        let (object, burner) = self.ids::<BurnerSpec>(key);
        self.events.push(InteractEvent::Burner { object, burner, on, lit });
        if lit != was.lit {
            self.sound_of_turning::<BurnerSpec>(key, lit);
        }
    }

    /// Lights or puts out the burners whose fuel has come or gone.
    pub(super) fn settle_burners(&mut self) {
        for key in self.index.burning.clone() {
            self.set_flame(key, self.burner(key).on, false);
        }
    }

    pub(super) fn step_burners(&mut self, dt: f64) {
        if self.index.burning.is_empty() {
            return;
        }
        self.settle_burners();
        let mut fires = BTreeMap::<Key, Vec<Key>>::new();
        for key in self.index.burning.clone() {
            match self.source_of(key).filter(|_| self.burner(key).lit) {
                Some(fuel) => fires.entry(fuel).or_default().push(key),
                None => self.fade_smoke(key, dt),
            }
        }
        for (fuel, burners) in fires {
            let rate: f64 = burners.iter().map(|&key| self.spec::<BurnerSpec>(key).rate).sum();
            let level = self.fuel(fuel);
            let burned = level.min(rate * dt);
            self.edit(fuel).fuels[fuel.index()] = level - burned;
            self.shared.usage.fuel_burned += burned;
            self.changed.extend(burners.iter().map(|&key| self.objects[key].handle));
            if burned == level {
                for &key in &burners {
                    self.set_flame(key, true, false);
                    self.fade_smoke(key, (dt - level / rate).max(0.0));
                }
                self.mention_lack_of_fuel(burners[0]);
            }
        }
    }

    fn fade_smoke(&mut self, key: Key, seconds: f64) {
        let was = self.burner(key);
        if was.smoke > 0.0 {
            let smoke = (was.smoke - seconds).max(0.0);
            self.edit(key).burners[key.index()].smoke = smoke;
            set_member(&mut self.index.burning, key, was.on || smoke > 0.0);
        }
    }
}
