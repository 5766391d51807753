//! Variables: finding them by name, reading them, and listing them.

use super::view::shorten;
use crate::isa::Op;
use crate::program::{Dialect, Operand, Program};
use crate::runtime::{Tag, Value};
use crate::vm::Machine;
use crate::vm::code::Numbering;
use crate::vm::linker::unset_global;
use crate::vm::local_maps::LocalMaps;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Local,
    Argument,
    Attribute,
    Global,
}

const SCOPES: [(Scope, &str); 4] = [
    (Scope::Local, "local"),
    (Scope::Argument, "argument"),
    (Scope::Attribute, "attribute"),
    (Scope::Global, "global"),
];

impl Scope {
    /// Where an instruction stores, if it does.
    pub fn written_by(op: Op) -> Option<Self> {
        match op {
            Op::SetLocal | Op::SaveLocal => Some(Self::Local),
            Op::SetGlobal | Op::SaveGlobal => Some(Self::Global),
            Op::SaveAttribute | Op::CopyAttribute => Some(Self::Attribute),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Variable {
    pub scope: Scope,
    /// Its number in the compact dialect, and its name's in the object dialect.
    pub number: u32,
    /// The only function in which it has this name.
    function: Option<u32>,
}

impl Variable {
    /// All that `x`, `local x` or `global 3` may mean, in the order in which they hide one another.
    pub fn named(program: &Program, text: &str) -> Vec<Self> {
        let qualified = text.split_once(char::is_whitespace).and_then(|(word, name)| {
            let (scope, _) = SCOPES.iter().find(|(_, scope)| word.eq_ignore_ascii_case(scope))?;
            Some((Some(*scope), name.trim_start()))
        });
        let (wanted, name) = qualified.unwrap_or((None, text));
        let mut found = Vec::new();
        let mut add = |scope, number, function| {
            if wanted.is_none_or(|wanted| wanted == scope) {
                found.push(Self { scope, number, function });
            }
        };
        let number_in =
            |names: &[(u16, String)]| Some(names.iter().find(|(_, each)| each == name)?.0.into());
        if program.dialect == Dialect::Object {
            let number = program.strings.iter().position(|each| each == name).map(|at| at as u32);
            for (scope, _) in SCOPES {
                let is_stored = |number: &u32| {
                    let mut stores =
                        program.code.iter().filter(|each| each.operand == Operand::Name(*number));
                    stores.any(|each| Scope::written_by(each.op) == Some(scope))
                };
                number.filter(is_stored).inspect(|&number| add(scope, number, None));
            }
        } else if let (Some(scope), Ok(number)) = (wanted, name.parse::<u16>()) {
            add(scope, number.into(), None);
        } else {
            for (index, function) in (0..).zip(&program.functions) {
                number_in(&function.local_names)
                    .inspect(|&number| add(Scope::Local, number, Some(index)));
                let parameter = function.parameter_names.iter().position(|each| each == name);
                parameter.inspect(|&number| add(Scope::Argument, number as u32, Some(index)));
            }
            number_in(&program.global_names).inspect(|&number| add(Scope::Global, number, None));
        }
        found
    }

    pub fn belongs_to(self, function: u32) -> bool {
        self.function.is_none_or(|own| own == function)
    }

    /// Its value as the running call sees it.
    pub fn read(self, machine: &Machine) -> Option<Value> {
        self.read_in(machine, machine.call_depth() as usize)
    }

    pub fn read_in(self, machine: &Machine, call: usize) -> Option<Value> {
        let frame = Some(machine.frame(call)).filter(|frame| self.belongs_to(frame.function))?;
        match (self.scope, machine.program().dialect) {
            (Scope::Attribute, Dialect::Compact) => None,
            (Scope::Attribute, _) => machine
                .heap()
                .lookup(machine.class_of_scope(frame.scope), machine.code.name(self.number)),
            (Scope::Local | Scope::Global, Dialect::Compact) => {
                let (numbering, cells) = machine.numbered(self.scope, call);
                let found = match numbering.position(self.number as u16) {
                    Some(position) => Some(cells[position as usize]),
                    None => overflow(numbering, cells).and_then(|dict| {
                        machine.heap().lookup(dict, Value::int(self.number.into()))
                    }),
                };
                Some(found.unwrap_or(Value::NULL))
            }
            (Scope::Global, _) => machine.object_global(self.number),
            _ => {
                let variables = machine.variables(self.scope, call);
                Some(variables.iter().rfind(|(number, _)| *number == self.number)?.1)
            }
        }
    }
}

/// The dict of the variables that only computed numbers reach.
fn overflow(numbering: &Numbering, cells: &[Value]) -> Option<Value> {
    numbering.overflows.then(|| cells[numbering.numbers.len()]).filter(|dict| dict.tag == Tag::DICT)
}

impl Machine {
    pub(super) fn class_of_scope(&self, scope: u32) -> Value {
        Value::reference(Tag::CLASS, self.state.scopes[scope as usize].class)
    }

    pub(super) fn local_maps(&self, call: usize) -> LocalMaps {
        LocalMaps::at(self.program(), self.frame(call).function, self.frame(call).pc)
    }

    /// The compact dialect's locals or globals, and the cells from their first on.
    fn numbered(&self, scope: Scope, call: usize) -> (&Numbering, &[Value]) {
        let layout = &self.code.functions[self.frame(call).function as usize];
        let (numbering, first) = match scope {
            Scope::Global => (&self.code.global_numbers, self.code.globals.start),
            _ => (&layout.locals, self.frame(call).locals + layout.parameters),
        };
        (numbering, &self.state.cells[first as usize..])
    }

    fn object_global(&self, name: u32) -> Option<Value> {
        let value = self.state.cells[(self.code.globals.start + name) as usize];
        let is_unset = value.tag == Tag::ABSENT
            || (value.tag == Tag::FUNCTION
                && value.is(unset_global(&self.program().strings[name as usize])));
        (!is_unset).then_some(value)
    }

    /// A call's arguments or locals, or the globals, each with its number.
    pub(super) fn variables(&self, scope: Scope, call: usize) -> Vec<(u32, Value)> {
        let (frame, mut found) = (self.frame(call), Vec::new());
        let slots = self.state.cells[frame.locals as usize..].iter().copied();
        match (scope, self.program().dialect) {
            (Scope::Argument, _) => {
                found.extend(
                    (0..self.code.functions[frame.function as usize].parameters).zip(slots),
                );
            }
            (_, Dialect::Compact) => {
                let (numbering, cells) = self.numbered(scope, call);
                found.extend(
                    numbering
                        .numbers
                        .iter()
                        .zip(cells)
                        .map(|(&number, &value)| (number.into(), value)),
                );
                if let Some(dict) = overflow(numbering, cells) {
                    found.extend(
                        self.heap()
                            .table(dict)
                            .iter()
                            .map(|entry| (entry.key.bits as u32, entry.value)),
                    );
                }
            }
            (Scope::Global, _) => {
                let names = 0..self.program().strings.len() as u32;
                found.extend(names.filter_map(|name| Some((name, self.object_global(name)?))));
            }
            _ => found.extend(self.local_maps(call).names.into_iter().zip(slots)),
        }
        found
    }

    pub(super) fn variable_name(&self, scope: Scope, call: usize, number: u32) -> String {
        let program = self.program();
        let function = &program.functions[self.frame(call).function as usize];
        let names =
            if scope == Scope::Global { &program.global_names } else { &function.local_names };
        let name = match (scope, program.dialect) {
            (_, Dialect::Object) => program.strings.get(number as usize),
            (Scope::Argument, _) => function.parameter_names.get(number as usize),
            _ => names.iter().find(|(each, _)| u32::from(*each) == number).map(|(_, name)| name),
        };
        name.map_or_else(|| format!("{} {number}", SCOPES[scope as usize].1), |name| shorten(name))
    }
}
