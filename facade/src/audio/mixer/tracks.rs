//! The game's end of the mixer.

use std::time::Duration;

use kira::backend::Renderer;
use kira::command::CommandWriter;
use kira::effect::filter::{FilterBuilder, FilterHandle};
use kira::effect::reverb::{ReverbBuilder, ReverbHandle};
use kira::track::{MainTrackBuilder, TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Capacities, Decibels, Mix, Tween};
use playhouse_components::Result;
use playhouse_math::float;

use super::backend::Handover;
use super::effects::{Original, Share};
use super::limiter::Limiter;
use super::voice::{Levels, Voice, VoiceHandle};
use crate::audio::bus::Bus;
use crate::audio::clip::Reader;

/// Where a filter that is off waits, so that it sweeps down when it comes in.
const OPEN_HERTZ: f32 = 12_000.0;
/// Gives the filter a flat top, with no dip or hump before its frequency.
const RESONANCE: f64 = 0.3;

pub(in crate::audio) struct Mixer {
    /// The first is the master, which the others play into.
    tracks: Vec<BusTrack>,
    _manager: AudioManager<Handover>,
}

struct BusTrack {
    bus: Bus,
    track: TrackHandle,
    filter: (FilterHandle, CommandWriter<f32>),
    reverb: (ReverbHandle, CommandWriter<f32>),
}

fn decibels(bus: &Bus) -> Decibels {
    Decibels((20.0 * float::log2(bus.volume) / float::log2(10.0)).max(Decibels::SILENCE.0))
}

fn cutoff(bus: &Bus) -> f64 {
    bus.low_pass.unwrap_or(OPEN_HERTZ).into()
}

fn filtered(bus: &Bus) -> f32 {
    if bus.low_pass.is_some() { 1.0 } else { 0.0 }
}

fn feedback(bus: &Bus) -> f64 {
    0.6 + 0.37 * f64::from(bus.room_size)
}

impl Mixer {
    /// A mixer with these buses, the master first, and what renders it.
    pub fn new(buses: &[Bus], voice_limit: usize) -> Result<(Self, Renderer)> {
        let settings = AudioManagerSettings {
            capacities: Capacities::default(),
            main_track_builder: MainTrackBuilder::new().with_built_effect(Box::new(Limiter::new())),
            internal_buffer_size: 128,
            backend_settings: (),
        };
        let Ok(mut manager) = AudioManager::<Handover>::new(settings);
        let mut tracks: Vec<BusTrack> = Vec::new();
        for bus in buses {
            let filter = FilterBuilder::new().cutoff(cutoff(bus)).resonance(RESONANCE);
            let filter = Share::of(filter, Original::Replaced, filtered(bus));
            let reverb = ReverbBuilder::new().feedback(feedback(bus)).damping(0.4).mix(Mix::WET);
            let reverb = Share::of(reverb, Original::Kept, bus.reverb);
            // Voices that have been dropped are still there while they fade out.
            let track = TrackBuilder::new()
                .volume(decibels(bus))
                .sound_capacity(4 * voice_limit + 32)
                .with_built_effect(reverb.0)
                .with_built_effect(filter.0);
            let track = match tracks.first_mut() {
                Some(master) => master.track.add_sub_track(track)?,
                None => manager.add_sub_track(track)?,
            };
            let (filter, reverb) = ((filter.1, filter.2), (reverb.1, reverb.2));
            tracks.push(BusTrack { bus: *bus, track, filter, reverb });
        }
        let renderer = manager.backend_mut().0.take().ok_or("kira did not start its renderer")?;
        Ok((Self { tracks, _manager: manager }, renderer))
    }

    /// Glides each bus to these settings.
    pub fn set_buses(&mut self, buses: &[Bus]) {
        let glide = Tween { duration: Duration::from_millis(80), ..Tween::default() };
        for (it, bus) in self.tracks.iter_mut().zip(buses).filter(|(it, bus)| it.bus != **bus) {
            it.bus = *bus;
            it.track.set_volume(decibels(bus), glide);
            it.filter.0.set_cutoff(cutoff(bus), glide);
            it.filter.1.write(filtered(bus));
            it.reverb.0.set_feedback(feedback(bus), glide);
            it.reverb.1.write(bus.reverb);
        }
    }

    /// Starts a voice on the bus with this number, unless too many are still fading out there.
    pub fn play(
        &mut self,
        bus: usize,
        reader: Reader,
        mono: bool,
        levels: Levels,
        fade_in: f32,
    ) -> Option<VoiceHandle> {
        let (voice, handle) = Voice::new(reader, mono, levels, fade_in);
        self.tracks.get_mut(bus)?.track.play(voice).ok().map(|()| handle)
    }
}
