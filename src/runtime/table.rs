//! Sets, dicts and classes: entries in insertion order, with a hash index once there are many.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::number::exact_int;
use super::slab::Object;
use super::{Heap, Outcome, Tag, Value};

pub const TABLE_BYTES: u64 = 64;
pub const ENTRY_BYTES: u64 = 48;
/// Up to this many entries are searched in order, with no index.
const SCANNED: usize = 8;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Entry {
    /// [`Value::ABSENT`] once removed.
    pub key: Value,
    /// Null in a set.
    pub value: Value,
}

#[derive(Clone, Copy, Debug)]
struct Indexed {
    hash: u32,
    slot: u32,
}

/// hashbrown reads the top and the bottom of a `usize`, whichever its width.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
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
    fn relocated(&mut self) {
        self.address = self.entries.as_mut_ptr() as usize;
        self.slot_count = self.entries.len() as u32;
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
    pub fn slots(&self) -> &[Entry] {
        &self.entries
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.key.tag != Tag::ABSENT)
    }

    pub fn replace(&mut self, slot: usize, value: Value) {
        self.entries[slot].value = value;
    }

    fn index_slot(&mut self, hash: u32, slot: usize) {
        let indexed = Indexed { hash, slot: slot as u32 };
        self.index.insert_unique(spread(hash), indexed, |indexed| spread(indexed.hash));
    }

    /// Closes the gaps that removals left.
    #[cold]
    fn compact(&mut self) {
        let mut kept = 0;
        let new_slot = |entry: &Entry| {
            let slot = kept;
            kept += u32::from(entry.key.tag != Tag::ABSENT);
            slot
        };
        let moved: Vec<u32> = self.entries.iter().map(new_slot).collect();
        self.entries.retain(|entry| entry.key.tag != Tag::ABSENT);
        self.entries.shrink_to(4 * self.len());
        if self.len() <= SCANNED {
            self.index = HashTable::new();
        }
        self.index.shrink_to(2 * self.len(), |indexed| spread(indexed.hash));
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
    #[inline]
    pub fn table(&self, table: Value) -> &Table {
        &self.tables[table.handle()]
    }

    pub fn new_table(&mut self, tag: Tag) -> Outcome {
        self.charge(TABLE_BYTES)?;
        Ok(Value::reference(tag, self.tables.allocate().0))
    }

    pub fn copy_table(&mut self, table: Value) -> Outcome {
        self.charge(self.table(table).bytes())?;
        let copy = self.table(table).clone();
        Ok(Value::reference(table.tag, self.tables.insert(copy)))
    }

    /// Refuses what cannot be a member or key of `table`.
    #[inline]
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

    /// Equal keys hash alike: a whole float as its int, a long string by content.
    #[inline]
    fn hash(&self, key: Value) -> u32 {
        let word = if key.tag == Tag::FLOAT {
            exact_int(f64::from_bits(key.bits)).map_or(key.bits, |int| int as u64)
        } else if key.as_long_string().is_some() {
            FixedState::default().hash_one(self.bytes(&key))
        } else {
            key.bits
        };
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        let mixed = word.wrapping_mul(ODD);
        ((mixed ^ mixed >> 32).wrapping_mul(ODD) >> 32) as u32
    }

    /// The slot of a key.
    #[inline]
    pub fn locate(&self, table: Value, key: Value) -> Option<usize> {
        let table = self.table(table);
        if table.entries.len() <= SCANNED {
            return table.entries.iter().position(|entry| self.equal_keys(entry.key, key));
        }
        let hash = self.hash(key);
        let matches = |indexed: &Indexed| {
            indexed.hash == hash && self.equal_keys(table.entries[indexed.slot as usize].key, key)
        };
        table.index.find(spread(hash), matches).map(|indexed| indexed.slot as usize)
    }

    #[inline]
    pub fn lookup(&self, table: Value, key: Value) -> Option<Value> {
        self.locate(table, key).map(|slot| self.table(table).entries[slot].value)
    }

    /// Sets a key that [`Self::expect_key`] takes. Of equal keys the first stays.
    pub fn insert(&mut self, target: Value, key: Value, value: Value) -> Outcome<()> {
        if let Some(slot) = self.locate(target, key) {
            self.tables[target.handle()].replace(slot, value);
            return Ok(());
        }
        self.charge(ENTRY_BYTES)?;
        let table = &mut self.tables[target.handle()];
        let slot = table.entries.len();
        table.entries.push(Entry { key, value });
        table.length += 1;
        table.relocated();
        if slot >= SCANNED {
            for slot in if slot == SCANNED { 0 } else { slot }..=slot {
                let key = self.table(target).entries[slot].key;
                if key.tag != Tag::ABSENT {
                    let hash = self.hash(key);
                    self.tables[target.handle()].index_slot(hash, slot);
                }
            }
        }
        Ok(())
    }

    /// Says whether the key was there.
    pub fn remove(&mut self, target: Value, key: Value) -> bool {
        let Some(slot) = self.locate(target, key) else { return false };
        let hash = self.hash(key);
        let table = &mut self.tables[target.handle()];
        if let Ok(found) = table.index.find_entry(spread(hash), |at| at.slot as usize == slot) {
            found.remove();
        }
        table.entries[slot] = Entry { key: Value::ABSENT, value: Value::NULL };
        table.length -= 1;
        if table.entries.len() > 2 * table.len() + SCANNED {
            table.compact();
        }
        true
    }
}
