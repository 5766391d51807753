//! Any text, through the assembler and the editor's services.
#![no_main]

use cairn_vm::{assemble, editor};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = &*String::from_utf8_lossy(bytes);
    let assembled = assemble(source);
    match &assembled {
        Ok(program) => assert_eq!(cairn_fuzz::check(program).to_file(), program.to_file()),
        Err(errors) => {
            assert!(!errors.is_empty());
            for error in errors {
                assert!(
                    source.get(error.span.clone()).is_some(),
                    "the span is not in the source: {error}"
                );
                assert_ne!(error.kind, cairn_vm::ErrorKind::Bytecode, "{error}");
            }
        }
    }
    let at = bytes.iter().map(|&byte| usize::from(byte)).sum::<usize>() % (bytes.len() + 2);
    editor::highlight(source, at / 2..at);
    editor::complete(source, at);
    editor::hover(source, assembled.as_ref().ok(), at);
    editor::definition(source, at);
    editor::indentation(source, at % 8);
});
