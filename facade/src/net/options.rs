//! What a game chooses about playing online.

use std::fmt;
use std::path::PathBuf;

use playhouse_components::{Result, World};
use playhouse_kernel::{EngineError, PlayerId};

use super::status::Request;
use super::transport::{Transport, Udp};
use super::{LONGEST_DELAY, MOST_PLAYERS};

const MOST_SPECTATORS: u8 = 32;

pub(super) type OnScreen = Box<dyn Fn(&mut World, Option<PlayerId>) -> Result>;

/// How a game is played online. Give it to the builder's [`online`](crate::EngineBuilder::online).
#[must_use]
pub struct Netplay {
    pub(super) players: u8,
    pub(super) spectators: u8,
    pub(super) input_delay: u8,
    pub(super) timeout: f32,
    pub(super) level: Option<String>,
    pub(super) last_frame: Option<u32>,
    pub(super) build: Option<String>,
    pub(super) reports: PathBuf,
    pub(super) lag: f32,
    pub(super) loss: f32,
    pub(super) transport: Box<dyn Transport>,
    pub(super) on_screen: Option<OnScreen>,
    pub(super) request: Option<Request>,
}

impl Default for Netplay {
    fn default() -> Self {
        Self {
            players: 2,
            spectators: 8,
            input_delay: 2,
            timeout: 5.0,
            level: None,
            last_frame: None,
            build: None,
            reports: "desyncs".into(),
            lag: 0.0,
            loss: 0.0,
            transport: Box::new(Udp::default()),
            on_screen: None,
            request: None,
        }
    }
}

impl Netplay {
    /// Two players, by UDP. Nothing is opened until the game hosts or joins.
    pub fn new() -> Self {
        Self::default()
    }

    /// Hosts as the game starts, as [`Net::host`](super::Net::host) does.
    pub fn host(self, address: &str) -> Self {
        Self { request: Some(Request::Host(address.to_owned())), ..self }
    }

    /// Joins as the game starts, as [`Net::join`](super::Net::join) does.
    pub fn join(self, address: &str) -> Self {
        Self {
            request: Some(Request::Join { address: address.to_owned(), watches: false }),
            ..self
        }
    }

    /// Watches as the game starts, as [`Net::watch`](super::Net::watch) does.
    pub fn watch(self, address: &str) -> Self {
        Self { request: Some(Request::Join { address: address.to_owned(), watches: true }), ..self }
    }

    /// A hosted match starts once it has this many players, 2 to 4. Default: 2.
    pub fn players(self, players: u8) -> Self {
        Self { players, ..self }
    }

    /// The most who may watch a hosted match, up to 32. Default: 8.
    pub fn spectators(self, spectators: u8) -> Self {
        Self { spectators, ..self }
    }

    /// The frames by which this player's input is held back, up to 30. Default: 2.
    pub fn input_delay(self, frames: u8) -> Self {
        Self { input_delay: frames, ..self }
    }

    /// The seconds of silence after which a peer has gone, 0.5 to 600. A host that has never
    /// answered gets four times as long. Default: 5.
    pub fn timeout(self, seconds: f32) -> Self {
        Self { timeout: seconds, ..self }
    }

    /// The level that a match opens. Default: that of a new game.
    pub fn level(self, name: &str) -> Self {
        Self { level: Some(name.to_owned()), ..self }
    }

    /// Ends the match once this frame of it is confirmed. Default: never.
    pub fn last_frame(self, frame: u32) -> Self {
        Self { last_frame: Some(frame), ..self }
    }

    /// Names this build, so that it can meet the same one for another platform. By default only
    /// copies of one executable meet.
    pub fn build(self, name: &str) -> Self {
        Self { build: Some(name.to_owned()), ..self }
    }

    /// The folder of the [store](crate::EngineBuilder::store) that a desync is written to.
    /// Default: `desyncs`.
    pub fn reports(self, folder: impl Into<PathBuf>) -> Self {
        Self { reports: folder.into(), ..self }
    }

    /// Holds back what this machine sends by up to 2 seconds, to try a bad connection. Default: 0.
    pub fn lag(self, seconds: f32) -> Self {
        Self { lag: seconds, ..self }
    }

    /// Loses this share of what this machine sends, 0 to 1, to try a bad connection. Default: 0.
    pub fn loss(self, share: f32) -> Self {
        Self { loss: share, ..self }
    }

    /// What carries the packets. Default: UDP.
    pub fn transport(self, transport: impl Transport) -> Self {
        Self { transport: Box::new(transport), ..self }
    }

    /// Changes what this machine shows of each frame, such as which camera the view follows. It gets
    /// this machine's player, or `None` for a spectator. The match never sees the changes.
    pub fn on_screen(
        self,
        change: impl Fn(&mut World, Option<PlayerId>) -> Result + 'static,
    ) -> Self {
        Self { on_screen: Some(Box::new(change)), ..self }
    }

    pub(super) fn check(&self) -> Result<(), EngineError> {
        let ranges = [
            ("`players`", f32::from(self.players), 2.0, MOST_PLAYERS as f32),
            ("`spectators`", self.spectators.into(), 0.0, MOST_SPECTATORS.into()),
            ("`input_delay`", self.input_delay.into(), 0.0, LONGEST_DELAY.into()),
            ("`timeout`", self.timeout, 0.5, 600.0),
            ("`lag`", self.lag, 0.0, 2.0),
            ("`loss`", self.loss, 0.0, 1.0),
        ];
        match ranges.into_iter().find(|(_, value, least, most)| !(least..=most).contains(&value)) {
            Some((name, value, least, most)) => Err(EngineError::setting(
                "netplay",
                format!("has {name} of {value}; use {least} to {most}"),
            )),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Netplay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Netplay").field("players", &self.players).finish_non_exhaustive()
    }
}
