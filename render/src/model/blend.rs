//! Mixing clips by a number, such as idle, walk and run by speed.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::data::ModelData;
use super::playback::Playback;
use crate::{ModelInstance, RenderError};

/// Clips along a line, and a place on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Blend {
    /// In the order of their places.
    clips: Vec<(Arc<str>, f32)>,
    value: f32,
}

impl Blend {
    /// The clips on either side of the value, the stronger first, each with its share.
    fn neighbours(&self) -> Option<[(&Arc<str>, f32); 2]> {
        let next = self.clips.partition_point(|(_, place)| *place <= self.value);
        let (low, from) = self.clips.get(next.saturating_sub(1))?;
        let (high, to) = self.clips.get(next).or(self.clips.last())?;
        let share = (self.value - from) / (to - from);
        let share = if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.0 };
        let (low, high) = ((low, 1.0 - share), (high, share));
        Some(if share > 0.5 { [high, low] } else { [low, high] })
    }

    /// The clip whose time is kept: the stronger, unless that is a still pose, which has none.
    fn leader(&self, data: &ModelData) -> Option<Arc<str>> {
        let [(strong, _), (weak, share)] = self.neighbours()?;
        let still = data.clip(strong).is_none_or(|clip| clip.duration == 0.0);
        Some(if still && share > 0.0 { weak } else { strong }.clone())
    }

    /// The clip that is mixed with the leader, and its share.
    pub fn partner(&self, leader: &str) -> Option<(&str, f32)> {
        let [strong, weak] = self.neighbours()?;
        let (name, share) = if &**strong.0 == leader { weak } else { strong };
        (share > 0.0).then_some((name, share))
    }
}

impl ModelInstance {
    /// Plays the two of `clips` that lie on either side of `value`, mixed by how near it is to each.
    /// They keep in step, so a walk and a run put the same foot down together.
    ///
    /// Call it every frame: it [cross-fades](Self::cross_fade) over `seconds` from whatever else is
    /// playing, and after that only takes the new value. The stronger of the two counts as the
    /// current [`clip`](Self::clip).
    ///
    /// # Errors
    /// If the model lacks a clip, there are none, or the numbers are not finite and rising. What
    /// was playing carries on.
    pub fn blend(
        &mut self,
        clips: &[(&str, f32)],
        value: f32,
        seconds: f32,
    ) -> Result<&mut Playback, RenderError> {
        clips.iter().try_for_each(|(clip, _)| self.model.check_clip(clip))?;
        let places = || clips.iter().map(|(_, place)| *place);
        if clips.is_empty() || !places().all(f32::is_finite) || !places().is_sorted_by(|a, b| a < b)
        {
            let cause = format!("a blend has the clips {clips:?}; give it some, at rising numbers");
            return Err(RenderError::Animation { cause });
        }
        if !value.is_finite() {
            return Err(RenderError::Animation { cause: format!("a blend's value is {value}") });
        }
        let is_these = |blend: &Blend| {
            blend.clips.iter().map(|(name, place)| (&**name, *place)).eq(clips.iter().copied())
        };
        if !self.playback().and_then(|it| it.blend.as_deref()).is_some_and(is_these) {
            self.player.leave(seconds);
        }
        let playback = self.player.current.get_or_insert_with(|| Playback::new(clips[0].0));
        let blend = playback.blend.get_or_insert_with(|| {
            let clips = clips.iter().map(|&(name, place)| (name.into(), place)).collect();
            Box::new(Blend { clips, value })
        });
        blend.value = value;
        let data = self.model.data();
        if let Some(leader) = blend.leader(&data) {
            playback.hand_over(leader, &data);
        }
        Ok(playback)
    }
}
