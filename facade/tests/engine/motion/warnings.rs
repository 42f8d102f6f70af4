//! Hearing the warnings of one test, while others run beside it.

use std::cell::RefCell;

use playhouse::prelude::*;

thread_local! {
    static WARNINGS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

struct Listener;

impl log::Log for Listener {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        WARNINGS.with_borrow_mut(|warnings| warnings.push(record.args().to_string()));
    }

    fn flush(&self) {}
}

/// What is logged on this thread while `work` runs.
pub fn warnings_of(work: impl FnOnce() -> Result) -> Result<Vec<String>> {
    // Only the first call in a process installs it.
    log::set_logger(&Listener).ok();
    log::set_max_level(log::LevelFilter::Warn);
    WARNINGS.take();
    work().map(|()| WARNINGS.take())
}
