//! A spatial index of points.

use std::hash::{BuildHasherDefault, Hasher};

use playhouse_math::Vec3;

use super::Key;

/// The side of a cell in metres: the range of a plug, and about an arm's reach.
const CELL: f32 = 2.0;

// Every caller sorts what it finds or takes a minimum, so the map's order never shows.
#[allow(clippy::disallowed_types)]
type Cells = std::collections::HashMap<u64, Vec<(Vec3, Key)>, BuildHasherDefault<CellHasher>>;

#[derive(Clone, Default)]
pub(crate) struct Grid(Cells);

#[derive(Default)]
struct CellHasher(u64);

impl Hasher for CellHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// The cell of a point. Those at the edge of the range hold everything beyond it too.
fn cell(point: Vec3) -> [u64; 3] {
    const MIDDLE: f64 = (1 << 20) as f64;
    [point.x, point.y, point.z].map(|x| ((f64::from(x / CELL) + MIDDLE) as u64).min((1 << 21) - 1))
}

fn pack([x, y, z]: [u64; 3]) -> u64 {
    x << 42 | y << 21 | z
}

impl Grid {
    /// Adds an entry, or removes one that was added at this very point.
    pub(crate) fn set(&mut self, point: Vec3, key: Key, present: bool) {
        let cell = pack(cell(point));
        if present {
            self.0.entry(cell).or_default().push((point, key));
        } else if let Some(entries) = self.0.get_mut(&cell) {
            entries.retain(|entry| entry.1 != key);
            if entries.is_empty() {
                self.0.remove(&cell);
            }
        }
    }

    /// Visits every entry in a box, and perhaps others, in no particular order.
    pub(crate) fn visit(&self, min: Vec3, max: Vec3, mut visit: impl FnMut(Vec3, Key)) {
        let (from, to) = (cell(min), cell(max));
        let count = (0..3).map(|i| (to[i] + 1).saturating_sub(from[i])).product::<u64>();
        if count > self.0.len() as u64 {
            return self.0.values().flatten().for_each(|&(point, key)| visit(point, key));
        }
        for x in from[0]..=to[0] {
            for y in from[1]..=to[1] {
                for z in from[2]..=to[2] {
                    let entries = self.0.get(&pack([x, y, z])).into_iter().flatten();
                    entries.for_each(|&(point, key)| visit(point, key));
                }
            }
        }
    }

    /// The entries within `radius`, nearest first, and at equal distances in the order of adding.
    pub(crate) fn near(&self, center: Vec3, radius: f32) -> Vec<Key> {
        let (mut found, extent) = (Vec::new(), Vec3::repeat(radius));
        self.visit(center - extent, center + extent, |point, key| {
            let distance = (point - center).norm();
            if distance <= radius {
                found.push((distance, key));
            }
        });
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.into_iter().map(|(_, key)| key).collect()
    }
}
