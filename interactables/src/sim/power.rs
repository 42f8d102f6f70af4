//! The grid, breakers, devices and switches.

use super::state::DeviceState;
use super::{Interactables, Key, set_member};
use crate::error::{Result, within};
use crate::*;

impl Interactables {
    /// Whether the grid is up.
    pub fn grid(&self) -> bool {
        self.shared.grid
    }

    /// Brings the grid up or down. Devices stay switched as they are.
    pub fn set_grid(&mut self, up: bool) {
        if std::mem::replace(&mut self.shared.grid, up) != up {
            self.index.rules.touch_power();
            self.events.push(InteractEvent::Power { grid: up, breaker: None });
            self.refresh_devices(self.index.devices_on.clone());
        }
    }

    /// Whether a circuit's breaker is on. Every one starts on, unless a pack's `breakers` say otherwise.
    pub fn breaker(&self, circuit: &str) -> bool {
        !self.shared.breakers_off.contains(circuit)
    }

    /// Sets a circuit's breaker, and the rockers that show it.
    pub fn set_breaker(&mut self, circuit: &str, on: bool) {
        if self.breaker(circuit) == on {
            return;
        }
        set_member(&mut self.shared.breakers_off, circuit.to_owned(), !on);
        self.index.rules.touch_power();
        let breaker = Some((circuit.to_owned(), on));
        self.events.push(InteractEvent::Power { grid: self.shared.grid, breaker });
        let rockers = self.index.rockers.range((circuit.to_owned(), Key::default())..);
        let rockers = rockers.take_while(|(shown, _)| shown == circuit).map(|&(_, part)| part);
        for part in rockers.collect::<Vec<_>>() {
            self.show(Some(part), on);
        }
        self.refresh_devices(self.index.devices_on.clone());
    }

    /// Whether a device is switched on, with power or not.
    pub fn is_on(&self, device: impl MemberKey<DeviceSpec>) -> Result<bool> {
        Ok(self.device(self.key(device)?).on)
    }

    /// Whether power reaches a device, on or not: the grid is up, and it has a circuit or a socket
    /// whose breaker is on. One that is not electric is always powered.
    pub fn is_powered(&self, device: impl MemberKey<DeviceSpec>) -> Result<bool> {
        Ok(self.has_power(self.key(device)?))
    }

    /// Whether a device is on and powered.
    pub fn is_running(&self, device: impl MemberKey<DeviceSpec>) -> Result<bool> {
        Ok(self.device(self.key(device)?).running)
    }

    /// The socket that a device is plugged into.
    pub fn plugged_into(
        &self,
        device: impl MemberKey<DeviceSpec>,
    ) -> Result<Option<MemberHandle<SocketSpec>>> {
        Ok(self
            .socket_of(self.key(device)?)
            .map(|socket| self.objects[socket].member_handle(socket)))
    }

    /// A device's channel, from 0.
    pub fn channel(&self, device: impl MemberKey<DeviceSpec>) -> Result<u32> {
        Ok(self.device(self.key(device)?).channel)
    }

    /// Tunes a device to one of its channels.
    pub fn set_channel(&mut self, device: impl MemberKey<DeviceSpec>, channel: u32) -> Result {
        let key = self.key(device)?;
        let what = || format!("the channel of {:?}", self.path::<DeviceSpec>(key));
        within(channel.into(), 0.0, (self.spec::<DeviceSpec>(key).channels - 1).into(), what)?;
        self.tune(key, channel);
        Ok(())
    }

    /// Switches a device as its own button does. Nothing is reported if it is that way already.
    pub fn set_device(&mut self, device: impl MemberKey<DeviceSpec>, on: bool) -> Result {
        self.switch_devices([self.key(device)?], on);
        Ok(())
    }

    /// Flips a switch to turn all its devices on or off.
    pub fn set_switch(&mut self, switch: impl MemberKey<SwitchSpec>, on: bool) -> Result {
        self.flip_switch(self.key(switch)?, on);
        Ok(())
    }

    /// The watts that running electric devices draw from the grid: the reading of the meter.
    pub fn power_draw(&self) -> f64 {
        let running = self.index.devices_on.iter().filter(|&&key| self.device(key).running);
        let electric =
            running.map(|&key| self.spec::<DeviceSpec>(key)).filter(|spec| spec.electric);
        electric.fold(0.0, |watts, spec| watts + f64::from(spec.watts))
    }

    pub(crate) fn device(&self, key: Key) -> DeviceState {
        self.state(key).devices[key.index()]
    }

    pub(super) fn has_power(&self, key: Key) -> bool {
        let spec = self.spec::<DeviceSpec>(key);
        let is_live =
            |circuit: Option<&str>| self.grid() && circuit.is_none_or(|c| self.breaker(c));
        let live_socket = |socket| is_live(self.spec::<SocketSpec>(socket).circuit.as_deref());
        match spec.circuit.as_deref() {
            _ if !spec.electric => true,
            None => self.socket_of(key).is_some_and(live_socket),
            wired => is_live(wired),
        }
    }

    pub(super) fn tune(&mut self, key: Key, channel: u32) {
        if self.device(key).channel != channel {
            self.edit(key).devices[key.index()].channel = channel;
            self.report_device(key);
        }
    }

    pub(super) fn switch_devices(&mut self, devices: impl IntoIterator<Item = Key>, on: bool) {
        let mut starved = false;
        for key in devices {
            if self.device(key).on != on {
                let part = self.objects[key].named::<PartSpec>(&self.spec::<DeviceSpec>(key).part);
                self.show(part, on);
                set_member(&mut self.index.devices_on, key, on);
                starved |= self.run_device(key, on);
            }
        }
        if starved {
            self.say(InteractMessage::NoPower);
        }
    }

    /// Starts or stops those of `devices` whose power has come or gone.
    pub(super) fn refresh_devices(&mut self, devices: impl IntoIterator<Item = Key>) {
        let mut starved = false;
        for key in devices {
            let DeviceState { on, running, .. } = self.device(key);
            if running != (on && self.has_power(key)) {
                starved |= self.run_device(key, on);
            } else {
                self.drive_inlet(key);
            }
        }
        if starved {
            self.say(InteractMessage::NoPower);
        }
    }

    /// Returns whether it is left on without power.
    fn run_device(&mut self, key: Key, on: bool) -> bool {
        let running = on && self.has_power(key);
        let state = &mut self.edit(key).devices[key.index()];
        let turns = state.running != running;
        (state.on, state.running) = (on, running);
        self.report_device(key);
        if turns {
            self.sound_of_turning::<DeviceSpec>(key, running);
        }
        self.drive_inlet(key);
        on && !running
    }

    fn drive_inlet(&mut self, key: Key) {
        let (object, inlet) = (&self.objects[key], &self.spec::<DeviceSpec>(key).fixture);
        if let Some(fixture) = object.named::<FixtureSpec>(inlet) {
            let mut drivers =
                object.each::<DeviceSpec>().filter(|(_, spec)| spec.fixture == *inlet);
            let on = drivers.any(|(key, _)| self.device(key).running);
            drop(drivers);
            self.turn_fixture(fixture, on);
        }
    }

    fn report_device(&mut self, key: Key) {
        let ((object, device), state) = (self.ids::<DeviceSpec>(key), self.device(key));
        let channel = (self.spec::<DeviceSpec>(key).channels > 1).then_some(state.channel);
        let powered = self.has_power(key);
        self.events.push(InteractEvent::Device { object, device, on: state.on, powered, channel });
    }

    pub(crate) fn controlled(&self, switch: Key) -> impl Iterator<Item = Key> {
        let links = self.spec::<SwitchSpec>(switch).controls.iter();
        links.filter_map(move |link| self.follow::<DeviceSpec>(switch, link))
    }

    /// A switch is on while any of its devices is, so two on one lamp both work at a press.
    pub(super) fn switch_is_on(&self, key: Key) -> bool {
        let on = self.controlled(key).map(|device| self.device(device).on).max();
        on.unwrap_or(self.state(key).switches[key.index()])
    }

    pub(super) fn flip_switch(&mut self, key: Key, on: bool) {
        let devices: Vec<_> = self.controlled(key).collect();
        let shown = self.state(key).switches[key.index()];
        if shown == on && devices.iter().all(|&device| self.device(device).on == on) {
            return;
        }
        self.edit(key).switches[key.index()] = on;
        self.show(self.objects[key].named::<PartSpec>(&self.spec::<SwitchSpec>(key).part), on);
        let (object, switch) = self.ids::<SwitchSpec>(key);
        self.events.push(InteractEvent::Switch { object, switch, on });
        self.sound_of_turning::<SwitchSpec>(key, on);
        self.switch_devices(devices, on);
    }
}
