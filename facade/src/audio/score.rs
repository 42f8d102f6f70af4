//! What should be heard, gathered from the state and the cues. It knows no mixer, and is all that a
//! game pays for while nobody listens.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_components::{Change, Component, Entity, Error, Result, Watcher, World};
use playhouse_kernel::{CueReader, Failures, Kernel, KernelExt, PluginExt};
use playhouse_math::__sort::CompactSort;
use playhouse_math::Rng;

use super::bus::{Bus, Buses};
use super::list::{SoundEntry, SoundList};
use super::looping::LoopingSound;
use super::music::Music;
use super::objects::{self, ObjectLoop};
use super::playback::{Anchor, Playback};
use super::playing::SoundCue;
use super::sound::Sound;
use super::soundscape::{Compose, Soundscape};
use crate::{Interactive, without};

/// The most entries in the list of what has played.
const MOST_LISTED: usize = 16_384;

/// What asks for a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Music,
    Component,
    Soundscape,
    Pack,
    Defaults,
}

pub(super) struct Loop {
    /// It stays the same for as long as the loop goes on.
    pub id: u64,
    pub sound: Sound,
    pub playback: Playback,
    pub anchor: Anchor,
    pub fade: f32,
    frame: u64,
}

type Wanted = (LoopingSound, Anchor);

#[derive(Default)]
pub(super) struct Score {
    pub composers: Vec<Compose>,
    /// Whether interactive objects get sounds that their packs do not give them.
    pub defaults: bool,
    cues: CueReader<SoundCue>,
    components: Watcher<LoopingSound>,
    objects: Watcher<Interactive>,
    /// For variation. It is not the game's, so playing a sound changes no state.
    rng: Rng,
    next_id: u64,
    pub loops: BTreeMap<(Source, Option<Entity>), Vec<Loop>>,
    /// The seconds over which music that is no longer on fades out.
    pub music_fade: f32,
    /// What the soundscape has asked of the buses, by their numbers.
    pub buses: Vec<(usize, Bus)>,
    /// The cues that the mixer has yet to take.
    pub pending: Vec<SoundCue>,
    pub played: SoundList,
}

fn changed<T: Component>(watcher: &mut Watcher<T>, world: &World) -> BTreeSet<Entity> {
    let mut changed = BTreeSet::new();
    watcher.poll(world, |change| {
        let (Change::Added(entity, _) | Change::Changed(entity, _) | Change::Removed(entity)) =
            change;
        changed.insert(entity);
    });
    changed
}

fn placed(world: &World, object: Option<Entity>, sound: LoopingSound) -> Wanted {
    let object = object.filter(|_| sound.is_placed());
    (sound, object.map_or(Anchor::Nowhere, |object| Anchor::of(world, object)))
}

fn warn_of_unknown_bus(world: &World, playback: &Playback) {
    if let (Some(name), Some(buses)) = (&playback.bus, world.try_resource::<Buses>())
        && let Err(error) = buses.position(name)
    {
        world.warn_once(error);
    }
}

impl Score {
    /// Catches up with the game.
    pub fn update(&mut self, kernel: &Kernel) -> Result {
        let world = kernel.world();
        self.read_cues(kernel);
        for entity in changed(&mut self.components, world) {
            let is_on =
                world.is_enabled(entity) && world.is_component_enabled::<LoopingSound>(entity);
            let sound = world.try_get::<LoopingSound>(entity).filter(|_| is_on).cloned();
            let wanted = sound.map(|sound| placed(world, Some(entity), sound));
            self.set(world, (Source::Component, Some(entity)), wanted);
        }
        if !without::INTERACT {
            self.follow_objects(world);
        }
        self.compose(world)
    }

    /// The loops of the interactive objects.
    fn follow_objects(&mut self, world: &World) {
        let of_object = |it: ObjectLoop| (it.sound, it.anchor);
        if self.defaults {
            for entity in changed(&mut self.objects, world) {
                let wanted = objects::default_loops(world, entity).into_iter().map(of_object);
                self.set(world, (Source::Defaults, Some(entity)), wanted);
            }
        }
        let of_packs = objects::pack_loops(world).into_iter().map(of_object);
        self.set_all(world, Source::Pack, of_packs.map(|wanted| (wanted.1.object(), wanted)));
    }

    fn read_cues(&mut self, kernel: &Kernel) {
        for cue in self.cues.read(kernel.cues()) {
            let mut value = cue.value.clone();
            if let SoundCue::Play(shot) = &mut value {
                let mut vary = |share: f32| 1.0 + share * (2.0 * self.rng.next_f32() - 1.0);
                let (playback, (lowest, highest)) = (&mut shot.playback, Playback::PITCHES);
                playback.volume *= vary(shot.vary_volume);
                playback.pitch = (playback.pitch * vary(shot.vary_pitch)).clamp(lowest, highest);
                warn_of_unknown_bus(kernel.world(), playback);
                self.list(SoundEntry::new(&shot.sound, cue.frame, shot.position, playback));
            }
            self.pending.push(value);
        }
    }

    /// Takes in the soundscape hooks, and the music.
    fn compose(&mut self, world: &World) -> Result {
        let (mut scape, mut failures) = (Soundscape::default(), Failures::default());
        for compose in &self.composers {
            let composed = Error::catch(|| compose(world, &mut scape));
            failures.note(composed.map_err(|error| error.context("a soundscape hook failed")));
        }
        let living =
            scape.loops.into_iter().filter(|(it, _)| it.is_none_or(|it| world.is_enabled(it)));
        self.set_all(
            world,
            Source::Soundscape,
            living.map(|(it, sound)| (it, placed(world, it, sound))),
        );
        self.buses.clear();
        for (name, bus) in scape.buses {
            let at = bus.check(&name).and_then(|()| world.resource::<Buses>()?.position(&name));
            failures.note(at.map(|at| self.buses.push((at, bus))));
        }

        let state = world.try_resource::<Music>();
        let of_state = state.and_then(|it| {
            Some(LoopingSound::new(it.sound.as_ref()?).volume(it.volume).fade(it.fade))
        });
        let of_scape = scape.music.map(|it| (it.fade.max(Music::default().fade), it));
        let music = of_state.or(of_scape.map(|(fade, it)| it.fade(fade)));
        let fade = music.as_ref().map(|it| it.fade).or(state.map(|it| it.fade));
        self.music_fade = fade.filter(|it| it.is_finite()).unwrap_or(self.music_fade);
        self.set(
            world,
            (Source::Music, None),
            music.map(|it| (it.bus(Bus::MUSIC), Anchor::Nowhere)),
        );
        failures.finish()
    }

    /// Replaces every loop of a source.
    fn set_all(
        &mut self,
        world: &World,
        source: Source,
        wanted: impl Iterator<Item = (Option<Entity>, Wanted)>,
    ) {
        let old = self.loops.range((source, None)..).take_while(|(key, _)| key.0 == source);
        let mut by_object: BTreeMap<_, Vec<_>> = old.map(|(key, _)| (key.1, Vec::new())).collect();
        wanted.for_each(|(object, it)| by_object.entry(object).or_default().push(it));
        by_object
            .into_iter()
            .for_each(|(object, wanted)| self.set(world, (source, object), wanted));
    }

    /// Replaces the loops that a source has on an object. Those whose sounds stay go on.
    fn set(
        &mut self,
        world: &World,
        key: (Source, Option<Entity>),
        wanted: impl IntoIterator<Item = Wanted>,
    ) {
        let (mut old, mut new) = (self.loops.remove(&key).unwrap_or_default(), Vec::new());
        for (it, anchor) in wanted {
            if let Err(error) = it.validate() {
                world.warn_once(error);
                continue;
            }
            let playback = it.playback();
            warn_of_unknown_bus(world, &playback);
            let same = |old: &Loop| old.sound == it.sound && old.playback.bus == playback.bus;
            let same_place = old.iter().position(|old| same(old) && old.anchor == anchor);
            let (id, frame) = match same_place.or_else(|| old.iter().position(same)) {
                Some(at) => {
                    let old = old.remove(at);
                    (old.id, old.frame)
                }
                None => {
                    if let Err(error) = it.sound.origin(world) {
                        world.warn_once(error);
                    }
                    let frame = world.time().frame();
                    self.list(SoundEntry::new(&it.sound, frame, anchor.position(world), &playback));
                    self.next_id += 1;
                    (self.next_id, frame)
                }
            };
            new.push(Loop { id, sound: it.sound, playback, anchor, fade: it.fade, frame });
        }
        if !new.is_empty() {
            self.loops.insert(key, new);
        }
    }

    fn list(&mut self, entry: SoundEntry) {
        if self.played.0.len() == MOST_LISTED {
            self.played.0.pop_front();
        }
        self.played.0.push_back(entry);
    }

    /// The loops and the music that are on.
    pub fn playing(&self, world: &World) -> SoundList {
        let mut loops: Vec<_> = self.loops.values().flatten().collect();
        loops.compact_sort_by_key(|it| it.id);
        let entry = |it: &Loop| {
            SoundEntry::new(&it.sound, it.frame, it.anchor.position(world), &it.playback)
        };
        SoundList(loops.into_iter().map(entry).collect())
    }

    /// Whether there is anything for a device to play.
    pub fn has_sound(&self) -> bool {
        !self.loops.is_empty() || self.pending.iter().any(|cue| matches!(cue, SoundCue::Play(_)))
    }
}
