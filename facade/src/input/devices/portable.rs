//! Gamepads on Windows, macOS and the web, through gilrs, which has SDL's mappings built in.

use std::collections::BTreeMap;

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, Button, EventType, Filter, GamepadId, Gilrs, GilrsBuilder};
use playhouse_components::Result;
use playhouse_kernel::{PadButton, PadEvent, Stick};
use playhouse_math::vec2;

use super::backend::{Backend, DeviceKey, Report, kind_of, magnitude};
use super::mapping::Mapping;
use crate::input::rumble::Rumble;

pub struct Portable {
    gilrs: Gilrs,
    /// Each pad that has been reported, with its rumble, which stops when it is dropped.
    pads: BTreeMap<DeviceKey, (GamepadId, Option<Effect>)>,
}

impl Portable {
    pub fn start(mappings: &[Mapping]) -> Result<Self> {
        let lines: Vec<_> = mappings.iter().map(|mapping| mapping.line.as_str()).collect();
        // The default filters have dead zones of their own.
        let builder =
            GilrsBuilder::new().with_default_filters(false).add_mappings(&lines.join("\n"));
        Ok(Self {
            gilrs: builder.build().map_err(|error| error.to_string())?,
            pads: BTreeMap::new(),
        })
    }

    fn find(&mut self, id: GamepadId, reports: &mut Vec<Report>) {
        let (key, pad) = (id.into(), self.gilrs.gamepad(id));
        if pad.is_connected() && !self.pads.contains_key(&key) {
            self.pads.insert(key, (id, None));
            let kind = kind_of(pad.vendor_id().unwrap_or(0), pad.name());
            reports.push(Report::Found { key, identity: key.to_string(), kind });
        }
    }
}

impl Backend for Portable {
    fn read(&mut self) -> Vec<Report> {
        let mut reports = Vec::new();
        for id in self.gilrs.gamepads().map(|(id, _)| id).collect::<Vec<_>>() {
            self.find(id, &mut reports);
        }
        while let Some(event) = self.gilrs.next_event() {
            let filter = &gilrs::ev::filter::axis_dpad_to_button;
            let Some(event) = event.filter_ev(filter, &mut self.gilrs) else { continue };
            self.find(event.id, &mut reports);
            let pad = self.gilrs.gamepad(event.id);
            let tilt = |stick, x, y| Some(PadEvent::Stick(stick, vec2(pad.value(x), pad.value(y))));
            let change = match event.event {
                EventType::Disconnected => {
                    self.pads.remove(&event.id.into()).map(|_| PadEvent::Disconnected)
                }
                EventType::ButtonChanged(button, value, _) => {
                    position_of(button).map(|button| PadEvent::Button(button, value))
                }
                EventType::AxisChanged(Axis::LeftStickX | Axis::LeftStickY, ..) => {
                    tilt(Stick::Left, Axis::LeftStickX, Axis::LeftStickY)
                }
                EventType::AxisChanged(Axis::RightStickX | Axis::RightStickY, ..) => {
                    tilt(Stick::Right, Axis::RightStickX, Axis::RightStickY)
                }
                _ => None,
            };
            reports.extend(change.map(|change| Report::Event(event.id.into(), change)));
        }
        reports
    }

    fn rumble(&mut self, key: DeviceKey, rumble: Rumble) {
        let Some((id, effect)) = self.pads.get_mut(&key) else { return };
        *effect = None;
        if rumble.seconds > 0.0 {
            let length = Ticks::from_ms((rumble.seconds * 1e3).ceil() as u32);
            let scheduling = Replay { play_for: length, ..Replay::default() };
            let motor = |kind| BaseEffect { kind, scheduling, ..BaseEffect::default() };
            // A pad with no motors refuses, which is no fault.
            *effect = EffectBuilder::new()
                .add_effect(motor(BaseEffectType::Strong { magnitude: magnitude(rumble.heavy) }))
                .add_effect(motor(BaseEffectType::Weak { magnitude: magnitude(rumble.light) }))
                .repeat(Repeat::For(length))
                .gamepads(&[*id])
                .finish(&mut self.gilrs)
                .ok()
                .filter(|effect| effect.play().is_ok());
        }
    }
}

fn position_of(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::LeftTrigger => PadButton::LeftBumper,
        Button::RightTrigger => PadButton::RightBumper,
        Button::LeftTrigger2 => PadButton::LeftTrigger,
        Button::RightTrigger2 => PadButton::RightTrigger,
        Button::Select => PadButton::Select,
        Button::Start => PadButton::Start,
        Button::Mode => PadButton::Guide,
        Button::LeftThumb => PadButton::LeftStick,
        Button::RightThumb => PadButton::RightStick,
        Button::DPadUp => PadButton::DpadUp,
        Button::DPadDown => PadButton::DpadDown,
        Button::DPadLeft => PadButton::DpadLeft,
        Button::DPadRight => PadButton::DpadRight,
        Button::C | Button::Z | Button::Unknown => return None,
    })
}
