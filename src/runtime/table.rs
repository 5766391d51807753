//! Sets, dicts and classes: entries in insertion order, with a hash index once there are many.

use std::hash::BuildHasher;

use bytemuck::{Pod, Zeroable};
use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::number::exact_int;
use super::slab::Object;
use super::{Heap, Outcome, Tag, Value};

pub const TABLE_BYTES: u64 = 64;
pub const ENTRY_BYTES: u64 = 48;
/// Up to this many entries are searched in order, with no index.
const SCANNED: usize = 8;
/// The index of up to so many keys is kept half empty, so that a search nearly always ends at once.
const SPARSE_KEYS: usize = 1 << 16;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    /// [`Value::ABSENT`] once removed.
    pub key: Value,
    /// Null in a set.
    pub value: Value,
}

/// 31 bits of a key's hash, and above them whether it is *exact*: that of an int below 2^31, which
/// no other key shares. Those are the commonest keys, and are found without reading their entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hash(u32);

impl Hash {
    const EXACT: u32 = 1 << 31;

    #[inline(always)]
    fn of(word: u64, is_int: bool) -> Self {
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        if is_int && word < Self::EXACT.into() {
            Self(word as u32 | Self::EXACT)
        } else {
            Self(((word ^ word >> 32).wrapping_mul(ODD) >> 33) as u32)
        }
    }

    /// hashbrown reads the top and the bottom of a `usize`, whichever its width.
    #[inline(always)]
    fn spread(self) -> u64 {
        let mixed = u64::from(self.0).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        mixed << 32 | mixed
    }
}

#[derive(Clone, Copy, Debug)]
struct Indexed {
    hash: Hash,
    slot: u32,
}

#[derive(Debug, Default)]
#[repr(C)]
pub struct Table {
    /// Where the entries start and how many there are, removed ones too, for compiled code.
    pub address: usize,
    pub slot_count: u32,
    pub length: u32,
    entries: Vec<Entry>,
    index: HashTable<Indexed>,
}

impl Object for Table {
    #[inline(always)]
    fn relocated(&mut self) {
        self.address = self.entries.as_mut_ptr() as usize;
        self.slot_count = self.entries.len() as u32;
    }

    /// A small table's storage is kept for the next, which saves freeing and allocating it.
    fn release(&mut self) {
        if self.entries.capacity() > SCANNED {
            *self = Self::default();
        }
        self.entries.clear();
        (self.slot_count, self.length) = (0, 0);
    }
}

impl Table {
    pub fn len(&self) -> usize {
        self.length as usize
    }

    pub fn bytes(&self) -> u64 {
        TABLE_BYTES + ENTRY_BYTES * u64::from(self.length)
    }

    /// The entries, removed ones included.
    #[inline(always)]
    pub fn slots(&self) -> &[Entry] {
        &self.entries
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.key.tag != Tag::ABSENT)
    }

    #[inline(always)]
    pub fn value_mut(&mut self, slot: usize) -> Option<&mut Value> {
        Some(&mut self.entries.get_mut(slot)?.value)
    }

    #[inline(always)]
    pub fn replace(&mut self, slot: usize, value: Value) {
        self.entries[slot].value = value;
    }

    #[inline(always)]
    fn index_slot(&mut self, hash: Hash, slot: usize) {
        if 2 * self.index.len() >= self.index.capacity() && self.index.len() < SPARSE_KEYS {
            self.index.reserve(self.index.capacity(), |indexed| indexed.hash.spread());
        }
        let indexed = Indexed { hash, slot: slot as u32 };
        self.index.insert_unique(hash.spread(), indexed, |indexed| indexed.hash.spread());
    }

    /// The heap's formula counts keys, so storage must not outlast them.
    #[inline(always)]
    pub fn release_spare(&mut self) {
        if self.entries.capacity() > 3 * self.len() + 4 {
            self.compact(self.len());
        }
    }

    /// Closes the gaps that removals left, and keeps room for at most so many entries.
    #[cold]
    fn compact(&mut self, capacity: usize) {
        // Which entries are gone is unpredictable, so the loop has no branch on it.
        let (mut moved, mut kept) = (vec![0; self.entries.len()], 0);
        for (slot, new_slot) in moved.iter_mut().enumerate() {
            let entry = self.entries[slot];
            (self.entries[kept], *new_slot) = (entry, kept as u32);
            kept += usize::from(entry.key.tag != Tag::ABSENT);
        }
        self.entries.truncate(kept);
        if self.entries.capacity() > capacity {
            // Into new storage, so that the old is freed whole.
            self.entries = self.entries.clone();
        }
        if self.len() <= SCANNED {
            self.index = HashTable::new();
        }
        self.index.shrink_to(6 * self.len(), |indexed| indexed.hash.spread());
        self.index.iter_mut().for_each(|indexed| indexed.slot = moved[indexed.slot as usize]);
        self.relocated();
    }
}

impl Clone for Table {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), index: self.index.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.slot_count, self.length) = (source.slot_count, source.length);
        self.entries.clone_from(&source.entries);
        self.index.clone_from(&source.index);
    }
}

impl Heap {
    #[inline(always)]
    pub fn table(&self, table: Value) -> &Table {
        &self.tables[table.handle()]
    }

    pub fn new_table(&mut self, tag: Tag) -> Outcome {
        self.charge(TABLE_BYTES)?;
        Ok(Value::reference(tag, self.tables.allocate().0))
    }

    pub fn copy_table(&mut self, table: Value) -> Outcome {
        self.charge(self.table(table).bytes())?;
        let copy = self.tables.allocate().0;
        let (source, target) = self.tables.pair(table.handle(), copy);
        target.clone_from(source);
        target.relocated();
        Ok(Value::reference(table.tag, copy))
    }

    /// Refuses what cannot be a member or key of `table`.
    #[inline(always)]
    pub fn expect_key(&self, table: Value, key: Value) -> Outcome<()> {
        if table.tag == Tag::CLASS {
            self.expect(key, Tag::STRING, "an attribute name")
        } else if matches!(key.tag, Tag::ARRAY | Tag::SET | Tag::DICT) || key.is_nan() {
            let wanted = "a member or key: null, a number other than NaN, a string, a class or a \
                          function";
            Err(self.wrong_type(wanted, &[key]))
        } else {
            Ok(())
        }
    }

    /// Counts the time that a long key takes to hash.
    #[inline(always)]
    pub fn spend_on_key(&mut self, key: Value) {
        if let Some((_, length)) = key.as_long_string() {
            self.spend(length as u64);
        }
    }

    /// Equal keys hash alike: a whole float as its int, a long string by content.
    #[inline(always)]
    fn hash(&self, key: Value) -> Hash {
        if key.tag == Tag::FLOAT || key.as_long_string().is_some() {
            self.hash_contents(key)
        } else {
            Hash::of(key.bits, key.tag == Tag::INT)
        }
    }

    #[inline(never)]
    fn hash_contents(&self, key: Value) -> Hash {
        match key.as_float().map(exact_int) {
            Some(int) => Hash::of(int.map_or(key.bits, |int| int as u64), int.is_some()),
            None => Hash::of(FixedState::default().hash_one(self.bytes(&key)), false),
        }
    }

    /// The slot of a key. If the table has an index: also the key's hash, and its bucket if found.
    #[inline(always)]
    pub fn search(&self, table: Value, key: Value) -> (Option<usize>, Option<(Hash, usize)>) {
        let table = self.table(table);
        if table.entries.len() <= SCANNED {
            for (slot, entry) in table.entries.iter().enumerate() {
                if self.equal_keys(entry.key, key) {
                    return (Some(slot), None);
                }
            }
            return (None, None);
        }
        let hash = self.hash(key);
        let bucket = if hash.0 >= Hash::EXACT {
            table.index.find_bucket_index(hash.spread(), |at| at.hash == hash)
        } else {
            self.search_by_key(table, hash, key)
        };
        let slot = bucket.and_then(|bucket| table.index.get_bucket(bucket));
        (slot.map(|at| at.slot as usize), Some((hash, bucket.unwrap_or(0))))
    }

    #[inline(never)]
    fn search_by_key(&self, table: &Table, hash: Hash, key: Value) -> Option<usize> {
        table.index.find_bucket_index(hash.spread(), |at| {
            at.hash == hash && self.equal_keys(table.entries[at.slot as usize].key, key)
        })
    }

    #[inline(never)]
    pub fn locate(&self, table: Value, key: Value) -> Option<usize> {
        self.search(table, key).0
    }

    #[inline(always)]
    pub fn lookup(&self, table: Value, key: Value) -> Option<Value> {
        self.locate(table, key).map(|slot| self.table(table).entries[slot].value)
    }

    /// Sets a key that [`Self::expect_key`] takes. Of equal keys the first stays.
    #[inline(never)]
    pub fn insert(&mut self, target: Value, key: Value, value: Value) -> Outcome<()> {
        let (found, hash) = self.search(target, key);
        if let Some(slot) = found {
            self.tables[target.handle()].replace(slot, value);
            return Ok(());
        }
        self.charge(ENTRY_BYTES)?;
        let table = &mut self.tables[target.handle()];
        let slot = table.entries.len();
        table.entries.push(Entry { key, value });
        table.length += 1;
        table.relocated();
        match hash {
            Some((hash, _)) => table.index_slot(hash, slot),
            None if slot == SCANNED => self.build_index(target),
            None => {}
        }
        Ok(())
    }

    #[cold]
    fn build_index(&mut self, target: Value) {
        for slot in 0..self.table(target).entries.len() {
            let key = self.table(target).entries[slot].key;
            if key.tag != Tag::ABSENT {
                let hash = self.hash(key);
                self.tables[target.handle()].index_slot(hash, slot);
            }
        }
    }

    /// Says whether the key was there.
    #[inline(never)]
    pub fn remove(&mut self, target: Value, key: Value) -> bool {
        let (Some(slot), indexed) = self.search(target, key) else { return false };
        let table = &mut self.tables[target.handle()];
        if let Some((_, bucket)) = indexed
            && let Ok(found) = table.index.get_bucket_entry(bucket)
        {
            found.remove();
        }
        table.entries[slot] = Entry { key: Value::ABSENT, value: Value::NULL };
        table.length -= 1;
        if table.entries.len() > 2 * table.len() + SCANNED {
            table.compact(4 * table.len());
        }
        true
    }
}
