//! Each limit on a run, at it and one past it.

use std::rc::Rc;

use cairn_vm::{Budget, ErrorKind, Limits, Machine, Options, Status, assemble};

const MIB: u64 = 1 << 20;

fn run(source: &str, limits: Limits) -> Machine {
    let program = assemble(&source.replace('|', "\n")).unwrap();
    let mut machine = Machine::new(Rc::new(program), Options { limits, ..Options::default() });
    machine.run(Budget::UNLIMITED);
    machine
}

/// Gives the machine that failed.
fn holds(program: impl Fn(u64) -> String, most: u64, limits: Limits, words: [&str; 2]) -> Machine {
    let at = run(&program(most), limits);
    assert_eq!((at.status(), at.error()), (Status::Finished, None));
    let past = run(&program(most + 1), limits);
    let error = past.error().expect("one past the limit");
    assert_eq!(error.kind, ErrorKind::Limit);
    assert!(words.iter().all(|word| error.message.contains(word)), "{}", error.message);
    past
}

#[test]
fn the_live_heap() {
    // Root takes 64 bytes, and the array 48 and 8 for each element.
    let (program, most) = (|length| format!("cbar {length}"), (256 * MIB - 64 - 48) / 8);
    assert_eq!(holds(program, most, Limits::default(), ["256 MiB", "--max-heap"]).steps(), 0);
}

#[test]
fn the_live_heap_counts_no_garbage() {
    let program = |count| {
        format!(
            "push_dict|push {count}|again:|cbar 9|discard|over|over|dup|rot|swap|set_index|sub 1|dup|if_true again"
        )
    };
    let limits = Limits { heap_bytes: 64 + 64 + 48 * 99 + 120, ..Limits::default() };
    holds(program, 100, limits, ["5000 bytes", "--max-heap"]);
}

#[test]
fn the_live_heap_counts_locals() {
    let program = |depth| {
        format!(
            "func f(n) {{|push_arg n|if_false end|push_arg n|sub 1|call f|end:|}}|push {depth}|call f"
        )
    };
    // The top level has one slot, and each call one; the third block of 256 does not fit.
    let limits = Limits { heap_bytes: 64 + 2 * 4096, ..Limits::default() };
    holds(program, 3 * 256 - 3, limits, ["the live heap", "--max-heap"]);
}

#[test]
fn the_data_stack() {
    let program = |count| format!("cbar {}|darr", count - 1);
    holds(program, 4_000_000, Limits::default(), ["4000000 values", "--max-stack"]);
    let program = |count| format!("push {}|again:|dup|sub 1|dup|if_true again", count - 2);
    let limits = Limits { stack_values: 1000, ..Limits::default() };
    assert_eq!(
        holds(program, 1000, limits, ["1000 values", "--max-stack"]).stack_texts().len(),
        1000
    );
}

#[test]
fn the_call_stack() {
    let program = |depth| {
        format!("func f(n) {{|push_arg n|sub 1|dup|if_false end|call f|end:|}}|push {depth}|call f")
    };
    let past = holds(program, 200_000, Limits::default(), ["200000 entries", "--max-calls"]);
    let error = past.error().unwrap();
    assert_eq!(error.calls.len() + error.omitted_calls, 200_000);
}

#[test]
fn the_call_stack_counts_classes_that_tail_calls_entered() {
    let program = |count| {
        format!(
            "loado class|dup|godown|save self|loado func {{|godown self|loado 1|sub|dup|loado 0|bigr\
             |callif down|}}|save down|loado {}|load down|call 1",
            count - 2
        )
    };
    let limits = Limits { call_entries: 50, ..Limits::default() };
    holds(program, 50, limits, ["50 entries", "--max-calls"]);
}

#[test]
fn steps() {
    let limits = Limits { steps: Some(100), ..Limits::default() };
    let past =
        holds(|count| "nop|".repeat(count as usize), 100, limits, ["100 steps", "--max-steps"]);
    assert_eq!(past.steps(), 100);
}

/// Leaves a string of so many bytes, which is 64 MiB or a little more or less.
fn long_string(bytes: u64) -> String {
    format!("push \"x\"|{}add \"xxxx\"|push 0|slice {bytes}", "dup|add|".repeat(26))
}

#[test]
fn the_text_of_one_value() {
    // Brackets and quotes take four bytes.
    let program = |bytes| format!("{}|carr 1|to_str|length", long_string(bytes - 4));
    holds(program, 64 * MIB, Limits::default(), ["64 MiB", "text of one value"]);
}

#[test]
fn the_output() {
    let program = |bytes| format!("write 1|{}|write", long_string(bytes - 1));
    let past = holds(program, 64 * MIB, Limits::default(), ["64 MiB", "cairn run"]);
    assert_eq!(past.output(), "1");
}
