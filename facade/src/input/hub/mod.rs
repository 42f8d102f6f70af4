//! Where real, injected and on-screen pads meet on their way into the game.

use std::cell::{RefCell, RefMut};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use playhouse_components::World;
use playhouse_kernel::{
    CueReader, InputEvent, Instant, Kernel, KernelExt, PadButton, PadEvent, PadId, PadKind,
    PluginExt,
};

use super::devices::{Backend, DeviceKey, Report};
use super::filter::PadFilter;
use super::rumble::{Motors, Rumble, Rumbled};
use crate::settings::{Settings, SettingsExt};

/// The most rumbles that are listed. Older ones are forgotten.
const MOST_LISTED: usize = 4096;

/// The service. The source of input, which cannot reach services, shares it.
#[derive(Clone, Default)]
pub(crate) struct Hub(Rc<RefCell<Pads>>);

impl Hub {
    pub(super) fn pads(&self) -> RefMut<'_, Pads> {
        self.0.borrow_mut()
    }

    pub(crate) fn rumbles(kernel: &Kernel) -> Vec<Rumbled> {
        let list = |hub: &Self| hub.pads().rumbled.iter().copied().collect();
        kernel.service().map(list).unwrap_or_default()
    }

    /// Sends the game what it would get if a real pad reported `event`.
    pub(super) fn inject(kernel: &mut Kernel, pad: PadId, event: PadEvent) {
        let mut events = Vec::new();
        if let Ok(hub) = kernel.service::<Self>() {
            let mut pads = hub.pads();
            pads.take(kernel.world(), pad, event, &mut events);
            pads.flush(kernel.world(), pad, &mut events);
        }
        events.into_iter().for_each(|event| kernel.send(event));
    }
}

#[derive(Default)]
pub(super) struct Pads {
    filters: BTreeMap<PadId, PadFilter>,
    /// Whether the window has lost the focus.
    muted: bool,
    pub backend: Option<Box<dyn Backend>>,
    real: BTreeMap<DeviceKey, (PadId, Motors)>,
    /// Which device had each number last.
    history: BTreeMap<PadId, String>,
    /// The count of loads, and whether a replay was playing, after the last frame.
    seen: (u64, bool),
    /// The level's time then.
    elapsed: f64,
    /// Whether the game may hold pads or buttons that are not really there.
    stale: bool,
    cues: CueReader<Rumble>,
    rumbled: VecDeque<Rumbled>,
}

impl Pads {
    fn is_muted(&self, pad: PadId) -> bool {
        self.muted && pad != PadId::ON_SCREEN
    }

    fn take(&mut self, world: &World, pad: PadId, event: PadEvent, out: &mut Vec<InputEvent>) {
        let (muted, mut events) = (self.is_muted(pad), Vec::new());
        let is_real = self.real.values().any(|real| real.0 == pad);
        match event {
            PadEvent::Connected(kind) => {
                if self.filters.insert(pad, PadFilter::new(kind, is_real)).is_some() {
                    events.push(PadEvent::Disconnected);
                }
            }
            PadEvent::Disconnected => {
                self.filters.remove(&pad);
                events.push(event);
            }
            _ => {
                let filter = self
                    .filters
                    .entry(pad)
                    .or_insert_with(|| PadFilter::new(kind_of(world, pad), is_real));
                if muted {
                    filter.take_silently(event);
                } else {
                    filter.take(event, world.settings().dead_zones, &mut events);
                }
            }
        }
        out.extend(events.into_iter().map(|event| InputEvent::Pad(pad, event)));
    }

    fn flush(&mut self, world: &World, pad: PadId, out: &mut Vec<InputEvent>) {
        let (muted, mut events) = (self.is_muted(pad), Vec::new());
        match self.filters.get_mut(&pad) {
            Some(filter) if muted => filter.announce(&mut events),
            Some(filter) => filter.flush(world.settings().dead_zones, &mut events),
            None => {}
        }
        out.extend(events.into_iter().map(|event| InputEvent::Pad(pad, event)));
    }

    /// Reads the real pads, before a frame.
    pub fn read(&mut self, world: &World, out: &mut Vec<InputEvent>) {
        let Some(backend) = &mut self.backend else { return };
        let reports = backend.read();
        if std::mem::take(&mut self.stale) {
            let is_gone = |pad: &PadId| !self.filters.contains_key(pad);
            let gone = world.input().pads().map(|(pad, _)| pad).filter(is_gone);
            out.extend(world.input().releases().filter(|it| matches!(it, InputEvent::Pad(..))));
            // The interface may hold buttons that it kept from the game, such as the one that saved.
            for &(pad, _) in self.real.values() {
                let release = |&button| InputEvent::Pad(pad, PadEvent::Button(button, 0.0));
                out.extend(PadButton::ALL.iter().map(release));
            }
            out.extend(gone.map(|pad| InputEvent::Pad(pad, PadEvent::Disconnected)));
            self.filters.values_mut().for_each(PadFilter::forget_told);
        }
        for report in reports {
            match report {
                Report::Found { key, identity, kind } => {
                    if let Some(pad) = self.number_for(identity) {
                        self.real.insert(key, (pad, Motors::default()));
                        self.take(world, pad, PadEvent::Connected(kind), out);
                    }
                }
                Report::Event(key, event) => {
                    if let Some(&(pad, _)) = self.real.get(&key) {
                        self.take(world, pad, event, out);
                    }
                    if event == PadEvent::Disconnected {
                        self.real.remove(&key);
                    }
                }
                Report::Problem(problem) => world.warn_once(problem),
            }
        }
        for pad in self.real.values().map(|real| real.0).collect::<Vec<_>>() {
            self.flush(world, pad, out);
        }
    }

    /// The number that this device had before, or else the lowest free one, so that a fresh pad
    /// takes over from one whose battery has died.
    fn number_for(&mut self, identity: String) -> Option<PadId> {
        let free =
            || (0..PadId::ON_SCREEN.0).map(PadId).filter(|it| !self.filters.contains_key(it));
        let old = free().find(|pad| self.history.get(pad) == Some(&identity));
        let pad = old.or_else(|| free().next())?;
        self.history.insert(pad, identity);
        Some(pad)
    }

    pub fn lose_focus(&mut self) {
        self.muted = true;
        self.filters.values_mut().for_each(PadFilter::forget_told);
        self.real.values_mut().for_each(|(_, motors)| motors.stop());
    }

    /// Returns the events that tell the game where the sticks are now.
    pub fn gain_focus(&mut self, world: &World) -> Vec<InputEvent> {
        let mut events = Vec::new();
        if std::mem::take(&mut self.muted) {
            for pad in self.filters.keys().copied().collect::<Vec<_>>() {
                self.flush(world, pad, &mut events);
            }
        }
        events
    }

    /// The game is in another state, in which injected pads hold what they held then.
    pub fn forget_injected(&mut self) {
        let is_real = |pad: &PadId| self.real.values().any(|real| real.0 == *pad);
        let injected = self.filters.iter_mut().filter(|(pad, _)| !is_real(pad));
        injected.for_each(|(_, filter)| filter.forget_all());
    }

    /// Notes a load or the end of a replay, and shakes the pads.
    pub fn after_frame(&mut self, kernel: &Kernel, now: Instant) {
        let seen = (kernel.games_loaded(), kernel.is_replaying());
        let (loads, was_replaying) = std::mem::replace(&mut self.seen, seen);
        self.stale |= (was_replaying || loads != seen.0) && !seen.1;
        if was_replaying {
            self.forget_injected();
        }

        // A rumble ends with its level or its game. One from the frame of the change is still felt.
        let elapsed = kernel.world().time().elapsed();
        if std::mem::replace(&mut self.elapsed, elapsed) > 0.0 && elapsed == 0.0 || loads != seen.0
        {
            self.real.values_mut().for_each(|(_, motors)| motors.stop());
        }
        let (input, strength) = (kernel.world().input(), Settings::of(kernel).rumble);
        for cue in self.cues.read(kernel.cues()).filter(|_| !self.muted && strength > 0.0) {
            let rumble =
                cue.value.heavy(cue.value.heavy * strength).light(cue.value.light * strength);
            let pads = input.player_or_all(rumble.player).pads();
            for (pad, _) in pads.filter(|&(_, kind)| kind != PadKind::OnScreen) {
                if self.rumbled.len() == MOST_LISTED {
                    self.rumbled.pop_front();
                }
                self.rumbled.push_back(Rumbled { frame: cue.frame, pad, rumble });
                let real = self.real.values_mut().filter(|real| real.0 == pad);
                real.for_each(|(_, motors)| motors.start(rumble, now));
            }
        }
        for (&key, (_, motors)) in &mut self.real {
            if let (Some(backend), Some(rumble)) = (&mut self.backend, motors.update(now)) {
                backend.rumble(key, rumble);
            }
        }
    }
}

/// The make of a pad that nobody plugged in: the one that a loaded game remembers, if it does.
fn kind_of(world: &World, pad: PadId) -> PadKind {
    let known = world.input().pads().find(|it| it.0 == pad).map(|it| it.1);
    known.unwrap_or(if pad == PadId::ON_SCREEN { PadKind::OnScreen } else { PadKind::Generic })
}

#[cfg(test)]
mod tests;
