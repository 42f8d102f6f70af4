//! The memory that one thread fills a tile in.

use bytemuck::{Pod, Zeroable};

use super::linear::Light;
use super::surface::Surface;
use super::{LANES, TILE_HEIGHT, TILE_WIDTH};
use crate::shader::fields::GEOMETRIC;

pub(super) const TILE_PIXELS: usize = TILE_WIDTH * TILE_HEIGHT;

/// How many fragments are gathered before they are shaded.
pub(super) const QUEUE_LENGTH: usize = 256;

/// One value for each queued fragment, with room for a last, partly used store.
pub(super) type Column = [f32; QUEUE_LENGTH + LANES];

/// Fragments of one draw, with their attributes interpolated. Packing them closely keeps every
/// lane busy however small the triangles are.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Queue {
    /// See [`Samples::fragments`].
    pub codes: [i32; QUEUE_LENGTH + LANES],
    pub position: [Column; 3],
    /// Of unit length.
    pub normal: [Column; 3],
    pub tangent: [Column; 3],
    pub bitangent: [Column; 3],
    /// The largest change of the normal from one pixel to the next.
    pub curvature: Column,
    pub color: [Column; 3],
    pub alpha: Column,
    /// In a soft draw, how much of each is left.
    pub softened: Column,
    /// See [`Surface::scale`].
    pub scale: Column,
    /// For each set: U and V, their slopes in X, and their slopes in Y.
    pub uvs: [[Column; 6]; 2],
    /// Those of a user's shader's inputs that follow from the geometry.
    pub for_shader: [Column; GEOMETRIC],
}

/// What is nearest at each sample of a span.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Nearest {
    pub depth: [f32; LANES],
    /// Which of the tile's triangles it is, or 0 for none.
    pub owner: [f32; LANES],
}

/// The spans of a tile, row by row, with one to spare in each row.
pub(super) type NearestSpans = [Nearest; TILE_PIXELS * 4 / LANES + TILE_HEIGHT];

/// A tile's samples.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Samples {
    pub nearest: NearestSpans,
    /// Premultiplied RGBA, with the samples of a pixel side by side.
    pub color: [u32; TILE_PIXELS * 4],
    /// One triangle's fragments: each a pixel's place in the tile, plus its samples' mask times
    /// 65536.
    pub fragments: [i32; TILE_PIXELS + 2 * LANES],
}

#[derive(Debug)]
pub(super) struct Scratch {
    pub samples: Box<Samples>,
    /// The first pixel of each span in which a triangle was nearest when it was drawn.
    pub claimed: Vec<u16>,
    pub queue: Box<Queue>,
    /// What stands for [`Samples::color`] in a linear view; empty until there is one.
    pub light: Vec<Light>,
    /// The queue's fragments once they are shaded, in a linear view.
    pub shaded: Box<[Column; 4]>,
    /// The depth of what is opaque at each pixel; empty unless the pass has a soft draw.
    pub solid: Vec<f32>,
    pub surface: Surface,
    /// The point and spot lights that can reach the tile, and those that can reach the queue.
    pub tile_lights: Vec<u32>,
    pub queue_lights: Vec<u32>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self {
            samples: Box::new(Samples::zeroed()),
            claimed: Vec::new(),
            queue: Box::new(Queue::zeroed()),
            light: Vec::new(),
            shaded: Box::new(Zeroable::zeroed()),
            solid: Vec::new(),
            surface: Surface::default(),
            tile_lights: Vec::new(),
            queue_lights: Vec::new(),
        }
    }
}
