//! Finds which triangle is nearest at each of a tile's samples, and which samples each one has.
//!
//! Depths and owners only ever grow, so both are written as a maximum. A choice between the old value
//! and the new would be compiled to a masked store, which some processors take 20 cycles over.

use super::lanes::{f, i, lane_numbers};
use super::mask::Kept;
use super::raster::{Blocks, Row, rasterize};
use super::{F, I};
use crate::cpu::binning::Triangle;
use crate::cpu::pass::Pass;
use crate::cpu::scratch::{Nearest, NearestSpans, Scratch, TILE_PIXELS};
use crate::cpu::{LANES, TILE_HEIGHT, TILE_WIDTH};

/// Stands for one triangle of a tile. A later one's is greater, and 0 is nobody's.
#[derive(Clone, Copy)]
pub(super) struct Owner(u32);

impl Owner {
    /// Read as floats, the bits from here on ascend.
    pub const FIRST: Self = Self(f32::MIN_POSITIVE.to_bits());

    #[inline(always)]
    pub fn after(self, triangles: usize) -> Self {
        Self(self.0.wrapping_add(triangles as u32))
    }

    #[inline(always)]
    fn lanes(self) -> I {
        i(self.0 as i32)
    }
}

/// Where the span that starts at a pixel of the tile is kept. Each row has one to spare, so that
/// rows do not compete for the same sets of the cache.
#[inline(always)]
fn place<const S: usize>(pixel: usize) -> usize {
    let pixel = pixel % TILE_PIXELS;
    pixel / (LANES / S) + pixel / TILE_WIDTH
}

/// Empties a tile. Nothing can be drawn in its columns that are outside the scissor.
#[inline(always)]
pub(super) fn clear<const S: usize>(pass: &Pass<'_>, left: usize, spans: &mut NearestSpans) {
    spans[..=place::<S>(TILE_PIXELS - 1)].fill(Nearest::default());
    let open = pass.scissor.x as usize..(pass.scissor.x + pass.scissor.width) as usize;
    for x in (0..TILE_WIDTH).filter(|x| !open.contains(&(left + x))) {
        for y in 0..TILE_HEIGHT {
            spans[place::<S>(y * TILE_WIDTH + x)].depth[x * S % LANES..][..S].fill(f32::INFINITY);
        }
    }
}

/// Makes a triangle the owner of the samples at which it passes the depth and alpha tests, and
/// writes depth if its draw does. The spans that have any are listed in [`Scratch::claimed`] from
/// place `first` on, and the end of that list is returned.
#[inline(always)]
pub(super) fn claim<const S: usize>(
    pass: &Pass<'_>,
    (triangle, owner): (&Triangle, Owner),
    (origin, open): ([usize; 2], Blocks),
    Scratch { samples, surface, claimed, .. }: &mut Scratch,
    first: usize,
) -> usize {
    let (draw, spans) = (&pass.draws[triangle.source.draw as usize], &mut samples.nearest);
    let mut found = None;
    let kept = if draw.discards() {
        surface.load(pass, draw, triangle, origin);
        Some(&*found.insert(Kept::find::<S>(
            (draw, surface),
            (triangle, origin),
            #[inline(always)]
            |x, y| F::new(spans[place::<S>(y * TILE_WIDTH + x)].depth),
        )))
    } else {
        None
    };
    if claimed.len() < first + TILE_PIXELS {
        claimed.resize(2 * (first + TILE_PIXELS), 0);
    }
    let (list, mut count) = (&mut claimed[first..][..TILE_PIXELS], 0_usize);
    let writes = i(-i32::from(draw.state.depth_write));
    let owner = owner.lanes();
    rasterize::<S>(
        triangle,
        origin,
        open,
        #[inline(always)]
        |mut row: Row| {
            let mut pixel = row.y.wrapping_mul(TILE_WIDTH) | row.x;
            let spans = &mut spans[place::<S>(pixel)..][..row.spans];
            let mut test = std::convert::identity(
                #[inline(always)]
                |nearest: &mut Nearest, kept: Option<&Kept>| {
                    let ((covered, depth), old) = (row.next_span(), F::new(nearest.depth));
                    let mut passed = covered & old.le(depth);
                    if let Some(kept) = kept {
                        passed = passed & kept.span::<S>(pixel);
                    }
                    nearest.depth = (passed & writes).keep(depth).max(old).to_array();
                    nearest.owner =
                        (passed & owner).as_floats().max(F::new(nearest.owner)).to_array();
                    // Written whether or not it is kept, since no branch could predict which.
                    list[count % TILE_PIXELS] = pixel as u16;
                    count = count.wrapping_add(usize::from(passed.any()));
                    pixel = pixel.wrapping_add(LANES / S);
                },
            );
            if kept.is_none() {
                for nearest in spans {
                    test(nearest, None);
                }
            } else {
                for nearest in spans {
                    test(nearest, kept);
                }
            }
        },
    );
    first + count
}

/// For each mask of the samples of two pixels: the fragments that it gives, and how many.
static PAIRS: [([i32; 2], usize); 256] = {
    let (mut pairs, mut mask) = ([([0; 2], 0); 256], 0);
    while mask < 256 {
        let (left, right) = ((mask & 15) << 16, (mask >> 4) << 16 | 1);
        let count = (mask & 15 != 0) as usize + (mask >> 4 != 0) as usize;
        pairs[mask as usize] = ([if left != 0 { left } else { right }, right], count);
        mask += 1;
    }
    pairs
};

/// Lists the fragments that a triangle still owns in the spans that it claimed, and returns how many.
#[inline(always)]
pub(super) fn list_fragments<const S: usize>(
    spans: &NearestSpans,
    (claimed, owner): (&[u16], Owner),
    list: &mut [i32],
) -> usize {
    let mut count = 0_usize;
    for &pixel in claimed {
        let owners = F::new(spans[place::<S>(pixel.into())].owner).bits();
        let (mut owned, code) = (owners.eq(owner.lanes()).signs() as i32, i32::from(pixel));
        if S > 1 {
            let ([first, second], added) = PAIRS[owned as u8 as usize];
            list[count..][..2].copy_from_slice(&[code | first, code | second]);
            count = count.wrapping_add(added);
        } else if owned == 0xff {
            (lane_numbers() + i(code | 1 << 16)).store(list, count);
            count = count.wrapping_add(LANES);
        } else {
            while owned != 0 {
                list[count] = code | owned.trailing_zeros() as i32 | 1 << 16;
                (count, owned) = (count.wrapping_add(1), owned & owned.wrapping_sub(1));
            }
        }
    }
    count
}

/// The least depth, and the least owner, among the samples of each of eight pixels.
#[inline(always)]
pub(super) fn farthest<const S: usize>(spans: &NearestSpans, pixel: usize) -> (F, F) {
    let spans = &spans[place::<S>(pixel)..][..S];
    if S == 1 {
        return (F::new(spans[0].depth), F::new(spans[0].owner));
    }
    let (words, mut least) = (bytemuck::cast_slice(spans), [f(0.0); 2]);
    for (least, first) in least.iter_mut().zip([0, LANES as i32]) {
        let [a, b, c, d] = (I::new([0, 4, 16, 20, 32, 36, 48, 52]) + i(first)).gather_four(words);
        *least = a.as_floats().min(b.as_floats()).min(c.as_floats()).min(d.as_floats());
    }
    (least[0], least[1])
}
