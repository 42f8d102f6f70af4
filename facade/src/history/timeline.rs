//! Checkpoints, and the input of every frame since the first of them.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use playhouse_components::{Context, Result};
use playhouse_kernel::{Checkpoint, FrameInput, InputEvent, Kernel, Replay};

use super::options::History;
use crate::GameExt;

/// The frames between checkpoints while memory allows, and so the most that a seek runs again.
const SPACING: u64 = 30;

#[derive(Default)]
pub(crate) struct Timeline {
    marks: VecDeque<Checkpoint>,
    inputs: VecDeque<FrameInput>,
    /// The sums of those inputs' lengths and sizes.
    seconds: f64,
    input_bytes: usize,
    /// How many objects there were when a saved game was last measured, and its size.
    measured: Option<(usize, usize)>,
    /// The frame that the game was left at, and how many games had been loaded by then.
    at: (u64, u64),
    /// Why the last checkpoint could not be taken.
    pub problem: Option<String>,
}

fn now(kernel: &Kernel) -> (u64, u64) {
    (kernel.world().time().frame(), kernel.games_loaded())
}

fn bytes(input: &FrameInput) -> usize {
    let words = input.events.iter().map(|event| match event {
        InputEvent::Text(text) | InputEvent::Preedit(text, _) | InputEvent::Outside(_, text) => {
            text.len()
        }
        _ => 0,
    });
    size_of::<FrameInput>() + size_of_val(&input.events[..]) + words.sum::<usize>()
}

impl Timeline {
    /// The frames that the game can be put at the end of.
    pub fn frames(&self) -> Option<RangeInclusive<u64>> {
        self.marks.front().map(|first| first.frame()..=first.frame() + self.inputs.len() as u64)
    }

    /// Whether the game has been put at a frame before the last.
    pub fn is_in_the_past(&self) -> bool {
        self.frames().is_some_and(|frames| self.at.0 < *frames.end())
    }

    /// The latest frame that is this long before the last, or else the first, and how long that is.
    pub fn before(&self, seconds: f64) -> Option<(u64, f64)> {
        let (mut frame, mut passed) = (*self.frames()?.end(), 0.0);
        for input in self.inputs.iter().rev() {
            if passed + input.seconds / 2.0 > seconds {
                break;
            }
            (frame, passed) = (frame - 1, passed + input.seconds);
        }
        Some((frame, passed))
    }

    /// Takes in the frame that has run since the last call, if one has. A game that has gone
    /// anywhere else starts a new history.
    pub fn follow(&mut self, kernel: &Kernel, limits: &History) {
        let ((frame, loads), before) = (now(kernel), self.at);
        if (frame, loads) == before && (!self.marks.is_empty() || self.problem.is_some()) {
            return;
        }
        if (frame, loads) != (before.0 + 1, before.1) {
            *self = Self::default();
        } else if !self.marks.is_empty() {
            self.drop_future();
            let input = kernel.last_input().clone();
            (self.seconds, self.input_bytes) =
                (self.seconds + input.seconds, self.input_bytes + bytes(&input));
            self.inputs.push_back(input);
        }
        self.at = (frame, loads);
        let is_due = match self.problem {
            Some(_) => frame.is_multiple_of(SPACING),
            None => self.marks.back().is_none_or(|last| frame >= last.frame() + SPACING),
        };
        if is_due {
            match self.mark(kernel) {
                Ok(()) => self.trim(limits),
                Err(error) => {
                    *self =
                        Self { at: self.at, problem: Some(error.to_string()), ..Self::default() }
                }
            }
        }
    }

    fn mark(&mut self, kernel: &Kernel) -> Result {
        self.marks.push_back(kernel.checkpoint()?);
        let objects = kernel.world().len() + 1;
        if self.measured.is_none_or(|(then, _)| objects > then + then / 2 || objects < then / 2) {
            self.measured = Some((objects, kernel.save_to_bytes()?.len()));
        }
        self.problem = None;
        Ok(())
    }

    fn drop_future(&mut self) {
        self.marks.retain(|mark| mark.frame() <= self.at.0);
        while self.is_in_the_past() {
            let dropped = self.inputs.pop_back();
            self.count_out(dropped);
        }
    }

    fn count_out(&mut self, inputs: impl IntoIterator<Item = FrameInput>) {
        for input in inputs {
            (self.seconds, self.input_bytes) =
                (self.seconds - input.seconds, self.input_bytes - bytes(&input));
        }
    }

    fn trim(&mut self, limits: &History) {
        let most = limits.megabytes.saturating_mul(1 << 20);
        while let (Some(first), Some(second)) = (self.marks.front(), self.marks.get(1)) {
            let frames = (second.frame() - first.frame()) as usize;
            let oldest: f64 = self.inputs.iter().take(frames).map(|input| input.seconds).sum();
            if self.seconds - oldest < limits.seconds && self.input_bytes <= most / 2 {
                break;
            }
            let dropped: Vec<_> = self.inputs.drain(..frames).collect();
            self.count_out(dropped);
            self.marks.pop_front();
        }
        let each = self.measured.map_or(1, |measured| measured.1.max(1));
        let room = (most.saturating_sub(self.input_bytes) / each).max(2);
        while self.marks.len() > room {
            let span = |at: usize| self.marks[at + 1].frame() - self.marks[at - 1].frame();
            let least_missed = (1..self.marks.len() - 1).min_by_key(|&at| span(at));
            self.marks.remove(least_missed.unwrap_or(0));
        }
        // With so few copies the second is always the newest, and the first would never go.
        if room == 2 && self.seconds > 2.0 * limits.seconds {
            self.marks.pop_front();
            (self.inputs, self.seconds, self.input_bytes) = Default::default();
        }
    }

    /// Puts the game at the end of a frame, and drops what would have been heard on the way.
    pub fn seek(&mut self, kernel: &mut Kernel, frame: u64) -> Result {
        let frames = self.frames().with_context(|| self.why_empty())?;
        if !frames.contains(&frame) {
            return Err(format!("cannot go to frame {frame}; the history holds {frames:?}").into());
        }
        let from = self.at.0;
        if from == frame {
            return Ok(());
        }
        // The present is kept as it is, whatever was done to it from outside.
        if from == *frames.end() {
            self.marks.pop_back_if(|last| last.frame() == from);
            self.marks.push_back(kernel.checkpoint()?);
        }
        // Widgets are listed by a frame, so one is run where that can be done.
        let is_start = |mark: &&Checkpoint| {
            mark.frame() < frame || mark.frame() == frame && frame == *frames.end()
        };
        let start = self.marks.iter().rfind(is_start).unwrap_or(&self.marks[0]);
        if !(start.frame()..frame).contains(&from) {
            kernel.rewind(start)?;
        }
        while kernel.world().time().frame() < frame && self.repeat_next(kernel) {}
        kernel.forget_future();
        self.at = now(kernel);
        Ok(())
    }

    /// Runs the next frame again, if there is one. It fails only as it did the first time.
    pub fn repeat_next(&mut self, kernel: &mut Kernel) -> bool {
        let done = self
            .marks
            .front()
            .and_then(|first| kernel.world().time().frame().checked_sub(first.frame()));
        let Some(input) = done.and_then(|done| self.inputs.get(done as usize)) else {
            return false;
        };
        _ = kernel.repeat(input);
        self.at = now(kernel);
        true
    }

    pub fn to_replay(&self, kernel: &mut Kernel) -> Result<Replay> {
        kernel.replay_of(self.marks.front().with_context(|| self.why_empty())?, &self.inputs)
    }

    fn why_empty(&self) -> String {
        let unkept = "none is kept until a frame has run with the builder's `history`, or with the inspector open";
        format!("there is no history: {}", self.problem.as_deref().unwrap_or(unkept))
    }
}
