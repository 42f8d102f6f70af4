//! Linux's sound out. The library is opened at run time, so a game builds with no `-dev` package and
//! starts where there is no ALSA. PulseAudio and PipeWire answer as its default device.

#![allow(unsafe_code, reason = "libasound is a C library")]

use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::ptr::null_mut;
use std::sync::LazyLock;

use libloading::Library;

const PLAYBACK: c_int = 0;
/// Signed 16-bit samples in this machine's byte order, which every device takes.
const FORMAT: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const INTERLEAVED: c_int = 3;
const LATENCY_MICROSECONDS: c_uint = 50_000;
/// A device that needs recovering this many times in a row is gone.
const MOST_RECOVERIES: u32 = 8;

type Pcm = *mut c_void;
type ErrorHandler =
    extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);

/// The functions that are used, with the signatures of `alsa/pcm.h` and `alsa/error.h`.
struct Alsa {
    open: unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int,
    set_params: unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int,
    write: unsafe extern "C" fn(Pcm, *const c_void, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int,
    drain: unsafe extern "C" fn(Pcm) -> c_int,
    close: unsafe extern "C" fn(Pcm) -> c_int,
    describe: unsafe extern "C" fn(c_int) -> *const c_char,
    handle_errors: unsafe extern "C" fn(ErrorHandler) -> *mut c_void,
    /// Never unloaded, since it is in a static: its plug-ins keep threads of their own.
    _library: Library,
}

static ALSA: LazyLock<Result<Alsa, String>> = LazyLock::new(|| load().map_err(|it| it.to_string()));

fn load() -> Result<Alsa, libloading::Error> {
    // SAFETY: libasound's initialisers ask nothing of the caller. Each field's type is that of its
    // function in the library's stable ABI, and the library outlives them in the same struct.
    unsafe {
        let library = Library::new("libasound.so.2")?;
        Ok(Alsa {
            open: *library.get(b"snd_pcm_open\0")?,
            set_params: *library.get(b"snd_pcm_set_params\0")?,
            write: *library.get(b"snd_pcm_writei\0")?,
            recover: *library.get(b"snd_pcm_recover\0")?,
            drain: *library.get(b"snd_pcm_drain\0")?,
            close: *library.get(b"snd_pcm_close\0")?,
            describe: *library.get(b"snd_strerror\0")?,
            handle_errors: *library.get(b"snd_lib_error_set_local\0")?,
            _library: library,
        })
    }
}

/// Left alone, ALSA prints a page about each card that it does not find.
extern "C" fn say_nothing(
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: *mut c_void,
) {
}

impl Alsa {
    fn check(&self, code: c_int) -> Result<(), String> {
        if code >= 0 {
            return Ok(());
        }
        // SAFETY: `snd_strerror` takes any code, and returns a string that ends in a zero.
        let text = unsafe { CStr::from_ptr((self.describe)(code)) };
        Err(format!("ALSA: {}", text.to_string_lossy()))
    }
}

/// The default device, open for two channels.
pub(super) struct Speaker {
    alsa: &'static Alsa,
    /// Open until this is dropped. It cannot leave its thread, since a pointer is not `Send`.
    pcm: Pcm,
    samples: Vec<[i16; 2]>,
}

impl Speaker {
    /// Opens it, and says how many frames a second it takes: `rate`, which ALSA converts from.
    pub fn open(rate: u32) -> Result<(Self, u32), String> {
        let (alsa, mut pcm) = (ALSA.as_ref()?, null_mut());
        // SAFETY: the handler reads none of its arguments, and serves this thread alone. `pcm` is
        // there to be written, and the name ends in a zero.
        alsa.check(unsafe {
            (alsa.handle_errors)(say_nothing);
            (alsa.open)(&raw mut pcm, c"default".as_ptr(), PLAYBACK, 0)
        })?;
        let speaker = Self { alsa, pcm, samples: Vec::new() };
        // SAFETY: `pcm` has just been opened.
        alsa.check(unsafe {
            (alsa.set_params)(pcm, FORMAT, INTERLEAVED, 2, rate, 1, LATENCY_MICROSECONDS)
        })?;
        Ok((speaker, rate))
    }

    /// Waits until the device has taken these frames.
    pub fn write(&mut self, frames: &[[f32; 2]]) -> Result<(), String> {
        self.samples.clear();
        self.samples.extend(frames.iter().map(|it| it.map(|it| (it * 32_767.0).round() as i16)));
        let (mut rest, mut recoveries) = (&self.samples[..], 0);
        while !rest.is_empty() {
            let (start, count) = (rest.as_ptr().cast(), rest.len() as c_ulong);
            // SAFETY: `pcm` is open for two channels of `i16`, and `start` has `count` such frames.
            let written = unsafe { (self.alsa.write)(self.pcm, start, count) };
            if written > 0 {
                rest = &rest[rest.len().min(written as usize)..];
                continue;
            }
            recoveries += 1;
            if recoveries > MOST_RECOVERIES {
                return Err("ALSA: the device takes no more sound".into());
            }
            // SAFETY: `pcm` is open. This starts it again after an underrun or a suspension.
            self.alsa.check(unsafe { (self.alsa.recover)(self.pcm, written as c_int, 1) })?;
        }
        Ok(())
    }

    /// Waits until what was written has been heard.
    pub fn finish(self) {
        // SAFETY: `pcm` is open.
        unsafe { (self.alsa.drain)(self.pcm) };
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        // SAFETY: `pcm` is open, and is not used again.
        unsafe { (self.alsa.close)(self.pcm) };
    }
}
