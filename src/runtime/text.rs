//! Values as text.

use std::fmt::Write;

use super::{Fault, Heap, IdentityMap, Outcome, Tag, Value};
use crate::error::ErrorKind;
use crate::syntax::write_string_literal;

pub const MAX_TEXT_BYTES: usize = 64 << 20;

/// Stands for a container's place in the text while it is still being written.
const OPEN: u64 = u64::MAX;

struct OpenContainer {
    container: Value,
    /// The next element, or twice the next slot, plus one if its key is written.
    cursor: usize,
    start: usize,
    is_first: bool,
    cycles_before: usize,
}

struct Writer<'a> {
    heap: &'a Heap,
    out: &'a mut String,
    /// Writing stops once `out` is longer than this.
    end: usize,
    open: Vec<OpenContainer>,
    /// Where each container met was written. One that holds no cycle reads the same everywhere, so
    /// it is copied from there: a structure that doubles reaches the limit in a few dozen copies.
    written: IdentityMap,
    cycles: usize,
}

impl Writer<'_> {
    /// Writes a plain value whole, or the start of a container.
    fn begin(&mut self, value: Value) {
        match value.tag {
            Tag::INT => self.out.push_str(itoa::Buffer::new().format(value.bits as i64)),
            Tag::FLOAT => _ = write!(self.out, "{:?}", f64::from_bits(value.bits)),
            Tag::STRING => {
                let shown = cut(self.heap.str(&value), self.room());
                write_string_literal(self.out, shown);
            }
            Tag::FUNCTION => self.out.push_str("<function>"),
            Tag::SET if self.heap.table(value).len() == 0 => self.out.push_str("set()"),
            _ if value.is_container() => self.begin_container(value),
            _ => self.out.push_str("null"),
        }
    }

    fn room(&self) -> usize {
        self.end.saturating_sub(self.out.len())
    }

    fn begin_container(&mut self, container: Value) {
        match self.written.get(&container.identity()) {
            Some(&OPEN) => {
                self.cycles += 1;
                self.out.push_str("...");
            }
            Some(&place) => {
                let start = (place >> 32) as usize;
                let length = cut(&self.out[start..place as u32 as usize], self.room()).len();
                self.out.extend_from_within(start..start + length);
            }
            None => {
                let (start, cycles_before) = (self.out.len(), self.cycles);
                self.written.insert(container.identity(), OPEN);
                self.open.push(OpenContainer {
                    container,
                    cursor: 0,
                    start,
                    is_first: true,
                    cycles_before,
                });
                self.out.push_str(match container.tag {
                    Tag::ARRAY => "[",
                    Tag::CLASS => "class{",
                    _ => "{",
                });
            }
        }
    }

    /// Writes the next part of the innermost open container.
    fn advance(&mut self, mut open: OpenContainer) {
        let (heap, container) = (self.heap, open.container);
        let is_value = container.tag != Tag::ARRAY && open.cursor % 2 == 1;
        let part = if container.tag == Tag::ARRAY {
            let array = heap.array(container);
            (open.cursor < array.len()).then(|| array.get(open.cursor))
        } else {
            let slots = heap.table(container).slots();
            while slots.get(open.cursor / 2).is_some_and(|entry| entry.key.tag == Tag::ABSENT) {
                open.cursor += 2;
            }
            slots.get(open.cursor / 2).map(|entry| if is_value { entry.value } else { entry.key })
        };
        let Some(part) = part else { return self.close(&open) };
        if !open.is_first {
            self.out.push_str(if is_value { ": " } else { ", " });
        }
        open.is_first = false;
        open.cursor += if container.tag == Tag::SET { 2 } else { 1 };
        self.open.push(open);
        if container.tag == Tag::CLASS && !is_value {
            self.out.push_str(cut(heap.str(&part), self.room()));
        } else {
            self.begin(part);
        }
    }

    fn close(&mut self, open: &OpenContainer) {
        self.out.push(if open.container.tag == Tag::ARRAY { ']' } else { '}' });
        let identity = open.container.identity();
        if self.cycles == open.cycles_before {
            self.written.insert(identity, (open.start as u64) << 32 | self.out.len() as u64);
        } else {
            self.written.remove(&identity);
        }
    }
}

/// All of `text`, or a start of it that is just longer than `room`.
fn cut(text: &str, room: usize) -> &str {
    (room + 1..text.len()).find_map(|end| text.get(..end)).unwrap_or(text)
}

impl Heap {
    /// Appends a value as a stack listing shows it, a string in quotes. Says whether all of it
    /// fitted in `room` bytes; if not, little more than that was written.
    pub fn write_listing(&self, out: &mut String, value: Value, room: usize) -> bool {
        let (end, written) = (out.len() + room, IdentityMap::default());
        let mut writer = Writer { heap: self, out, end, open: Vec::new(), written, cycles: 0 };
        writer.begin(value);
        while writer.out.len() <= end {
            let Some(open) = writer.open.pop() else { return true };
            writer.advance(open);
        }
        false
    }

    /// The listing of a value, cut to so many characters and an ellipsis.
    pub fn shortened(&self, value: Value, characters: usize) -> String {
        let mut text = String::new();
        self.write_listing(&mut text, value, 4 * characters);
        if let Some((end, _)) = text.char_indices().nth(characters) {
            text.truncate(end);
            text.push('…');
        }
        text
    }

    /// Appends a value as `print` shows it, a string bare. After an error `out` is as it was.
    pub fn write_text(&mut self, out: &mut String, value: Value) -> Outcome<()> {
        let start = out.len();
        let fits = if value.tag != Tag::STRING {
            self.write_listing(out, value, MAX_TEXT_BYTES)
        } else if value.byte_length() <= MAX_TEXT_BYTES {
            self.push_string(out, value);
            true
        } else {
            false
        };
        self.spend(16 * (out.len() - start) as u64);
        if fits {
            return Ok(());
        }
        out.truncate(start);
        let message = "the text of this value would pass the limit of 64 MiB on the text of one \
                       value, which cannot be raised; write it in parts";
        Err(Fault::new(ErrorKind::Limit, message.into()))
    }
}
