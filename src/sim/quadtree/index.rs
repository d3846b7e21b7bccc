//! The hash table that finds a square by its contents.
//!
//! HashLife spends most of its time here, waiting for memory. A slot holds its square's hash beside its id, so a search
//! reads one cache line of the table, and no square but the right one.

use super::nodes::Id;

const LEAST_SLOTS: usize = 256;

/// Ids by their hashes, with open addressing.
pub struct Index {
    /// A hash and an id in each. The empty square is never entered, so the id 0 marks a free slot.
    slots: Vec<[u32; 2]>,
    count: usize,
}

impl Index {
    pub fn with_room_for(count: usize) -> Self {
        Self { slots: vec![[0; 2]; (2 * count).next_power_of_two().max(LEAST_SLOTS)], count: 0 }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    /// Returns the id with this hash for which `is_it` holds. If there is none, it enters `new` and returns that.
    #[inline(always)]
    pub fn find_or_enter(&mut self, hash: u32, new: Id, is_it: impl Fn(Id) -> bool) -> Id {
        let mut place = hash as usize;
        loop {
            place &= self.slots.len() - 1;
            match self.slots[place] {
                [_, 0] => break,
                [known, id] if known == hash && is_it(id) => return id,
                _ => place += 1,
            }
        }
        self.slots[place] = [hash, new];
        self.count += 1;
        if Self::is_crowded(self.count, self.slots.len()) {
            self.grow(self.slots.len());
        }
        new
    }

    /// Makes room for so many more ids.
    pub fn reserve(&mut self, more: usize) {
        if Self::is_crowded(self.count + more, self.slots.len()) {
            self.grow(self.count + more);
        }
    }

    #[inline(always)]
    fn is_crowded(count: usize, slots: usize) -> bool {
        count * 8 > slots * 5
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        let old = std::mem::replace(self, Self::with_room_for(count));
        for [hash, id] in old.slots.into_iter().filter(|&[_, id]| id != 0) {
            self.find_or_enter(hash, id, |_| false);
        }
    }
}
