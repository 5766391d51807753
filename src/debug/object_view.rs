//! The parts of the state that only the object dialect has.

use serde::Serialize;

use super::holder::{CURRENT_CLASS, Holder, LOCALS, ROOT_CLASS};
use super::view::{Entry, Page, Span, ValueView, shorten};
use crate::isa::Op;
use crate::runtime::{Tag, Value};
use crate::vm::Machine;
use crate::vm::local_maps::LocalMaps;

const MOST_CLASSES: usize = 200;
/// How many of a class's attributes are searched for classes, and how many of a map's locals are shown.
const MOST_NAMES: usize = 100;

/// The call stack, the database stack and the classes.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ObjectView {
    /// The classes entered and the functions called, root first.
    pub call_stack: Page<CallStackEntry>,
    /// The local maps, oldest first.
    pub database: Page<LocalMap>,
    /// The tree of classes from root, depth first, in at most 200 rows.
    pub classes: Vec<ClassRow>,
    /// The current class, which may be one that no attribute leads to.
    pub current_class: ValueView,
}

/// A class entered or a function called.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct CallStackEntry {
    /// `class` or `function`.
    #[cfg_attr(target_arch = "wasm32", tsify(type = r#""class" | "function""#))]
    pub kind: &'static str,
    /// Its name.
    pub name: String,
}

/// One map of locals.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LocalMap {
    /// The call or class that it was opened for.
    pub owner: String,
    /// Its first 100 locals.
    pub variables: Vec<Entry>,
}

/// A class in the tree.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ClassRow {
    /// The attribute that holds it.
    pub name: String,
    /// How far below root it is.
    pub depth: usize,
    /// Whether it is the current class.
    pub current: bool,
    /// What to ask for its attributes.
    pub path: Vec<usize>,
}

impl Machine {
    pub(super) fn object_view(&self, span: Span) -> ObjectView {
        ObjectView {
            call_stack: self.call_stack(span),
            database: self.database(span),
            classes: self.classes(),
            current_class: self.view(self.state.current_class(), &CURRENT_CLASS, &[]),
        }
    }

    /// Where the scopes that a call entered end.
    fn scopes_end(&self, call: usize) -> usize {
        match call < self.call_depth() as usize {
            true => self.frame(call + 1).first_scope as usize,
            false => self.state.scopes.len(),
        }
    }

    fn scope_name(&self, index: usize) -> String {
        let (scope, heap) = (self.state.scopes[index], self.heap());
        let class = self.class_of_scope(index as u32);
        // A module class, or one entered from the stack, is most likely an attribute of the class before it.
        let attribute = || {
            let mut attributes =
                heap.table(self.class_of_scope(scope.parent)).iter().take(MOST_NAMES);
            attributes.find(|entry| entry.value.is(class)).map(|entry| entry.key)
        };
        match scope.name.map(|name| self.code.name(name)).or_else(attribute) {
            _ if index == 0 => "root".into(),
            Some(name) => shorten(heap.str(&name)),
            None => "class".into(),
        }
    }

    fn call_stack(&self, span: Span) -> Page<CallStackEntry> {
        let total = self.state.callers.len() + self.state.scopes.len();
        let range = span.within(total);
        // Before a call's own entry stand the earlier calls and all the scopes that they entered.
        let (mut call, mut items) = (0, Vec::new());
        for position in range.clone() {
            while call + self.scopes_end(call) < position {
                call += 1;
            }
            items.push(if call + self.scopes_end(call) == position {
                CallStackEntry {
                    kind: "function",
                    name: self.function_name(self.frame(call + 1).function),
                }
            } else {
                CallStackEntry { kind: "class", name: self.scope_name(position - call) }
            });
        }
        Page { total, start: range.start, items }
    }

    /// How many maps a call has open before each instruction.
    fn map_counts(&self) -> Vec<usize> {
        let mut maps = LocalMaps::default();
        let count = |instruction: &crate::program::Instruction| {
            let open = 1 + maps.opened.len();
            match instruction.op {
                Op::GoDown | Op::GoUp | Op::GoRoot => _ = maps.follow(*instruction),
                Op::End => maps.opened.clear(),
                _ => {}
            }
            open
        };
        self.program().code.iter().map(count).collect()
    }

    fn database(&self, span: Span) -> Page<LocalMap> {
        let (counts, calls) = (self.map_counts(), 0..=self.call_depth() as usize);
        let count = |call| counts[self.frame(call).pc as usize];
        let total = calls.clone().map(count).sum();
        let range = span.within(total);
        let (mut first, mut items) = (0, Vec::new());
        for call in calls {
            let shown =
                range.start.saturating_sub(first)..count(call).min(range.end.saturating_sub(first));
            first += count(call);
            if shown.is_empty() {
                continue;
            }
            let (maps, path) = (self.local_maps(call), [LOCALS, call]);
            let Some(locals) = Holder::at(self, &path) else { continue };
            let start_of = |map: usize| match map {
                0 => 0,
                _ => maps.opened.get(map - 1).map_or(maps.names.len(), |&slot| slot as usize),
            };
            for map in shown {
                // The maps that `godown` opened go with the last scopes that the call entered.
                let owner = match map {
                    0 => self.function_name(self.frame(call).function),
                    _ => self.scope_name((self.scopes_end(call) + map).saturating_sub(count(call))),
                };
                let span = Span {
                    start: Some(start_of(map)),
                    count: MOST_NAMES.min(start_of(map + 1) - start_of(map)),
                };
                items.push(LocalMap { owner, variables: locals.page(self, &path, span).items });
            }
        }
        Page { total, start: range.start, items }
    }

    fn classes(&self) -> Vec<ClassRow> {
        let (mut rows, mut shown) = (Vec::new(), Vec::<Value>::new());
        let mut pending = vec![("root".to_owned(), self.class_of_scope(0), ROOT_CLASS.to_vec())];
        while let Some((name, class, path)) = pending.pop().filter(|_| rows.len() < MOST_CLASSES) {
            // A class that is met again is listed, but not opened again, so that cycles end.
            if !shown.iter().any(|earlier| earlier.is(class)) {
                shown.push(class);
                let first_child = pending.len();
                for (position, entry) in
                    self.heap().table(class).iter().take(MOST_CLASSES).enumerate()
                {
                    if entry.value.tag == Tag::CLASS {
                        let name = shorten(self.heap().str(&entry.key));
                        pending.push((name, entry.value, [&path[..], &[position]].concat()));
                    }
                }
                pending[first_child..].reverse();
            }
            let (depth, current) =
                (path.len() - ROOT_CLASS.len(), class.is(self.state.current_class()));
            rows.push(ClassRow { name, depth, current, path });
        }
        rows
    }
}
