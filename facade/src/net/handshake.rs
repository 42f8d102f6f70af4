//! Finding out whether two machines have the same game.

use std::collections::BTreeMap;
use std::env::consts::{ARCH, OS};
use std::io;
use std::sync::OnceLock;

use playhouse_components::{Context, Result};
use playhouse_kernel::Kernel;

use super::status::NetRefusal;
use super::wire::{FILES_IN_A_PAGE, Hello, Message, hash};
use crate::GameExt;

/// In the order of their numbers on the wire. The first three are those of the game's hashes.
const REFUSALS: [NetRefusal; 7] = [
    NetRefusal::Build,
    NetRefusal::FixedRate,
    NetRefusal::Platform,
    NetRefusal::StartState,
    NetRefusal::Full,
    NetRefusal::Started,
    NetRefusal::Asset(String::new()),
];

/// What must be the same at every machine.
pub(super) struct Fingerprint {
    game: [u64; 4],
    /// By the hash of its path, each file's checksum and path.
    files: BTreeMap<u32, (u32, String)>,
}

fn executable() -> io::Result<u64> {
    static HASH: OnceLock<u64> = OnceLock::new();
    if let Some(hash) = HASH.get() {
        return Ok(*hash);
    }
    let checksum = Kernel::checksum(&std::fs::read(std::env::current_exe()?)?);
    Ok(*HASH.get_or_init(|| checksum.into()))
}

pub(super) fn refuse(refusal: &NetRefusal, file: u32) -> Message {
    let reason = REFUSALS.iter().position(|it| it == refusal).unwrap_or(REFUSALS.len() - 1);
    Message::Refused { reason: reason as u8, file }
}

impl Fingerprint {
    /// That of a game which is at the start of a match.
    pub fn of(kernel: &Kernel, build: Option<&str>) -> Result<Self> {
        let build = match build {
            Some(name) => hash(format!("{name} on {}", env!("CARGO_PKG_VERSION")).as_bytes()),
            None => {
                executable().context("cannot read the executable; name it with `Netplay::build`")?
            }
        };
        let platform =
            if cfg!(feature = "cross-platform") { 0 } else { hash([ARCH, OS].concat().as_bytes()) };
        let rate = kernel.world().time().fixed_dt().to_bits().into();
        let files = kernel.files_read().into_iter();
        let files = files.map(|(path, checksum)| (hash(path.as_bytes()) as u32, (checksum, path)));
        Ok(Self { game: [build, rate, platform, kernel.state_hash()?], files: files.collect() })
    }

    /// A page of it, if there are so many.
    pub fn hello(&self, page: u16) -> Option<Hello> {
        let first = usize::from(page) * FILES_IN_A_PAGE;
        let files = self.files.iter().skip(first).take(FILES_IN_A_PAGE);
        let files = files.map(|(&path, file)| (path, file.0)).collect();
        let is_last = first + FILES_IN_A_PAGE > self.files.len();
        (first <= self.files.len()).then_some(Hello { game: self.game, page, is_last, files })
    }

    /// The refusal of a guest that differs. A file that only one of the two has read does not count.
    pub fn objection(&self, hello: &Hello) -> Option<Message> {
        if let Some(part) = (0..3).find(|&part| self.game[part] != hello.game[part]) {
            return Some(refuse(&REFUSALS[part], 0));
        }
        let differs = |(path, checksum): &&(u32, u32)| {
            self.files.get(path).is_some_and(|it| it.0 != *checksum)
        };
        if let Some((path, _)) = hello.files.iter().find(differs) {
            return Some(refuse(&NetRefusal::Asset(String::new()), *path));
        }
        // Another asset may well change the start, and is the better thing to be told.
        (hello.is_last && self.game[3] != hello.game[3]).then(|| refuse(&NetRefusal::StartState, 0))
    }

    /// What a host's refusal means.
    pub fn refusal(&self, reason: u8, file: u32) -> Option<NetRefusal> {
        Some(match REFUSALS.get(usize::from(reason))?.clone() {
            NetRefusal::Asset(_) => NetRefusal::Asset(self.files.get(&file)?.1.clone()),
            refusal => refusal,
        })
    }
}
