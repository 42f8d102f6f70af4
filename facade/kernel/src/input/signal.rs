//! Presses and motion, kept once for the frame and once for the fixed steps.
//!
//! A frame may hold no fixed step or several, so the two cannot share one set of edges.

use playhouse_math::Vec2;
use serde::{Deserialize, Serialize};

/// Keeps a newer field out of a save that does not use it.
pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Who is reading the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Reader {
    #[default]
    Frame,
    FixedStep,
}

/// One kind of edge, a press or a release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Edge {
    this_frame: bool,
    /// Edges that no fixed step has seen. Each step takes one, so a quick double tap is two.
    unseen: u8,
}

impl Edge {
    fn arm(&mut self) {
        self.this_frame = true;
        self.unseen = self.unseen.saturating_add(1);
    }

    pub fn is_armed(self, reader: Reader) -> bool {
        match reader {
            Reader::Frame => self.this_frame,
            Reader::FixedStep => self.unseen > 0,
        }
    }
}

/// The state of a button or of a named action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Signal {
    pub value: f32,
    pub press: Edge,
    pub release: Edge,
    /// Whether a stick or a trigger gives it a value too small to count as down.
    #[serde(default, skip_serializing_if = "is_default")]
    faint: bool,
}

impl Signal {
    /// How far a stick or a trigger must go to be down. A stick pushed sideways strays less.
    pub const PRESS: f32 = 0.4;
    /// How far back it must come to be up again, so that a trembling finger presses once.
    const RELEASE: f32 = 0.3;

    pub fn is_down(&self) -> bool {
        self.value != 0.0 && !self.faint
    }

    pub fn set(&mut self, value: f32) {
        self.change(value, value != 0.0);
    }

    pub fn set_from_pad(&mut self, value: f32) {
        self.change(value, value.abs() >= if self.is_down() { Self::RELEASE } else { Self::PRESS });
    }

    pub fn change(&mut self, value: f32, down: bool) {
        if down && !self.is_down() {
            self.press.arm();
        } else if !down && self.is_down() {
            self.release.arm();
        }
        (self.value, self.faint) = (value, value != 0.0 && !down);
    }

    pub fn close_frame(&mut self) {
        (self.press.this_frame, self.release.this_frame) = (false, false);
    }

    /// Forgets up to `count` edges of each kind on behalf of the fixed steps.
    pub fn take_edges(&mut self, count: u8) {
        for edge in [&mut self.press, &mut self.release] {
            edge.unseen = edge.unseen.saturating_sub(count);
        }
    }

    pub fn is_idle(&self) -> bool {
        *self == Self::default()
    }
}

/// Movement that adds up until it is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Motion {
    pub this_frame: Vec2,
    pub unseen: Vec2,
}

impl Motion {
    pub fn add(&mut self, delta: Vec2) {
        self.this_frame += delta;
        self.unseen += delta;
    }

    pub fn read(&self, reader: Reader) -> Vec2 {
        match reader {
            Reader::Frame => self.this_frame,
            Reader::FixedStep => self.unseen,
        }
    }
}
