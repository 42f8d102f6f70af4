//! Shaking a gamepad.

use std::time::Duration;

use playhouse_kernel::Instant;

use playhouse_components::Result;
use playhouse_kernel::{PadId, PlayerId};

/// A shake of the players' gamepads, for [`rumble`](super::InputExt::rumble).
///
/// Where several overlap, each motor runs at the strongest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rumble {
    /// The heavy motor, which thuds, from 0 to 1.
    pub heavy: f32,
    /// The light motor, which buzzes, from 0 to 1.
    pub light: f32,
    /// How long it lasts by the clock, up to [`MAX_SECONDS`](Self::MAX_SECONDS).
    pub seconds: f32,
    /// Whose pads shake. Default: `None`, every pad.
    pub player: Option<PlayerId>,
}

impl Rumble {
    /// The most seconds that one rumble lasts.
    pub const MAX_SECONDS: f32 = 30.0;

    /// Both motors at a strength from 0 to 1.
    pub fn new(strength: f32, seconds: f32) -> Self {
        Self { heavy: strength, light: strength, seconds, player: None }
    }

    /// Sets the heavy motor's strength.
    #[must_use]
    pub fn heavy(self, heavy: f32) -> Self {
        Self { heavy, ..self }
    }

    /// Sets the light motor's strength.
    #[must_use]
    pub fn light(self, light: f32) -> Self {
        Self { light, ..self }
    }

    /// Shakes only this player's pads.
    #[must_use]
    pub fn player(self, player: impl Into<PlayerId>) -> Self {
        Self { player: Some(player.into()), ..self }
    }

    pub(super) fn check(self) -> Result {
        let Self { heavy, light, seconds, .. } = self;
        if ![heavy, light].iter().all(|strength| (0.0..=1.0).contains(strength)) {
            return Err(format!("a rumble has strengths {heavy} and {light}; use 0 to 1").into());
        }
        if !(0.0..=Self::MAX_SECONDS).contains(&seconds) {
            return Err(
                format!("a rumble lasts {seconds} s; use 0 to {}", Self::MAX_SECONDS).into()
            );
        }
        Ok(())
    }
}

/// A rumble that reached a pad, from [`Engine::rumbles`](crate::Engine::rumbles).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rumbled {
    /// The frame that asked for it.
    pub frame: u64,
    /// The pad.
    pub pad: PadId,
    /// The rumble, scaled by the player's [setting](crate::settings::Settings::rumble).
    pub rumble: Rumble,
}

/// The rumbles that are under way on one real pad.
#[derive(Debug, Default)]
pub(super) struct Motors {
    running: Vec<(Rumble, Instant)>,
    changed: bool,
}

impl Motors {
    pub fn start(&mut self, rumble: Rumble, now: Instant) {
        let end = now + Duration::from_secs_f32(rumble.seconds);
        let outdone = |(old, old_end): &(Rumble, Instant)| {
            *old_end <= end && old.heavy <= rumble.heavy && old.light <= rumble.light
        };
        self.running.retain(|old| !outdone(old));
        self.running.push((rumble, end));
        self.changed = true;
    }

    pub fn stop(&mut self) {
        self.changed |= !self.running.is_empty();
        self.running.clear();
    }

    /// What the pad should do from now on, if that has changed. It has an end, so that a game
    /// which hangs does not leave the pad shaking.
    pub fn update(&mut self, now: Instant) -> Option<Rumble> {
        let before = self.running.len();
        self.running.retain(|&(_, end)| end > now);
        (std::mem::take(&mut self.changed) || self.running.len() != before).then(|| {
            self.running.iter().fold(Rumble::new(0.0, 0.0), |all, (one, end)| Rumble {
                heavy: all.heavy.max(one.heavy),
                light: all.light.max(one.light),
                seconds: all.seconds.max((*end - now).as_secs_f32()),
                ..all
            })
        })
    }
}
