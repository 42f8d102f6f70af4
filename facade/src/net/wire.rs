//! The packets, as bytes. Reading one allocates in proportion to its length, and cannot panic.
//!
//! A packet is `PHN1`, a guest's token, a kind, that kind's fields, and a checksum of all that.
//! Numbers are little-endian.

use playhouse_kernel::{ControlState, PlayerFrame};

use super::MOST_PLAYERS;

pub(super) const LARGEST_PACKET: usize = 1200;
pub(super) const FILES_IN_A_PAGE: usize = 128;
const MAGIC: &[u8] = b"PHN1";
pub(super) const MOST_FRAMES: usize = 64;
const LARGEST_FRAME: usize = 13 + 7 * PlayerFrame::MOST_CONTROLS;
/// A frame's first byte is its count of controls, with these flags; or it says "as before".
const HAS_LEFT: u8 = 0x40;
const CONTINUED: u8 = 0x80;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Message {
    /// A guest says what its game is, with one page of its files.
    Hello(Hello),
    /// The host agrees with that page. A guest that returns the pass is at the address it claims.
    Agreed {
        page: u16,
        pass: u64,
    },
    Enter {
        pass: u64,
        watches: bool,
    },
    Refused {
        reason: u8,
        file: u32,
    },
    Update(Update),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Hello {
    /// Hashes of the build, the fixed rate, the platform and the state at the start.
    pub game: [u64; 4],
    pub page: u16,
    pub is_last: bool,
    /// Hashes of paths, and of what their files hold.
    pub files: Vec<(u32, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Farewell {
    Left = 1,
    Finished,
    Desync,
}

/// Who is in the room, as the host tells one guest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Roster {
    pub players: u8,
    pub spectators: u8,
    /// That guest's player, unless it watches.
    pub seat: Option<u8>,
    pub has_started: bool,
}

/// What each side sends in every frame. Each says all that matters, so none needs to arrive.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Update {
    pub serial: u32,
    /// The sender's count of ticks, and the latest that it has heard of the receiver's.
    pub tick: u32,
    pub echo: u32,
    pub frame: u32,
    /// How many frames the sender seems to itself to be ahead.
    pub lead: i8,
    pub roster: Roster,
    pub check: (u32, u64),
    pub farewell: Option<Farewell>,
    /// How many frames of each player's input the sender has.
    pub has: [u32; MOST_PLAYERS],
    /// One player's input, from frame `first`. Those that do not fit wait for a later packet.
    pub player: u8,
    pub first: u32,
    pub inputs: Vec<PlayerFrame>,
}

/// FNV-1a, which is the same on every platform.
pub(super) fn hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

macro_rules! put {
    ($bytes:ident; $($number:expr),+) => {{ $($bytes.extend_from_slice(&$number.to_le_bytes());)+ }};
}

pub(super) fn encode(token: u64, message: &Message) -> Vec<u8> {
    let mut bytes = MAGIC.to_vec();
    put!(bytes; token);
    match message {
        Message::Hello(Hello { game, page, is_last, files }) => {
            put!(bytes; 0_u8, game[0], game[1], game[2], game[3], page, u8::from(*is_last));
            files.iter().for_each(|(path, contents)| put!(bytes; path, contents));
        }
        Message::Agreed { page, pass } => put!(bytes; 1_u8, page, pass),
        Message::Enter { pass, watches } => put!(bytes; 2_u8, pass, u8::from(*watches)),
        Message::Refused { reason, file } => put!(bytes; 3_u8, reason, file),
        Message::Update(it) => {
            let Roster { players, spectators, seat, has_started } = it.roster;
            put!(bytes; 4_u8, it.serial, it.tick, it.echo, it.frame, it.lead);
            put!(bytes; players, spectators, seat.unwrap_or(u8::MAX), u8::from(has_started));
            put!(bytes; it.check.0, it.check.1, it.farewell.map_or(0, |it| it as u8));
            put!(bytes; it.has[0], it.has[1], it.has[2], it.has[3], it.player, it.first);
            put_frames(&mut bytes, &it.inputs);
        }
    }
    let checksum = hash(&bytes);
    put!(bytes; checksum);
    bytes
}

fn put_frames(bytes: &mut Vec<u8>, frames: &[PlayerFrame]) {
    let mut expected = PlayerFrame::default();
    for frame in frames.iter().take(MOST_FRAMES) {
        if bytes.len() + LARGEST_FRAME + size_of::<u64>() > LARGEST_PACKET {
            return;
        }
        if *frame == expected {
            bytes.push(CONTINUED);
            continue;
        }
        bytes.push(frame.controls.len() as u8 | if frame.has_left { HAS_LEFT } else { 0 });
        frame.motion.iter().for_each(|[x, y]| put!(bytes; x, y));
        for it in &frame.controls {
            put!(bytes; it.id, it.value, (u8::from(it.is_down) | u8::from(it.was_pressed) << 1));
        }
        expected = frame.continued();
    }
}

struct Reader<'a>(&'a [u8]);

macro_rules! readers {
    ($($number:ident),+) => {$(
        fn $number(&mut self) -> Option<$number> {
            let (bytes, rest) = self.0.split_first_chunk()?;
            self.0 = rest;
            Some($number::from_le_bytes(*bytes))
        }
    )+};
}

impl Reader<'_> {
    readers!(u8, i8, u16, i16, u32, u64);

    fn below(&mut self, limit: usize) -> Option<u8> {
        self.u8().filter(|&number| usize::from(number) < limit)
    }

    fn flag(&mut self) -> Option<bool> {
        Some(self.below(2)? == 1)
    }

    fn hello(&mut self) -> Option<Hello> {
        let game = [self.u64()?, self.u64()?, self.u64()?, self.u64()?];
        let mut hello = Hello { game, page: self.u16()?, is_last: self.flag()?, files: Vec::new() };
        while !self.0.is_empty() {
            hello.files.push((self.u32()?, self.u32()?));
        }
        Some(hello)
    }

    fn roster(&mut self) -> Option<Roster> {
        let (players, spectators) = (self.below(MOST_PLAYERS + 1)?, self.u8()?);
        let (seat, has_started) = (Some(self.u8()?).filter(|&seat| seat != u8::MAX), self.flag()?);
        let is_sound =
            seat.is_none_or(|seat| (1..players).contains(&seat)) && (players >= 2 || !has_started);
        is_sound.then_some(Roster { players, spectators, seat, has_started })
    }

    fn update(&mut self) -> Option<Update> {
        let farewells =
            [None, Some(Farewell::Left), Some(Farewell::Finished), Some(Farewell::Desync)];
        Some(Update {
            serial: self.u32()?,
            tick: self.u32()?,
            echo: self.u32()?,
            frame: self.u32()?,
            lead: self.i8()?,
            roster: self.roster()?,
            check: (self.u32()?, self.u64()?),
            farewell: *farewells.get(usize::from(self.u8()?))?,
            has: [self.u32()?, self.u32()?, self.u32()?, self.u32()?],
            player: self.below(MOST_PLAYERS)?,
            first: self.u32()?,
            inputs: self.frames()?,
        })
    }

    fn frames(&mut self) -> Option<Vec<PlayerFrame>> {
        let mut frames: Vec<PlayerFrame> = Vec::new();
        while let Some(first) = self.u8() {
            let count = usize::from(first & !HAS_LEFT);
            let frame = match first {
                _ if frames.len() == MOST_FRAMES => return None,
                CONTINUED => frames.last().map(PlayerFrame::continued).unwrap_or_default(),
                _ if count > PlayerFrame::MOST_CONTROLS => return None,
                _ => PlayerFrame {
                    has_left: first & HAS_LEFT != 0,
                    motion: [self.pair()?, self.pair()?, self.pair()?],
                    controls: (0..count).map(|_| self.control()).collect::<Option<_>>()?,
                },
            };
            frames.push(frame);
        }
        Some(frames)
    }

    fn pair(&mut self) -> Option<[i16; 2]> {
        Some([self.i16()?, self.i16()?])
    }

    fn control(&mut self) -> Option<ControlState> {
        let (id, value, flags) = (self.u32()?, self.i16()?, self.below(4)?);
        Some(ControlState { id, value, is_down: flags & 1 != 0, was_pressed: flags & 2 != 0 })
    }
}

/// The token and the message, if the packet is sound.
pub(super) fn decode(packet: &[u8]) -> Option<(u64, Message)> {
    let (body, checksum) = packet.split_last_chunk().filter(|_| packet.len() <= LARGEST_PACKET)?;
    let mut reader =
        Reader(body.strip_prefix(MAGIC).filter(|_| hash(body).to_le_bytes() == *checksum)?);
    let token = reader.u64()?;
    let message = match reader.u8()? {
        0 => Message::Hello(reader.hello()?),
        1 => Message::Agreed { page: reader.u16()?, pass: reader.u64()? },
        2 => Message::Enter { pass: reader.u64()?, watches: reader.flag()? },
        3 => Message::Refused { reason: reader.u8()?, file: reader.u32()? },
        4 => Message::Update(reader.update()?),
        _ => return None,
    };
    reader.0.is_empty().then_some((token, message))
}
