//! Deciding which sounds have voices, and how each sounds.

use std::collections::BTreeMap;

use kira::backend::Renderer;
use playhouse_components::{Result, World};
use playhouse_kernel::{Kernel, KernelExt};
use playhouse_math::__sort::CompactSort;

use super::bus::{Bus, Buses};
use super::emitter::Emitter;
use super::library::Library;
use super::listener::Listener;
use super::mixer::Mixer;
use super::playback::Anchor;
use super::playing::SoundCue;
use super::score::{Score, Source};
use super::services::SoundExt;
use crate::settings::Settings;

pub(super) struct Director {
    mixer: Mixer,
    voice_limit: usize,
    library: Library,
    shots: Vec<Emitter>,
    /// By their ids, each with the last update that it was on in.
    loops: BTreeMap<u64, (Emitter, u64)>,
    updates: u64,
    games_loaded: u64,
}

/// Every bus as it should be now, with the player's volume, and with `pauses` decided.
fn buses_now(kernel: &Kernel, score: &Score) -> Result<Vec<Bus>> {
    let (world, settings) = (kernel.world(), Settings::of(kernel));
    let bus = |(at, (name, first)): (usize, &(String, Bus))| {
        let composed = score.buses.iter().rfind(|it| it.0 == at).map(|it| it.1);
        // A saved game may hold anything.
        let saved = || world.bus(name).ok().filter(|bus| bus.check(name).is_ok());
        let bus = composed.or_else(saved).unwrap_or(*first);
        // Squared, a slider's steps sound about even.
        let slider = settings.volume(name);
        let pauses = bus.pauses.or(first.pauses).unwrap_or(name == Bus::EFFECTS);
        bus.volume(bus.volume * slider * slider).pauses(pauses)
    };
    Ok(world.resource::<Buses>()?.0.iter().enumerate().map(bus).collect())
}

fn bus_of(world: &World, emitter: &Emitter) -> Result<usize> {
    let buses = world.resource::<Buses>()?;
    buses.position(emitter.playback.bus()).or_else(|_| buses.position(Bus::EFFECTS))
}

impl Director {
    pub fn new(kernel: &Kernel, score: &Score, voice_limit: usize) -> Result<(Self, Renderer)> {
        let (mixer, renderer) = Mixer::new(&buses_now(kernel, score)?, voice_limit)?;
        let (library, shots, loops) = Default::default();
        let games_loaded = kernel.games_loaded();
        Ok((Self { mixer, voice_limit, library, shots, loops, updates: 0, games_loaded }, renderer))
    }

    /// Makes the mixer play the score as it is now.
    pub fn update(&mut self, kernel: &Kernel, score: &mut Score) -> Result {
        let (world, buses) = (kernel.world(), buses_now(kernel, score)?);
        let pauses = |emitter: &Emitter| buses[emitter.bus].pauses == Some(true);
        self.updates += 1;
        self.mixer.set_buses(&buses);
        if std::mem::replace(&mut self.games_loaded, kernel.games_loaded()) != self.games_loaded {
            self.shots.retain(|shot| !pauses(shot));
        }
        let paused = world.is_game_paused() || kernel.is_frozen();
        for cue in score.pending.drain(..) {
            self.follow(world, cue, paused)?;
        }
        self.shots.retain_mut(|shot| !shot.has_ended(world));
        for shot in &mut self.shots {
            shot.began_in_pause &= paused;
            shot.held = paused && pauses(shot) && !shot.began_in_pause;
        }

        for (&(source, object), loops) in &score.loops {
            let stands = kernel.is_frozen() || object.map_or(paused, |it| !world.is_active(it));
            for it in loops {
                let (emitter, seen) =
                    self.loops.entry(it.id).or_insert_with(|| (Emitter::looping(it), 0));
                if *seen == 0 {
                    (emitter.bus, emitter.is_music) =
                        (bus_of(world, emitter)?, source == Source::Music);
                    // Two taps that run side by side would otherwise sound as one hollow one.
                    emitter.elapsed =
                        if source == Source::Defaults { it.id as f64 * 0.618 } else { 0.0 };
                }
                emitter.playback.clone_from(&it.playback);
                (emitter.anchor, emitter.fade, *seen) = (it.anchor, Some(it.fade), self.updates);
                emitter.held = stands && pauses(emitter);
                emitter.has_ended(world);
            }
        }
        self.loops.retain(|_, (emitter, seen)| {
            if let Some(voice) = emitter.voice.as_mut().filter(|_| emitter.is_music) {
                voice.fade_out = score.music_fade;
            }
            *seen == self.updates
        });
        self.give_voices(world, &buses);
        self.shots.retain(|shot| shot.voice.is_some());
        Ok(())
    }

    fn follow(&mut self, world: &World, cue: SoundCue, paused: bool) -> Result {
        match cue {
            SoundCue::Play(shot) => {
                let mut emitter = Emitter::once(shot);
                (emitter.bus, emitter.began_in_pause) = (bus_of(world, &emitter)?, paused);
                self.shots.push(emitter);
            }
            SoundCue::Stop(sound) => self.shots.retain(|shot| shot.sound != sound),
            // What a pause was holding ends with its level, and the rest rings out as it sounded.
            SoundCue::LevelClosing(pose) => {
                self.shots.retain(|shot| !shot.held);
                for shot in self.shots.iter_mut().filter(|shot| shot.anchor.is_in_world()) {
                    let beside = shot.position.map(|point| Listener { pose }.beside(point));
                    shot.anchor = beside.map_or(shot.anchor, Anchor::Beside);
                }
            }
        }
        Ok(())
    }

    /// Gives voices to the most audible sounds, and takes them from the rest.
    fn give_voices(&mut self, world: &World, buses: &[Bus]) {
        let (listener, dt) = (Listener::of(world), world.time().unscaled_dt());
        let loops = self.loops.iter_mut().map(|(id, (emitter, _))| (*id, emitter));
        let (mut rivals, mut passed) = (Vec::new(), Vec::new());
        for (nth, emitter) in (0..).zip(&mut self.shots).chain(loops) {
            // Sounds take turns at what is not done in every update.
            let turn = self.updates + nth;
            emitter.place(world, &listener);
            // A sound that plays once cannot start later, so it keeps a voice while out of range.
            let competes = emitter.is_in_range() || emitter.fade.is_none() || emitter.is_music;
            if !competes || !emitter.load(world, &mut self.library, turn) {
                emitter.silence();
                passed.push(emitter);
            } else if emitter.is_music || (emitter.held && emitter.voice.is_some()) {
                emitter.sound_on(&mut self.mixer);
                passed.push(emitter);
            } else {
                rivals.push((0.0, turn, emitter));
            }
        }

        let rank = |rivals: &mut [(f32, u64, &mut Emitter)]| {
            rivals.iter_mut().for_each(|it| it.0 = it.2.audibility() * buses[it.2.bus].volume);
            rivals.compact_sort_by(|one, other| other.0.total_cmp(&one.0));
        };
        let (limit, is_crowded) = (self.voice_limit, rivals.len() > self.voice_limit);
        if is_crowded {
            rank(&mut rivals);
        }
        // Walls are looked for only where they could decide who is heard.
        let finalists = rivals.len().min(2 * limit);
        for (_, turn, emitter) in &mut rivals[..finalists] {
            emitter.look_for_walls(world, &listener, *turn, dt);
        }
        if is_crowded {
            rank(&mut rivals[..finalists]);
        }
        for (place, (.., emitter)) in rivals.into_iter().enumerate() {
            if place < limit {
                emitter.sound_on(&mut self.mixer)
            } else {
                emitter.silence()
            }
            passed.push(emitter);
        }
        for emitter in passed.into_iter().filter(|emitter| !emitter.held) {
            emitter.elapsed += f64::from(dt * emitter.playback.pitch);
        }
    }
}
