//! Loading a sound as an asset.

use std::sync::Arc;

use playhouse_components::Result;
use playhouse_kernel::{AssetReader, AssetType};

use super::decoder::Decoder;

/// A longer file stays as it is, and is decoded while it plays.
const LONGEST_DECODED_SECONDS: usize = 10;
/// Stands in for the loudness of a stream, of which only the start has been decoded.
const USUAL_LOUDNESS: f32 = 0.1;

#[derive(Clone, Debug)]
pub(super) enum Content {
    Frames(Arc<[[f32; 2]]>),
    File(Arc<[u8]>),
}

/// A sound's samples, or the file that they are streamed from. Clones share them.
#[derive(Clone, Debug)]
pub(in crate::audio) struct Clip {
    pub(super) content: Content,
    pub rate: u32,
    /// Its length, which is never 0.
    pub frames: u64,
    /// The root of its mean square.
    pub loudness: f32,
}

impl Clip {
    pub const EXTENSIONS: &[&str] = &["ogg", "wav", "flac", "mp3"];

    pub fn of_frames(frames: Vec<[f32; 2]>, rate: u32) -> Self {
        let power = frames.iter().map(|[left, right]| f64::from(left * left + right * right));
        let loudness = (power.sum::<f64>() / (2 * frames.len()) as f64).sqrt() as f32;
        Self {
            frames: frames.len() as u64,
            content: Content::Frames(frames.into()),
            rate,
            loudness,
        }
    }

    pub fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.rate)
    }

    fn decode(file: Arc<[u8]>) -> Result<Self, String> {
        let mut decoder = Decoder::open(&file)?;
        let (rate, mut frames) = (decoder.rate, Vec::new());
        let most = LONGEST_DECODED_SECONDS * rate as usize;
        while frames.len() <= most && decoder.decode(&mut frames)? {}
        let streams = frames.len() > most;
        let rest = if streams { decoder.count_rest()? } else { 0 };
        let found = rest.saturating_add(frames.len() as u64);
        // A decoder passes over what it cannot read. Encoders round a length by less than this.
        let slack = u64::from(rate / 100);
        if let Some(declared) = decoder.declared.filter(|&it| it > found.saturating_add(slack)) {
            return Err(format!("it is damaged: only {found} of its {declared} samples are there"));
        }
        match found {
            0 => Err("it holds no sound".into()),
            _ if streams => Ok(Self {
                content: Content::File(file),
                rate,
                frames: found,
                loudness: USUAL_LOUDNESS,
            }),
            _ => Ok(Self::of_frames(frames, rate)),
        }
    }
}

impl AssetType for Clip {
    fn load(files: &AssetReader, path: &str) -> Result<Self> {
        Self::decode(files.bytes(path)?.into()).map_err(|cause| {
            let features = [("flac", cfg!(feature = "flac")), ("mp3", cfg!(feature = "mp3"))];
            let is_needed = |name: &str| path.to_lowercase().ends_with(&format!(".{name}"));
            if let Some((name, _)) = features.iter().find(|(name, on)| !on && is_needed(name)) {
                let fix = format!("turn on the `{name}` cargo feature, or export it as Ogg Vorbis");
                return format!("cannot load {path}: its decoder is left out; {fix}").into();
            }
            let fix = "export it again as Ogg Vorbis, WAV, FLAC or MP3";
            format!("cannot load {path}: {cause}; {fix}").into()
        })
    }
}
