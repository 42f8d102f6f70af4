//! Sound and music: `use playhouse::{audio::*, prelude::*};`.
//!
//! ```
//! use playhouse::{audio::*, prelude::*};
//!
//! let mut engine = Engine::builder()
//!     .level("vault", |world| {
//!         world.spawn(pos(-4.0, 0.0, 10.0))?.play(Sfx::Coin)?.vary_pitch(0.1);
//!         Ok(())
//!     })
//!     .headless()?;
//! let [left, right] = engine.listen(30)?.loudness();
//! assert!(engine.sounds_played().contains(Sfx::Coin) && left > 2.0 * right);
//! # Ok::<(), Error>(())
//! ```
//!
//! A sound that plays once is a cue, and loops and music are state. After each frame those are
//! gathered into a score, which a director gives to the mixer as voices.

mod bus;
mod clip;
mod device;
mod director;
mod emitter;
mod library;
mod limits;
mod list;
mod listener;
mod looping;
mod mixer;
mod music;
mod objects;
mod output;
mod playback;
mod playing;
pub(crate) mod plugin;
mod recording;
mod score;
mod services;
mod sound;
mod soundscape;
mod synth;

pub use bus::Bus;
pub use list::{SoundEntry, SoundList};
pub use looping::LoopingSound;
pub use music::MusicChange;
pub(crate) use output::Audio;
pub use playing::Playing;
pub(crate) use plugin::AudioPlugin;
pub use recording::SoundRecording;
pub use services::SoundExt;
pub use sound::Sound;
pub use soundscape::Soundscape;
pub use synth::{Sfx, Synth};
