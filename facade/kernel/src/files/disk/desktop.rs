//! The player's files on the disk, written so that a crash loses none.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use super::Disk;
use crate::files::Store;

/// How the name of a file that is still being written ends.
const DRAFT: &str = ".playhouse-draft";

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
        let written = synced.and_then(|()| patiently(|| fs::rename(&draft, folder.join(name))));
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
        patiently(|| fs::remove_file(self.locate(path)))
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

/// Tries again for two and a half seconds while another program has the file open, as virus scanners
/// and indexers do with any that is new. Only Windows refuses for that reason.
fn patiently(change: impl Fn() -> io::Result<()>) -> io::Result<()> {
    /// Access denied, sharing violation and lock violation.
    const HELD: [i32; 3] = [5, 32, 33];
    let is_held = |error: &io::Error| error.raw_os_error().is_some_and(|it| HELD.contains(&it));
    for wait in (0..8).map(|doublings| Duration::from_millis(10 << doublings)) {
        match change() {
            Err(error) if cfg!(windows) && is_held(&error) => std::thread::sleep(wait),
            changed => return changed,
        }
    }
    change()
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
