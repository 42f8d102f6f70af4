//! `cargo playhouse`: makes a new game, and packs one for a friend or for the web.

mod archive;
mod bundle;
mod dist;
mod grouping;
mod licences;
mod new;
mod project;
mod serve;
mod web;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use project::Build;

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
        #[command(flatten)]
        build: Build,
    },
    /// Write the game as a web page to dist/web and a zip
    Web {
        /// Then serve that folder to this machine alone
        #[arg(long)]
        serve: bool,
        /// The port to serve on; 0 takes any that is free
        #[arg(long, default_value_t = 8080, requires = "serve")]
        port: u16,
        #[command(flatten)]
        build: Build,
    },
}

fn main() -> ExitCode {
    let Cargo::Playhouse(task) = Cargo::parse();
    let done = match task {
        Task::New { name, engine } => new::run(&name, engine.as_deref()),
        Task::Bundle { target, build } => bundle::run(target, build),
        Task::Web { serve: false, build, .. } => web::run(build).map(drop),
        Task::Web { serve: true, port, build } => {
            // A port that is taken should not be found out only after a long build.
            serve::listen(port).and_then(|server| serve::run(&server, &web::run(build)?))
        }
    };
    done.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
