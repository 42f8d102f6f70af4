//! The game in the working directory, as Cargo describes and builds it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

/// What to build, in Cargo's own words.
#[derive(clap::Args)]
pub struct Build {
    /// Build this example, not the package's program
    #[arg(long, value_name = "NAME")]
    example: Option<String>,
    /// The Cargo profile; `dev` builds sooner, and is larger and slower
    #[arg(long, value_name = "NAME", default_value = "release")]
    profile: String,
    /// Features to turn on, with commas between
    #[arg(long, value_name = "LIST")]
    features: Option<String>,
    /// Leave the package's default features off
    #[arg(long)]
    no_default_features: bool,
}

/// A game, and what of it is to be built for which platform.
pub struct Project {
    packages: Vec<Package>,
    root: Option<String>,
    target: String,
    build: Build,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    resolve: Graph,
}

/// A line of what `cargo build` reports.
#[derive(Deserialize)]
struct Message {
    executable: Option<PathBuf>,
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
    fn program(&self) -> Result<&str> {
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
    let builds_its_own = std::env::var_os("CARGO_UNSTABLE_BUILD_STD").is_some();
    ensure!(
        builds_its_own || Path::new(library.trim()).is_dir(),
        "Rust cannot build for {target} yet; run `rustup target add {target}`"
    );
    Ok(target)
}

impl Build {
    fn feature_arguments(&self) -> Vec<&str> {
        let listed = self.features.iter().flat_map(|list| ["--features", list]);
        listed.chain(self.no_default_features.then_some("--no-default-features")).collect()
    }
}

impl Project {
    pub fn read(target: &str, build: Build) -> Result<Self> {
        let arguments = ["metadata", "--format-version=1", "--filter-platform", target];
        let metadata = output("cargo", &[&arguments, &*build.feature_arguments()].concat());
        let Metadata { packages, resolve } = serde_json::from_str(
            &metadata.context("cannot read the game; run this in its folder")?,
        )?;
        Ok(Self { packages, root: resolve.root, target: target.to_owned(), build })
    }

    pub fn game(&self) -> Result<&Package> {
        let game = self.packages.iter().find(|it| Some(&it.id) == self.root.as_ref());
        game.context("this is the top of a workspace; run this in the game's own folder")
    }

    /// The name of the program that is built.
    pub fn program(&self) -> Result<&str> {
        self.build.example.as_deref().map_or_else(|| self.game()?.program(), Ok)
    }

    /// The crates whose code is in the program: not macros, nor what only builds or tests it.
    pub fn linked(&self) -> Result<Vec<&Package>> {
        let edges = match self.build.example {
            Some(_) => "--edges=normal,dev,no-proc-macro",
            None => "--edges=normal,no-proc-macro",
        };
        let arguments = ["tree", edges, "--prefix=none", "--target", &self.target];
        let tree = output("cargo", &[&arguments, &*self.build.feature_arguments()].concat())?;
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

    /// Builds the program with Cargo's `options`, `flags` for every crate and `own_flags` for its own,
    /// and says where it is.
    pub fn build(&self, options: &[&str], flags: &[&str], own_flags: &[&str]) -> Result<PathBuf> {
        let Self { target, build, .. } = self;
        let kind = if build.example.is_some() { "--example" } else { "--bin" };
        let mut cargo = Command::new("cargo");
        cargo.args(["rustc", "--message-format=json-render-diagnostics", kind, self.program()?]);
        cargo
            .args(["--profile", &build.profile, "--target", target])
            .args(build.feature_arguments())
            .args(options);
        // Cargo adds the configured flags to the game's own, but heeds neither beside the variable.
        match std::env::var("RUSTFLAGS") {
            _ if flags.is_empty() => &mut cargo,
            Ok(own) => cargo.env("RUSTFLAGS", format!("{own} {}", flags.join(" "))),
            Err(_) => cargo.arg("--config").arg(format!("target.{target}.rustflags={flags:?}")),
        };
        let run = cargo.arg("--").args(own_flags).stderr(Stdio::inherit()).output()?;
        ensure!(run.status.success(), "the game did not build{}", linker_hint(target));
        let messages = serde_json::Deserializer::from_slice(&run.stdout).into_iter::<Message>();
        messages.flatten().filter_map(|it| it.executable).last().context("Cargo made no program")
    }
}

fn linker_hint(target: &str) -> &'static str {
    match target {
        "x86_64-pc-windows-gnu" if !cfg!(windows) => {
            "; if the linker is missing, run `apt-get install gcc-mingw-w64-x86-64`"
        }
        "aarch64-unknown-linux-gnu" if !cfg!(target_arch = "aarch64") => {
            "; if linking failed, run `apt-get install gcc-aarch64-linux-gnu` and set \
             CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc"
        }
        "x86_64-pc-windows-msvc" if !cfg!(windows) => {
            "; this target links only on Windows, so use x86_64-pc-windows-gnu from here"
        }
        _ => "",
    }
}
