//! `clone`: a deep copy that keeps shared parts shared and cycles as cycles.

use super::{Heap, IdentityMap, Outcome, Tag, Value};

struct Copier {
    root: Value,
    root_copy: Value,
    /// The handle of each inner container's copy.
    copies: IdentityMap,
    /// Copies that still refer to the originals' contents.
    pending: Vec<Value>,
}

impl Copier {
    fn copy_of(&mut self, heap: &mut Heap, original: Value) -> Outcome {
        if !original.is_container() {
            return Ok(original);
        }
        if original.is(self.root) {
            return Ok(self.root_copy);
        }
        if let Some(&bits) = self.copies.get(&original.identity()) {
            return Ok(Value { bits, ..original });
        }
        let copy = heap.shallow_copy(original)?;
        self.copies.insert(original.identity(), copy.bits);
        self.pending.push(copy);
        Ok(copy)
    }
}

impl Heap {
    fn shallow_copy(&mut self, container: Value) -> Outcome {
        match container.tag {
            Tag::ARRAY => self.subarray(container, 0..self.array(container).len()),
            _ => self.copy_table(container),
        }
    }

    pub fn deep_copy(&mut self, root: Value) -> Outcome {
        if !root.is_container() {
            return Ok(root);
        }
        let root_copy = self.shallow_copy(root)?;
        let mut copier =
            Copier { root, root_copy, copies: IdentityMap::default(), pending: Vec::new() };
        let mut next = Some(root_copy);
        while let Some(copy) = next {
            if copy.tag == Tag::ARRAY {
                for index in 0..self.array(copy).values().len() {
                    let element = copier.copy_of(self, self.array(copy).get(index))?;
                    self.array_mut(copy).set(index, element);
                }
            } else {
                for slot in 0..self.table(copy).slots().len() {
                    let value = copier.copy_of(self, self.table(copy).slots()[slot].value)?;
                    self.tables[copy.handle()].replace(slot, value);
                }
            }
            next = copier.pending.pop();
        }
        Ok(root_copy)
    }
}
