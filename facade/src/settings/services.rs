//! How hooks, systems and levels reach the settings and the save slots.

use playhouse_components::{Context, Result, World};
use playhouse_kernel::{Cues, InWorld, PluginExt};
use playhouse_render::Image;

use super::entries::{self, Change};
use super::language;
use super::rules::Rules;
use super::slot::{SaveSlot, SlotList, SlotPictures};
use super::values::{DEFAULT, KnownSettings, Settings};
use crate::GameExt;

pub(super) const REFUSED: &str = "cannot change the settings";

/// Something that the simulation wants done outside it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Request {
    Change(Vec<Change>),
    Save(String),
    Load(String),
    Delete(String),
}

/// What is to be done when the frame ends, in order.
#[derive(Debug, Default)]
pub(super) struct Requests(pub Vec<Request>);

/// Queues a request, unless this frame made it before it was rewound. Cues know that; but a load
/// forgets them, so they cannot be the queue.
fn request(world: &mut World, request: Request) {
    if world.input().is_shared() {
        world.warn_once("a frame of an online match cannot keep settings or use slots, since it may be undone; do so from a `ui` function or a handler of `NetEvent`");
    } else if world.resource_or_default::<Cues>().emit_new(request.clone()) {
        world.resource_or_default::<Requests>().0.push(request);
    }
}

/// Brings what follows from the settings into line, after they have changed from `old`.
pub(super) fn follow(world: &mut World, old: &KnownSettings) -> Result {
    if world.settings().bindings != old.0.bindings {
        let bindings = world.settings().bindings.clone();
        world.input_mut().set_rebindings(&bindings);
    }
    language::follow(world)
}

/// The player's settings and save slots, on a [`World`] and on an
/// [`Actor`](playhouse_components::Actor).
///
/// What it reads is recorded input, so a replay sees what was there when it was recorded. What it
/// asks for is done once, at the end of the frame: not again after a rewind, and never by a replay.
pub trait SettingsExt: InWorld {
    /// The settings, with the changes that this frame has made.
    fn settings(&self) -> &Settings {
        self.game().try_resource::<KnownSettings>().map_or(&DEFAULT, |known| &known.0)
    }

    /// Changes the settings, and has them written to the player's file.
    ///
    /// # Errors
    /// If a value is out of range, or an option is unknown or of another type. Nothing changes then.
    fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) -> Result {
        let world = self.game_mut();
        let old = KnownSettings(world.settings().clone());
        let mut new = old.0.clone();
        change(&mut new);
        if new == old.0 {
            return Ok(());
        }
        let new = world.resource_or_default::<Rules>().check(new).context(REFUSED)?;
        request(world, Request::Change(entries::changes(&old.0, &new)?));
        world.insert_resource(KnownSettings(new));
        follow(world, &old)
    }

    /// The save slots, the latest first.
    fn save_slots(&self) -> &[SaveSlot] {
        self.game().try_resource::<SlotList>().map_or(&[], |list| &list.0)
    }

    /// A slot's picture, 256 pixels along its longer side. It is for drawing only: a replay does
    /// not hold it, so keep it out of the state.
    fn slot_picture(&self, name: &str) -> Option<&Image> {
        self.game().try_resource::<SlotPictures>()?.0.get(name)?.image()
    }

    /// Saves the game as it is at the end of the frame, in place of any slot of this name. A
    /// [`SlotEvent`](super::SlotEvent) follows when the file is written.
    fn save_slot(&mut self, name: &str) {
        request(self.game_mut(), Request::Save(name.to_owned()));
    }

    /// Loads a slot at the end of the frame. A [`SlotEvent`](super::SlotEvent) follows.
    fn load_slot(&mut self, name: &str) {
        request(self.game_mut(), Request::Load(name.to_owned()));
    }

    /// Deletes a slot. A [`SlotEvent`](super::SlotEvent) follows.
    fn delete_slot(&mut self, name: &str) {
        request(self.game_mut(), Request::Delete(name.to_owned()));
    }
}

impl<T: InWorld> SettingsExt for T {}
