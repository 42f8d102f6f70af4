//! What the simulation tells the presentation.

use std::any::Any;
use std::collections::VecDeque;
use std::fmt;
use std::marker::PhantomData;

/// The latest cues: one-off things to be seen or heard, such as a sound or a burst of sparks.
///
/// Emit one with [`cue`](crate::PluginExt::cue), or in a system through `ResMut<Cues>`, and read
/// them with a [`CueReader`]. They are not saved or hashed. When a frame is simulated again after a
/// [`rewind`](crate::Kernel::rewind), the cues that it emitted the first time are not repeated.
#[derive(Debug, Default)]
pub struct Cues {
    entries: VecDeque<Entry>,
    /// How many have left the front of `entries`.
    forgotten: u64,
    /// The frame that is being simulated.
    frame: u64,
    /// The latest frame that a rewind has undone.
    undone_through: Option<u64>,
    /// Whether the frame has run before, so long ago that its cues may be forgotten.
    pub(crate) is_repeating: bool,
}

#[derive(Debug)]
struct Entry {
    frame: u64,
    value: Box<dyn Any + Send + Sync>,
    /// Whether a rewind undid its frame, and the frame has not emitted it again yet.
    undone: bool,
}

impl Cues {
    /// A cue that no reader has taken after this many frames is lost.
    pub const KEPT_FRAMES: u64 = 600;

    /// The most cues that are kept. Beyond that the oldest are lost.
    pub const MAX_KEPT: usize = 65_536;

    /// Adds a cue to this frame.
    pub fn emit<T: PartialEq + Send + Sync + 'static>(&mut self, value: T) {
        self.emit_new(value);
    }

    /// Like [`emit`](Self::emit), and says whether the cue is new: not one that this frame emitted
    /// before a rewind. A request that must be carried out once is queued only if so.
    pub fn emit_new<T: PartialEq + Send + Sync + 'static>(&mut self, value: T) -> bool {
        let frame = self.frame;
        let is_same = |old: &&mut Entry| {
            old.undone && old.frame == frame && old.value.downcast_ref() == Some(&value)
        };
        if self.undone_through.is_some_and(|last| frame <= last)
            && let Some(first_time) = self.entries.iter_mut().rev().find(is_same)
        {
            // An equal cue may differ in its place or its object, and may not have been read yet.
            (first_time.undone, first_time.value) = (false, Box::new(value));
            return false;
        }
        if self.entries.len() == Self::MAX_KEPT {
            self.forget_oldest();
        }
        self.entries.push_back(Entry { frame, value: Box::new(value), undone: false });
        !self.is_repeating
    }

    fn forget_oldest(&mut self) {
        self.entries.pop_front();
        self.forgotten += 1;
    }

    pub(crate) fn begin_frame(&mut self, frame: u64) {
        self.frame = frame;
        while self.entries.front().is_some_and(|old| frame.abs_diff(old.frame) > Self::KEPT_FRAMES)
        {
            self.forget_oldest();
        }
    }

    /// The game has gone back to the end of `frame`, and will simulate the later ones again.
    pub(crate) fn rewind(&mut self, frame: u64) {
        self.undone_through = self.undone_through.max(Some(self.frame));
        self.frame = frame;
        self.entries.iter_mut().filter(|cue| cue.frame > frame).for_each(|cue| cue.undone = true);
    }

    /// Another game has been loaded, which is at `frame`. Nothing that it emits is a repeat.
    pub(crate) fn restart(&mut self, frame: u64) {
        self.forgotten += self.entries.len() as u64;
        self.entries.clear();
        (self.frame, self.undone_through) = (frame, None);
    }
}

/// One cue, from a [`CueReader`].
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cue<'a, T> {
    /// The frame that emitted it, as [`Time::frame`](crate::Time::frame) counts them.
    pub frame: u64,
    /// What was emitted.
    pub value: &'a T,
}

/// Takes each cue of type `T` once. Every reader gets them all.
pub struct CueReader<T> {
    /// How many cues, of all types, it has passed.
    passed: u64,
    /// Those that it passed over because a rewind had undone them.
    skipped: Vec<u64>,
    kind: PhantomData<fn() -> T>,
}

impl<T: 'static> CueReader<T> {
    /// The cues emitted since the last call, in order, from [`Kernel::cues`](crate::Kernel::cues).
    ///
    /// One that a rewind undid before it was read is left out, unless its frame emits it again. So no
    /// cue brings a handle from an abandoned future.
    pub fn read<'a>(&mut self, cues: &'a Cues) -> impl Iterator<Item = Cue<'a, T>> + use<'a, T> {
        let end = cues.forgotten + cues.entries.len() as u64;
        let new = std::mem::replace(&mut self.passed, end).max(cues.forgotten)..end;
        let mut found = Vec::new();
        for nth in std::mem::take(&mut self.skipped).into_iter().chain(new) {
            let entry =
                nth.checked_sub(cues.forgotten).and_then(|at| cues.entries.get(at as usize));
            let Some((entry, value)) = entry.and_then(|it| Some((it, it.value.downcast_ref()?)))
            else {
                continue;
            };
            if entry.undone {
                self.skipped.push(nth);
            } else {
                found.push(Cue { frame: entry.frame, value });
            }
        }
        found.into_iter()
    }
}

impl<T> Default for CueReader<T> {
    fn default() -> Self {
        Self { passed: 0, skipped: Vec::new(), kind: PhantomData }
    }
}

impl<T> fmt::Debug for CueReader<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CueReader").finish_non_exhaustive()
    }
}
