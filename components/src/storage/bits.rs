//! A set of entity indices.

/// The indices under one word of a summary.
pub(crate) const BLOCK: usize = 64 * 64;

/// A block's bit in a set of blocks that is one number. Blocks that are 64 apart share theirs.
#[inline(always)]
pub(crate) fn block_bit(block: usize) -> u64 {
    1 << (block % 64)
}

/// One bit per index, in words of 64, under a summary with one bit per word that is not empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bits {
    words: Vec<u64>,
    summary: Vec<u64>,
}

/// Some of the 64 indices from `word * 64` on.
#[derive(Clone, Copy, PartialEq)]
pub struct Word {
    pub(crate) word: usize,
    pub(crate) bits: u64,
}

impl Word {
    #[inline]
    pub(crate) fn indices(self) -> impl Iterator<Item = u32> {
        ones(self.bits).map(move |bit| (self.word * 64 + bit) as u32)
    }
}

/// The positions of the set bits, lowest first.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

impl Bits {
    #[inline(always)]
    pub fn word(&self, word: usize) -> u64 {
        self.words.get(word).copied().unwrap_or(0)
    }

    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline]
    pub fn summary(&self, block: usize) -> u64 {
        self.summary.get(block).copied().unwrap_or(0)
    }

    #[inline]
    pub fn blocks(&self) -> usize {
        self.summary.len()
    }

    #[inline(always)]
    pub fn contains(&self, index: u32) -> bool {
        self.word(index as usize / 64) >> (index % 64) & 1 != 0
    }

    /// Returns the word that holds the new bit.
    #[inline(always)]
    pub fn insert(&mut self, index: u32) -> u64 {
        self.insert_word(Word { word: index as usize / 64, bits: 1 << (index % 64) })
    }

    /// The same for one index or more.
    #[inline(always)]
    pub fn insert_word(&mut self, Word { word, bits }: Word) -> u64 {
        self.make_room(word);
        let before = self.words[word];
        let after = before | bits;
        self.words[word] = after;
        if before == 0 {
            self.summary[word / 64] |= 1 << (word % 64);
        }
        after
    }

    /// Makes [`words`](Self::words) reach a word.
    #[inline(always)]
    pub fn make_room(&mut self, word: usize) {
        if word >= self.words.len() {
            self.grow(word);
        }
    }

    #[cold]
    fn grow(&mut self, word: usize) {
        self.summary.resize(word / 64 + 1, 0);
        self.words.resize((word / 8 + 1) * 8, 0);
    }

    /// Returns the word that held the bit, as it was.
    #[inline(always)]
    pub fn remove(&mut self, index: u32) -> u64 {
        self.remove_word(Word { word: index as usize / 64, bits: 1 << (index % 64) })
    }

    #[inline(always)]
    pub fn remove_word(&mut self, Word { word, bits }: Word) -> u64 {
        let Some(own) = self.words.get_mut(word) else { return 0 };
        let before = *own;
        *own &= !bits;
        if *own == 0 {
            self.summary[word / 64] &= !(1 << (word % 64));
        }
        before
    }

    /// The lowest member in `word` or a later one.
    #[inline]
    pub fn first_from(&self, word: usize) -> Option<u32> {
        let first = |word: usize| word as u32 * 64 + self.words[word].trailing_zeros();
        if self.word(word) != 0 {
            return Some(first(word));
        }
        let mut wanted = !0 << (word % 64);
        for (block, &summary) in self.summary.iter().enumerate().skip(word / 64) {
            if summary & wanted != 0 {
                return Some(first(block * 64 + (summary & wanted).trailing_zeros() as usize));
            }
            wanted = !0;
        }
        None
    }

    pub fn is_empty(&self) -> bool {
        self.summary.iter().all(|&summary| summary == 0)
    }

    pub fn clear(&mut self) {
        for (block, summary) in self.summary.iter_mut().enumerate() {
            ones(std::mem::take(summary)).for_each(|word| self.words[block * 64 + word] = 0);
        }
    }

    /// Removes the members from `end` on.
    pub fn truncate(&mut self, end: u32) {
        for word in end as usize / 64..self.words.len() {
            let kept = if word == end as usize / 64 { (1 << (end % 64)) - 1 } else { 0 };
            self.remove_word(Word { word, bits: !kept });
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        let blocks = self.summary.iter().enumerate();
        blocks
            .flat_map(|(block, &summary)| ones(summary).map(move |word| block * 64 + word))
            .flat_map(|word| ones(self.words[word]).map(move |bit| (word * 64 + bit) as u32))
    }
}
