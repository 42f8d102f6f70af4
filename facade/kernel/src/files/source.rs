//! The trait of places that assets are read from.

use std::io::{self, ErrorKind, Read};

/// The most bytes in one asset file.
const LARGEST_FILE: u64 = 2 << 30;

/// A place that a game's assets are read from. It may be used from several threads.
///
/// Every path that it is given has been through [`normalize_path`].
pub trait FileSource: Send + Sync + 'static {
    /// The content of a file.
    ///
    /// # Errors
    /// If there is no such file, or it cannot be read.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// A number that changes whenever the file does, for hot reloading. `None` for a missing file,
    /// and by default, which suits files that never change.
    fn version(&self, _path: &str) -> Option<u64> {
        None
    }

    /// The file's true path, if `path` names it in the wrong letter case. That works on some
    /// platforms only, so it is reported on all. Default: `None`.
    fn true_spelling(&self, _path: &str) -> Option<String> {
        None
    }

    /// How much of the source has arrived, from 0 to 1. The game starts when that is 1, which it is
    /// by default. It must not wait.
    ///
    /// # Errors
    /// If the rest will never arrive.
    fn progress(&self) -> io::Result<f32> {
        Ok(1.0)
    }
}

/// The one spelling of an asset path: `/` between names, and no `.` or empty segments.
///
/// # Errors
/// If the path is empty, starts with a slash, or has a `..` segment, a URI scheme or a drive.
pub fn normalize_path(path: &str) -> io::Result<String> {
    let names: Vec<_> = path.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).collect();
    let fault = match names.first() {
        _ if path.starts_with(['/', '\\']) => "starts with a slash",
        None => "is empty",
        Some(first) if first.contains(':') => "has a URI scheme or a drive",
        _ if names.contains(&"..") => "has a `..` segment",
        _ if path.contains(char::is_control) => "has a control character",
        _ => return Ok(names.join("/")),
    };
    let fix = "name a file under the asset root, like \"images/coin.png\"";
    Err(io::Error::new(ErrorKind::InvalidInput, format!("asset path {path:?} {fault}; {fix}")))
}

/// The one of `names` that differs from `wanted` only in letter case, if none is `wanted` itself.
pub(super) fn respelt<'a>(names: impl Iterator<Item = &'a str>, wanted: &str) -> Option<String> {
    let folded = wanted.to_lowercase();
    let alike: Vec<_> = names.filter(|name| name.to_lowercase() == folded).collect();
    alike.iter().min().filter(|_| !alike.contains(&wanted)).map(|&name| name.to_owned())
}

/// Reads a file that claims to hold `length` bytes, and no further than that.
pub(super) fn read_limited(file: impl Read, length: u64) -> io::Result<Vec<u8>> {
    if length > LARGEST_FILE {
        return Err(io::Error::new(
            ErrorKind::FileTooLarge,
            "it is larger than the limit of 2 GiB",
        ));
    }
    let mut bytes = Vec::new();
    // Asking for one more byte takes the reader to its end, where an archive compares checksums.
    file.take(length + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > length {
        return Err(io::Error::new(ErrorKind::InvalidData, "it is longer than it says"));
    }
    Ok(bytes)
}
