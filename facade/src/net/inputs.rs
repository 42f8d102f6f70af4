//! The input of one player that is known for certain.

use std::collections::VecDeque;

use playhouse_kernel::PlayerFrame;

use super::RATE;

/// A spectator can be this far behind.
pub(super) const KEPT_FRAMES: u32 = 5 * 60 * RATE;

#[derive(Debug, Default)]
pub(super) struct Inputs {
    first: u32,
    frames: VecDeque<PlayerFrame>,
}

impl Inputs {
    /// The first frame that is not known yet.
    pub fn end(&self) -> u32 {
        self.first + self.frames.len() as u32
    }

    pub fn get(&self, frame: u32) -> Option<&PlayerFrame> {
        self.frames.get(frame.checked_sub(self.first)? as usize)
    }

    /// What a frame has if the player changed nothing after the one before it.
    pub fn expected(&self, frame: u32) -> PlayerFrame {
        frame
            .checked_sub(1)
            .and_then(|before| self.get(before))
            .map(PlayerFrame::continued)
            .unwrap_or_default()
    }

    pub fn has_left(&self) -> bool {
        self.frames.back().is_some_and(|frame| frame.has_left)
    }

    pub fn push(&mut self, frame: PlayerFrame) {
        self.frames.push_back(frame);
        if self.frames.len() > KEPT_FRAMES as usize {
            self.frames.pop_front();
            self.first += 1;
        }
    }

    /// Takes those of `frames`, which begin at `first`, that come next and lie before `limit`.
    pub fn receive(&mut self, first: u32, frames: Vec<PlayerFrame>, limit: u32) {
        if let Some(known) = self.end().checked_sub(first) {
            let room = limit.saturating_sub(self.end()) as usize;
            frames.into_iter().skip(known as usize).take(room).for_each(|frame| self.push(frame));
        }
    }

    /// The known frames from `first` on.
    pub fn since(&self, first: u32) -> impl Iterator<Item = &PlayerFrame> {
        (first..self.end()).map_while(|frame| self.get(frame))
    }
}
