//! Any bytes, as raw object code.
#![no_main]

use cairn_vm::{Dialect, Program};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    cairn_fuzz::check_loaded(bytes.len(), Program::from_raw(bytes, Dialect::Object));
});
