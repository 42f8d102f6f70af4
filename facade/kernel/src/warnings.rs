//! Warnings and errors reach standard error, or a browser's console, even in a game that has no logger.

use std::fmt::Arguments;
use std::sync::{Arc, Mutex, PoisonError};

use log::{Level, LevelFilter, Log, Metadata, Record};

/// Logs at a level, or prints if there is no logger to hear it.
macro_rules! report {
    ($level:ident, $($message:tt)+) => {
        if log::max_level() == log::LevelFilter::Off {
            $crate::warnings::print(log::Level::$level, format_args!($($message)+));
        } else {
            log::log!(log::Level::$level, $($message)+);
        }
    };
}

pub(crate) use report;

#[cfg(target_family = "wasm")]
pub(crate) fn print(level: Level, message: Arguments<'_>) {
    #[wasm_bindgen::prelude::wasm_bindgen(js_namespace = console)]
    extern "C" {
        fn error(message: &str);
        fn warn(message: &str);
    }
    let to_console = if level == Level::Error { error } else { warn };
    to_console(&message.to_string());
}

#[cfg(not(target_family = "wasm"))]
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
pub(crate) fn install_logger() {
    if log::set_logger(&Stderr).is_ok() {
        log::set_max_level(LevelFilter::Warn);
    }
}

/// The warnings that a game has given, in order. Clones share them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Warnings(Arc<Mutex<Vec<String>>>);

impl Warnings {
    /// A mistake whose words change every frame must not fill the log or the memory.
    const MOST: usize = 256;

    /// Logs a warning, unless the same words were logged before.
    pub fn give(&self, message: String) {
        let mut given = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if given.len() < Self::MOST && !given.contains(&message) {
            report!(Warn, "{message}");
            given.push(message);
            if given.len() == Self::MOST {
                report!(Warn, "that makes {} warnings; no more will be shown", Self::MOST);
            }
        }
    }

    pub fn given(&self) -> Vec<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
