//! The tool, run as Cargo runs it. The game that `new` makes is built and played in `.ci/full`,
//! and its page in `.ci/platforms`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

/// What it printed, as an error if it failed.
fn playhouse(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-playhouse"));
    let run = command
        .current_dir(folder)
        .env_remove("CARGO_TARGET_DIR")
        .arg("playhouse")
        .args(arguments)
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&run.stderr).into_owned();
    if run.status.success() { Ok(said) } else { Err(said) }
}

fn write(folder: &Path, files: &[(&str, &str)]) -> Result<()> {
    for (path, text) in files {
        fs::create_dir_all(folder.join(path).parent().unwrap())?;
        fs::write(folder.join(path), text)?;
    }
    Ok(())
}

#[test]
fn new_names_the_engine_and_never_overwrites() -> Result<()> {
    let home = tempfile::tempdir()?;
    write(
        home.path(),
        &[
            ("engine/facade/Cargo.toml", "[package]\nname = \"playhouse\"\n"),
            ("kept/notes", "mine"),
        ],
    )?;
    for (name, engine, expected) in [
        ("a", "engine", "facade\"\ndefault-features"),
        ("b", "file:///engine.git", "git = \"file:///engine.git\""),
    ] {
        playhouse(home.path(), &["new", name, "--engine", engine]).unwrap();
        let manifest = fs::read_to_string(home.path().join(name).join("Cargo.toml"))?;
        assert!(
            manifest.contains(expected) && manifest.contains(&format!("name = \"{name}\"")),
            "{manifest}"
        );
        assert!(manifest.contains("wasm-bindgen = \"=0.2."), "{manifest}");
        assert!(home.path().join(name).join("assets/meadow.json").is_file());
    }
    for (arguments, complaint) in [
        (&["new", "kept"][..], "there already"),
        (&["new", "3d game"], "start with a letter"),
        (&["new", "playhouse"], "choose another"),
        (&["new", "c", "--engine", "kept"], "holds no Playhouse"),
    ] {
        assert!(playhouse(home.path(), arguments).unwrap_err().contains(complaint));
    }
    assert_eq!(
        (fs::read_dir(home.path())?.count(), fs::read_dir(home.path().join("kept"))?.count()),
        (4, 1)
    );
    Ok(())
}

#[test]
fn a_bundle_has_the_program_its_assets_and_the_notices_that_it_owes() -> Result<()> {
    let game = tempfile::tempdir()?;
    let library =
        |name| format!("[package]\nname = \"{name}\"\nedition = \"2024\"\nlicense = \"MIT\"");
    let manifest = "[package]\nname = \"kite\"\nedition = \"2024\"\n[workspace]\n\
                    [dependencies]\nletters.path = \"letters\"\n[dev-dependencies]\nprobe.path = \"probe\"";
    write(
        game.path(),
        &[
            ("Cargo.toml", manifest),
            ("src/main.rs", "fn main() { println!(\"aloft\") }"),
            ("letters/Cargo.toml", &library("letters")),
            ("letters/src/lib.rs", ""),
            ("letters/assets/face/LICENSE", "The font's terms"),
            ("probe/Cargo.toml", &library("probe")),
            ("probe/src/lib.rs", ""),
            ("assets/sky/cloud.txt", "white"),
            ("assets/sky.blend1", ""),
            ("assets/.thumbnails/cloud", ""),
            ("dist/kite/assets/old.txt", ""),
        ],
    )?;
    playhouse(&game.path().join("src"), &["bundle"]).unwrap();
    let bundle = game.path().join("dist/kite");
    assert_eq!(Command::new(bundle.join("kite")).output()?.stdout, b"aloft\n");
    let notices = fs::read_to_string(bundle.join("LICENSES.txt"))?;
    assert!(
        notices.contains("letters 0.0.0 (MIT)")
            && notices.contains("The font's terms")
            && !notices.contains("probe")
    );

    let mut others = fs::read_dir(game.path().join("dist"))?
        .flatten()
        .map(|it| it.path())
        .filter(|it| *it != bundle);
    let zip = rawzip::ZipArchive::from_slice(fs::read(others.next().unwrap())?)?;
    let (mut entries, mut listed) = (zip.entries(), Vec::new());
    while let Some(entry) = entries.next_entry()? {
        listed.push(format!(
            "{} {:o}",
            entry.file_path().try_normalize()?.as_ref(),
            entry.mode().permissions()
        ));
    }
    let program = format!("kite/kite{} 755", std::env::consts::EXE_SUFFIX);
    assert_eq!(listed, ["kite/LICENSES.txt 644", "kite/assets/sky/cloud.txt 644", &program]);
    assert_eq!(others.next(), None);

    for (target, fix) in [
        ("riscv64gc-unknown-netbsd", "rustup target add riscv64gc-unknown-netbsd"),
        ("amiga", "target-list"),
        ("wasm32-unknown-unknown", "cargo playhouse web"),
    ] {
        assert!(playhouse(game.path(), &["bundle", "--target", target]).unwrap_err().contains(fix));
    }
    Ok(())
}
