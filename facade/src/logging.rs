//! A logger of last resort.

use std::io::Write;

use log::{Level, LevelFilter, Log, Metadata, Record};

struct Stderr;

impl Log for Stderr {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.level() <= Level::Warn && metadata.target().starts_with("playhouse")
    }

    fn log(&self, record: &Record<'_>) {
        if self.enabled(record.metadata()) {
            let kind = if record.level() == Level::Error { "error" } else { "warning" };
            // With standard error closed there is nowhere left to complain.
            let _ = writeln!(std::io::stderr(), "{kind}: {}", record.args());
        }
    }

    fn flush(&self) {}
}

/// Prints the engine's warnings and errors, unless the game has installed a logger.
pub(crate) fn install() {
    if log::set_logger(&Stderr).is_ok() {
        log::set_max_level(LevelFilter::Warn);
    }
}
