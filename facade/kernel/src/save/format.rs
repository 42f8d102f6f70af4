//! The envelope around saves and replays.
//!
//! A file is 8 bytes of kind, then as little-endian numbers a `u32` version, a `u64` length and the
//! `u32` CRC-32 of the body, then the body in MessagePack with named fields.

use std::io::Read;
use std::path::Path;

use playhouse_components::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::files::Store;
use crate::{EngineError, ErrorSource};

pub(super) const HEADER: usize = 24;

/// One kind of stored file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Format {
    pub noun: &'static str,
    pub magic: [u8; 8],
    pub version: u32,
}

impl Format {
    pub fn encode(self, body: &impl Serialize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; HEADER];
        rmp_serde::encode::write_named(&mut bytes, body)?;
        Ok(self.sealed(bytes))
    }

    /// Fills in the header, for which there is room before the body.
    pub(super) fn sealed(self, mut bytes: Vec<u8>) -> Vec<u8> {
        let (header, body) = bytes.split_at_mut(HEADER);
        header[..8].copy_from_slice(&self.magic);
        header[8..12].copy_from_slice(&self.version.to_le_bytes());
        header[12..20].copy_from_slice(&(body.len() as u64).to_le_bytes());
        header[20..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
        bytes
    }

    pub fn decode<'a, T: Deserialize<'a>>(self, bytes: &'a [u8]) -> Result<T, String> {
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
        playhouse_components::__data::from_bytes(body)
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
    pub fn read(self, store: &dyn Store, path: &Path) -> Result<Vec<u8>> {
        let (mut file, mut bytes) = (store.open(path)?, Vec::new());
        file.by_ref().take(HEADER as u64).read_to_end(&mut bytes)?;
        let (length, _) = self.header(&bytes)?;
        file.take(length.saturating_add(1)).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn cannot_read(self, path: Option<&Path>, error: impl Into<Error>) -> Error {
        let (what, error) = (self.name(path), error.into());
        EngineError::Read { what, cause: error.to_string(), source: ErrorSource::new(error) }.into()
    }

    pub fn cannot_write(self, path: Option<&Path>, error: impl Into<Error>) -> Error {
        let (what, error) = (self.name(path), error.into());
        let cause = error.to_string();
        EngineError::Write { what, cause, source: ErrorSource::new(error) }.into()
    }

    fn name(self, path: Option<&Path>) -> String {
        match path {
            Some(path) => format!("the {} {}", self.noun, path.display()),
            None => format!("the {}", self.noun),
        }
    }
}
