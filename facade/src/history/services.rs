//! How a game's hooks use its history.

use playhouse_components::{Context, Entity, Result};
use playhouse_kernel::{Cues, InWorld};
use serde::{Deserialize, Serialize};

/// Emitted on the world at the start of the next frame that the player has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum HistoryEvent {
    /// The game has gone back by this many seconds. It is the one thing that the past knows of the
    /// future: count the rewinds that are used up here.
    WentBack(f64),
    /// The last seconds have been shown again, or the player has skipped them.
    Shown,
    /// A bug report has been written to this path.
    Reported(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Request {
    GoBack(f64),
    Show(f64, Option<Entity>),
}

/// What is to be done when the frame ends. A game without a history lacks this resource.
#[derive(Debug, Default)]
pub(super) struct Asked(pub Option<Request>);

fn ask(it: &mut (impl InWorld + ?Sized), seconds: f64, request: Request) -> Result {
    let world = it.game_mut();
    world.try_resource::<Asked>().context("the game keeps no history; give the builder one")?;
    if !(seconds > 0.0 && seconds.is_finite()) {
        return Err(format!("cannot go back by {seconds} s; give a time above 0").into());
    }
    // A frame that only runs again must not ask again.
    if world.resource_or_default::<Cues>().emit_new(request) {
        world.insert_resource(Asked(Some(request)));
    }
    Ok(())
}

/// The game's [`History`](super::History), on a [`World`](playhouse_components::World) and on an
/// [`Actor`](playhouse_components::Actor). Each call takes effect at the end of the frame, reaches no
/// farther than the history does, and ends a recording as a load does.
pub trait HistoryExt: InWorld {
    /// Goes back in time, and plays on from there.
    ///
    /// # Errors
    /// If the game keeps no history, or `seconds` is not above 0.
    fn go_back(&mut self, seconds: f64) -> Result {
        ask(self, seconds, Request::GoBack(seconds))
    }

    /// Shows the last seconds again, through `camera` while that exists, and then goes on from now.
    /// Any press skips it.
    ///
    /// # Errors
    /// As [`go_back`](Self::go_back).
    fn show_again(&mut self, seconds: f64, camera: Option<Entity>) -> Result {
        ask(self, seconds, Request::Show(seconds, camera))
    }
}

impl<T: InWorld> HistoryExt for T {}
