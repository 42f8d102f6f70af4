//! Bevy's side of `cubes` and `yard`, which is the program in `../../bevy`.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use playhouse_render::Image;

use crate::harness::Result;

const MANIFEST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/bevy/Cargo.toml");

/// A running Bevy, which does nothing until it is asked for a frame.
pub struct Bevy {
    child: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
    failure: Result<()>,
}

impl Bevy {
    /// Builds it, if that is still to be done. `culler` is `device` or `host`.
    pub fn start(scene: &str, culler: &str) -> Result<Self> {
        let mut child = Command::new(env!("CARGO"))
            .args(["run", "--quiet", "--release", "--manifest-path", MANIFEST, "--", scene, culler])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (requests, answers) =
            child.stdin.take().zip(child.stdout.take()).ok_or("Bevy's side has no pipes")?;
        Ok(Self { child, requests, answers: BufReader::new(answers), failure: Ok(()) })
    }

    /// The milliseconds, by its own clock, to simulate a frame, draw it, and wait for the device.
    pub fn frame(&mut self) -> f64 {
        let mut ask = || -> Result<f64> {
            let mut line = String::new();
            writeln!(self.requests, "frame")?;
            self.answers.read_line(&mut line)?;
            Ok(line.trim().parse()?)
        };
        ask().unwrap_or_else(|error| {
            self.failure = Err(format!("Bevy's side drew no frame: {error}").into());
            f64::NAN
        })
    }

    /// The last picture, unless a frame failed.
    pub fn finish(mut self, width: u32, height: u32) -> Result<Image> {
        self.failure?;
        writeln!(self.requests, "picture")?;
        drop(self.requests);
        let mut rgba = Vec::new();
        self.answers.read_to_end(&mut rgba)?;
        self.child.wait()?;
        Ok(Image::from_rgba(width, height, rgba)?)
    }
}
