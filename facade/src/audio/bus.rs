//! Groups of sounds that are turned up and down together.

use std::collections::BTreeMap;

use playhouse_components::Result;
use serde::{Deserialize, Serialize};

use super::limits::within;

/// The settings of a bus: a group of sounds with one volume, filter and reverb.
///
/// Give a bus its first settings, or add one, with [`bus`](crate::EngineBuilder::bus) on the builder.
/// Change them with [`set_bus`](crate::audio::SoundExt::set_bus). The player's volumes apply on top.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Bus {
    /// From 0 to 4. Default: 1.
    pub volume: f32,
    /// The frequency above which sound is taken away, from 20 to 20,000 Hz. Default: none.
    pub low_pass: Option<f32>,
    /// How much reverb is added, from 0 to 1. Default: 0.
    pub reverb: f32,
    /// How long the reverb rings, from a cupboard's 0 to a cathedral's 1. Default: 0.5.
    pub room_size: f32,
    /// Whether a pause holds its sounds. Default: none, which means only if it is the effects bus.
    pub pauses: Option<bool>,
}

impl Bus {
    /// The bus that all others play into.
    pub const MASTER: &str = "master";
    /// Where music plays.
    pub const MUSIC: &str = "music";
    /// Where sounds play unless they name another bus.
    pub const EFFECTS: &str = "effects";
    /// For menus.
    pub const INTERFACE: &str = "interface";

    /// A bus that changes nothing.
    pub fn new() -> Self {
        Self { volume: 1.0, low_pass: None, reverb: 0.0, room_size: 0.5, pauses: None }
    }

    /// Sets [`volume`](#structfield.volume).
    #[must_use]
    pub fn volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// Sets [`low_pass`](#structfield.low_pass).
    #[must_use]
    pub fn low_pass(self, hertz: f32) -> Self {
        Self { low_pass: Some(hertz), ..self }
    }

    /// Sets [`reverb`](#structfield.reverb).
    #[must_use]
    pub fn reverb(self, reverb: f32) -> Self {
        Self { reverb, ..self }
    }

    /// Sets [`room_size`](#structfield.room_size).
    #[must_use]
    pub fn room_size(self, room_size: f32) -> Self {
        Self { room_size, ..self }
    }

    /// Sets [`pauses`](#structfield.pauses).
    #[must_use]
    pub fn pauses(self, pauses: bool) -> Self {
        Self { pauses: Some(pauses), ..self }
    }

    pub(super) fn check(&self, name: &str) -> Result {
        within("volume", self.volume, 0.0..=4.0)
            .and(
                self.low_pass
                    .map_or(Ok(()), |it| within("low-pass frequency", it, 20.0..=20_000.0)),
            )
            .and(within("reverb", self.reverb, 0.0..=1.0))
            .and(within("room size", self.room_size, 0.0..=1.0))
            .map_err(|problem| format!("cannot set the bus {name:?}: {problem}").into())
    }
}

impl Default for Bus {
    fn default() -> Self {
        Self::new()
    }
}

/// The game's buses as the builder left them, the master first. It is not saved.
#[derive(Clone, Debug)]
pub(super) struct Buses(pub Vec<(String, Bus)>);

impl Buses {
    pub const MOST: usize = 64;

    pub fn declare(&mut self, name: &str, bus: Bus) {
        match self.position(name) {
            Ok(at) => self.0[at].1 = bus,
            Err(_) => self.0.push((name.to_owned(), bus)),
        }
    }

    pub fn position(&self, name: &str) -> Result<usize> {
        self.0.iter().position(|(it, _)| it == name).ok_or_else(|| {
            let names: Vec<_> = self.0.iter().map(|(name, _)| name.as_str()).collect();
            let names = names.join(", ");
            format!(
                "there is no bus {name:?}; use one of {names}, or add it with the builder's `bus`"
            )
            .into()
        })
    }
}

impl Default for Buses {
    fn default() -> Self {
        let names = [Bus::MASTER, Bus::MUSIC, Bus::EFFECTS, Bus::INTERFACE];
        Self(names.map(|name| (name.to_owned(), Bus::new())).into())
    }
}

/// The buses that the game has changed since it began. It is saved.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct ChangedBuses(pub BTreeMap<String, Bus>);
