//! The envelope around saves and replays, and writing it safely.
//!
//! A file is 8 bytes of kind, then as little-endian numbers a `u32` version, a `u64` length and the
//! `u32` CRC-32 of the body, then the body in MessagePack with named fields.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::EngineError;

const HEADER: usize = 24;

/// One kind of stored file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Format {
    pub noun: &'static str,
    pub magic: [u8; 8],
    pub version: u32,
}

impl Format {
    pub fn encode(self, body: &impl Serialize) -> Result<Vec<u8>, String> {
        let mut bytes = vec![0; HEADER];
        rmp_serde::encode::write_named(&mut bytes, body).map_err(|error| error.to_string())?;
        let (header, body) = bytes.split_at_mut(HEADER);
        header[..8].copy_from_slice(&self.magic);
        header[8..12].copy_from_slice(&self.version.to_le_bytes());
        header[12..20].copy_from_slice(&(body.len() as u64).to_le_bytes());
        header[20..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
        Ok(bytes)
    }

    pub fn decode<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, String> {
        let (length, checksum) = self.header(bytes)?;
        let body = &bytes[HEADER..];
        if body.len() as u64 != length {
            let found = body.len();
            return Err(format!(
                "it is damaged: it holds {found} of {length} bytes; use another copy"
            ));
        }
        if crc32fast::hash(body) != checksum {
            return Err("it is damaged: its checksum is wrong; use another copy".into());
        }
        rmp_serde::from_slice(body)
            .map_err(|error| format!("it is damaged: {error}; use another copy"))
    }

    /// The body's length and checksum, if the header is of this kind and of a version that we read.
    fn header(self, bytes: &[u8]) -> Result<(u64, u32), String> {
        let foreign = || format!("it is not a Playhouse {}; check the file name", self.noun);
        let rest = bytes.strip_prefix(&self.magic).ok_or_else(foreign)?;
        let cut = || "it is damaged: it ends within its header; use another copy".to_owned();
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let (length, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let (checksum, _) = rest.split_first_chunk().ok_or_else(cut)?;
        match u32::from_le_bytes(*version) {
            0 => Err("it is damaged: its format version is 0; use another copy".into()),
            version if version > self.version => Err(format!(
                "it has format version {version}, newer than the {} that this game reads; update the game",
                self.version
            )),
            _ => Ok((u64::from_le_bytes(*length), u32::from_le_bytes(*checksum))),
        }
    }

    /// Reads a file, but no further than its header if that is wrong.
    pub fn read(self, path: &Path) -> Result<Vec<u8>, String> {
        let mut file = File::open(path).map_err(|error| error.to_string())?;
        let mut bytes = Vec::new();
        let mut read = |count, bytes: &mut Vec<u8>| {
            (&mut file).take(count).read_to_end(bytes).map_err(|error| error.to_string())
        };
        read(HEADER as u64, &mut bytes)?;
        let (length, _) = self.header(&bytes)?;
        read(length.saturating_add(1), &mut bytes)?;
        Ok(bytes)
    }

    pub fn cannot_read(self, path: Option<&Path>, cause: impl ToString) -> EngineError {
        EngineError::Read { what: self.name(path), cause: cause.to_string() }
    }

    pub fn cannot_write(self, path: Option<&Path>, cause: impl ToString) -> EngineError {
        EngineError::Write { what: self.name(path), cause: cause.to_string() }
    }

    fn name(self, path: Option<&Path>) -> String {
        match path {
            Some(path) => format!("the {} {}", self.noun, path.display()),
            None => format!("the {}", self.noun),
        }
    }
}

/// Replaces `path` in one step, making its folder if needed. A crash leaves the old file whole.
pub(super) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static SERIAL: AtomicU32 = AtomicU32::new(0);
    let name = path.file_name().ok_or_else(|| io::Error::other("it names no file"))?;
    let folder = path.parent().filter(|p| !p.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let (process, serial) = (std::process::id(), SERIAL.fetch_add(1, Ordering::Relaxed));
    let draft = folder.join(format!(".{}.{process}-{serial}.tmp", name.display()));
    let written = File::create(&draft)
        .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()))
        .and_then(|()| fs::rename(&draft, path));
    if written.is_err() {
        // The first error is the one to report; a draft that cannot be removed does no harm.
        let _ = fs::remove_file(&draft);
    } else if let Ok(folder) = File::open(folder) {
        // Makes the rename itself survive a power cut, where the platform can sync a folder.
        let _ = folder.sync_all();
    }
    written
}
