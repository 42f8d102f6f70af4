//! The game in the working directory, as Cargo describes and builds it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Project {
    packages: Vec<Package>,
    resolve: Graph,
    target_directory: PathBuf,
}

#[derive(Deserialize)]
pub struct Package {
    id: String,
    pub name: String,
    pub version: String,
    pub license: Option<String>,
    pub license_file: Option<PathBuf>,
    pub repository: Option<String>,
    manifest_path: PathBuf,
    default_run: Option<String>,
    targets: Vec<Product>,
}

#[derive(Deserialize)]
struct Product {
    name: String,
    kind: Vec<String>,
}

#[derive(Deserialize)]
struct Graph {
    root: Option<String>,
}

impl Package {
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    /// The name of the program that `cargo run` starts.
    pub fn program(&self) -> Result<&str> {
        let programs =
            self.targets.iter().filter(|it| it.kind == ["bin"]).map(|it| it.name.as_str());
        let programs: Vec<_> = programs.collect();
        let only = programs.first().copied().filter(|_| programs.len() == 1);
        self.default_run.as_deref().or(only).with_context(|| {
            let fix = "give it one, or name the game's as `default-run` in Cargo.toml";
            format!("{} has {} programs; {fix}", self.name, programs.len())
        })
    }
}

/// What a tool prints. Its progress and complaints go to the terminal.
fn output(program: &str, arguments: &[&str]) -> Result<String> {
    let run = Command::new(program).args(arguments).stderr(Stdio::inherit()).output();
    let run =
        run.with_context(|| format!("cannot run {program}; install Rust from https://rustup.rs"))?;
    ensure!(run.status.success(), "`{program} {}` failed", arguments.join(" "));
    Ok(String::from_utf8(run.stdout)?)
}

/// The platform to build for, once it is known that Rust can.
pub fn platform(asked: Option<String>) -> Result<String> {
    let Some(target) = asked else {
        return Ok(output("rustc", &["--print", "host-tuple"])?.trim().to_owned());
    };
    let known = output("rustc", &["--print", "target-list"])?;
    ensure!(
        known.lines().any(|it| it == target),
        "there is no target {target:?}; `rustc --print target-list` lists them"
    );
    let library = output("rustc", &["--print", "target-libdir", "--target", &target])?;
    ensure!(
        Path::new(library.trim()).is_dir(),
        "Rust cannot build for {target} yet; run `rustup target add {target}`"
    );
    Ok(target)
}

impl Project {
    pub fn read(target: &str) -> Result<Self> {
        let metadata =
            output("cargo", &["metadata", "--format-version=1", "--filter-platform", target]);
        Ok(serde_json::from_str(
            &metadata.context("cannot read the game; run this in its folder")?,
        )?)
    }

    pub fn game(&self) -> Result<&Package> {
        let game = self.packages.iter().find(|it| Some(&it.id) == self.resolve.root.as_ref());
        game.context("this is the top of a workspace; run this in the game's own folder")
    }

    /// The crates whose code is in the program: not macros, nor what only builds or tests it.
    pub fn linked(&self, target: &str) -> Result<Vec<&Package>> {
        let tree = output(
            "cargo",
            &["tree", "--edges=normal,no-proc-macro", "--prefix=none", "--target", target],
        )?;
        let listed: BTreeSet<_> = tree
            .lines()
            .filter_map(|line| line.split_once(" v"))
            .map(|(name, rest)| (name, rest.split(' ').next()))
            .collect();
        let game = self.game()?;
        let is_linked =
            |it: &&Package| it.id != game.id && listed.contains(&(&it.name, Some(&it.version)));
        Ok(self.packages.iter().filter(is_linked).collect())
    }

    /// Builds the program for release, with no symbols, and says where it is.
    pub fn build(&self, target: &str) -> Result<PathBuf> {
        let program = self.game()?.program()?;
        let strip = "profile.release.strip=true";
        output("cargo", &["build", "--release", "--bin", program, "--target", target, "--config", strip]).with_context(|| {
            match target {
                "x86_64-pc-windows-gnu" if !cfg!(windows) => "the game did not build; if the linker is missing, run `apt-get install gcc-mingw-w64-x86-64`",
                "aarch64-unknown-linux-gnu" if !cfg!(target_arch = "aarch64") => {
                    "the game did not build; if linking failed, run `apt-get install gcc-aarch64-linux-gnu` and set \
                     CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc"
                }
                _ => "the game did not build",
            }
        })?;
        let suffix = if target.contains("windows") { ".exe" } else { "" };
        Ok(self.target_directory.join(target).join("release").join(format!("{program}{suffix}")))
    }
}
