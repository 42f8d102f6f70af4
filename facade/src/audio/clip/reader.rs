//! Reading a clip from start to end, or round and round.

use playhouse_components::Error;

use super::decoder::Decoder;
use super::loading::{Clip, Content};

/// A sound that plays once is faded over this many frames at each end, in case it was cut there.
const EDGE: u64 = 48;

pub(in crate::audio) struct Reader {
    clip: Clip,
    repeats: bool,
    /// The next frame of the clip.
    at: u64,
    /// A stream's decoder. It is opened by the first read, which is on the mixer's thread.
    decoder: Option<Decoder>,
    decoded: Vec<[f32; 2]>,
    /// How many of `decoded` have been read.
    taken: usize,
    pub ended: bool,
    /// Why a stream ended early.
    pub fault: Option<String>,
}

impl Reader {
    pub fn once(clip: Clip) -> Self {
        Self { repeats: false, ..Self::repeating(clip, 0.0) }
    }

    /// Starts as if it had been going round for `seconds`.
    pub fn repeating(clip: Clip, seconds: f64) -> Self {
        let at = (seconds * f64::from(clip.rate)) as u64 % clip.frames;
        let (decoder, decoded) = (None, Vec::new());
        Self { clip, repeats: true, at, decoder, decoded, taken: 0, ended: false, fault: None }
    }

    pub fn rate(&self) -> u32 {
        self.clip.rate
    }

    /// Makes `out` up to `length` frames, with silence once the clip has ended.
    pub fn fill(&mut self, out: &mut Vec<[f32; 2]>, length: usize) {
        while out.len() < length && !self.ended {
            let (start, wanted) = (out.len(), length - out.len());
            let repeats = self.repeats;
            let at = self.at;
            let next = self.upcoming();
            out.extend_from_slice(&next[..next.len().min(wanted)]);
            let count = out.len() - start;
            if count == 0 {
                // A stream that gives nothing from its very start would go round for ever.
                self.ended = !repeats || at == 0 || self.fault.is_some();
                (self.at, self.decoder) = (0, None);
                continue;
            }
            self.at += count as u64;
            self.taken += count;
            if !repeats && (at < EDGE || self.at + EDGE > self.clip.frames) {
                for (nth, frame) in (at..).zip(&mut out[start..]) {
                    let from_edge = nth.min(self.clip.frames.saturating_sub(nth + 1));
                    *frame = frame.map(|it| it * from_edge.min(EDGE) as f32 / EDGE as f32);
                }
            }
        }
        out.resize(length.max(out.len()), [0.0; 2]);
    }

    /// Some of the frames from `at` on, or none at the end.
    fn upcoming(&mut self) -> &[[f32; 2]] {
        if matches!(self.clip.content, Content::File(_)) && self.taken >= self.decoded.len() {
            self.decoded.clear();
            self.taken = 0;
            self.fault = Error::catch(|| Ok(self.decode_more()?)).err().map(|it| it.to_string());
        }
        match &self.clip.content {
            Content::Frames(frames) => &frames[self.at as usize..],
            Content::File(_) => &self.decoded[self.taken..],
        }
    }

    fn decode_more(&mut self) -> Result<(), String> {
        let Content::File(file) = &self.clip.content else { return Ok(()) };
        let decoder = match &mut self.decoder {
            Some(decoder) => decoder,
            None => {
                let mut decoder = Decoder::open(file)?;
                if self.at > 0 && decoder.seek(self.at).is_err() {
                    decoder = Decoder::open(file)?;
                }
                self.decoder.insert(decoder)
            }
        };
        while self.decoded.is_empty() && decoder.decode(&mut self.decoded)? {}
        Ok(())
    }
}
