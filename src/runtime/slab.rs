//! Numbered slots for one kind of heap object, with the collector's marks.

/// An object that compiled code reads through a raw address kept inside it.
pub trait Object: Clone + Default {
    /// Brings that address up to date, after the object or its contents moved.
    fn relocated(&mut self);
}

#[derive(Debug, Default)]
#[repr(C)]
pub struct Slab<T> {
    /// Where `objects` starts, for compiled code.
    pub address: usize,
    objects: Vec<T>,
    /// One bit a slot. During a collection these are the marks.
    used: Vec<u64>,
    /// No word of `used` before this one has a free slot.
    cursor: usize,
}

impl<T: Object> Slab<T> {
    /// Takes a free slot, which holds `T::default()`.
    #[inline]
    pub fn allocate(&mut self) -> (u32, &mut T) {
        loop {
            match self.used.get_mut(self.cursor) {
                Some(&mut u64::MAX) => self.cursor += 1,
                Some(word) => {
                    let bit = word.trailing_ones();
                    *word |= 1 << bit;
                    let handle = self.cursor * 64 + bit as usize;
                    return (handle as u32, &mut self.objects[handle]);
                }
                None => self.grow(),
            }
        }
    }

    pub fn insert(&mut self, object: T) -> u32 {
        let (handle, slot) = self.allocate();
        *slot = object;
        slot.relocated();
        handle
    }

    #[cold]
    fn grow(&mut self) {
        self.used.push(0);
        self.objects.resize_with(self.used.len() * 64, T::default);
        if self.address != self.objects.as_mut_ptr() as usize {
            self.relocate_all();
        }
    }

    fn relocate_all(&mut self) {
        self.address = self.objects.as_mut_ptr() as usize;
        self.objects.iter_mut().for_each(T::relocated);
    }

    pub fn slots(&self) -> usize {
        self.objects.len()
    }

    /// Clears the marks, and gives back the slots that were in use, for [`Self::sweep`].
    pub fn start_marking(&mut self) -> Vec<u64> {
        let unmarked = vec![0; self.used.len()];
        std::mem::replace(&mut self.used, unmarked)
    }

    /// Marks a slot, and says whether it was unmarked.
    #[inline]
    pub fn mark(&mut self, handle: u32) -> bool {
        let (word, bit) = (&mut self.used[handle as usize / 64], 1 << (handle % 64));
        let unmarked = *word & bit == 0;
        *word |= bit;
        unmarked
    }

    pub fn sweep(&mut self, used_before: &[u64]) {
        for (word, (&before, &marked)) in used_before.iter().zip(&self.used).enumerate() {
            let mut dead = before & !marked;
            while dead != 0 {
                self.objects[word * 64 + dead.trailing_zeros() as usize] = T::default();
                dead &= dead - 1;
            }
        }
        self.cursor = 0;
    }

    /// Drops the free slots at the end, beyond the first `keep`.
    pub fn trim(&mut self, keep: usize) {
        while self.used.len() * 64 > keep && self.used.last() == Some(&0) {
            self.used.pop();
        }
        self.objects.truncate(self.used.len() * 64);
    }
}

impl<T: Object> Clone for Slab<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.objects.clone_from(&source.objects);
        self.used.clone_from(&source.used);
        self.cursor = source.cursor;
        self.relocate_all();
    }
}

impl<T> std::ops::Index<u32> for Slab<T> {
    type Output = T;

    #[inline]
    fn index(&self, handle: u32) -> &T {
        &self.objects[handle as usize]
    }
}

impl<T> std::ops::IndexMut<u32> for Slab<T> {
    #[inline]
    fn index_mut(&mut self, handle: u32) -> &mut T {
        &mut self.objects[handle as usize]
    }
}
