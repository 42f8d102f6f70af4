//! What one machine knows of another.

use std::collections::VecDeque;

use playhouse_math::Rng;

use super::transport::Transport;
use super::wire::{self, Farewell, Message, Update};
use super::{MOST_PLAYERS, RATE};

/// The share of a smoothed figure that its latest value makes up.
const SMOOTHING: f32 = 0.1;

#[derive(Debug, Default)]
pub(super) struct Link {
    pub address: String,
    pub token: u64,
    /// The peer's player, unless it watches.
    pub seat: Option<u8>,
    pub sent: u32,
    /// The highest serial number that has come, and a bit for it and for each of the 63 before.
    seen: (u32, u64),
    pub heard_at: u32,
    pub their_tick: u32,
    /// How many frames of each player's input the peer has.
    pub has: [u32; MOST_PLAYERS],
    /// How many frames this machine seems to be ahead, which includes the way here.
    pub seeming_lead: i8,
    /// How many it is ahead.
    pub lead: f32,
    /// In ticks.
    pub ping: f32,
    /// A frame's hash at the peer, until it has been compared.
    pub check: Option<(u32, u64)>,
    pub farewell: Option<Farewell>,
}

impl Link {
    pub fn new(address: String, token: u64, seat: Option<u8>, tick: u32) -> Self {
        Self { address, token, seat, heard_at: tick, ..Self::default() }
    }

    /// Notes a serial number. Gives nothing for a repeat, or else whether it is the newest.
    pub fn admit(&mut self, serial: u32) -> Option<bool> {
        let (newest, bits) = &mut self.seen;
        if serial > *newest {
            *bits = bits.checked_shl(serial - *newest).unwrap_or(0) | 1;
            *newest = serial;
            return Some(true);
        }
        let bit = 1_u64.checked_shl(*newest - serial).filter(|bit| *bits & bit == 0)?;
        *bits |= bit;
        Some(false)
    }

    /// Takes in the newest update, at a tick and a frame of this machine.
    pub fn follow(&mut self, update: &Update, tick: u32, frame: u32) {
        (self.heard_at, self.has) = (tick, update.has);
        self.farewell = self.farewell.or(update.farewell);
        if self.check.is_none() || update.farewell == Some(Farewell::Desync) {
            // Frame 0 stands for none yet; the handshake has compared that.
            self.check = Some(update.check).filter(|check| check.0 > 0);
        }
        if std::mem::replace(&mut self.their_tick, update.tick) == update.tick {
            return;
        }
        self.seeming_lead = (i64::from(frame) - i64::from(update.frame)).clamp(-100, 100) as i8;
        let lead = (f32::from(self.seeming_lead) - f32::from(update.lead)) / 2.0;
        self.lead += (lead - self.lead) * SMOOTHING;
        if update.echo != 0 {
            self.ping += (tick.saturating_sub(update.echo) as f32 - self.ping) * SMOOTHING;
        }
    }
}

/// The transport, behind the lag and the loss that the game has asked for.
pub(super) struct Post {
    pub transport: Box<dyn Transport>,
    lag: u32,
    loss: f64,
    rng: Rng,
    /// Packets with their addresses, and the ticks at which they leave.
    held: VecDeque<(u32, String, Vec<u8>)>,
    tick: u32,
}

impl Post {
    pub fn new(transport: Box<dyn Transport>, lag: f32, loss: f32) -> Self {
        let (lag, held) = ((lag * RATE as f32).round() as u32, VecDeque::new());
        Self { transport, lag, loss: loss.into(), rng: Rng::new(1), held, tick: 0 }
    }

    pub fn send(&mut self, to: &str, token: u64, message: &Message) {
        if self.rng.next_f64() >= self.loss {
            self.held.push_back((
                self.tick + self.lag,
                to.to_owned(),
                wire::encode(token, message),
            ));
        }
    }

    /// Ends a tick.
    pub fn flush(&mut self) {
        while let Some((_, to, packet)) = self.held.front().filter(|held| held.0 <= self.tick) {
            self.transport.send(to, packet);
            self.held.pop_front();
        }
        self.tick += 1;
    }

    /// Sends what is held back at once, and closes the transport.
    pub fn close(&mut self) {
        self.held.drain(..).for_each(|(_, to, packet)| self.transport.send(&to, &packet));
        self.transport.close();
    }
}
