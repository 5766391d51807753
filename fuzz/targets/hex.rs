//! Any text, as pasted hex.
#![no_main]

use cairn_vm::bytecode::{format_hex, parse_hex};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    if let Err(error) = parse_hex(&text) {
        assert!(text.get(error.span.clone()).is_some(), "the span is not in the text: {error}");
    }
    assert_eq!(parse_hex(&format_hex(bytes)).as_deref(), Ok(bytes));
});
