//! The sound card, fed from a thread of its own so that a slow frame leaves no gap.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use kira::backend::Renderer;
use playhouse_kernel::Clock;

use super::Failure;
#[cfg(target_os = "linux")]
use super::alsa::Speaker;
#[cfg(not(target_os = "linux"))]
use super::portable::Speaker;

/// The frames that are mixed at a time.
const BLOCK: usize = 256;
/// A device that takes whatever it is given at once, as a file does, gets no further ahead than this.
const MOST_AHEAD_SECONDS: f64 = 0.25;
/// A sound card's clock runs faster than the computer's by less than this.
const FASTEST_CLOCK: f64 = 1.005;
/// How long the end of the game waits for the fade-out. A device that hangs must not hang the game.
const LONGEST_GOODBYE: Duration = Duration::from_millis(300);

/// The thread that plays a mixer. Dropping it fades the sound out and closes the device.
pub(in crate::audio) struct Device {
    stop: Arc<AtomicBool>,
    failures: Receiver<Failure>,
}

impl Device {
    /// Whether the platform lets a program make sound yet.
    pub fn is_allowed() -> bool {
        true
    }

    /// Opens the default device, without waiting for it.
    pub fn start(renderer: Renderer) -> Self {
        let (stop, (sender, failures)) = (Arc::new(AtomicBool::new(false)), channel());
        let (stopped, from_thread) = (stop.clone(), sender.clone());
        let thread = std::thread::Builder::new().name("playhouse-sound".into());
        let started = thread
            .spawn(move || play(renderer, &stopped).map_err(|it| from_thread.send(it)).is_ok());
        if let Err(error) = started {
            _ = sender.send(Failure::NotOpened(error.to_string()));
        }
        Self { stop, failures }
    }

    /// The thread needs nothing from the frame.
    pub fn feed(&mut self) {}

    pub fn failure(&self) -> Option<Failure> {
        self.failures.try_recv().ok()
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        // The channel closes when the thread ends.
        _ = self.failures.recv_timeout(LONGEST_GOODBYE);
    }
}

fn play(mut renderer: Renderer, stop: &AtomicBool) -> Result<(), Failure> {
    let (mut speaker, rate) =
        Speaker::open(crate::audio::mixer::RATE).map_err(Failure::NotOpened)?;
    renderer.on_change_sample_rate(rate);
    let (mut block, mut ahead, mut then) = ([[0.0; 2]; BLOCK], 0.0, Clock::now());
    loop {
        renderer.on_start_processing();
        renderer.process(block.as_flattened_mut(), 2);
        if stop.load(Ordering::Relaxed) {
            for (frame, left) in block.iter_mut().zip((0..BLOCK).rev()) {
                *frame = frame.map(|sample| sample * left as f32 / BLOCK as f32);
            }
            return speaker.write(&block).map(|()| speaker.finish()).map_err(Failure::Lost);
        }
        speaker.write(&block).map_err(Failure::Lost)?;

        let now = Clock::now();
        let passed = (now - std::mem::replace(&mut then, now)).as_secs_f64() * FASTEST_CLOCK;
        ahead = f64::max(ahead + BLOCK as f64 / f64::from(rate) - passed, 0.0);
        if ahead > MOST_AHEAD_SECONDS {
            std::thread::sleep(Duration::from_secs_f64(ahead - MOST_AHEAD_SECONDS));
        }
    }
}
