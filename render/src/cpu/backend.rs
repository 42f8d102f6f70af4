//! Runs the passes of a frame.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use playhouse_math::Mat3;
use rayon::prelude::*;

use super::binning::{self, Bins};
use super::develop::{develop, fade};
use super::linear::{self, Light, LinearPicture};
use super::occlusion::Occlusion;
use super::pass::{self, Band, Illumination, Part, Pass};
use super::scratch::Scratch;
use super::shaded::{Moved, apply_effects};
use super::shadow_map::ShadowTexels;
use super::stretch::stretch;
use super::texels::Texels;
use super::{Kernel, TILE_HEIGHT, overlay_lines, portable};
use crate::backend::{Backend, Frame, Portion, View};
use crate::{PixelRect, RenderError};

/// The back end that needs no GPU and no driver.
///
/// It runs on rayon's current thread pool, and draws the same bytes on any number of threads and
/// with any instruction set. [`BackendChoice::Cpu`](crate::BackendChoice::Cpu) picks it.
pub struct CpuBackend {
    kernel: Kernel,
    textures: Vec<Option<Texels>>,
    moved: Moved,
    /// A pane before it is put in the picture.
    pane: Vec<u32>,
    /// The width of the picture that it is put in.
    stride: usize,
    shadow_maps: Vec<ShadowTexels>,
    bins: Vec<Bins>,
    /// One for each thread that has been at work at once.
    scratch: Mutex<Vec<Scratch>>,
    /// Premultiplied RGBA bytes, a pixel to a word.
    picture: Vec<u32>,
    /// The same for a view into a texture.
    offscreen: Vec<u32>,
    /// The world before it is stretched, if it is not drawn at the picture's size.
    unstretched: Vec<u32>,
    looks: Buffers,
}

/// What a frame's looks are worked out in. Each is empty until it is needed.
#[derive(Default)]
struct Buffers {
    /// The last view, before it is tone mapped.
    light: LinearPicture,
    backdrop: Vec<LinearPicture>,
    glow: Vec<LinearPicture>,
    occlusion: Occlusion,
}

impl Default for CpuBackend {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for CpuBackend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CpuBackend").finish_non_exhaustive()
    }
}

impl CpuBackend {
    /// A back end that uses the widest SIMD that it has code for and the processor has.
    pub fn new() -> Self {
        Self::with_kernel(Kernel::fastest())
    }

    /// A back end that uses only the SIMD that every processor of the build target has. It is
    /// slower, and draws the same bytes.
    pub fn portable() -> Self {
        Self::with_kernel(portable::KERNEL)
    }

    fn with_kernel(kernel: Kernel) -> Self {
        let (textures, shadow_maps, bins, scratch, picture, offscreen, unstretched, looks) =
            Default::default();
        Self {
            kernel,
            moved: Moved::default(),
            pane: Vec::new(),
            stride: 0,
            textures,
            shadow_maps,
            bins,
            scratch,
            picture,
            offscreen,
            unstretched,
            looks,
        }
    }

    /// Draws a frame whose looks are linear, and returns the light of its last view.
    pub(crate) fn draw_light(&mut self, frame: &Frame<'_>) -> &[Light] {
        self.draw_views(frame);
        &self.looks.light.pixels
    }

    fn draw_views(&mut self, frame: &Frame<'_>) {
        // Inside the pool, each stage starts without waking a thread and waiting to be woken.
        rayon::scope(|_| {
            self.update_textures(frame);
            self.moved.update(self.kernel, frame, &self.textures);
            self.update_shadows(frame);
            frame.views.iter().for_each(|view| self.draw_view(frame, view));
        });
    }

    fn draw_pane(&mut self, frame: &Frame<'_>, place: PixelRect, see_through: bool) {
        std::mem::swap(&mut self.picture, &mut self.pane);
        self.draw_views(frame);
        std::mem::swap(&mut self.picture, &mut self.pane);
        let rows = self.picture.chunks_mut(self.stride).skip(place.y as usize);
        for (row, own) in rows.zip(self.pane.chunks(place.width as usize)) {
            let row = &mut row[place.x as usize..][..own.len()];
            if see_through {
                row.iter_mut().zip(own).for_each(|(below, &above)| *below = over(*below, above));
            } else {
                row.copy_from_slice(own);
            }
        }
    }

    fn update_textures(&mut self, frame: &Frame<'_>) {
        for (slot, image) in frame.images.changes() {
            self.textures.resize_with(self.textures.len().max(slot as usize + 1), || None);
            self.textures[slot as usize] = image.map(Texels::new);
        }
    }

    fn update_shadows(&mut self, frame: &Frame<'_>) {
        let side = frame.lighting.shadow_size;
        let size = side as usize;
        self.shadow_maps.resize_with(frame.lighting.shadow_maps.len(), Default::default);
        for (map, texels) in frame.lighting.shadow_maps.iter().zip(&mut self.shadow_maps) {
            texels.resize(size);
            let Some(update) = &map.update else { continue };
            let mut pass = Pass {
                frame,
                draws: &pass::draws(frame, &update.patch_draws, (&self.textures, &self.moved)),
                to_clip: map.view_projection,
                billboard: frame.views.last().map_or(Mat3::identity(), |view| view.billboard),
                size: [size; 2],
                viewport: PixelRect::new(0, 0, side, side),
                scissor: update.region,
                patches: Some(&update.patches).filter(|patches| !patches.is_all()),
                samples: 1,
                bins: &[],
            };
            pass.bins = binning::bin(&pass, &mut self.bins);
            texels.draw(self.kernel, &pass, &update.patches);
        }
    }

    fn draw_view(&mut self, frame: &Frame<'_>, view: &View) {
        let size = [view.width as usize, view.height as usize];
        let pixels = if view.target.is_some() { &mut self.offscreen } else { &mut self.picture };
        pixels.resize(size[0] * size[1], 0);
        let [r, g, b, a] = frame.background.to_rgba8().map(u32::from);
        let background = [r, g, b, 255].map(|channel| ((channel * a + 127) / 255) as u8);
        let Buffers { light, backdrop, glow, occlusion } = &mut self.looks;
        let settings =
            frame.looks.occlusion.filter(|_| view.target.is_none() && !view.viewport.is_empty());
        if let Some(settings) = settings {
            occlusion.update(
                self.kernel,
                (frame, view),
                settings,
                (&self.textures, &self.moved),
                &mut self.bins,
            );
        }
        let whole = Illumination {
            view,
            shadow_maps: &self.shadow_maps,
            soft_shadows: frame.looks.soft_shadows,
            background: u32::from_le_bytes(background),
            linear_background: frame.linear_background(),
            haze: frame.linear_haze(),
            to_eye: view.to_eye(view.viewport),
            occlusion: settings.map(|_| &occlusion.map),
            backdrop: &[],
            part: Part::Whole,
        };
        let mut pass = Pass {
            frame,
            draws: &pass::draws(frame, &view.draws, (&self.textures, &self.moved)),
            to_clip: view.projection * view.view,
            billboard: view.billboard,
            size,
            viewport: view.viewport,
            scissor: view.viewport,
            patches: None,
            samples: frame.samples as usize,
            bins: &[],
        };
        pass.bins = binning::bin(&pass, &mut self.bins);
        let (spare, color_band) = (&self.scratch, self.kernel.color_band);
        let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        let fill = |illumination: &Illumination<'_>, band: usize, rows: Band<'_>| {
            let taken = spare().pop();
            let mut scratch = taken.unwrap_or_default();
            color_band(&pass, illumination, &mut scratch, band, rows);
            spare().push(scratch);
        };
        if frame.looks.linear {
            let fill_light = |light: &mut LinearPicture, illumination: Illumination<'_>| {
                let bands = light.pixels.par_chunks_mut(size[0] * TILE_HEIGHT).with_max_len(1);
                bands
                    .enumerate()
                    .for_each(|(band, rows)| fill(&illumination, band, Band::Linear(rows)));
            };
            light.resize(size[0], size[1]);
            let glass = pass.draws.iter().position(|draw| draw.state.transmits).map(|at| at as u32);
            fill_light(
                light,
                Illumination { part: glass.map_or(Part::Whole, Part::Before), ..whole },
            );
            if let Some(first) = glass {
                linear::backdrop(light, view.backdrop_levels(), backdrop);
                fill_light(light, Illumination { part: Part::From(first), backdrop, ..whole });
            }
            develop(self.kernel, (frame, view), light, glow, (pixels, whole.background));
        } else {
            let bands = pixels.par_chunks_mut(size[0] * TILE_HEIGHT).with_max_len(1);
            bands.enumerate().for_each(|(band, rows)| {
                fill(&whole, band, Band::Bytes(rows));
                rows.iter_mut().for_each(|pixel| *pixel = pixel.to_le());
            });
        }
        if let Some(texture) = view.target.and_then(|slot| self.textures.get_mut(slot as usize)) {
            *texture = Some(Texels::drawn(size[0], size[1], bytemuck::cast_slice(pixels)));
        }
    }
}

/// One premultiplied pixel over another.
fn over(below: u32, above: u32) -> u32 {
    let (below, above) = (below.to_ne_bytes(), above.to_ne_bytes());
    let kept = |channel: u8| ((u16::from(channel) * u16::from(255 - above[3]) + 127) / 255) as u8;
    u32::from_ne_bytes([0, 1, 2, 3].map(|at| above[at].saturating_add(kept(below[at]))))
}

impl Backend for CpuBackend {
    fn name(&self) -> &str {
        "cpu"
    }

    fn draws_panes(&self) -> bool {
        true
    }

    fn can_scale(&self) -> bool {
        true
    }

    fn draw(&mut self, frame: &Frame<'_>) -> Result<(), RenderError> {
        let size = [frame.width, frame.height];
        let scaled = frame.scaled_size();
        match frame.portion {
            Portion::Whole | Portion::First => {
                if scaled.is_some() {
                    std::mem::swap(&mut self.picture, &mut self.unstretched);
                }
                self.stride = scaled.unwrap_or(size)[0] as usize;
                self.draw_views(frame);
            }
            Portion::Next { place, see_through } => {
                self.draw_pane(frame, place, see_through);
                return Ok(());
            }
            Portion::Last => {}
        }
        if let Some(view) = frame.views.last() {
            apply_effects(
                self.kernel,
                (frame, view),
                &self.textures,
                &mut self.picture,
                &mut self.offscreen,
            );
            overlay_lines::draw(frame.lines, view, bytemuck::cast_slice_mut(&mut self.picture));
            if let Some(color) = frame.looks.fade {
                fade(view, color, bytemuck::cast_slice_mut(&mut self.picture));
            }
        }
        if frame.portion == Portion::First {
            return Ok(());
        }
        if let Some(scaled) = scaled {
            std::mem::swap(&mut self.picture, &mut self.unstretched);
            self.picture.resize(size[0] as usize * size[1] as usize, 0);
            stretch(&self.unstretched, scaled, &mut self.picture, size);
        }
        if let Some(overlay) = frame.overlay {
            overlay.composite_onto(bytemuck::cast_slice_mut(&mut self.picture));
        }
        Ok(())
    }

    fn read_pixels(&mut self) -> Result<&[u8], RenderError> {
        Ok(bytemuck::cast_slice(&self.picture))
    }
}
