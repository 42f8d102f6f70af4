use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use playhouse_kernel::files::FileSource;
use playhouse_kernel::prelude::*;

use crate::probe::*;

/// Files of which this many percent have arrived; above 100, the connection is lost.
#[derive(Clone, Default)]
struct Download(Arc<AtomicU32>);

impl FileSource for Download {
    fn read(&self, _: &str) -> io::Result<Vec<u8>> {
        assert_eq!(self.0.load(Relaxed), 100);
        Ok(Vec::new())
    }

    fn progress(&self) -> io::Result<f32> {
        match self.0.load(Relaxed) {
            percent @ ..=100 => Ok(percent as f32 / 100.0),
            _ => Err(io::Error::other("the connection was lost")),
        }
    }
}

#[test]
fn starting_waits_for_the_files_and_then_the_plugins_without_blocking() -> Result {
    let download = Download::default();
    let game = with_plugin(|setup| {
        setup.world().asset_registry().read("needed at once")?;
        let mut answers = [false, false, true].into_iter();
        setup.wait_for(move |game| {
            note(game.world_mut(), "asked")?;
            answers.next().context("asked once too often")
        });
        Ok(())
    });
    let mut starting = game.asset_source(download.clone()).setup(|it| note(it, "setup")).start()?;
    for percent in [0, 50, 100, 100] {
        download.0.store(percent, Relaxed);
        assert!(starting.poll()?.is_none());
        assert_eq!(starting.progress(), percent as f32 / 100.0);
    }
    let mut game = starting.poll()?.context("the game")?;
    assert_eq!(notes(&mut game), ["asked", "asked", "asked", "setup"]);
    assert_eq!(game.world().level(), "main");
    assert_refused(starting.poll(), &["started or failed already"]);
    Ok(())
}

#[test]
fn files_that_never_arrive_are_an_error() {
    let lost = Download(Arc::new(AtomicU32::new(101)));
    assert_refused(empty().asset_source(lost).headless(), &["did not arrive", "connection"]);
}
