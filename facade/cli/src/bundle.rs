//! A folder and a zip that a friend can play from.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::dist::{self, Draft};
use crate::licences;
use crate::project::{self, Build, Project};

/// Frame pointers shorten the tables for unwinding, and a fixed address needs no table of
/// relocations. Each takes about 0.6 MB off a new game.
const SMALL_ON_LINUX: &[&str] = &["-Cforce-frame-pointers=yes", "-Crelocation-model=static"];

pub fn run(target: Option<String>, build: Build) -> Result<()> {
    ensure!(
        !target.as_ref().is_some_and(|it| it.starts_with("wasm")),
        "that target makes no program to run from a folder; use `cargo playhouse web`"
    );
    let target = project::platform(target)?;
    let project = Project::read(&target, build)?;
    let (game, name) = (project.game()?, project.program()?);
    let flags = if target == "x86_64-unknown-linux-gnu" { SMALL_ON_LINUX } else { &[] };
    let built = project.build(&[], flags, &["-Cstrip=symbols"])?;

    let draft = Draft::new(game.folder(), name)?;
    let program = draft.folder.join(built.file_name().context("the program has no name")?);
    fs::copy(&built, &program).with_context(|| format!("cannot copy {}", built.display()))?;
    if target.contains("windows") {
        hide_console(&program)
            .with_context(|| format!("{} is no Windows program", built.display()))?;
    }
    dist::copy_assets(game.folder(), &draft.folder)?;
    fs::write(draft.folder.join("LICENSES.txt"), licences::notices(name, &project.linked()?)?)?;
    draft.finish(&format!("{name}-{target}.zip"), name, Some(&program)).map(drop)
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
