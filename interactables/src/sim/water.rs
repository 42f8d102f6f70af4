//! Tanks, rain and fixtures.

use std::collections::BTreeMap;

use super::lookup::explicit;
use super::state::FixtureState;
use super::{Interactables, Key, set_member};
use crate::error::{Result, within};
use crate::format::MAX_MAGNITUDE;
use crate::*;

/// Seconds that a flush runs for.
pub(crate) const FLUSH_SECONDS: f64 = 2.0;

impl Interactables {
    /// Chooses where fixtures get their water. The default is their tanks.
    pub fn set_water_source(&mut self, source: WaterSource) {
        self.settings.water_source = source;
        self.settle_fixtures();
    }

    /// Chooses the tank of fixtures that name none. Until then, or while it is gone, that is the
    /// first one added.
    pub fn set_default_tank(&mut self, tank: impl MemberKey<TankSpec>) -> Result {
        self.shared.default_tank = Some(self.member_id(tank)?);
        self.settle_fixtures();
        Ok(())
    }

    /// The litres in a tank.
    pub fn tank_level(&self, tank: impl MemberKey<TankSpec>) -> Result<f64> {
        Ok(self.level(self.key(tank)?))
    }

    /// Adds up to `litres` to a tank, and returns how many there was room for. Infinity fills it.
    pub fn refill(&mut self, tank: impl MemberKey<TankSpec>, litres: f64) -> Result<f64> {
        let key = self.key(tank)?;
        let what = || format!("the water for {:?}", self.path::<TankSpec>(key));
        within(litres, 0.0, f64::INFINITY, what)?;
        let was = self.level(key);
        self.set_level(key, (was + litres).min(self.spec::<TankSpec>(key).capacity));
        self.settle_fixtures();
        Ok(self.level(key) - was)
    }

    /// The rain, in millimetres an hour.
    pub fn rain(&self) -> f64 {
        self.shared.rain
    }

    /// Sets the rain, in millimetres an hour. Each gives a tank a litre an hour for each square
    /// metre of its `rain_area`.
    pub fn set_rain(&mut self, millimetres_an_hour: f64) -> Result {
        within(millimetres_an_hour, 0.0, MAX_MAGNITUDE, || "the rain".to_owned())?;
        self.shared.rain = millimetres_an_hour;
        Ok(())
    }

    /// Whether a fixture is turned on, dry or not.
    pub fn is_fixture_on(&self, fixture: impl MemberKey<FixtureSpec>) -> Result<bool> {
        Ok(self.fixture(self.key(fixture)?).on)
    }

    /// Whether water comes out of a fixture.
    pub fn is_flowing(&self, fixture: impl MemberKey<FixtureSpec>) -> Result<bool> {
        Ok(self.fixture(self.key(fixture)?).flowing)
    }

    /// Whether a fixture's water is warm: it flows, and its heater runs.
    pub fn is_heated(&self, fixture: impl MemberKey<FixtureSpec>) -> Result<bool> {
        let key = self.key(fixture)?;
        Ok(self.fixture(key).flowing && self.heater_runs(key) == Some(true))
    }

    /// Turns a fixture as its handle does; turning a flush on starts one. Nothing is reported if
    /// it is that way already.
    pub fn set_fixture(&mut self, fixture: impl MemberKey<FixtureSpec>, on: bool) -> Result {
        self.turn_fixture(self.key(fixture)?, on);
        Ok(())
    }

    pub(crate) fn fixture(&self, key: Key) -> FixtureState {
        self.state(key).fixtures[key.index()]
    }

    pub(crate) fn level(&self, tank: Key) -> f64 {
        self.state(tank).tanks[tank.index()]
    }

    /// `None` for a fixture without a heater.
    pub(super) fn heater_runs(&self, key: Key) -> Option<bool> {
        let heater = self.follow::<DeviceSpec>(key, self.spec::<FixtureSpec>(key).heater.as_ref()?);
        Some(heater.is_some_and(|heater| self.device(heater).running))
    }

    pub(super) fn set_level(&mut self, tank: Key, level: f64) {
        if self.level(tank) != level {
            self.edit(tank).tanks[tank.index()] = level;
            self.index_tank(tank, true);
        }
    }

    pub(super) fn index_tank(&mut self, tank: Key, attached: bool) {
        let (spec, level) = (self.spec::<TankSpec>(tank), self.level(tank));
        let catching = spec.rain_area > 0.0 && level < spec.capacity;
        let leaking = level > 0.0 && self.leak_rate(tank) > 0.0;
        set_member(&mut self.index.tanks, tank, attached);
        set_member(&mut self.index.catching, tank, attached && catching);
        set_member(&mut self.index.leaking, tank, attached && leaking);
    }

    fn draws_on_host(&self) -> bool {
        self.settings.water_source == WaterSource::Host
    }

    pub(crate) fn tank_of(&self, fixture: Key) -> Option<Key> {
        let follow = |link: &str| self.follow::<TankSpec>(fixture, link);
        let default = || self.shared.default_tank.as_deref().and_then(follow);
        match explicit(&self.spec::<FixtureSpec>(fixture).tank) {
            _ if self.draws_on_host() => None,
            Some(link) => follow(link),
            None => default().or(self.index.tanks.first().copied()),
        }
    }

    /// Whether there is water for a fixture. The host is taken at its last word.
    fn is_supplied(&self, key: Key) -> bool {
        let from_host = self.draws_on_host() && !self.shared.host_dry;
        from_host || self.tank_of(key).is_some_and(|tank| self.level(tank) > 0.0)
    }

    fn is_flush(&self, key: Key) -> bool {
        self.spec::<FixtureSpec>(key).kind == FixtureKind::Flush
    }

    pub(super) fn turn_fixture(&mut self, key: Key, on: bool) {
        if self.fixture(key).on == on {
            return;
        }
        let flushes = on && self.is_flush(key);
        let flush = if flushes { FLUSH_SECONDS } else { 0.0 };
        self.show(self.objects[key].named::<PartSpec>(&self.spec::<FixtureSpec>(key).part), on);
        self.set_flow(key, FixtureState { on, flowing: on && self.is_supplied(key), flush });
        if let Some(tank) = self.tank_of(key).filter(|_| flushes) {
            let litres = self.level(tank).min(self.spec::<FixtureSpec>(key).volume);
            self.set_level(tank, self.level(tank) - litres);
            self.shared.usage.water_drawn += litres;
            self.settle_fixtures();
        }
    }

    fn set_flow(&mut self, key: Key, now: FixtureState) {
        let was = self.fixture(key);
        if was == now {
            return;
        }
        self.edit(key).fixtures[key.index()] = now;
        if (was.on, was.flowing) != (now.on, now.flowing) {
            set_member(&mut self.index.fixtures_on, key, now.on);
            let ((object, fixture), FixtureState { on, flowing, .. }) =
                (self.ids::<FixtureSpec>(key), now);
            self.events.push(InteractEvent::Fixture { object, fixture, on, flowing });
            if flowing != was.flowing {
                self.sound_of_turning::<FixtureSpec>(key, flowing);
            }
            if on && !flowing {
                self.say(InteractMessage::NoWater);
            }
        }
    }

    /// Starts or stops the open fixtures whose tanks have filled, emptied, come or gone.
    pub(super) fn settle_fixtures(&mut self) {
        for key in self.index.fixtures_on.clone() {
            if !self.is_flush(key) && !self.draws_on_host() {
                self.set_flow(
                    key,
                    FixtureState { flowing: self.is_supplied(key), ..self.fixture(key) },
                );
            }
        }
    }

    pub(super) fn step_water(&mut self, dt: f64, host: &mut (impl Host + ?Sized)) {
        let rain = self.shared.rain;
        let rained_on = (rain > 0.0).then_some(&self.index.catching).into_iter().flatten();
        let mut demands: BTreeMap<Key, f64> =
            self.index.leaking.iter().chain(rained_on).map(|&tank| (tank, 0.0)).collect();
        for &key in &self.index.fixtures_on {
            if let Some(tank) = self.tank_of(key) {
                *demands.entry(tank).or_default() +=
                    self.spec::<FixtureSpec>(key).litres_per_minute() / 60.0;
            }
        }
        // Every rate is constant over the step, so the net of them is exact however long it is.
        for (tank, tap_rate) in demands {
            let (spec, level) = (self.spec::<TankSpec>(tank), self.level(tank));
            let (caught, out_rate) =
                (rain * spec.rain_area / 3600.0 * dt, tap_rate + self.leak_rate(tank));
            let out = (out_rate * dt).min(level + caught);
            let now = (level + caught - out).clamp(0.0, spec.capacity);
            let drawn = if out > 0.0 { out * (tap_rate / out_rate) } else { 0.0 };
            let usage = &mut self.shared.usage;
            usage.water_drawn += drawn;
            usage.water_leaked += out - drawn;
            usage.water_collected += (now - level + out).clamp(0.0, caught);
            self.set_level(tank, now);
        }
        self.settle_fixtures();
        for key in self.index.fixtures_on.clone() {
            self.step_fixture(key, dt, host);
        }
    }

    fn step_fixture(&mut self, key: Key, dt: f64, host: &mut (impl Host + ?Sized)) {
        let (spec, mut state) = (self.spec::<FixtureSpec>(key), self.fixture(key));
        let flush_begins = state.flush == FLUSH_SECONDS;
        let wanted = if flush_begins { spec.volume } else { spec.litres_per_minute() / 60.0 * dt };
        if self.draws_on_host() && wanted > 0.0 {
            // `max` also turns a NaN into nothing.
            let given = f64::max(host.draw_water(wanted), 0.0).min(wanted);
            self.shared.usage.water_drawn += given;
            self.shared.host_dry = given == 0.0;
            state.flowing = given > 0.0;
        }
        if self.is_flush(key) {
            state.flush = (state.flush - dt).clamp(0.0, FLUSH_SECONDS.next_down());
        }
        self.set_flow(key, state);
        if self.is_flush(key) && state.flush < 1e-9 {
            self.turn_fixture(key, false);
        }
    }
}
