//! Decoding a file a packet at a time.
//!
//! kira's own streams decode on a free-running thread, so a mix made of them differs between runs.
//! This calls the same decoders directly.

use std::io::{Cursor, ErrorKind};
use std::sync::Arc;

use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatOptions, FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::io::{MediaSourceStream, MediaSourceStreamOptions};
use symphonia::core::meta::MetadataOptions;
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;

/// A file of floats may hold anything, and this is far beyond any real sound.
const LOUDEST_SAMPLE: f32 = 16.0;

pub(super) struct Decoder {
    format: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    pub rate: u32,
    /// How many frames the file says that it has, if its format can be trusted on that.
    pub declared: Option<u64>,
    interleaved: Vec<f32>,
}

fn explain(error: Error) -> String {
    match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            "it is cut short".into()
        }
        Error::Unsupported(what) => format!("it is damaged, or of another format ({what})"),
        other => format!("it is damaged ({other})"),
    }
}

impl Decoder {
    pub fn open(bytes: &Arc<[u8]>) -> Result<Self, String> {
        let file = Box::new(Cursor::new(bytes.clone()));
        let stream = MediaSourceStream::new(file, MediaSourceStreamOptions::default());
        let format = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, FormatOptions::default(), MetadataOptions::default())
            .map_err(explain)?;
        let track = format.default_track(TrackType::Audio).ok_or("it holds no sound")?;
        let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
            return Err("it is damaged, or of another format".into());
        };
        let rate = parameters.sample_rate.unwrap_or(0);
        if !(1000..=384_000).contains(&rate) {
            return Err(format!("its sample rate of {rate} Hz is not from 1,000 to 384,000"));
        }
        let codec = symphonia::default::get_codecs()
            .make_audio_decoder(parameters, &AudioDecoderOptions::default())
            .map_err(explain)?;
        // The length of an MP3 file is only a guess from its size, unless its encoder left a tag.
        let is_guess = parameters.codec == CODEC_ID_MP3 && track.delay.is_none();
        let declared = track.num_frames.filter(|_| !is_guess);
        Ok(Self { track: track.id, format, codec, rate, declared, interleaved: Vec::new() })
    }

    fn packet(&mut self) -> Result<Option<Packet>, String> {
        loop {
            match self.format.next_packet().map_err(explain)? {
                Some(packet) if packet.track_id != self.track => {}
                packet => return Ok(packet),
            }
        }
    }

    /// Adds the next packet's frames to `out`, and says whether there was one.
    pub fn decode(&mut self, out: &mut Vec<[f32; 2]>) -> Result<bool, String> {
        let Some(packet) = self.packet()? else { return Ok(false) };
        let decoded = self.codec.decode(&packet).map_err(explain)?;
        decoded.copy_to_vec_interleaved(&mut self.interleaved);
        if !self.interleaved.iter().all(|sample| sample.abs() <= LOUDEST_SAMPLE) {
            return Err("it is damaged (a sample is NaN, or far too large)".into());
        }
        let frames = self.interleaved.chunks_exact(decoded.num_planes().max(1));
        out.extend(frames.map(|channels| match channels {
            [left, right, others @ ..] => {
                let middle = others.iter().sum::<f32>() * 0.5;
                [left + middle, right + middle]
            }
            mono => [mono[0]; 2],
        }));
        Ok(true)
    }

    /// Goes through the remaining packets without decoding them, and counts their frames.
    pub fn count_rest(&mut self) -> Result<u64, String> {
        let mut frames = 0_u64;
        while let Some(packet) = self.packet()? {
            frames = frames.saturating_add(packet.dur.get());
        }
        Ok(frames)
    }

    /// Goes to about this frame.
    pub fn seek(&mut self, frame: u64) -> Result<(), String> {
        let to = SeekTo::Timestamp { ts: Timestamp::new(frame as i64), track_id: self.track };
        self.format.seek(SeekMode::Accurate, to).map_err(explain)?;
        self.codec.reset();
        Ok(())
    }
}
