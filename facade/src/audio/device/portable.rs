//! Sound out on Windows and macOS, through cpal.

use std::sync::mpsc::{Receiver, SyncSender, TrySendError, channel, sync_channel};
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{ErrorKind, OutputCallbackInfo, Stream, StreamConfig};

/// How much sound waits between the mixer's thread and the device's.
const QUEUED: Duration = Duration::from_millis(40);

/// The default device.
pub(super) struct Speaker {
    frames: SyncSender<[f32; 2]>,
    errors: Receiver<String>,
    _stream: Stream,
}

impl Speaker {
    /// Opens it, and says how many frames a second it takes, which is its own choice.
    pub fn open(_: u32) -> Result<(Self, u32), String> {
        let device = cpal::default_host().default_output_device().ok_or("the system lists none")?;
        let config: StreamConfig =
            device.default_output_config().map_err(|it| it.to_string())?.into();
        let (rate, channels) = (config.sample_rate, usize::from(config.channels).max(1));
        let (frames, queue) = sync_channel::<[f32; 2]>((QUEUED * rate).as_secs() as usize);
        let fill = move |out: &mut [f32], _: &OutputCallbackInfo| {
            for frame in out.chunks_mut(channels) {
                let [left, right] = queue.try_recv().unwrap_or_default();
                frame.fill(0.0);
                match frame {
                    [first, second, ..] => (*first, *second) = (left, right),
                    mono => mono.fill(0.5 * (left + right)),
                }
            }
        };
        let (report, errors) = channel();
        let fail = move |error: cpal::Error| match error.kind() {
            ErrorKind::DeviceChanged | ErrorKind::Xrun | ErrorKind::RealtimeDenied => {}
            _ => _ = report.send(error.to_string()),
        };
        let stream =
            device.build_output_stream(config, fill, fail, None).map_err(|it| it.to_string())?;
        stream.play().map_err(|it| it.to_string())?;
        Ok((Self { frames, errors, _stream: stream }, rate))
    }

    /// Waits until the device has taken these frames.
    pub fn write(&mut self, frames: &[[f32; 2]]) -> Result<(), String> {
        for frame in frames {
            while let Err(TrySendError::Full(_)) = self.frames.try_send(*frame) {
                self.errors.recv_timeout(Duration::from_millis(2)).map_or(Ok(()), Err)?;
            }
        }
        self.errors.try_recv().map_or(Ok(()), Err)
    }

    /// Waits until what was written has been heard.
    pub fn finish(self) {
        std::thread::sleep(QUEUED);
    }
}
