//! Laying a packed store's rows out again.

use super::RowIndex;
use crate::storage::buffer::Buffer;
use crate::storage::{Bits, NONE, Strategy};

impl RowIndex {
    /// Notes a pass over the store, and puts the rows in index order once passes over scattered
    /// rows have cost about as much as that will.
    #[inline]
    pub fn tidy(&mut self, buffer: &mut Buffer) {
        self.debt = self.debt.saturating_add(self.changes);
        // Groups are worth keeping for as long as their lists are, which is until there is churn.
        let is_due = match self.is_grouped {
            true => self.changes > u64::from(self.len / 16),
            false => self.debt > u64::from(self.len / 2),
        };
        if self.len >= 64 && (is_due || self.is_mostly_gaps()) {
            self.sort(buffer);
        }
    }

    #[inline]
    fn is_mostly_gaps(&self) -> bool {
        self.used - self.padding > 2 * self.len
    }

    /// Lays the rows out in index order, with a home for each word that has its quorum.
    #[cold]
    fn sort(&mut self, buffer: &mut Buffer) {
        (self.changes, self.debt, self.is_grouped) = (0, 0, false);
        if self.strategy != Strategy::Packed {
            return;
        }
        let is_due_a_home = |word: usize| self.present.word(word).count_ones() >= self.quorum;
        let words = 0..self.homes.len();
        let is_in_order =
            words.clone().all(|word| self.homes[word] != NONE || !is_due_a_home(word))
                && self.present.iter().map(|index| self.member_row(index)).is_sorted();
        if is_in_order && !self.is_mostly_gaps() {
            return;
        }

        let (mut homes, mut firsts, mut used) = (Vec::new(), Vec::new(), 0);
        for word in words {
            let has_home = is_due_a_home(word);
            homes.push(if has_home { used } else { NONE });
            firsts.push(used);
            used += if has_home { 64 } else { self.present.word(word).count_ones() };
        }
        let present = self.present.clone();
        let places = present.iter().map(|index| {
            let word = index as usize / 64;
            firsts[word] += 1;
            (index, if homes[word] == NONE { firsts[word] - 1 } else { homes[word] + index % 64 })
        });
        self.move_rows(used, places, buffer);
        (self.homes, self.has_homes) = (homes, true);
    }

    /// Lays the rows out with no gaps: the members in the first group, those that are left in the
    /// next, and so on, each in index order. With no groups it [sorts](Self::sort) them.
    pub fn group(&mut self, groups: &[Bits], buffer: &mut Buffer) {
        if groups.is_empty() || self.strategy != Strategy::Packed {
            return self.sort(buffer);
        }
        let (present, mut left) = (self.present.clone(), self.present.clone());
        let wanted = groups.iter().chain([&present]).flat_map(Bits::iter);
        let members = wanted.filter(|&index| left.remove(index) >> (index % 64) & 1 != 0);
        self.move_rows(self.len, members.zip(0..), buffer);
        self.homes.fill(NONE);
        for word in (0..self.homes.len()).filter(|&word| present.word(word) == !0) {
            self.look_for_home(word);
        }
        (self.changes, self.debt, self.is_grouped) = (0, 0, true);
    }

    /// Gives each member another row below `used`, in the table. The caller then replaces the homes.
    fn move_rows(
        &mut self,
        used: u32,
        places: impl Iterator<Item = (u32, u32)>,
        buffer: &mut Buffer,
    ) {
        self.is_in_place = true;
        let moves = places.map(|(index, row)| {
            let old = self.member_row(index);
            self.rows[index as usize] = row;
            self.is_in_place &= row == index;
            (old as usize, row as usize)
        });
        buffer.rearrange(used as usize, moves);
        self.vacant.clear();
        (self.used, self.padding, self.changed_blocks) = (used, used - self.len, !0);
    }
}
