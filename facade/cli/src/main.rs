//! `cargo playhouse`: makes a new game, and packs one for a friend.

mod archive;
mod bundle;
mod licences;
mod new;
mod project;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Cargo passes the name of the subcommand first.
#[derive(Parser)]
#[command(bin_name = "cargo")]
enum Cargo {
    /// Make and ship Playhouse games
    #[command(subcommand, version)]
    Playhouse(Task),
}

#[derive(Subcommand)]
enum Task {
    /// Make a small, complete game in a new folder
    New {
        /// The folder; its last part names the game
        name: std::path::PathBuf,
        /// A checkout of the engine, or its git URL [default: the release that this tool is of]
        #[arg(long, value_name = "PATH_OR_GIT_URL")]
        engine: Option<String>,
    },
    /// Write the game, its assets and its licence notices to dist/NAME and a zip
    Bundle {
        /// The platform to build for, such as x86_64-pc-windows-gnu [default: this one]
        #[arg(long, value_name = "T")]
        target: Option<String>,
    },
}

fn main() -> ExitCode {
    let Cargo::Playhouse(task) = Cargo::parse();
    let done = match task {
        Task::New { name, engine } => new::run(&name, engine.as_deref()),
        Task::Bundle { target } => bundle::run(target),
    };
    done.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
