//! Sharing a frame's marks between planes of pixels, and images that the back end draws.

use std::cmp::Reverse;
use std::ops::Range;

use playhouse_math::__sort::CompactSort;

use super::layer::{LooseImage, Plane, Storey};
use super::raster::{Compositor, Mark, Source};
use crate::{CanvasBlend, PixelRect, ScreenLayer};

/// Each storey may hold a copy of the screen, so there are few.
const MOST_STOREYS: usize = 3;
/// Images that cover less than this are repainted faster than another plane is blended.
const LEAST_PIXELS: usize = 128 * 128;
/// Every graphics adapter makes textures of this many pixels a side.
const LARGEST_SIDE: u32 = 8192;

#[derive(Default)]
pub(super) struct Storeys {
    pub layer: ScreenLayer,
    top: Compositor,
    below: Vec<Compositor>,
}

impl Storeys {
    /// Brings the layer up to date, and returns how many pixels that repainted.
    pub fn update(&mut self, whole: PixelRect, marks: &[Mark], leave_images: bool) -> usize {
        if whole != self.layer.top.whole {
            *self = Self::default();
            self.layer.top = Plane::new(whole);
        }
        let runs = if leave_images { image_runs(marks) } else { Vec::new() };
        self.below.resize_with(runs.len(), Compositor::default);
        self.layer
            .below
            .resize_with(runs.len(), || Storey { plane: Plane::new(whole), images: Vec::new() });
        let (mut repainted, mut done) = (0, 0);
        for ((run, compositor), storey) in
            runs.into_iter().zip(&mut self.below).zip(&mut self.layer.below)
        {
            repainted += compositor.update(&mut storey.plane, &marks[done..run.start]);
            storey.images.clear();
            storey.images.extend(marks[run.clone()].iter().filter_map(loose));
            done = run.end;
        }
        repainted + self.top.update(&mut self.layer.top, &marks[done..])
    }
}

fn loose(mark: &Mark) -> Option<LooseImage> {
    let Source::Picture(picture) = &mark.source else { return None };
    let fits = mark.clip.is_none() && picture.size().iter().all(|&side| side <= LARGEST_SIDE);
    fits.then(|| LooseImage {
        picture: picture.clone(),
        region: mark.region.into(),
        tint: mark.color,
    })
}

/// The largest unbroken runs of images, in order.
fn image_runs(marks: &[Mark]) -> Vec<Range<usize>> {
    // Adding and erasing act on all that was drawn before, which must be in the same plane.
    let mut at =
        marks.iter().rposition(|mark| mark.blend != CanvasBlend::Normal).map_or(0, |last| last + 1);
    let mut runs = Vec::new();
    while at < marks.len() {
        let run = marks[at..].iter().take_while(|mark| loose(mark).is_some());
        let (count, area) =
            run.fold((0, 0), |(count, area), mark| (count + 1, area + mark.region.area()));
        if area >= LEAST_PIXELS {
            runs.push((Reverse(area), at..at + count));
        }
        at += count + 1;
    }
    runs.compact_sort_by_key(|run| run.0);
    runs.truncate(MOST_STOREYS);
    runs.compact_sort_by_key(|run| run.1.start);
    runs.into_iter().map(|run| run.1).collect()
}
