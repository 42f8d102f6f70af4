//! The part of the input that lasts between frames, and so is saved; and who gets each event.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_math::Rect;
use serde::{Deserialize, Serialize};

use super::controls::{Controls, Rules};
use super::signal::{Signal, is_default};
use super::{
    Bindings, Button, Device, InputDeviceKind, InputEvent, PadEvent, PadId, PadKind, PlayerEvent,
    PlayerId, PointerButton,
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct InputState {
    /// Every device together, whoever owns it.
    #[serde(flatten)]
    pub(super) everyone: Controls,
    pub(super) captured: bool,
    /// The pads that are plugged in.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) pads: BTreeMap<PadId, PadKind>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) seats: BTreeMap<PlayerId, Seat>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) joining: Option<Joining>,
    /// Where the text field is, while the game wants text.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) text_input: Option<Rect>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) preedit: (String, Option<(usize, usize)>),
    #[serde(skip_serializing_if = "is_default")]
    pub(super) is_shared: bool,
}

/// One player's devices and controls.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Seat {
    /// False for one who has left, or who has only pressed keys of their own without joining.
    pub joined: bool,
    pub devices: BTreeSet<Device>,
    pub controls: Controls,
    /// Whether the player is in an online match.
    #[serde(skip_serializing_if = "is_default")]
    pub is_online: bool,
}

impl Seat {
    fn rules<'a>(&self, player: PlayerId, bindings: &'a Bindings) -> Rules<'a> {
        let has_keyboard = self.devices.contains(&Device::Keyboard);
        Rules { bindings, player: Some(player), has_keyboard }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Joining {
    pub action: String,
    pub most: u8,
}

impl InputState {
    pub(super) fn apply(&mut self, event: &InputEvent, bindings: &Bindings) -> Option<PlayerEvent> {
        if let Some((pad, event)) = event.of_pad() {
            return self.apply_pad(pad, event, bindings);
        }
        match event {
            InputEvent::Player(player, frame) => self.apply_player(*player, frame),
            InputEvent::FocusLost => {
                self.preedit = Default::default();
                self.all_controls().for_each(Controls::release_all);
                None
            }
            InputEvent::Preedit(text, cursor) => {
                let cursor = cursor.filter(|&(start, end)| text.get(start..end).is_some());
                self.preedit = (text.clone(), cursor.filter(|_| !text.is_empty()));
                None
            }
            _ => self.apply_keyboard(event, bindings),
        }
    }

    fn apply_keyboard(&mut self, event: &InputEvent, bindings: &Bindings) -> Option<PlayerEvent> {
        let pressed = match *event {
            InputEvent::Press(button) => Some(button),
            InputEvent::Touch(..) | InputEvent::Pen(..) => Some(PointerButton::Primary.into()),
            _ => None,
        };
        let is_new =
            |button: &Button| !self.everyone.buttons.get(button).is_some_and(Signal::is_down);
        let pressed = pressed.filter(is_new);
        self.everyone.apply(event, Rules { bindings, player: None, has_keyboard: true });

        // The press that joins is not the new player's first move.
        let joined = pressed.and_then(|button| self.join_by_key(button, bindings));
        let keys_of = |player, button| {
            let theirs = bindings.list.iter().filter(|binding| binding.player == Some(player));
            theirs.filter_map(|binding| binding.keys.as_ref()).any(|keys| keys.contains(&button))
        };
        for player in bindings.list.iter().filter_map(|binding| binding.player) {
            if pressed.is_some_and(|button| keys_of(player, button)) {
                self.seats.entry(player).or_default();
            }
        }
        for (&player, seat) in self.seats.iter_mut().filter(|seat| Some(*seat.0) != joined) {
            let rules = seat.rules(player, bindings);
            let is_theirs = match *event {
                InputEvent::Press(button) => rules.has_keyboard || keys_of(player, button),
                InputEvent::Release(_) => true,
                _ => rules.has_keyboard,
            };
            if is_theirs {
                seat.controls.apply(event, rules);
            }
        }
        joined.map(PlayerEvent::Joined)
    }

    fn join_by_key(&mut self, button: Button, bindings: &Bindings) -> Option<PlayerId> {
        let Joining { action, most } = self.joining.as_ref()?;
        let asked = bindings
            .named(action)
            .filter(|binding| binding.keys.as_ref().is_some_and(|keys| keys.contains(&button)));
        // A player's own key goes before the common ones, and needs no keyboard.
        match asked.map(|binding| binding.player).max()? {
            Some(player) if player.0 < *most && !self.has_joined(player) => {
                self.seats.entry(player).or_default().joined = true;
                Some(player)
            }
            Some(_) => None,
            None => self.join(Device::Keyboard, bindings),
        }
    }

    /// Gives a device that nobody owns to the first free player.
    fn join(&mut self, device: Device, bindings: &Bindings) -> Option<PlayerId> {
        let most = self.joining.as_ref().filter(|_| self.owner(device).is_none())?.most;
        let player = (0..most).map(PlayerId).find(|&player| !self.has_joined(player))?;
        self.assign(player, device, bindings);
        Some(player)
    }

    fn apply_pad(
        &mut self,
        pad: PadId,
        event: PadEvent,
        bindings: &Bindings,
    ) -> Option<PlayerEvent> {
        let (owner, was_there) = (self.owner(pad.into()), self.pads.contains_key(&pad));
        let joins = self.joining.as_ref().and_then(|it| bindings.pad_of(&it.action, None));
        let joins = joins.is_some_and(|sides| {
            event.values().into_iter().any(|(button, value)| {
                let old = self.everyone.pad_value(pad, button);
                sides.contains(&button) && value >= Signal::PRESS && old < Signal::PRESS
            })
        });
        match event {
            PadEvent::Connected(kind) => drop(self.pads.insert(pad, kind)),
            PadEvent::Disconnected => drop(self.pads.remove(&pad)),
            // Letting go of a pad that has gone does not bring it back.
            _ if event.values().iter().all(|&(_, value)| value == 0.0) => {}
            _ => drop(self.pads.entry(pad).or_default()),
        }
        let kind = self.kind_of(pad.into());
        let take = |controls: &mut Controls, rules| {
            if controls.apply_pad(pad, event, owner, rules) {
                controls.last_device = kind;
            }
        };
        take(&mut self.everyone, Rules { bindings, player: None, has_keyboard: true });
        let Some(player) = owner else {
            return joins.then(|| self.join(pad.into(), bindings))?.map(PlayerEvent::Joined);
        };
        let seat = self.seats.get_mut(&player)?;
        let rules = seat.rules(player, bindings);
        take(&mut seat.controls, rules);
        match (was_there, self.pads.contains_key(&pad)) {
            (true, false) => Some(PlayerEvent::PadLost(player)),
            (false, true) => {
                if seat.devices.len() == 1 {
                    seat.controls.last_device = kind;
                }
                Some(PlayerEvent::PadFound(player))
            }
            _ => None,
        }
    }

    fn kind_of(&self, device: Device) -> InputDeviceKind {
        match device {
            Device::Keyboard => InputDeviceKind::Keyboard,
            Device::Pad(pad) => {
                InputDeviceKind::Pad(self.pads.get(&pad).copied().unwrap_or_default())
            }
        }
    }

    pub(super) fn has_joined(&self, player: PlayerId) -> bool {
        self.seats.get(&player).is_some_and(|seat| seat.joined)
    }

    pub(super) fn owner(&self, device: Device) -> Option<PlayerId> {
        self.seats.iter().find(|(_, seat)| seat.devices.contains(&device)).map(|seat| *seat.0)
    }

    pub(super) fn assign(&mut self, player: PlayerId, device: Device, bindings: &Bindings) {
        if self.owner(device) == Some(player) {
            return;
        }
        self.unassign(device, bindings);
        let kind = self.kind_of(device);
        let seat = self.seats.entry(player).or_default();
        if seat.devices.is_empty() {
            seat.controls.last_device = kind;
        }
        if device == Device::Keyboard {
            seat.controls.pointer = self.everyone.pointer;
        }
        seat.joined = true;
        seat.devices.insert(device);
    }

    /// Takes a device from its owner, who lets go of all that it held.
    pub(super) fn unassign(&mut self, device: Device, bindings: &Bindings) {
        let Some((&player, seat)) = self.seats.iter_mut().find(|it| it.1.devices.contains(&device))
        else {
            return;
        };
        let rules = seat.rules(player, bindings);
        match device {
            Device::Pad(pad) => {
                seat.controls.apply_pad(pad, PadEvent::Disconnected, Some(player), rules);
            }
            Device::Keyboard => {
                let releases: Vec<_> = seat.controls.releases().collect();
                releases.iter().for_each(|event| seat.controls.apply(event, rules));
            }
        }
        seat.devices.remove(&device);
    }

    pub(super) fn all_controls(&mut self) -> impl Iterator<Item = &mut Controls> {
        [&mut self.everyone].into_iter().chain(self.seats.values_mut().map(|it| &mut it.controls))
    }
}
