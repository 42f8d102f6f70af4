//! The notices that a program owes for the crates and fonts in it.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::project::Package;

/// Each crate with its licence and where its source is, then each distinct text once.
pub fn notices(game: &str, crates: &[&Package]) -> Result<String> {
    let mut notices = format!(
        "{game} contains the following. The source of each is at its address, or in the crate of that name.\n\n"
    );
    let mut texts = BTreeMap::<String, Vec<String>>::new();
    for package in crates {
        let name = format!("{} {}", package.name, package.version);
        let licence = package.license.as_deref().unwrap_or("see below");
        writeln!(
            notices,
            "{name} ({licence}) {}",
            package.repository.as_deref().unwrap_or_default()
        )?;
        let files = files(package);
        if files.is_empty() && package.license.is_none() {
            eprintln!("warning: {name} names no licence; check that you may give it to others");
        }
        for file in files {
            let text =
                std::fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
            texts
                .entry(String::from_utf8_lossy(&text).trim().to_owned())
                .or_default()
                .push(name.clone());
        }
    }
    for (text, mut names) in texts {
        names.dedup();
        write!(notices, "\n{}\nFor {}:\n\n{text}\n", "=".repeat(78), names.join(", "))?;
    }
    Ok(notices)
}

/// A crate's own licence files, and those of what it embeds, such as fonts.
fn files(package: &Package) -> Vec<PathBuf> {
    let walk = WalkDir::new(package.folder()).max_depth(3).sort_by_file_name().into_iter();
    let is_part = |entry: &walkdir::DirEntry| {
        let is_another_crate = entry.depth() > 0 && entry.path().join("Cargo.toml").exists();
        !is_another_crate
            && !["target", "tests", "examples", ".git"]
                .iter()
                .any(|it| entry.depth() > 0 && entry.file_name() == *it)
    };
    let found =
        walk.filter_entry(is_part).flatten().map(walkdir::DirEntry::into_path).filter(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
            let is_notice = ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE"]
                .iter()
                .any(|it| name.starts_with(it));
            is_notice && !name.ends_with(".RS") && path.is_file()
        });
    found.chain(package.license_file.as_ref().map(|file| package.folder().join(file))).collect()
}
