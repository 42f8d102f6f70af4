//! The player's files on the disk, written so that a crash loses none.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use super::Store;

/// How the name of a file that is still being written ends.
const DRAFT: &str = ".playhouse-draft";

/// The file system, as a [`Store`].
///
/// A file is written as a draft beside its place, synced, and renamed. Drafts that a killed
/// process left behind are cleared by the next write to that folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Disk {
    base: PathBuf,
}

impl Disk {
    /// Relative paths start from the working directory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Relative paths start from `folder`, which is made when it is first written to.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { base: folder.into() }
    }

    fn locate(&self, path: &Path) -> PathBuf {
        Path::new(".").join(&self.base).join(path)
    }
}

impl Store for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(self.locate(path))?))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let name = path.file_name().ok_or_else(|| io::Error::other("it names no file"))?;
        let folder = self.locate(path.parent().unwrap_or(path));
        fs::create_dir_all(&folder)?;
        clear_drafts(&folder, name);

        let (mut file, draft) = create_draft(&folder)?;
        let synced = file.write_all(bytes).and_then(|()| file.sync_all());
        let written = synced.and_then(|()| fs::rename(&draft, folder.join(name)));
        if written.is_err() {
            // The first error is the one to report, and the next write clears a draft that stays.
            let _ = fs::remove_file(&draft);
        } else if let Ok(folder) = File::open(folder) {
            // Makes the rename itself survive a power cut, where the platform can sync a folder.
            let _ = folder.sync_all();
        }
        written
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(self.locate(path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let entries = match fs::read_dir(self.locate(folder)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut paths = Vec::new();
        for entry in entries {
            let entry = entry?;
            if entry.path().is_file() && !entry.file_name().to_string_lossy().ends_with(DRAFT) {
                paths.push(folder.join(entry.file_name()));
            }
        }
        paths.sort();
        Ok(paths)
    }
}

/// Makes a draft and locks it. The lock ends with the process, which is how others tell a draft
/// that is being written from one that was left.
fn create_draft(folder: &Path) -> io::Result<(File, PathBuf)> {
    static SERIAL: AtomicU32 = AtomicU32::new(0);
    loop {
        let (process, serial) = (std::process::id(), SERIAL.fetch_add(1, Ordering::Relaxed));
        let path = folder.join(format!(".{process}-{serial}{DRAFT}"));
        let file = File::create(&path)?;
        // Where files cannot be locked, no one else can take the lock and clear this draft either.
        let _ = file.lock();
        // Another writer may have cleared it in the instant before it was locked.
        if path.exists() {
            return Ok((file, path));
        }
    }
}

/// Removes the drafts that no one is writing. One that cannot be removed does no harm.
fn clear_drafts(folder: &Path, saved: &OsStr) {
    // Version 0.1.0 named its drafts `.NAME.PROCESS-SERIAL.tmp`.
    let old_prefix = format!(".{}.", saved.display());
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    let is_old_draft = |name: &str| {
        let middle = name.strip_prefix(&old_prefix).and_then(|rest| rest.strip_suffix(".tmp"));
        middle.and_then(|it| it.split_once('-')).is_some_and(|(a, b)| is_number(a) && is_number(b))
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name.to_str().is_some_and(|name| name.ends_with(DRAFT) || is_old_draft(name))
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(draft) = File::open(entry.path())
            && draft.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
