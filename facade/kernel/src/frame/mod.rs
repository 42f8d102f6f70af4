//! The frame as data: its input, its named stages in order, and how long they take.

mod input;
mod order;
mod stage;
pub mod stages;
mod timings;

pub use input::FrameInput;
pub(crate) use order::Frame;
pub(crate) use stage::Work;
pub use stage::{FrameStage, InPause};
pub use timings::FrameTimes;
pub(crate) use timings::Timings;
