//! Sound in a browser. A page has one thread, so each frame mixes a little ahead.

use kira::backend::Renderer;

use super::Failure;
use crate::browser::sound;

pub(in crate::audio) struct Device {
    renderer: Renderer,
    samples: Vec<f32>,
}

impl Device {
    /// Whether the platform lets a program make sound yet.
    pub fn is_allowed() -> bool {
        sound::is_allowed()
    }

    pub fn start(renderer: Renderer) -> Self {
        Self { renderer, samples: Vec::new() }
    }

    /// Mixes enough to last until the next frame.
    pub fn feed(&mut self) {
        self.samples.clear();
        self.samples.resize(2 * sound::wanted() as usize, 0.0);
        self.renderer.on_start_processing();
        if !self.samples.is_empty() {
            self.renderer.process(&mut self.samples, 2);
            sound::queue(&self.samples);
        }
    }

    pub fn failure(&self) -> Option<Failure> {
        None
    }
}
