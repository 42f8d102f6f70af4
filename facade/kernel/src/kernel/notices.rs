//! Failures that the game goes on from: logged, and shown over the picture for a while.

use std::time::Duration;

use playhouse_components::Error;

use crate::Clock;
use crate::time::Instant;
use crate::warnings::report;

const SHOWN_FOR: Duration = Duration::from_secs(4);
const MOST: usize = 4;

/// The latest failures, with when each last happened.
#[derive(Debug, Default)]
pub(super) struct Notices(Vec<(String, Instant)>);

impl Notices {
    /// Logs each failure, unless it is still showing: a hook that fails every frame is one line.
    pub fn report(&mut self, error: &Error) {
        let now = Clock::now();
        self.0.retain(|notice| now - notice.1 < SHOWN_FOR);
        for message in std::iter::once(error).chain(error.others()).take(MOST).map(Error::to_string)
        {
            if let Some(notice) = self.0.iter_mut().find(|notice| notice.0 == message) {
                notice.1 = now;
                continue;
            }
            report!(Error, "{message}");
            if self.0.len() == MOST {
                self.0.remove(0);
            }
            self.0.push((message, now));
        }
    }

    pub fn showing(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter(|notice| Clock::now() - notice.1 < SHOWN_FOR)
            .map(|notice| notice.0.as_str())
    }
}
