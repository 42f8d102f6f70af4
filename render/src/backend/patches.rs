//! The parts of a shadow map that are out of date.

use crate::PixelRect;

/// The first and last texel of a rectangle: left, top, right, bottom.
pub(crate) type Bounds = [u32; 4];

/// How many squares lie along each side of a map.
const SIDE: usize = u64::BITS as usize;

/// Some of the squares that a shadow map is cut into.
#[derive(Clone, Debug)]
pub(crate) struct Patches {
    /// A bit for each square, with the leftmost lowest.
    rows: [u64; SIDE],
    /// The side of a square is 2 to this many texels.
    shift: u32,
}

impl Default for Patches {
    fn default() -> Self {
        Self::none(SIDE as u32)
    }
}

impl Patches {
    /// `size` is the side of the map, which is a power of two and at least 64.
    pub fn none(size: u32) -> Self {
        Self { rows: [0; SIDE], shift: (size / SIDE as u32).ilog2() }
    }

    pub fn all(size: u32) -> Self {
        Self { rows: [u64::MAX; SIDE], ..Self::none(size) }
    }

    pub fn is_all(&self) -> bool {
        self.rows == [u64::MAX; SIDE]
    }

    /// The rows that some texels lie in, and their squares in each.
    #[inline]
    fn squares(&self, [left, top, right, bottom]: Bounds) -> (std::ops::Range<usize>, u64) {
        let square = |texel: u32| ((texel >> self.shift) as usize).min(SIDE - 1);
        let columns = u64::MAX << square(left) & u64::MAX >> (SIDE - 1 - square(right));
        (square(top)..square(bottom) + 1, columns)
    }

    pub fn add(&mut self, bounds: Bounds) {
        let (rows, columns) = self.squares(bounds);
        rows.for_each(|row| self.rows[row] |= columns);
    }

    #[inline]
    pub fn touch(&self, bounds: Bounds) -> bool {
        let (mut rows, columns) = self.squares(bounds);
        rows.any(|row| self.rows[row] & columns != 0)
    }

    /// The least rectangle that holds them all.
    pub fn region(&self) -> PixelRect {
        let columns = self.rows.iter().fold(0, |all, row| all | row);
        let used = |row: &u64| *row != 0;
        match self.rows.iter().position(used).zip(self.rows.iter().rposition(used)) {
            Some((top, bottom)) => {
                let across = columns.trailing_zeros()..u64::BITS - columns.leading_zeros();
                self.rect(across, top as u32..bottom as u32 + 1)
            }
            None => PixelRect::default(),
        }
    }

    /// The runs of neighbours in each row, among those that some texels lie in.
    pub fn runs(&self, bounds: Bounds) -> impl Iterator<Item = PixelRect> {
        let (rows, columns) = self.squares(bounds);
        rows.flat_map(move |row| {
            let mut bits = self.rows[row] & columns;
            std::iter::from_fn(move || {
                let start = (bits != 0).then(|| bits.trailing_zeros())?;
                let end = start + (bits >> start).trailing_ones();
                bits &= u64::MAX.unbounded_shl(end);
                Some(self.rect(start..end, row as u32..row as u32 + 1))
            })
        })
    }

    fn rect(&self, across: std::ops::Range<u32>, down: std::ops::Range<u32>) -> PixelRect {
        let [x, y, right, bottom] =
            [across.start, down.start, across.end, down.end].map(|square| square << self.shift);
        PixelRect::new(x, y, right - x, bottom - y)
    }
}
