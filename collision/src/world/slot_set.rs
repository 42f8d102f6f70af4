//! A set of slots that is cheap to add to, test and empty.

#[derive(Default)]
pub(crate) struct SlotSet {
    flags: Vec<bool>,
    list: Vec<u32>,
}

impl SlotSet {
    #[inline]
    pub fn add(&mut self, slot: u32) {
        if slot as usize >= self.flags.len() {
            self.flags.resize(slot as usize + 1, false);
        }
        if !std::mem::replace(&mut self.flags[slot as usize], true) {
            self.list.push(slot);
        }
    }

    #[inline]
    pub fn has(&self, slot: u32) -> bool {
        self.flags.get(slot as usize) == Some(&true)
    }

    #[inline]
    pub fn has_either(&self, [a, b]: [u32; 2]) -> bool {
        self.has(a) | self.has(b)
    }

    pub fn slots(&self) -> &[u32] {
        &self.list
    }

    pub fn clear(&mut self) {
        for slot in self.list.drain(..) {
            self.flags[slot as usize] = false;
        }
    }
}
