//! A kira back end that only hands over its renderer, for a device or a test to pull samples from.

use std::convert::Infallible;

use kira::backend::{Backend, Renderer};

/// Frames in a second of the mix, unless a device needs another number.
pub(in crate::audio) const RATE: u32 = 48_000;

pub(super) struct Handover(pub Option<Renderer>);

impl Backend for Handover {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}
