//! Making a game from the template.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

const FILES: [(&str, &str); 5] = [
    ("Cargo.toml", include_str!("../template/Cargo.toml.in")),
    (".gitignore", include_str!("../template/gitignore")),
    ("README.md", include_str!("../template/README.md")),
    ("assets/meadow.json", include_str!("../template/assets/meadow.json")),
    ("src/main.rs", include_str!("../template/src/main.rs")),
];

/// Cargo refuses these for a program, the game could not name what it depends on, or its bundle
/// would take the place of its page or its assets.
const TAKEN: &[&str] = &[
    "playhouse",
    "serde",
    "std",
    "core",
    "test",
    "build",
    "deps",
    "examples",
    "incremental",
    "web",
    "assets",
];

pub fn run(folder: &Path, engine: Option<&str>) -> Result<()> {
    let name = folder.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_');
    ensure!(
        name.starts_with(|first: char| first.is_ascii_alphabetic()) && name.chars().all(is_plain),
        "{name:?} cannot name a game; start with a letter, and use only letters, digits, `-` and `_`"
    );
    ensure!(
        !TAKEN.contains(&name),
        "{name:?} cannot name a game, since Cargo or the engine uses it; choose another"
    );
    let engine = source(engine)?;
    ensure!(
        fs::symlink_metadata(folder).is_err(),
        "{} is there already; choose another name",
        folder.display()
    );

    for (path, text) in FILES {
        let text =
            text.replace("{name}", name).replace("{bindgen}", &crate::web::bindgen_version());
        let (path, text) = (folder.join(path), text.replace("{engine}", &engine));
        let written = fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, text));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    eprintln!("Made {name}. To play it:\n\n    cd {}\n    cargo run", folder.display());
    Ok(())
}

/// Where the manifest says that the engine is. A JSON string is a TOML one too.
fn source(engine: Option<&str>) -> Result<String> {
    let Some(engine) = engine else {
        return Ok(format!("version = \"{}\"", env!("CARGO_PKG_VERSION")));
    };
    if engine.contains("://") {
        return Ok(format!("git = {}", serde_json::to_string(engine)?));
    }
    let checkout =
        std::path::absolute(engine).with_context(|| format!("cannot use --engine {engine:?}"))?;
    for folder in [checkout.join("facade"), checkout] {
        let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
        if manifest.lines().any(|line| line == r#"name = "playhouse""#) {
            return Ok(format!("path = {}", serde_json::to_string(&folder)?));
        }
    }
    bail!(
        "{engine} holds no Playhouse; give --engine the top of a checkout, or a URL such as https://…"
    )
}
