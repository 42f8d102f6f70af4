//! Warnings and errors reach standard error even in a game that has no logger.

use std::collections::BTreeSet;
use std::fmt::{Arguments, Display};
use std::sync::{Mutex, PoisonError};

use log::{Level, LevelFilter, Log, Metadata, Record};
use playhouse_components::World;

/// Logs at a level, or prints if there is no logger to hear it.
macro_rules! report {
    ($level:ident, $($message:tt)+) => {
        if log::max_level() == log::LevelFilter::Off {
            $crate::logging::print(log::Level::$level, format_args!($($message)+));
        } else {
            log::log!(log::Level::$level, $($message)+);
        }
    };
}

pub(crate) use report;

pub(crate) fn print(level: Level, message: Arguments<'_>) {
    eprintln!("{}: {message}", if level == Level::Error { "error" } else { "warning" });
}

struct Stderr;

impl Log for Stderr {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.level() <= Level::Warn && metadata.target().starts_with("playhouse")
    }

    fn log(&self, record: &Record<'_>) {
        if self.enabled(record.metadata()) {
            print(record.level(), *record.args());
        }
    }

    fn flush(&self) {}
}

/// Prints the other crates' warnings too, unless the game has installed a logger.
///
/// A headless engine does not do this: a process has one logger, and a later test may want it.
pub(crate) fn install() {
    if log::set_logger(&Stderr).is_ok() {
        log::set_max_level(LevelFilter::Warn);
    }
}

/// The warnings that an engine has given.
#[derive(Debug, Default)]
pub(crate) struct Warnings(Mutex<BTreeSet<String>>);

/// Logs a warning, unless this engine has logged the same words before.
pub(crate) fn warn_once(world: &World, message: impl Display) {
    let message = message.to_string();
    let is_new = world.resource::<Warnings>().map_or(true, |given| {
        given.0.lock().unwrap_or_else(PoisonError::into_inner).insert(message.clone())
    });
    if is_new {
        report!(Warn, "{message}");
    }
}
