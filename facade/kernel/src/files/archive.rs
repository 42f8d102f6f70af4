//! Assets in a zip file.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use flate2::bufread::DeflateDecoder;
use playhouse_components::{Context, Result};
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use super::source::{FileSource, read_limited};

/// Assets in a zip file, stored or deflated. It is held in memory; a file may unpack to 2 GiB.
pub struct Archive {
    zip: ZipSliceArchive<Vec<u8>>,
    files: BTreeMap<String, (ZipArchiveEntryWayfinder, CompressionMethod)>,
}

impl Archive {
    /// Reads a zip file.
    ///
    /// # Errors
    /// If it cannot be read, or is not a sound zip file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let read = || Self::from_bytes(std::fs::read(&path)?);
        read().with_context(|| format!("cannot open the archive {}", path.as_ref().display()))
    }

    /// Takes the bytes of a zip file, such as `include_bytes!` gives.
    ///
    /// # Errors
    /// If they are not a sound zip file.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Self::index(bytes.into()).context("it is not a sound zip file, so make it again")
    }

    fn index(bytes: Vec<u8>) -> Result<Self> {
        let (zip, mut files) = (ZipArchive::from_slice(bytes)?, BTreeMap::new());
        for entry in zip.entries() {
            let entry = entry?;
            let path = entry.file_path().try_normalize()?.as_ref().to_owned();
            files.insert(path, (entry.wayfinder(), entry.compression_method()));
        }
        Ok(Self { zip, files })
    }
}

impl FileSource for Archive {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let missing =
            || io::Error::new(ErrorKind::NotFound, "there is no such file in the archive");
        let &(place, method) = self.files.get(path).ok_or_else(missing)?;
        let file = self.zip.get_entry(place).map_err(io::Error::other)?;
        let content: Box<dyn Read> = match method {
            CompressionMethod::STORE => Box::new(file.data()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(file.data())),
            _ => return Err(io::Error::other(format!("it is packed with {method}; use deflate"))),
        };
        read_limited(file.verifying_reader(content), place.uncompressed_size_hint())
    }
}

impl fmt::Debug for Archive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Archive").field("files", &self.files.len()).finish()
    }
}
