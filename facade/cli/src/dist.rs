//! Putting a folder and its zip in `dist`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::archive;

/// A folder that is made beside the last one, which a failure then leaves whole.
pub struct Draft {
    pub folder: PathBuf,
    place: PathBuf,
    scratch: TempDir,
}

/// Tells of a step as Cargo does.
pub fn status(verb: &str, what: impl std::fmt::Display) {
    eprintln!("{verb:>12} {what}");
}

impl Draft {
    /// Starts `dist/NAME` in the game's folder.
    pub fn new(game: &Path, name: &str) -> Result<Self> {
        let dist = game.join("dist");
        status("Packing", dist.join(name).display());
        fs::create_dir_all(&dist).with_context(|| format!("cannot make {}", dist.display()))?;
        let scratch = tempfile::tempdir_in(&dist)?;
        let folder = scratch.path().join(name);
        fs::create_dir(&folder)?;
        Ok(Self { folder, place: dist.join(name), scratch })
    }

    /// Zips it with its files under `top`, puts both in the place of the old ones, and says where.
    pub fn finish(self, zip: &str, top: &str, program: Option<&Path>) -> Result<PathBuf> {
        let Self { folder, place, scratch } = self;
        let (zipped, zip) = (scratch.path().join(".zip"), place.with_file_name(zip));
        status("Zipping", zip.display());
        archive::write(&folder, top, program, &zipped).context("cannot write the zip")?;
        if place.exists() {
            rename(&place, &scratch.path().join(".old")).with_context(|| {
                format!("cannot replace {}; is the game running?", place.display())
            })?;
        }
        rename(&folder, &place)?;
        rename(&zipped, &zip).with_context(|| format!("cannot replace {}", zip.display()))?;
        let megabytes = fs::metadata(&zip)?.len() as f64 / 1e6;
        status("Finished", format_args!("{}, {megabytes:.1} MB zipped", place.display()));
        Ok(place)
    }
}

/// On Windows a virus scanner holds a new program for a while, and its folder with it.
fn rename(from: &Path, to: &Path) -> std::io::Result<()> {
    let retries = if cfg!(windows) { 50 } else { 0 };
    for _ in 0..retries {
        if fs::rename(from, to).is_ok() {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(200));
    }
    fs::rename(from, to)
}

/// Copies the `assets` of one folder to another.
pub fn copy_assets(game: &Path, to: &Path) -> Result<()> {
    let assets = game.join("assets");
    if !assets.exists() {
        eprintln!("warning: there is no {}, so the game has no assets", assets.display());
        return Ok(());
    }
    copy_folder(&assets, &to.join("assets"))
}

/// Copies all but hidden files and Blender's own, which the engine cannot read.
pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    let is_shipped = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !name.starts_with('.') && !name.trim_end_matches(char::is_numeric).ends_with(".blend")
    };
    for entry in WalkDir::new(from).follow_links(true).into_iter().filter_entry(is_shipped) {
        let entry = entry.with_context(|| format!("cannot read {}", from.display()))?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        let copied = if entry.file_type().is_dir() {
            fs::create_dir_all(copy)
        } else {
            fs::copy(entry.path(), copy).map(drop)
        };
        copied.with_context(|| format!("cannot copy {}", entry.path().display()))?;
    }
    Ok(())
}
