//! What a game knows and asks of the network.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::LazyLock;

use playhouse_components::{Entity, Result};
use playhouse_kernel::{InWorld, PlayerId, PluginExt};
use playhouse_math::{ORIGIN, Quat, Vec3};

use super::LONGEST_DELAY;
use crate::GameExt;

/// How far this machine has come towards a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum NetPhase {
    /// Nothing is open.
    #[default]
    Offline,
    /// It is asking a host to let it in.
    Connecting,
    /// It is waiting for the match to start.
    Lobby,
    /// It plays or watches.
    Playing,
    /// The match is over, and the others are being told.
    Closing,
}

/// News of the network. It is emitted at this machine alone, outside the match's frames.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NetEvent {
    /// A player is in the lobby. A guest hears this of all who are there, itself included.
    Joined(PlayerId),
    /// A player has gone. In the lobby the others move up, so it is the highest number that goes.
    Left(PlayerId),
    /// This many are now watching.
    Spectators(u8),
    /// The match has begun.
    Started,
    /// The match has stood still for a quarter of a second, for want of this player's input.
    Waiting(PlayerId),
    /// It goes on again.
    Resumed,
    /// The match, or the attempt at one, is over.
    Ended(NetEnding),
}

/// Why a match is over. It displays as a sentence for the player.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NetEnding {
    /// This machine left, or loaded a game.
    Left,
    /// The host left, or every other player did.
    Deserted,
    /// The host, or the last other player, stopped answering.
    TimedOut,
    /// No host answered.
    NoAnswer,
    /// The host would not let this machine in.
    Refused(NetRefusal),
    /// The [last frame](super::Netplay::last_frame) has been confirmed.
    Finished,
    /// Two machines reached different states from the same input.
    #[non_exhaustive]
    Desync {
        /// The frame of the match by which they had parted.
        frame: u32,
        /// The text that tells how, beside a replay and a save, if it could be written.
        report: Option<PathBuf>,
    },
    /// The address could not be opened, or the game could not be rewound.
    Failed(String),
}

/// What a host found wrong with a guest.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NetRefusal {
    /// It is another build of the game.
    Build,
    /// The asset with this path differs.
    Asset(String),
    /// It has another `fixed_rate`.
    FixedRate,
    /// It computes differently: only one has the feature `cross-platform`, or neither has and their
    /// platforms differ.
    Platform,
    /// Its game starts in another state, as it does with another seed, size or level.
    StartState,
    /// There is no place left.
    Full,
    /// The match has begun.
    Started,
}

impl fmt::Display for NetRefusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Build => "The host has another build of the game",
            Self::Asset(path) => return write!(f, "The host has another version of {path}"),
            Self::FixedRate => "The host has another rate of fixed steps",
            Self::Platform => {
                "The host computes differently; both need the feature `cross-platform`"
            }
            Self::StartState => {
                "The host's game starts differently; compare the seed, the size and the level"
            }
            Self::Full => "The match is full",
            Self::Started => "The match has already begun",
        })
    }
}

impl fmt::Display for NetEnding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Left => f.write_str("You have left the match"),
            Self::Deserted => f.write_str("The other side has left"),
            Self::TimedOut => f.write_str("The connection was lost"),
            Self::NoAnswer => f.write_str("Nobody answers at that address"),
            Self::Refused(refusal) => refusal.fmt(f),
            Self::Finished => f.write_str("The match is over"),
            Self::Desync { frame, report } => {
                write!(f, "The games went out of step by frame {frame}")?;
                report.iter().try_for_each(|path| write!(f, "; see {}", path.display()))
            }
            Self::Failed(cause) => f.write_str(cause),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Request {
    Host(String),
    Join { address: String, watches: bool },
    Start,
    Leave,
}

/// This machine's side of the network, from [`world.net()`](NetExt::net). It is not saved or replayed.
///
/// What is asked of it is done before the next frame. A failure is an [`NetEnding`].
#[derive(Debug, Default)]
pub struct Net {
    pub(super) phase: NetPhase,
    pub(super) address: String,
    pub(super) player: Option<PlayerId>,
    pub(super) players: u8,
    pub(super) spectators: u8,
    pub(super) waiting_for: Option<PlayerId>,
    pub(super) ping: f32,
    pub(super) input_delay: u8,
    pub(super) checked: Option<(u32, u64)>,
    pub(super) repeated_frames: u64,
    pub(super) dropped_packets: u64,
    pub(super) ending: Option<NetEnding>,
    pub(super) corrections: BTreeMap<Entity, (Vec3, Quat)>,
    pub(super) requests: Vec<Request>,
    pub(super) taps: Vec<String>,
    /// Events that have not been emitted yet.
    pub(super) news: Vec<NetEvent>,
}

impl Net {
    /// Opens a lobby at an address such as `"0.0.0.0:7777"`, and leaves any other. Port 0 takes a
    /// free one, which [`address`](Self::address) then gives.
    pub fn host(&mut self, address: &str) {
        self.requests.push(Request::Host(address.to_owned()));
    }

    /// Asks a host for a player's place, and leaves any other.
    pub fn join(&mut self, address: &str) {
        self.requests.push(Request::Join { address: address.to_owned(), watches: false });
    }

    /// Asks a host to let this machine watch, before the match or in its first four minutes.
    pub fn watch(&mut self, address: &str) {
        self.requests.push(Request::Join { address: address.to_owned(), watches: true });
    }

    /// Starts a hosted match before it is full, as soon as it has two players.
    pub fn start(&mut self) {
        self.requests.push(Request::Start);
    }

    /// Leaves the lobby or the match.
    pub fn leave(&mut self) {
        self.requests.push(Request::Leave);
    }

    /// Presses an action for this machine's player. It is how a widget acts on the match.
    pub fn press(&mut self, action: &str) {
        self.taps.push(action.to_owned());
    }

    /// Changes the [input delay](super::Netplay::input_delay), in a match too.
    ///
    /// # Errors
    /// If it is over 30 frames.
    pub fn set_input_delay(&mut self, frames: u8) -> Result {
        if frames > LONGEST_DELAY {
            return Err(format!(
                "an input delay of {frames} frames is too long; use 0 to {LONGEST_DELAY}"
            )
            .into());
        }
        self.input_delay = frames;
        Ok(())
    }

    /// The frames by which this player's input is held back.
    pub fn input_delay(&self) -> u8 {
        self.input_delay
    }

    /// How far it has come.
    pub fn phase(&self) -> NetPhase {
        self.phase
    }

    /// The host's address.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// This machine's player, unless it only watches. The host is player 0.
    pub fn player(&self) -> Option<PlayerId> {
        self.player
    }

    /// How many players are in the lobby, or began the match.
    pub fn players(&self) -> u8 {
        self.players
    }

    /// How many are watching.
    pub fn spectators(&self) -> u8 {
        self.spectators
    }

    /// The player whose input the match is [waiting](NetEvent::Waiting) for.
    pub fn waiting_for(&self) -> Option<PlayerId> {
        self.waiting_for
    }

    /// The seconds to the host and back, or from the host to its slowest player. It is counted in
    /// frames, so it includes the wait for the next one.
    pub fn ping(&self) -> f32 {
        self.ping
    }

    /// The latest confirmed frame that was hashed, and its hash. That is every thirtieth, and the last.
    pub fn checked(&self) -> Option<(u32, u64)> {
        self.checked
    }

    /// How many frames of this match have been run again after a wrong guess.
    pub fn repeated_frames(&self) -> u64 {
        self.repeated_frames
    }

    /// How many packets were malformed, oversized, repeated or from a stranger.
    pub fn dropped_packets(&self) -> u64 {
        self.dropped_packets
    }

    /// Why the last match ended.
    pub fn ending(&self) -> Option<&NetEnding> {
        self.ending.as_ref()
    }

    /// How far from its place an object is drawn while a correction is eased.
    pub fn correction(&self, object: Entity) -> Vec3 {
        self.corrections.get(&object).map_or(ORIGIN, |offset| offset.0)
    }
}

/// The network, on a [`World`](playhouse_components::World) and on an
/// [`Actor`](playhouse_components::Actor).
///
/// It differs between machines, so in the match's own frames it reads as offline and is warned of.
/// Use it from `ui` functions, overlays, [`on_screen`](super::Netplay::on_screen) and handlers of
/// [`NetEvent`].
pub trait NetExt: InWorld {
    /// This machine's side of the network.
    fn net(&self) -> &Net {
        static OFFLINE: LazyLock<Net> = LazyLock::new(Net::default);
        if self.game().input().is_shared() {
            self.game().warn_once(
                "`net()` is used in a frame of the match, where it is offline; use it from a `ui` \
                 function or `on_screen`",
            );
        }
        self.game().try_resource::<Net>().unwrap_or_else(|| &OFFLINE)
    }

    /// The same, to host, join or leave.
    fn net_mut(&mut self) -> &mut Net {
        self.net();
        if self.game().try_resource::<Installed>().is_none() {
            self.game().warn_once("the game cannot go online; call `online` on its builder");
        }
        self.game_mut().resource_or_default()
    }
}

impl<T: InWorld> NetExt for T {}

/// A resource of a game that can go online.
pub(super) struct Installed;
