//! Where the mix goes.

use std::cell::{RefCell, RefMut};
use std::time::Duration;

use kira::backend::Renderer;
use playhouse_components::Result;
use playhouse_kernel::{Clock, Instant, Kernel, KernelExt, PluginExt};

use super::device::{Device, Failure};
use super::director::Director;
use super::list::SoundList;
use super::mixer::RATE;
use super::recording::SoundRecording;
use super::score::Score;

/// How often a device that has gone is looked for.
const RETRY: Duration = Duration::from_secs(2);
/// A frame may last a year, and no more of it than this is mixed.
const LONGEST_FRAME_SECONDS: f64 = 60.0;

#[allow(clippy::large_enum_variant, reason = "an engine has one, and never moves it")]
enum Output {
    /// Nobody listens.
    None,
    /// A device will be opened for the first sound after this time.
    Waiting(Option<Instant>),
    // The device comes first, so that it fades out before its voices are dropped.
    Device(Device, Director),
    Samples(Samples, Director),
}

/// The mix, made a frame at a time by the game's own clock.
struct Samples {
    renderer: Renderer,
    /// The part of a sample that the frames so far have left over.
    owed: f64,
    frame: u64,
    recording: Option<SoundRecording>,
}

impl Samples {
    fn mix_frame(&mut self, kernel: &Kernel) -> Result {
        let time = kernel.world().time();
        if std::mem::replace(&mut self.frame, time.frame()) == time.frame() && kernel.is_frozen() {
            return Ok(());
        }
        self.owed += f64::from(time.unscaled_dt()).min(LONGEST_FRAME_SECONDS) * f64::from(RATE);
        let mut frames = vec![[0.0; 2]; self.owed.round().max(0.0) as usize];
        self.owed -= frames.len() as f64;
        self.renderer.on_start_processing();
        self.renderer.process(frames.as_flattened_mut(), 2);
        match &mut self.recording {
            Some(recording) if recording.seconds() >= SoundRecording::MAX_SECONDS => {
                Err("the sound recording is an hour long and can hold no more; stop it".into())
            }
            Some(recording) => {
                recording.0.extend(frames);
                Ok(())
            }
            None => Ok(()),
        }
    }
}

/// The service: all of a game's sound that is not its state.
pub(crate) struct Audio {
    /// In a cell, so that a list of sounds is up to date even for a caller that cannot change the game.
    score: RefCell<Score>,
    output: Output,
    voice_limit: usize,
    had_device: bool,
}

impl Audio {
    pub(super) fn new(score: Score, voice_limit: usize, is_headless: bool) -> Self {
        let output = if is_headless { Output::None } else { Output::Waiting(None) };
        Self { score: score.into(), output, voice_limit, had_device: false }
    }

    /// Follows a frame.
    pub(super) fn update(&mut self, kernel: &Kernel) -> Result {
        let scored = self.score.get_mut().update(kernel);
        self.mind_device(kernel)?;
        let score = self.score.get_mut();
        match &mut self.output {
            Output::None | Output::Waiting(_) => score.pending.clear(),
            Output::Device(device, director) => {
                let directed = director.update(kernel, score);
                device.feed();
                directed?;
            }
            Output::Samples(samples, director) => {
                director.update(kernel, score)?;
                samples.mix_frame(kernel)?;
            }
        }
        scored
    }

    fn mind_device(&mut self, kernel: &Kernel) -> Result {
        let score = self.score.get_mut();
        match &self.output {
            Output::Waiting(due)
                if score.has_sound()
                    && Device::is_allowed()
                    && due.is_none_or(|it| Clock::now() >= it) =>
            {
                let (director, renderer) = Director::new(kernel, score, self.voice_limit)?;
                self.output = Output::Device(Device::start(renderer), director);
            }
            Output::Device(device, _) => match device.failure() {
                None => {}
                Some(Failure::NotOpened(cause)) if !self.had_device => {
                    let message = "there is no sound device, so the game is silent";
                    kernel.world().warn_once(format_args!("{message} ({cause})"));
                    self.output = Output::None;
                }
                Some(failure) => {
                    if let (Failure::Lost(cause), false) = (failure, self.had_device) {
                        let message =
                            "the sound device has gone; the game is silent until it is back";
                        kernel.world().warn_once(format_args!("{message} ({cause})"));
                    }
                    (self.output, self.had_device) =
                        (Output::Waiting(Some(Clock::now() + RETRY)), true);
                }
            },
            _ => {}
        }
        Ok(())
    }

    /// The score, caught up. A hook that fails does so again after the next frame, and is reported then.
    fn score(&self, kernel: &Kernel) -> RefMut<'_, Score> {
        let mut score = self.score.borrow_mut();
        _ = score.update(kernel);
        score
    }

    pub fn played(&self, kernel: &Kernel) -> SoundList {
        self.score(kernel).played.clone()
    }

    pub fn forget_played(&self, kernel: &Kernel) {
        self.score(kernel).played = SoundList::default();
    }

    pub fn playing(&self, kernel: &Kernel) -> SoundList {
        self.score(kernel).playing(kernel.world())
    }

    /// Keeps the mix from now on, and says how many samples a recording under way has already.
    pub fn record(&mut self, kernel: &Kernel) -> Result<Option<usize>> {
        if !matches!(self.output, Output::Samples(..)) {
            let (director, renderer) =
                Director::new(kernel, &self.score(kernel), self.voice_limit)?;
            let frame = kernel.world().time().frame();
            self.output =
                Output::Samples(Samples { renderer, owed: 0.0, frame, recording: None }, director);
        }
        let Output::Samples(Samples { recording, .. }, _) = &mut self.output else {
            return Ok(None);
        };
        let already = recording.as_ref().map(|it| it.0.len());
        recording.get_or_insert_default();
        Ok(already)
    }

    /// A copy of the recording from a sample on, or with none the recording itself, which ends it.
    pub fn recorded(&mut self, from: Option<usize>) -> SoundRecording {
        let Output::Samples(Samples { recording, .. }, _) = &mut self.output else {
            return SoundRecording::default();
        };
        match (recording, from) {
            (Some(recording), Some(from)) => SoundRecording(recording.0[from..].to_vec()),
            (recording, _) => recording.take().unwrap_or_default(),
        }
    }
}
