//! From what a pad's hardware reports to the few events that the game needs.

use std::collections::BTreeMap;

use playhouse_kernel::{PadButton, PadEvent, PadKind, Stick};
use playhouse_math::Vec2;

use crate::settings::DeadZones;

/// A change smaller than this is the tremble of a thumb or a sensor. It is wider than the step of
/// an 8-bit stick, once the dead zones have stretched that.
const NOISE: f32 = 0.015;

/// One pad that is plugged in.
#[derive(Debug, Default)]
pub(super) struct PadFilter {
    kind: PadKind,
    /// The least change that is passed on. What the game was last told is in no save, so only a
    /// real pad has one: a script must play the same whether or not it is saved and loaded on the way.
    noise: f32,
    /// Whether the game knows of the pad.
    announced: bool,
    sticks: BTreeMap<Stick, Vec2>,
    /// The pulls that have come since the last flush.
    triggers: BTreeMap<PadButton, f32>,
    /// What the game was last told. Of a control that is missing, it may believe anything.
    told_sticks: BTreeMap<Stick, Vec2>,
    told_buttons: BTreeMap<PadButton, f32>,
}

impl PadFilter {
    pub fn new(kind: PadKind, is_real: bool) -> Self {
        Self { kind, noise: if is_real { NOISE } else { 0.0 }, ..Self::default() }
    }

    /// Passes a press or a release on at once, so that a quick tap is never lost. Mere movement
    /// waits for [`flush`](Self::flush), since a pad may report a thousand times a second.
    pub fn take(&mut self, event: PadEvent, zones: DeadZones, out: &mut Vec<PadEvent>) {
        self.announce(out);
        match event {
            PadEvent::Stick(stick, tilt) => drop(self.sticks.insert(stick, tilt)),
            PadEvent::Button(
                trigger @ (PadButton::LeftTrigger | PadButton::RightTrigger),
                pull,
            ) => {
                let pull = zones.of_trigger(pull);
                self.triggers.insert(trigger, pull);
                let told = self.told_buttons.get(&trigger).copied().unwrap_or(0.0);
                if (told - pull).abs() > 0.5 {
                    self.tell(trigger, pull, out);
                }
            }
            PadEvent::Button(button, value) => self.tell(button, value, out),
            _ => {}
        }
    }

    /// Keeps track of the sticks while the game must hear nothing.
    pub fn take_silently(&mut self, event: PadEvent) {
        if let PadEvent::Stick(stick, tilt) = event {
            self.sticks.insert(stick, tilt);
        }
    }

    pub fn announce(&mut self, out: &mut Vec<PadEvent>) {
        if !std::mem::replace(&mut self.announced, true) {
            out.push(PadEvent::Connected(self.kind));
        }
    }

    pub fn flush(&mut self, zones: DeadZones, out: &mut Vec<PadEvent>) {
        self.announce(out);
        for (trigger, pull) in std::mem::take(&mut self.triggers) {
            self.tell(trigger, pull, out);
        }
        for (&stick, &raw) in &self.sticks {
            let tilt = zones.of_stick(raw);
            let is_news =
                |told: &Vec2| is_news(self.noise, (tilt - told).norm(), told.norm(), tilt.norm());
            if self.told_sticks.get(&stick).is_none_or(is_news) {
                self.told_sticks.insert(stick, tilt);
                out.push(PadEvent::Stick(stick, tilt));
            }
        }
    }

    fn tell(&mut self, button: PadButton, value: f32, out: &mut Vec<PadEvent>) {
        let told = self.told_buttons.get(&button);
        if told.is_none_or(|&told| is_news(self.noise, (value - told).abs(), told, value)) {
            self.told_buttons.insert(button, value);
            out.push(PadEvent::Button(button, value));
        }
    }

    /// The game has let go of the pad, or is in another state: the next flush tells it where the
    /// sticks are. Buttons wait to be pressed again, or one that loads a game would do so for ever.
    pub fn forget_told(&mut self) {
        self.announced = false;
        self.triggers.clear();
        self.told_sticks.clear();
        self.told_buttons.clear();
    }

    /// As [`forget_told`](Self::forget_told), but the next flush tells nothing of the sticks.
    pub fn forget_all(&mut self) {
        self.forget_told();
        self.sticks.clear();
    }
}

/// Coming to rest or to the full extent always counts, however small the last step is.
fn is_news(noise: f32, change: f32, told: f32, now: f32) -> bool {
    const FULL: f32 = 0.9999;
    change > noise || (now == 0.0 && told != 0.0) || (now >= FULL && told < FULL)
}
