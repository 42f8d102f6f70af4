//! A folder and a zip that a friend can play from.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::project::{self, Project};
use crate::{archive, licences};

pub fn run(target: Option<String>) -> Result<()> {
    let target = project::platform(target)?;
    ensure!(
        !target.starts_with("wasm"),
        "{target} makes no program to run from a folder; choose a desktop target"
    );
    let project = Project::read(&target)?;
    let (game, built) = (project.game()?, project.build(&target)?);
    let (name, dist) = (game.program()?, game.folder().join("dist"));

    // It is made beside the last bundle, which a failure then leaves whole.
    eprintln!("{:>12} {name}", "Packing");
    fs::create_dir_all(&dist).with_context(|| format!("cannot make {}", dist.display()))?;
    let draft = tempfile::tempdir_in(&dist)?;
    let folder = draft.path().join(name);
    let program = folder.join(built.file_name().context("the program has no name")?);
    fs::create_dir(&folder)?;
    fs::copy(&built, &program).with_context(|| format!("cannot copy {}", built.display()))?;
    if target.contains("windows") {
        hide_console(&program)
            .with_context(|| format!("{} is no Windows program", built.display()))?;
    }
    copy_assets(&game.folder().join("assets"), &folder.join("assets"))?;
    fs::write(folder.join("LICENSES.txt"), licences::notices(name, &project.linked(&target)?)?)?;
    let zip = dist.join(format!("{name}-{target}.zip"));
    eprintln!("{:>12} {}", "Zipping", zip.display());
    archive::write(&folder, &program, &draft.path().join(".zip"))
        .context("cannot write the zip")?;

    let place = dist.join(name);
    if place.exists() {
        fs::remove_dir_all(&place)
            .with_context(|| format!("cannot replace {}; is the game running?", place.display()))?;
    }
    fs::rename(folder, &place)?;
    fs::rename(draft.path().join(".zip"), &zip)?;
    eprintln!(
        "{:>12} {}, {:.1} MB zipped",
        "Bundled",
        place.display(),
        fs::metadata(&zip)?.len() as f64 / 1e6
    );
    Ok(())
}

/// All but hidden files and Blender's own, which the engine cannot read.
fn copy_assets(from: &Path, to: &Path) -> Result<()> {
    if !from.exists() {
        eprintln!("warning: there is no {}, so the bundle has no assets", from.display());
        return Ok(());
    }
    let is_shipped = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !name.starts_with('.') && !name.trim_end_matches(char::is_numeric).ends_with(".blend")
    };
    for entry in WalkDir::new(from).follow_links(true).into_iter().filter_entry(is_shipped) {
        let entry = entry.context("cannot read the assets")?;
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

/// Marks a program as one with windows, as `#![windows_subsystem]` would, whichever linker made it.
fn hide_console(program: &Path) -> Result<()> {
    const HEADER_PLACE: usize = 0x3c;
    /// From the header's signature to its `Subsystem`.
    const SUBSYSTEM: usize = 92;
    const GUI: u8 = 2;
    let mut bytes = fs::read(program)?;
    let place =
        *bytes.get(HEADER_PLACE..).and_then(<[u8]>::first_chunk).context("it is too short")?;
    let header = bytes.get_mut(u32::from_le_bytes(place) as usize..).unwrap_or_default();
    ensure!(header.starts_with(b"PE\0\0") && header.len() > SUBSYSTEM, "it has no PE header");
    header[SUBSYSTEM] = GUI;
    Ok(fs::write(program, bytes)?)
}
