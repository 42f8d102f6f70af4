//! A host and its guests: who is there, and getting each player's input to all the others.
//!
//! Guests speak only to the host, which passes their input on. So only the host needs an open port,
//! and it alone says in which frame a player has left.

use std::hash::{BuildHasher, RandomState};

use playhouse_components::{Context, Result};
use playhouse_kernel::PlayerFrame;

use super::handshake::{Fingerprint, refuse};
use super::inputs::{Inputs, KEPT_FRAMES};
use super::link::{Link, Post};
use super::options::Netplay;
use super::status::{NetEnding, NetRefusal};
use super::wire::{self, Farewell, Message, Roster, Update};
use super::{MOST_PLAYERS, RATE};

/// More than this in a tick wait for the next, so a flood cannot stop the game.
const MOST_PACKETS: usize = 1024;
/// Input for frames further ahead than this is left to be sent again.
const FURTHEST_AHEAD: u32 = 256;
/// The ticks for which a farewell is repeated.
const FAREWELL_TICKS: u32 = 15;
const LATEST_SPECTATOR: u32 = 4 * 60 * RATE;

enum Role {
    Host { players: u8, spectators: u8 },
    Knocking { page: u16, pass: u64, watches: bool },
    Guest,
}

pub(super) struct Room {
    role: Role,
    fingerprint: Fingerprint,
    /// The secret behind tokens and passes.
    key: RandomState,
    timeout: u32,
    tick: u32,
    /// This machine's farewell, and the tick from which its repeats are counted.
    farewell: Option<(Farewell, u32)>,
    /// Whether the player who went last did so without a word.
    lost_contact: bool,
    pub address: String,
    /// The host's guests, or a guest's host.
    pub links: Vec<Link>,
    pub roster: Roster,
    pub inputs: [Inputs; MOST_PLAYERS],
    /// The frames that this machine has run, and its latest hash.
    pub frame: u32,
    pub check: (u32, u64),
    pub dropped: u64,
}

impl Room {
    fn new(role: Role, address: String, fingerprint: Fingerprint, options: &Netplay) -> Self {
        Self {
            role,
            fingerprint,
            key: RandomState::new(),
            timeout: (options.timeout * RATE as f32) as u32,
            tick: 0,
            farewell: None,
            lost_contact: false,
            address,
            links: Vec::new(),
            roster: Roster::default(),
            inputs: Default::default(),
            frame: 0,
            check: (0, 0),
            dropped: 0,
        }
    }

    pub fn host(
        post: &mut Post,
        address: &str,
        fingerprint: Fingerprint,
        options: &Netplay,
    ) -> Result<Self> {
        let address = post
            .transport
            .listen(address)
            .with_context(|| format!("cannot host at {address:?}"))?;
        let role = Role::Host { players: options.players, spectators: options.spectators };
        let roster = Roster { players: 1, seat: Some(0), ..Roster::default() };
        Ok(Self { roster, ..Self::new(role, address, fingerprint, options) })
    }

    pub fn join(
        post: &mut Post,
        address: &str,
        watches: bool,
        fingerprint: Fingerprint,
        options: &Netplay,
    ) -> Result<Self> {
        let address =
            post.transport.connect(address).with_context(|| format!("cannot reach {address:?}"))?;
        let mut room =
            Self::new(Role::Knocking { page: 0, pass: 0, watches }, address, fingerprint, options);
        room.links.push(Link::new(room.address.clone(), room.key.hash_one(0), Some(0), 0));
        Ok(room)
    }

    pub fn is_host(&self) -> bool {
        matches!(self.role, Role::Host { .. })
    }

    pub fn is_knocking(&self) -> bool {
        matches!(self.role, Role::Knocking { .. })
    }

    /// Lets a hosted match start with as few as two.
    pub fn hurry(&mut self) {
        if let Role::Host { players, .. } = &mut self.role {
            *players = self.roster.players.max(2);
        }
    }

    /// The links to players.
    pub fn rivals(&self) -> impl Iterator<Item = &Link> {
        self.links.iter().filter(|link| link.seat.is_some())
    }

    /// Begins a tick by reading what has come, and says if that ends the match.
    pub fn listen(&mut self, post: &mut Post) -> Option<NetEnding> {
        self.tick += 1;
        let mut ending = None;
        for _ in 0..MOST_PACKETS {
            let Some((from, packet)) = post.transport.receive() else { break };
            let heard = wire::decode(&packet).and_then(|(token, message)| match message {
                Message::Update(update) => self.hear_update(&from, token, update),
                _ if self.is_host() => self.answer(post, from, token, &message),
                _ => self
                    .hear_answer(&from, token, &message)
                    .map(|refusal| ending = refusal.or(ending.take())),
            });
            self.dropped += u64::from(heard.is_none());
        }
        ending.map(NetEnding::Refused).or(if self.is_host() {
            self.count_guests()
        } else {
            self.miss_host()
        })
    }

    fn link_of(&self, from: &str, token: u64) -> Option<usize> {
        self.links.iter().position(|link| link.token == token && link.address == from)
    }

    /// The host keeps nothing of a stranger, and answers with fewer bytes than it got.
    fn answer(
        &mut self,
        post: &mut Post,
        from: String,
        token: u64,
        message: &Message,
    ) -> Option<()> {
        let Role::Host { players, spectators } = self.role else { return None };
        let own_pass = self.key.hash_one((&from, token));
        let reply = match *message {
            _ if self.link_of(&from, token).is_some() => return Some(()),
            Message::Hello(ref hello) => self
                .fingerprint
                .objection(hello)
                .unwrap_or(Message::Agreed { page: hello.page, pass: own_pass }),
            Message::Enter { pass, watches } if pass == own_pass => {
                let seated = self.rivals().count() as u8;
                let (is_late, is_full) = match watches {
                    true => (
                        self.frame > LATEST_SPECTATOR,
                        self.links.len() as u8 - seated >= spectators,
                    ),
                    false => (self.roster.has_started, seated + 1 >= players),
                };
                if is_late || self.farewell.is_some() {
                    refuse(&NetRefusal::Started, 0)
                } else if is_full {
                    refuse(&NetRefusal::Full, 0)
                } else {
                    self.links.push(Link::new(
                        from,
                        token,
                        (!watches).then_some(seated + 1),
                        self.tick,
                    ));
                    return Some(());
                }
            }
            _ => return None,
        };
        post.send(&from, token, &reply);
        Some(())
    }

    fn hear_answer(
        &mut self,
        from: &str,
        token: u64,
        message: &Message,
    ) -> Option<Option<NetRefusal>> {
        self.link_of(from, token)?;
        match (&mut self.role, message) {
            (Role::Knocking { page, pass, .. }, &Message::Agreed { page: agreed, pass: given }) => {
                (*page, *pass) = (page.saturating_add((agreed == *page).into()), given);
                Some(None)
            }
            (Role::Knocking { .. }, &Message::Refused { reason, file }) => {
                self.fingerprint.refusal(reason, file).map(Some)
            }
            (_, Message::Agreed { .. }) => Some(None),
            _ => None,
        }
    }

    fn hear_update(&mut self, from: &str, token: u64, update: Update) -> Option<()> {
        let (is_host, at) = (self.is_host(), self.link_of(from, token)?);
        let link = &mut self.links[at];
        if link.admit(update.serial)? {
            link.follow(&update, self.tick, self.frame);
            if !is_host {
                self.role = Role::Guest;
                let seats = if self.roster.has_started { self.roster } else { update.roster };
                self.roster = Roster { spectators: update.roster.spectators, ..seats };
            }
        }
        let player = Some(update.player);
        let may_tell = if is_host { player == link.seat } else { player != self.roster.seat };
        let inputs = &mut self.inputs[usize::from(update.player)];
        if may_tell && self.roster.has_started && update.player < self.roster.players {
            inputs.receive(update.first, update.inputs, self.frame + FURTHEST_AHEAD);
        }
        Some(())
    }

    fn miss_host(&self) -> Option<NetEnding> {
        let host = self.links.first()?;
        let silence = self.tick - host.heard_at;
        if self.is_knocking() {
            (silence > 4 * self.timeout).then_some(NetEnding::NoAnswer)
        } else if host.farewell == Some(Farewell::Left) {
            Some(NetEnding::Deserted)
        } else {
            (silence > self.timeout).then_some(NetEnding::TimedOut)
        }
    }

    fn count_guests(&mut self) -> Option<NetEnding> {
        let Self { links, roster, tick, timeout, frame, lost_contact, .. } = self;
        links.retain(|link| {
            let is_lost = *tick - link.heard_at > *timeout
                || frame.saturating_sub(link.has[0]) > KEPT_FRAMES - RATE;
            if link.seat.is_some() && (is_lost || link.farewell.is_some()) {
                *lost_contact = is_lost;
            }
            // A spectator's desync is its own affair.
            !is_lost && link.farewell.is_none_or(|it| it != Farewell::Left && link.seat.is_some())
        });
        let seated = links.iter().filter(|link| link.seat.is_some()).count() as u8;
        roster.spectators = links.len() as u8 - seated;
        if !roster.has_started {
            links
                .iter_mut()
                .filter_map(|link| link.seat.as_mut())
                .zip(1..)
                .for_each(|(seat, next)| *seat = next);
            roster.players = seated + 1;
            roster.has_started =
                matches!(self.role, Role::Host { players, .. } if players == roster.players);
        }
        (roster.has_started && seated == 0).then_some(if *lost_contact {
            NetEnding::TimedOut
        } else {
            NetEnding::Deserted
        })
    }

    /// The host speaks for the players who have gone, up to frame `end`.
    pub fn stand_in(&mut self, end: u32) {
        for seat in 1..if self.is_host() { self.roster.players } else { 0 } {
            let inputs = &mut self.inputs[usize::from(seat)];
            while inputs.end() < end && self.links.iter().all(|link| link.seat != Some(seat)) {
                inputs.push(PlayerFrame { has_left: true, ..PlayerFrame::default() });
            }
        }
    }

    /// Ends a tick by sending each peer all that it lacks.
    pub fn speak(&mut self, post: &mut Post) {
        if let Role::Knocking { page, pass, watches } = self.role {
            let message = self
                .fingerprint
                .hello(page)
                .map_or(Message::Enter { pass, watches }, Message::Hello);
            if self.farewell.is_none() {
                post.send(&self.address, self.links[0].token, &message);
            }
        } else {
            (0..self.links.len()).for_each(|at| self.update(post, at));
        }
        post.flush();
    }

    fn update(&mut self, post: &mut Post, at: usize) {
        let (is_host, link) = (self.is_host(), &mut self.links[at]);
        let is_ours = |&player: &u8| {
            if is_host { Some(player) != link.seat } else { Some(player) == self.roster.seat }
        };
        let is_lacking =
            |&player: &u8| link.has[usize::from(player)] < self.inputs[usize::from(player)].end();
        let mut players: Vec<_> =
            (0..self.roster.players).filter(is_ours).filter(is_lacking).map(Some).collect();
        players.resize(players.len().max(1), None);
        for player in players {
            link.sent += 1;
            let first = player.map_or(0, |player| link.has[usize::from(player)]);
            let inputs =
                player.iter().flat_map(|&player| self.inputs[usize::from(player)].since(first));
            let update = Update {
                serial: link.sent,
                tick: self.tick,
                echo: link.their_tick,
                frame: self.frame,
                lead: link.seeming_lead,
                roster: if is_host {
                    Roster { seat: link.seat, ..self.roster }
                } else {
                    Roster::default()
                },
                check: self.check,
                farewell: self.farewell.map(|it| it.0),
                has: self.inputs.each_ref().map(Inputs::end),
                player: player.unwrap_or(0),
                first,
                inputs: inputs.take(wire::MOST_FRAMES).cloned().collect(),
            };
            post.send(&link.address, link.token, &Message::Update(update));
        }
    }

    pub fn say(&mut self, farewell: Farewell) {
        self.farewell.get_or_insert((farewell, self.tick));
    }

    pub fn is_closing(&self) -> bool {
        self.farewell.is_some()
    }

    /// Whether the farewell has been said often enough. After the last frame, that is once the others
    /// have all the input that they need to reach it too.
    pub fn is_closed(&mut self) -> bool {
        let Some((farewell, since)) = &mut self.farewell else { return false };
        let is_playing =
            |link: &Link| link.farewell.is_none() && self.tick - link.heard_at <= self.timeout;
        if *farewell == Farewell::Finished && self.links.iter().any(is_playing) {
            *since = self.tick;
        }
        self.tick - *since > FAREWELL_TICKS
    }
}
