//! The containers nearest the stack and the variables, and the references between them.

use serde::Serialize;

use super::Debugger;
use super::holder::{ARGUMENTS, GLOBALS, Holder, LOCALS, ROOT_CLASS, STACK};
use super::view::Span;
use crate::runtime::Value;
use crate::vm::Machine;

const SLOT_CHARACTERS: usize = 24;
const CALLS_SHOWN: usize = 8;

/// A diagram's worth of the heap.
#[derive(Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct HeapGraph {
    /// The places on the stack and the variables that hold a container.
    pub roots: Vec<GraphRoot>,
    /// The containers, nearest first.
    pub nodes: Vec<GraphNode>,
    /// Whether some container or root is left out.
    pub truncated: bool,
}

/// A reference from outside the heap.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct GraphRoot {
    /// A variable's name, or `stack 3`.
    pub name: String,
    /// An index into the nodes.
    pub node: usize,
}

/// A container.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct GraphNode {
    /// The name of its type.
    #[serde(rename = "type")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "TypeName"))]
    pub type_name: &'static str,
    /// An array's element type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element_type: Option<&'static str>,
    /// How many entries it has in all.
    pub length: usize,
    /// Its first entries.
    pub slots: Vec<GraphSlot>,
}

/// One of a container's entries.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct GraphSlot {
    /// The index, key or attribute.
    pub name: String,
    /// Its value, in short.
    pub text: String,
    /// The node that it refers to, if that is drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<usize>,
}

fn holds_container(values: &[Value]) -> bool {
    values.iter().any(|value| value.is_container())
}

struct Builder<'a> {
    machine: &'a Machine,
    graph: HeapGraph,
    /// The container of each node, made or to be made.
    containers: Vec<Value>,
    max_nodes: usize,
}

impl Builder<'_> {
    fn node_for(&mut self, value: Value) -> Option<usize> {
        if !value.is_container() {
            return None;
        }
        let known = self.containers.iter().position(|container| container.is(value));
        if known.is_none() && self.containers.len() < self.max_nodes {
            self.containers.push(value);
            return Some(self.containers.len() - 1);
        }
        self.graph.truncated |= known.is_none();
        known
    }

    fn add_root(&mut self, name: String, value: Value) {
        if self.graph.roots.len() >= self.max_nodes {
            self.graph.truncated |= value.is_container();
        } else if let Some(node) = self.node_for(value) {
            self.graph.roots.push(GraphRoot { name, node });
        }
    }

    /// Adds a holder's last entries, from the end.
    fn add_roots(&mut self, path: [usize; 2], prefix: &str) {
        let Some(holder) = Holder::at(self.machine, &path) else { return };
        let range = Span { start: None, count: 200 }.within(holder.len(self.machine));
        self.graph.truncated |= match &holder {
            Holder::Variables(_, _, variables) => {
                variables[..range.start].iter().any(|(_, value)| value.is_container())
            }
            _ => holds_container(&self.machine.state.stack()[..range.start]),
        };
        for (name, value) in holder.entries(self.machine, range).into_iter().rev() {
            self.add_root([prefix, &name].concat(), value);
        }
    }
}

impl Debugger {
    /// At most `max_nodes` containers, breadth first, each with its first `max_slots` entries.
    pub fn heap_graph(&self, max_nodes: usize, max_slots: usize) -> HeapGraph {
        let machine = self.machine();
        let mut builder =
            Builder { machine, graph: HeapGraph::default(), containers: Vec::new(), max_nodes };
        let innermost = machine.call_depth() as usize;
        builder.add_roots(STACK, "stack ");
        if innermost > CALLS_SHOWN {
            let [first, end] =
                [1, innermost + 1 - CALLS_SHOWN].map(|call| machine.frame(call).locals as usize);
            builder.graph.truncated |= holds_container(&machine.state.cells[first..end]);
        }
        for call in (1..=innermost).rev().take(CALLS_SHOWN).chain([0]) {
            let owner = machine.function_name(machine.frame(call).function) + ": ";
            for kind in [ARGUMENTS, LOCALS] {
                builder.add_roots([kind, call], if call == 0 { "" } else { &owner });
            }
        }
        builder.add_roots(GLOBALS, "");
        if let Some(Holder::Value(root)) = Holder::at(machine, &ROOT_CLASS)
            && machine.length(root) > Some(0)
        {
            builder.add_root("root".into(), root);
        }
        while let Some(&container) = builder.containers.get(builder.graph.nodes.len()) {
            let (holder, mut slots) = (Holder::Value(container), Vec::new());
            let length = holder.len(machine);
            for (name, value) in holder.entries(machine, Span::first(max_slots).within(length)) {
                let text = machine.heap().shortened(value, SLOT_CHARACTERS);
                slots.push(GraphSlot { name, text, node: builder.node_for(value) });
            }
            let (type_name, element_type) = (container.tag.name(), machine.element_type(container));
            builder.graph.nodes.push(GraphNode { type_name, element_type, length, slots });
        }
        builder.graph
    }
}
