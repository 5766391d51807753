//! Any bytes, as a bytecode file.
#![no_main]

use cairn_vm::Program;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    cairn_fuzz::check_loaded(bytes.len(), Program::from_file(bytes));
});
