//! The side of settings and save slots that is outside the simulation: files, and the renderer.

use std::sync::{Arc, Mutex, PoisonError};
#[cfg(not(target_family = "wasm"))]
use std::time::SystemTime;

use playhouse_components::{Context, Error, Result};
use playhouse_kernel::{Failures, Kernel, PluginExt};
#[cfg(target_family = "wasm")]
use web_time::SystemTime;

use super::entries::{self, Change};
use super::file;
use super::folders::{Place, Places};
use super::rules::Rules;
use super::services::{REFUSED, Request, Requests};
use super::slot::{SaveSlot, SlotEvent, SlotList, SlotPicture, SlotPictures};
use super::slot_file::{self, Header};
use super::values::{KnownSettings, Settings, ShadowQuality, WindowFit};
use super::writer::Writer;
use crate::GameExt;
use crate::draw::{self, Drawing, Quality};

/// How a job of the writer ended.
enum Outcome {
    /// With what was wrong with the old file.
    Settings(Result, Vec<String>),
    Saved(String, Result<Header>),
    Deleted(String, Result),
}

#[cfg(target_family = "wasm")]
impl Outcome {
    /// The same, unless the browser has since refused the slot's file.
    fn unless_refused(self) -> Self {
        let refusal = |name: &str| {
            crate::browser::files::take_refusal(&slot_file::path(name).to_string_lossy())
        };
        match self {
            Self::Saved(name, Ok(_)) if let Some(why) = refusal(&name) => {
                Self::Saved(name, Err(why.into()))
            }
            Self::Deleted(name, Ok(())) if let Some(why) = refusal(&name) => {
                Self::Deleted(name, Err(why.into()))
            }
            stored => stored,
        }
    }
}

/// Keeps the player's files. It is a service of the kernel.
pub(crate) struct Keeper {
    places: Places,
    writer: Writer<Outcome>,
    /// Changes that no job has taken yet. A dragged slider makes them faster than a disk takes them.
    unwritten: Arc<Mutex<Vec<Change>>>,
    /// The date of the latest save, which the next is later than even within a millisecond.
    latest_save: u64,
}

/// Does what the latest frame asked for, and passes on what has been written since.
pub(super) fn between_frames(kernel: &mut Kernel) -> Result {
    kernel.with_service(|kernel, keeper: &mut Keeper| {
        keeper.serve(kernel);
        // Waiting makes a test's events arrive in the same frame on every run.
        if let Err(error) = keeper.collect(kernel, kernel.is_headless()) {
            kernel.report(&error);
        }
        Ok(())
    })
}

/// Waits until all that has been asked for is written.
pub(crate) fn flush(kernel: &mut Kernel) -> Result {
    Keeper::with(kernel, |kernel, keeper| keeper.collect(kernel, true))
}

/// Ends the game, and waits for its files.
pub(crate) fn close(kernel: &mut Kernel) -> Result {
    if kernel.service::<Keeper>().is_err() {
        return kernel.close();
    }
    let mut failures = Failures::default();
    failures.note(flush(kernel));
    failures.note(kernel.close());
    // End hooks may change settings, but have left no game to save, or to load into.
    let requests = &mut kernel.world_mut().resource_or_default::<Requests>().0;
    for late in requests.extract_if(.., |it| matches!(it, Request::Save(_) | Request::Load(_))) {
        let fix = "ask for it before `quit`";
        failures.note(Err(format!("{late:?} of a slot came as the game closed; {fix}").into()));
    }
    failures.note(flush(kernel));
    failures.finish()
}

pub(super) fn quality(settings: &Settings) -> Quality {
    let Settings { antialiasing, render_scale, vsync, .. } = *settings;
    let shadow_scale = match settings.shadows {
        ShadowQuality::Off => None,
        ShadowQuality::Low => Some(0.5),
        ShadowQuality::Medium => Some(1.0),
        ShadowQuality::High => Some(2.0),
    };
    let frame_target = settings.frame_target.map(|it| it.min(settings.frame_cap.unwrap_or(it)));
    Quality { antialiasing, shadow_scale, render_scale, vsync, frame_target }
}

/// Words a warning that follows the name of the settings file.
pub(super) fn about_file(place: &Place, warning: &str) -> String {
    format!("the settings file {} {warning}", place.describe(file::FILE))
}

/// A name as a message gives it, which need not be whole.
fn quoted(name: &str) -> String {
    format!("{:?}", name.chars().take(80).collect::<String>())
}

impl Keeper {
    pub(super) fn new(places: Places) -> Self {
        Self { places, writer: Writer::new(), unwritten: Arc::default(), latest_save: 0 }
    }

    /// Runs `work` after whatever the world has asked for already, so that the order is kept.
    pub fn with<T>(
        kernel: &mut Kernel,
        work: impl FnOnce(&mut Kernel, &mut Self) -> Result<T>,
    ) -> Result<T> {
        kernel.with_service(|kernel, keeper: &mut Self| {
            keeper.carry_out_requests(kernel);
            work(kernel, keeper)
        })
    }

    fn serve(&mut self, kernel: &mut Kernel) {
        if kernel.was_replayed() {
            kernel.world_mut().resource_or_default::<Requests>().0.clear();
        }
        self.carry_out_requests(kernel);
    }

    fn carry_out_requests(&mut self, kernel: &mut Kernel) {
        let Requests(requests) = std::mem::take(kernel.world_mut().resource_or_default());
        for request in requests {
            let done = match request {
                Request::Change(changes) => entries::changed(Settings::of(kernel), &changes)
                    .and_then(|settings| self.set(kernel, settings)),
                Request::Save(name) => self.save(kernel, &name),
                Request::Load(name) => self.load(kernel, &name),
                Request::Delete(name) => {
                    self.delete(&name);
                    Ok(())
                }
            };
            if let Err(error) = done {
                kernel.report(&error);
            }
        }
    }

    /// Puts settings in force, and has what differs written.
    pub fn set(&mut self, kernel: &mut Kernel, settings: Settings) -> Result {
        let settings = kernel.world().resource::<Rules>()?.check(settings).context(REFUSED)?;
        let changes = entries::changes(Settings::of(kernel), &settings)?;
        Drawing::of_mut(kernel).output.set_quality(quality(&settings));
        draw::set_fill(kernel, settings.fit == WindowFit::Fill);
        kernel.set_fact(KnownSettings(settings))?;
        if changes.is_empty() {
            return Ok(());
        }
        self.warn_if_forgetful(kernel);
        let mut unwritten = self.unwritten.lock().unwrap_or_else(PoisonError::into_inner);
        let is_queued = !unwritten.is_empty();
        unwritten.extend(changes);
        drop(unwritten);
        if !is_queued {
            let (store, unwritten) = (self.places.config.store.clone(), self.unwritten.clone());
            self.writer.start(move || {
                let changes =
                    std::mem::take(&mut *unwritten.lock().unwrap_or_else(PoisonError::into_inner));
                let mut warnings = Vec::new();
                let written = Error::catch(|| file::write(&*store, &changes, &mut warnings));
                Outcome::Settings(written, warnings)
            });
        }
        Ok(())
    }

    /// Takes the game's state now, and has it written.
    pub fn save(&mut self, kernel: &mut Kernel, name: &str) -> Result {
        let game = match name.len() {
            ..=SaveSlot::MAX_NAME => kernel.save_to_bytes(),
            length => Err(format!("its name has {length} of {} bytes", SaveSlot::MAX_NAME).into()),
        };
        let game = match game {
            Ok(game) => game,
            Err(error) => return self.pass_on(kernel, Outcome::Saved(name.to_owned(), Err(error))),
        };
        self.warn_if_forgetful(kernel);
        // A game is worth saving even if it cannot be drawn.
        let picture = draw::thumbnail(kernel).inspect_err(|error| {
            kernel.world().warn_once(format_args!("a save slot has no picture: {error}"));
        });
        self.latest_save = now().max(self.latest_save + 1);
        let slot = SaveSlot {
            name: name.to_owned(),
            saved_at: self.latest_save,
            level: kernel.world().level().to_owned(),
            seconds_played: kernel.world().time().total(),
        };
        let store = self.places.data.store.clone();
        self.writer.start(move || {
            let name = slot.name.clone();
            let written = Error::catch(|| {
                let png = picture.ok().map(|image| image.to_png()).transpose()?.unwrap_or_default();
                let header = Header { slot, png };
                slot_file::write(&*store, &header, &game).map(|()| header)
            });
            Outcome::Saved(name, written)
        });
        Ok(())
    }

    pub fn load(&mut self, kernel: &mut Kernel, name: &str) -> Result {
        // The slot may still be on its way to the disk.
        if let Err(error) = self.collect(kernel, true) {
            kernel.report(&error);
        }
        let game = slot_file::read_game(&*self.places.data.store, name);
        let loaded = game.and_then(|game| kernel.load_from_bytes(&game));
        let loaded = loaded.with_context(|| format!("cannot load the slot {}", quoted(name)));
        let name = name.to_owned();
        kernel.send_outside_event(&match &loaded {
            Ok(()) => SlotEvent::Loaded(name),
            Err(error) => SlotEvent::LoadFailed { name, cause: error.to_string() },
        })?;
        loaded
    }

    pub fn delete(&mut self, name: &str) {
        let (store, name) = (self.places.data.store.clone(), name.to_owned());
        self.writer.start(move || {
            let removed = Error::catch(|| slot_file::remove(&*store, &name));
            Outcome::Deleted(name, removed)
        });
    }

    fn warn_if_forgetful(&self, kernel: &Kernel) {
        if let Some(why) = &self.places.forgetful {
            kernel.world().warn_once(format_args!(
                "settings and save slots last only until the game ends, because {why}; give them \
                 a place with the builder's `player_store`"
            ));
        }
    }

    /// Passes on the outcomes of the jobs that have ended, or of them all.
    fn collect(&mut self, kernel: &mut Kernel, wait: bool) -> Result {
        // A browser stores a file a while after it is written, and may refuse it only then.
        #[cfg(target_family = "wasm")]
        if !wait && crate::browser::files::is_storing() {
            return Ok(());
        }
        let mut failures = Failures::default();
        while let Some(outcome) = if wait { self.writer.wait() } else { self.writer.finished() } {
            #[cfg(target_family = "wasm")]
            let outcome = outcome.unless_refused();
            failures.note(self.pass_on(kernel, outcome));
        }
        #[cfg(target_family = "wasm")]
        while let Some(refusal) = crate::browser::files::take_refusal("") {
            failures.note(Err(refusal.into()));
        }
        failures.finish()
    }

    /// Tells the simulation how a job ended, and returns its failure.
    fn pass_on(&self, kernel: &mut Kernel, outcome: Outcome) -> Result {
        let (done, event) = match outcome {
            Outcome::Settings(written, warnings) => {
                let place = &self.places.config;
                warnings.iter().for_each(|it| kernel.world().warn_once(about_file(place, it)));
                return written.with_context(|| about_file(place, "cannot be written"));
            }
            Outcome::Saved(name, Ok(header)) => {
                (relist(kernel, &name, Some(header)), SlotEvent::Saved(name))
            }
            Outcome::Deleted(name, Ok(())) => {
                (relist(kernel, &name, None), SlotEvent::Deleted(name))
            }
            Outcome::Saved(name, Err(error)) => {
                let error = error.context(format_args!("cannot save the slot {}", quoted(&name)));
                let cause = error.to_string();
                (Err(error), SlotEvent::SaveFailed { name, cause })
            }
            Outcome::Deleted(name, Err(error)) => {
                let error = error.context(format_args!("cannot delete the slot {}", quoted(&name)));
                let cause = error.to_string();
                (Err(error), SlotEvent::DeleteFailed { name, cause })
            }
        };
        kernel.send_outside_event(&event).and(done)
    }
}

/// Takes a slot off the list, and puts its new self first if it has one.
fn relist(kernel: &mut Kernel, name: &str, header: Option<Header>) -> Result {
    let mut list = kernel.fact::<SlotList>().cloned().unwrap_or_default();
    let pictures = &mut kernel.world_mut().resource_or_default::<SlotPictures>().0;
    list.0.retain(|slot| slot.name != name);
    pictures.remove(name);
    if let Some(Header { slot, png }) = header {
        pictures.insert(name.to_owned(), SlotPicture::new(png));
        list.0.insert(0, slot);
    }
    kernel.set_fact(list)
}

/// Milliseconds since 1970.
#[allow(clippy::disallowed_methods, reason = "a slot's date enters the game as recorded input")]
fn now() -> u64 {
    SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).map_or(0, |it| it.as_millis() as u64)
}
