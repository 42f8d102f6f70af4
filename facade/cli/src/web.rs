//! A folder that any web server can serve, and a zip of it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use wasm_bindgen_cli_support::Bindgen;

use crate::dist::{self, Draft};
use crate::project::{self, Build, Project};
use crate::{archive, grouping, licences};

const TARGET: &str = "wasm32-unknown-unknown";
/// The cpu back end needs this to be playable, and every browser has had it since 2023.
const SIMD: &str = "-Ctarget-feature=+simd128";
/// A page often draws on the cpu, with one thread, so the renderer gives up no speed for size.
const FAST_RENDERER: &str = "--config=profile.release.package.playhouse-render.opt-level=3";
/// As much as a desktop's main thread has. The default is an eighth of it.
const STACK: &str = "-Clink-arg=-zstack-size=8388608";
const PROGRAM: &str = "game_bg.wasm";
const ASSETS: &str = "assets.zip";

/// The one version of wasm-bindgen whose output this tool reads.
pub fn bindgen_version() -> String {
    wasm_bindgen_shared::version().split(' ').take(1).collect()
}

/// Writes the folder, and says where it is.
pub fn run(build: Build) -> Result<PathBuf> {
    let project = Project::read(&project::platform(Some(TARGET.to_owned()))?, build)?;
    let (game, name, linked) = (project.game()?, project.program()?, project.linked()?);
    let find = |name| linked.iter().find(|it| it.name == name);
    // The page's scripts and the engine call each other, so they come from the engine's own version.
    let page = find("playhouse").map(|it| it.folder().join("web")).filter(|it| it.is_dir());
    let page = page.with_context(|| {
        format!("{name} uses no Playhouse that runs on the web; depend on the newest `playhouse`")
    })?;
    let (ours, theirs) = (bindgen_version(), find("wasm-bindgen").map_or("", |it| &it.version));
    ensure!(
        ours == theirs,
        "{name} has wasm-bindgen {theirs}, and this tool reads only {ours}; run `cargo add \
         wasm-bindgen@={ours} --target {TARGET}` and `cargo update`"
    );
    let built = project.build(&[FAST_RENDERER], &[SIMD], &[STACK])?;

    let draft = Draft::new(game.folder(), "web")?;
    let folder = &draft.folder;
    dist::copy_folder(&page, folder)?;
    let own_page = game.folder().join("web");
    if own_page.is_dir() {
        dist::copy_folder(&own_page, folder)?;
    }
    dist::status("Binding", built.display());
    bind(&built, folder).with_context(|| format!("cannot prepare {}", built.display()))?;
    let assets = tempfile::tempdir()?;
    dist::copy_assets(game.folder(), assets.path())?;
    archive::write(assets.path(), "", None, &folder.join(ASSETS))?;
    fs::write(folder.join("game.json"), description(name, folder)?)?;
    fs::write(folder.join("LICENSES.txt"), licences::notices(name, &linked)?)?;
    // itch.io wants `index.html` at the top.
    draft.finish(&format!("{name}-web.zip"), "", None)
}

/// Writes the program without its symbols, and the script that joins it to a page.
fn bind(program: &Path, folder: &Path) -> Result<()> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(program).out_name("game").web(true)?.typescript(false);
    bindgen.generate(folder)?;
    let bound = folder.join(PROGRAM);
    Ok(fs::write(&bound, grouping::group_functions(&fs::read(&bound)?)?)?)
}

/// The game's name, the sizes of its large files, and a number that changes whenever they do.
fn description(name: &str, folder: &Path) -> Result<String> {
    let (mut sizes, mut stamp) = (serde_json::Map::new(), flate2::Crc::new());
    for file in [PROGRAM, ASSETS] {
        let bytes = fs::read(folder.join(file))?;
        sizes.insert(file.to_owned(), bytes.len().into());
        stamp.update(&bytes);
    }
    Ok(json!({ "name": name, "stamp": stamp.sum(), "sizes": sizes }).to_string())
}
