//! A sound that is under way, whether or not it has a voice.

use playhouse_components::{Pinned, World};
use playhouse_kernel::PluginExt;
use playhouse_math::Vec3;

use super::clip::Reader;
use super::library::{Found, Library};
use super::listener::{self, Listener};
use super::mixer::{Levels, Mixer, VoiceHandle};
use super::playback::{Anchor, Playback};
use super::playing::Shot;
use super::score::Loop;
use super::sound::Sound;

/// Walls are looked for, and a file that would not load is tried, once in this many updates.
const WALLS_EVERY: u64 = 6;
const RETRY_EVERY: u64 = 120;
/// How much muffling can change in a second.
const MUFFLING_SPEED: f32 = 5.0;
/// The seconds over which a loop comes back in, or goes out, when it gains or loses its voice.
const SWAP_FADE: f32 = 0.05;
/// A sound keeps its voice against one that is up to this much louder, so that two do not flutter.
const KEEPS_ITS_VOICE: f32 = 1.25;

pub(super) struct Emitter {
    pub sound: Sound,
    pub playback: Playback,
    pub anchor: Anchor,
    /// The object of a sound that plays once, whose handle a rewind may give to another.
    pinned: Option<Pinned>,
    /// Where it was last, which is where it stays if its object ends.
    pub position: Option<Vec3>,
    /// A loop's fade. A sound that plays once has none.
    pub fade: Option<f32>,
    pub is_music: bool,
    /// Whether it started in the present pause, which then does not hold it.
    pub began_in_pause: bool,
    pub held: bool,
    /// The seconds of its clip that have gone by.
    pub elapsed: f64,
    pub bus: usize,
    /// Its gains before walls.
    gains: [f32; 2],
    /// How muffled it is, and what that is on its way to.
    muffling: Option<(f32, f32)>,
    found: Option<Found>,
    failed: bool,
    pub voice: Option<VoiceHandle>,
}

impl Emitter {
    pub fn once(shot: Shot) -> Self {
        Self { position: shot.position, ..Self::new(shot.sound, shot.playback, shot.anchor) }
    }

    pub fn looping(it: &Loop) -> Self {
        Self { fade: Some(it.fade), ..Self::new(it.sound.clone(), it.playback.clone(), it.anchor) }
    }

    fn new(sound: Sound, playback: Playback, anchor: Anchor) -> Self {
        Self {
            sound,
            playback,
            anchor,
            pinned: None,
            position: None,
            fade: None,
            is_music: false,
            began_in_pause: false,
            held: false,
            elapsed: 0.0,
            bus: 0,
            gains: [0.0; 2],
            muffling: None,
            found: None,
            failed: false,
            voice: None,
        }
    }

    /// Works out its gains from where it and the listener are.
    pub fn place(&mut self, world: &World, listener: &Listener) {
        let object = self.anchor.object().filter(|_| self.fade.is_none());
        if object
            .is_none_or(|it| self.pinned.get_or_insert_with(|| world.pin(it)).get(world).is_some())
        {
            self.position = self.anchor.position(world).or(self.position);
        } else if let Some(last) = self.position {
            self.anchor = Anchor::Point(last);
        }
        let point = match self.anchor {
            Anchor::Nowhere => return self.gains = [self.playback.volume; 2],
            Anchor::Beside(point) => Some(point),
            _ => self.position.map(|point| listener.beside(point)),
        };
        let gain = point.map_or(0.0, |it| listener::falloff(it.norm(), &self.playback));
        self.gains = match point.filter(|_| gain > 0.0) {
            Some(point) => listener::pan(point).map(|ear| ear * gain * self.playback.volume),
            None => [0.0; 2],
        };
    }

    pub fn is_in_range(&self) -> bool {
        self.gains != [0.0; 2]
    }

    /// Finds its clip or takes on an edit to it, and says whether it has one. `turn` counts updates.
    pub fn load(&mut self, world: &World, library: &mut Library, turn: u64) -> bool {
        if let Some(found) = &mut self.found {
            if self.fade.is_some() && found.reload() {
                (self.elapsed, self.failed) = (0.0, false);
                self.silence();
            }
            return !self.failed;
        }
        if !self.failed || turn.is_multiple_of(RETRY_EVERY) {
            self.found = library.find(world, &self.sound).map_err(|it| world.warn_once(it)).ok();
            self.failed = self.found.is_none();
        }
        !self.failed
    }

    /// Notes the end of its voice, and says whether that has come.
    pub fn has_ended(&mut self, world: &World) -> bool {
        let Some(voice) = self.voice.take_if(|voice| voice.has_ended()) else { return false };
        if let Some(fault) = voice.fault() {
            let (name, fix) = (self.sound.name(), "export it again");
            world.warn_once(format_args!("cannot play all of {name}: {fault}; {fix}"));
        }
        self.failed = true;
        true
    }

    pub fn look_for_walls(&mut self, world: &World, listener: &Listener, turn: u64, dt: f32) {
        let is_exposed = !self.playback.through_walls && self.is_in_range();
        let Some(point) = self.position.filter(|_| is_exposed && self.anchor.is_in_world()) else {
            self.muffling = self.muffling.filter(|_| !self.playback.through_walls);
            return;
        };
        let look = || listener.muffling(world, point, self.anchor.object());
        self.muffling = Some(match self.muffling.filter(|_| self.voice.is_some()) {
            Some((now, goal)) => {
                let goal = if turn.is_multiple_of(WALLS_EVERY) { look() } else { goal };
                (goal.clamp(now - MUFFLING_SPEED * dt, now + MUFFLING_SPEED * dt), goal)
            }
            None => {
                let known = self.muffling.filter(|_| !turn.is_multiple_of(WALLS_EVERY));
                let goal = known.map_or_else(look, |(_, goal)| goal);
                (goal, goal)
            }
        });
    }

    fn levels(&self) -> Levels {
        let (gain, cutoff) = listener::muffled(self.muffling.map_or(0.0, |(now, _)| now));
        let gains = self.gains.map(|ear| ear * gain);
        Levels { gains, cutoff, pitch: self.playback.pitch, held: self.held }
    }

    /// How much it would be missed. A sound that plays once counts for less as it dies away.
    pub fn audibility(&self) -> f32 {
        let Some(Found { clip, .. }) = self.found.as_ref().filter(|_| !self.held) else {
            return 0.0;
        };
        let left = if self.fade.is_some() { 1.0 } else { 1.0 - self.elapsed / clip.seconds() };
        let favour = if self.voice.is_some() { KEEPS_ITS_VOICE } else { 1.0 };
        let [left_ear, right_ear] = self.levels().gains;
        (left_ear + right_ear) * clip.loudness * left.max(0.0) as f32 * favour
    }

    /// Brings its voice up to date, or starts one.
    pub fn sound_on(&mut self, mixer: &mut Mixer) {
        let levels = self.levels();
        if let (None, Some(Found { clip, .. })) = (&self.voice, &self.found) {
            let (clip, mono) = ((**clip).clone(), self.anchor != Anchor::Nowhere);
            let (reader, fade_in) = match self.fade {
                Some(fade) if self.elapsed == 0.0 => (Reader::repeating(clip, 0.0), fade.max(1e-3)),
                Some(_) => (Reader::repeating(clip, self.elapsed), SWAP_FADE),
                None => (Reader::once(clip), 0.0),
            };
            self.voice = mixer.play(self.bus, reader, mono, levels, fade_in);
        }
        if let Some(voice) = &mut self.voice {
            voice.set(levels);
            voice.fade_out = self.fade.unwrap_or(0.0);
        }
    }

    /// Gives up its voice.
    pub fn silence(&mut self) {
        if let Some(mut voice) = self.voice.take() {
            voice.fade_out = voice.fade_out.min(SWAP_FADE);
        }
    }
}
