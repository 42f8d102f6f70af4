//! Named moments in clips.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::data::ModelData;
use super::playback::Playback;
use crate::{ModelInstance, RenderError};

/// The most times that one event is reported in one step, however often its clip loops in that.
const MAX_REPEATS: usize = 16;

/// A clip has passed a moment that was named with [`ModelInstance::add_event`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClipEvent {
    name: Arc<str>,
    clip: Arc<str>,
    time: f32,
}

impl ClipEvent {
    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it has this name.
    pub fn is(&self, name: &str) -> bool {
        &*self.name == name
    }

    /// The clip that it is in.
    pub fn clip(&self) -> &str {
        &self.clip
    }

    /// Where it is in the clip, in seconds.
    pub fn time(&self) -> f32 {
        self.time
    }
}

/// Events.
impl ModelInstance {
    /// Names a moment of a clip, which [`step`](Self::step) then reports each time that it passes.
    ///
    /// Only the current clip and those of layers report: one that is fading out does not, nor the
    /// weaker of a blend. Adding the same event again changes nothing.
    ///
    /// # Errors
    /// If the model has no such clip, or the time is outside it.
    pub fn add_event(&mut self, clip: &str, seconds: f32, name: &str) -> Result<(), RenderError> {
        self.model.check_clip(clip)?;
        let duration = self.model.clip_duration(clip).unwrap_or(0.0);
        if !(0.0..=duration).contains(&seconds) {
            return Err(RenderError::Animation {
                cause: format!(
                    "the event {name:?} is at {seconds} s, outside clip {clip:?}; give it a time \
                     from 0 to {duration} s"
                ),
            });
        }
        let event = ClipEvent { name: name.into(), clip: clip.into(), time: seconds };
        let events = &mut self.rig.get_or_insert_default().events;
        if !events.contains(&event) {
            events.push(event);
        }
        Ok(())
    }

    /// Forgets every event of this name.
    pub fn remove_events(&mut self, name: &str) {
        if let Some(rig) = &mut self.rig {
            rig.events.retain(|event| !event.is(name));
        }
        self.tidy_rig();
    }
}

/// Adds the events that a playback is about to pass, each with the share of the step before it.
pub(super) fn passed<'a>(
    events: &'a [ClipEvent],
    playback: &Playback,
    seconds: f32,
    data: &ModelData,
    found: &mut Vec<(f64, &'a ClipEvent)>,
) {
    let Some(clip) = data.clip(playback.clip()) else { return };
    let (duration, from) = (f64::from(clip.duration), playback.time_in(clip));
    let stride = playback.stride(seconds, data);
    let loops = playback.looping && duration > 0.0;
    for event in events.iter().filter(|event| event.clip() == playback.clip() && stride != 0.0) {
        // A clip that was reloaded may have grown shorter.
        let ahead = (f64::from(event.time).min(duration) - from) * stride.signum();
        // The moment that a playback stands on was reported as it arrived, unless it starts there.
        let first = match ahead {
            0.0 if !playback.has_moved() => 0.0,
            _ if ahead > 0.0 => ahead,
            _ if loops && ahead + duration > 0.0 => ahead + duration,
            _ if loops => duration,
            _ => continue,
        };
        let distances =
            (0..if loops { MAX_REPEATS } else { 1 }).map(|n| first + n as f64 * duration);
        let reached = distances.take_while(|distance| *distance <= stride.abs());
        found.extend(reached.map(|distance| (distance / stride.abs(), event)));
    }
}
