//! `run` and `trace`.

use std::io::{BufRead, BufReader, Read, Write};

use expect_test::expect;
use serde_json::{Value, json};

use crate::Folder;

const ECHO: &str = "again: read_line\ndup\nif_false done\nprint\njump again\ndone:";

#[test]
fn a_program_reads_standard_input_and_writes_standard_output() {
    let folder = Folder::with_program(ECHO);
    assert_eq!(folder.feed("run p.cairn", "\u{FEFF}é\r\n\nlast").success(), "é\n\nlast\n");
    folder.feed("run p.cairn", b"ok\n\xFF\n").assert_says(2, "line 2 of standard input");
    assert_eq!(folder.feed("run -", "print 7\nread_line\nprint").success(), "7\nnull\n");
}

#[test]
fn the_stack_has_a_line_of_its_own() {
    let folder = Folder::with_program("write 1\npush \"a\"\npush 2");
    assert_eq!(folder.run("run p.cairn --stack").success(), "1\n\"a\" 2\n");
}

#[test]
fn json_is_one_result() {
    let result = |source: &str, status: i32| -> Value {
        let ran = Folder::with_program(source).feed("run p.cairn --json", "in\n");
        assert_eq!((ran.status, ran.stderr.as_str()), (status, ""));
        serde_json::from_str(&ran.stdout).unwrap()
    };
    let wanted = json!({"status": "finished", "steps": 3, "stack": ["\"a\""], "output": "in\n"});
    assert_eq!(result("read_line\nprint\npush \"a\"", 0), wanted);

    let failed = result("func f() {\n  div 0\n}\npush 1\ncall f", 1);
    let error = &failed["error"];
    assert_eq!(
        json!([failed["status"], error["kind"], error["line"], error["column"]]),
        json!(["error", "underflow", 2, 3])
    );
    assert!(error["calls"].as_array().unwrap().iter().any(|call| call["line"] == 5), "{error}");

    let unassembled = result("nop\n  pusj 1", 1);
    let error = &unassembled["error"];
    assert_eq!(
        json!([unassembled["steps"], error["kind"], error["line"], error["column"]]),
        json!([0, "syntax", 2, 3])
    );
}

#[test]
fn each_limit_can_be_set_and_names_its_option() {
    let nested_calls = "func f() {\ncall g\n}\nfunc g() {\n}\ncall f";
    for (source, option, enough, too_little) in [
        ("nop\nnop\nnop", "--max-steps", "3", "2"),
        ("push 1\npush 2\npush 3", "--max-stack", "3", "2"),
        (nested_calls, "--max-calls", "3", "1"),
        ("cbar 100_000", "--max-heap", "4MiB", "100_000"),
    ] {
        let folder = Folder::with_program(source);
        folder.run(&format!("run p.cairn {option} {enough}")).success();
        folder.run(&format!("run p.cairn {option} {too_little}")).assert_says(1, option);
    }
}

#[test]
fn a_prompt_arrives_before_the_input_is_read() {
    let folder = Folder::with_program("write \"name? \"\nread_line\nprint");
    let mut child = folder.command("run p.cairn").spawn().unwrap();
    let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut prompt = [0; 6];
    stdout.read_exact(&mut prompt).unwrap();
    assert_eq!(&prompt, b"name? ");
    // Standard input stays open: the program must end without waiting for more.
    stdin.write_all(b"Ada\n").unwrap();
    assert_eq!(std::io::read_to_string(stdout).unwrap(), "Ada\n");
    assert!(child.wait().unwrap().success());
}

#[test]
fn output_arrives_while_the_program_runs_on() {
    let folder = Folder::with_program("print 1\nagain: jump again");
    let mut child = folder.command("run p.cairn").spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(first.unwrap().unwrap(), "1");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let folder = Folder::with_program("again: print 1\njump again");
    for command in ["run p.cairn", "trace p.cairn"] {
        let mut child = folder.command(command).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn streamed_output_has_no_limit() {
    let mebibyte = "push \"x\"\n".to_owned() + &"dup\nadd\n".repeat(20);
    let folder = Folder::with_program(mebibyte + &"dup\nwrite\n".repeat(65));
    assert_eq!(folder.run("run p.cairn").success().len(), 65 << 20);
}

#[test]
fn a_source_runs_however_it_was_saved() {
    let source = "\u{FEFF}push \"é\"\r\nprint\r\n";
    let utf16: Vec<u8> = source.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [source.as_bytes(), &utf16] {
        assert_eq!(Folder::with_program(bytes).run("run p.cairn").success(), "é\n");
    }
    Folder::with_program(b"nop\nprint \"caf\xE9\"")
        .run("run p.cairn")
        .assert_says(2, "line 2 is not text");
}

#[test]
fn a_trace_has_one_line_for_each_step() {
    let folder = Folder::with_program(
        "func twice(x) {\n    push_arg x\n    mul 2\n}\nread_line\nto_num\ncall twice\nprint \"\x1B[2J\"",
    );
    expect![[r#"
        1     5:1     read_line              | "21"
        2     6:1     to_num                 | 21
        3     7:1     call twice             |
        4     2:5     push_arg x             | 21
        5     3:5     mul 2                  | 42
        6     8:1     push "\u{1b}[2J"       | 42 "\u{1b}[2J"
        7     8:1     print                  | 42  ; output "\u{1b}[2J\n"
    "#]]
    .assert_eq(&folder.feed("trace p.cairn", "21\n").success());
}

#[test]
fn a_trace_shortens_a_deep_stack_and_stops_at_an_error() {
    let ran = Folder::with_program("cbar 5000\ndup\ndarr\ndiv 0").run("trace p.cairn");
    ran.assert_says(1, "division_by_zero");
    assert_eq!(ran.stdout.lines().count(), 3);
    assert!(ran.stdout.len() < 500, "{}", ran.stdout);
}
