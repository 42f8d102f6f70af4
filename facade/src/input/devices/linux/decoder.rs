//! From the kernel's events to a pad's. It touches no device, so tests can feed it.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_kernel::{PadButton, PadEvent, Stick};
use playhouse_math::{Vec2, vec2};

use super::description::Ranges;
use crate::input::devices::mapping::{Span, Target};

pub const EV_SYN: u16 = 0;
pub const EV_KEY: u16 = 1;
pub const EV_ABS: u16 = 3;
pub const SYN_REPORT: u16 = 0;
pub const SYN_DROPPED: u16 = 3;

/// A control of the device, by the kernel's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Raw {
    Key(u16),
    Axis { code: u16, span: Span, inverted: bool },
}

pub type Rule = (Raw, Target);

/// The keys that are down, and each axis's value.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub keys: BTreeSet<u16>,
    pub axes: BTreeMap<u16, i32>,
}

#[derive(Debug)]
pub struct Decoder {
    rules: Vec<Rule>,
    ranges: Ranges,
    state: Snapshot,
    out_of_step: bool,
    buttons: BTreeMap<PadButton, f32>,
    sticks: [Vec2; 2],
}

impl Decoder {
    /// It begins out of step, as it has yet to learn what is held.
    pub fn new(rules: Vec<Rule>, ranges: Ranges) -> Self {
        let (state, buttons, sticks) = Default::default();
        Self { rules, ranges, state, out_of_step: true, buttons, sticks }
    }

    /// Takes one event. Those of a packet count together, at its end.
    pub fn take(&mut self, kind: u16, code: u16, value: i32, out: &mut Vec<PadEvent>) {
        match (kind, code) {
            _ if self.out_of_step => {}
            (EV_SYN, SYN_DROPPED) => self.out_of_step = true,
            (EV_SYN, SYN_REPORT) => self.report(out),
            (EV_KEY, _) if value == 0 => drop(self.state.keys.remove(&code)),
            (EV_KEY, _) => drop(self.state.keys.insert(code)),
            (EV_ABS, _) => drop(self.state.axes.insert(code, value)),
            _ => {}
        }
    }

    /// Whether the kernel's buffer overflowed. Events are then ignored until [`Self::restore`].
    pub fn is_out_of_step(&self) -> bool {
        self.out_of_step
    }

    /// Goes on from the device's whole state.
    pub fn restore(&mut self, mut now: Snapshot, out: &mut Vec<PadEvent>) {
        // Until a pad first reports, the kernel has 0 for every axis, which for a range of 0 to
        // 255 would be a stick held in its corner.
        now.axes.retain(|code, value| *value != 0 || self.state.axes.contains_key(code));
        (self.state, self.out_of_step) = (now, false);
        self.report(out);
    }

    /// How far along its span a control is, from 0 to 1; `None` if it is outside that, or unknown.
    fn amount(&self, raw: Raw) -> Option<f32> {
        let (code, span, inverted) = match raw {
            Raw::Key(code) => return self.state.keys.contains(&code).then_some(1.0),
            Raw::Axis { code, span, inverted } => (code, span, inverted),
        };
        let (&value, &(least, most)) = (self.state.axes.get(&code)?, self.ranges.get(&code)?);
        let (along, length) =
            (f64::from(value) - f64::from(least), f64::from(most) - f64::from(least));
        let whole = (length > 0.0).then(|| (along / length).clamp(0.0, 1.0) as f32)?;
        let amount = match span {
            Span::Whole => whole,
            Span::Positive => 2.0 * whole - 1.0,
            Span::Negative => 1.0 - 2.0 * whole,
        };
        (amount >= 0.0).then_some(if inverted { 1.0 - amount } else { amount })
    }

    fn report(&mut self, out: &mut Vec<PadEvent>) {
        let (mut buttons, mut sticks) = (BTreeMap::new(), [Vec2::zeros(); 2]);
        for &(raw, target) in &self.rules {
            let amount = self.amount(raw);
            match target {
                Target::Button(button) => {
                    let amount = amount.unwrap_or(0.0);
                    let analog = matches!(button, PadButton::LeftTrigger | PadButton::RightTrigger);
                    let value: &mut f32 = buttons.entry(button).or_default();
                    *value = value.max(if analog { amount } else { f32::from(amount > 0.5) });
                }
                Target::Axis { stick, axis, span } => {
                    sticks[stick as usize][axis] += amount.map_or(0.0, |amount| match span {
                        Span::Whole => 2.0 * amount - 1.0,
                        Span::Positive => amount,
                        Span::Negative => -amount,
                    });
                }
            }
        }
        for (&button, &value) in &buttons {
            if self.buttons.get(&button).copied().unwrap_or(0.0) != value {
                out.push(PadEvent::Button(button, value));
            }
        }
        for stick in [Stick::Left, Stick::Right] {
            let tilt = sticks[stick as usize];
            if self.sticks[stick as usize] != tilt {
                out.push(PadEvent::Stick(stick, vec2(tilt.x, -tilt.y)));
            }
        }
        (self.buttons, self.sticks) = (buttons, sticks);
    }
}
