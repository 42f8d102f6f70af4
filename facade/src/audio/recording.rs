//! The mix as samples.

use std::fmt;
use std::path::Path;

use playhouse_components::{Context, Result};

use super::mixer::RATE;

/// What a player would have heard, from [`listen`](crate::Engine::listen).
#[derive(Clone, Default, PartialEq)]
pub struct SoundRecording(pub(super) Vec<[f32; 2]>);

impl SoundRecording {
    /// The samples in a second.
    pub const SAMPLE_RATE: u32 = RATE;

    /// The most seconds in a recording. The frames after that fail until it is stopped.
    pub const MAX_SECONDS: f32 = 3600.0;

    /// The left and the right of each sample, from -1 to 1.
    pub fn samples(&self) -> &[[f32; 2]] {
        &self.0
    }

    /// How long it lasts.
    pub fn seconds(&self) -> f32 {
        self.0.len() as f32 / RATE as f32
    }

    /// The size of its largest sample, which is 0 for silence.
    pub fn peak(&self) -> f32 {
        self.0.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    /// The root of the mean square of the left, and of the right.
    pub fn loudness(&self) -> [f32; 2] {
        [0, 1].map(|ear| {
            let power: f64 = self.0.iter().map(|it| f64::from(it[ear] * it[ear])).sum();
            (power / self.0.len().max(1) as f64).sqrt() as f32
        })
    }

    /// It as a WAV file, of 16 bits and two channels.
    pub fn to_wav(&self) -> Vec<u8> {
        let size = self.0.len() as u32 * 4;
        let (pcm_and_channels, frame_size_and_bits) = (1 | 2 << 16, 4 | 16 << 16);
        let format =
            [16, pcm_and_channels, RATE, RATE * 4, frame_size_and_bits].map(u32::to_le_bytes);
        let (whole, data) = ((36 + size).to_le_bytes(), size.to_le_bytes());
        let mut file =
            [b"RIFF", &whole[..], b"WAVEfmt ", format.as_flattened(), b"data", &data].concat();
        let samples = self.0.as_flattened().iter().map(|it| (it * 32_767.0).round() as i16);
        file.extend(samples.flat_map(i16::to_le_bytes));
        file
    }

    /// Writes it as a WAV file.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save_wav(&self, path: impl AsRef<Path>) -> Result {
        let path = path.as_ref();
        std::fs::write(path, self.to_wav())
            .with_context(|| format!("cannot write {}", path.display()))
    }
}

impl fmt::Debug for SoundRecording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut recording = f.debug_struct("SoundRecording");
        recording.field("seconds", &self.seconds()).field("loudness", &self.loudness()).finish()
    }
}
