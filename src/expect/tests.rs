//! The conformance suite shows that true expectations pass. These show that false ones do not.

use super::*;

fn failures(source: &str) -> Vec<String> {
    let mismatches = check(source, Options::default());
    mismatches.iter().map(|mismatch| format!("{}: {}", mismatch.line, mismatch.message)).collect()
}

#[test]
fn each_kind_of_expectation_can_fail() {
    let source =
        "push 2\n; expect stack:\n; expect steps: 2\n; expect error: type\n; expect bytes: 40 03";
    let wanted = [
        "2: stack: wanted nothing, found 2",
        "3: steps: wanted 2, found 1",
        "4: error: wanted type, found no error",
        "5: bytes: wanted 40 03, found 40 02",
    ];
    assert_eq!(failures(source), wanted);
}

#[test]
fn all_of_the_output_must_match() {
    for (source, failure) in [
        (
            "print 1\nprint 3\n; expect: 1\n; expect: 2",
            r#"4: output line 2: wanted "2", found "3""#,
        ),
        (
            "print 1 ; expect: 1\nprint 2",
            r#"1: output line 2: wanted the end of the output, found "2""#,
        ),
        (
            "print \"1\\n\" ; expect: 1",
            r#"1: output line 2: wanted the end of the output, found """#,
        ),
        (
            "print 1 ; expect: 1\n; expect: 2",
            r#"2: output line 2: wanted "2", found the end of the output"#,
        ),
        (
            "print 1 ; expect:  1",
            r#"1: output line 1: wanted " 1", found "1"; spaces at either end count"#,
        ),
    ] {
        assert_eq!(failures(source), [failure]);
    }
}

#[test]
fn an_error_fails_unless_its_kind_is_expected() {
    assert!(failures("nop\nadd")[0].starts_with("2: wanted no error, found underflow ("));
    assert!(
        failures("add ; expect error: type")[0]
            .starts_with("1: error: wanted type, found underflow (")
    );
    let unassembled = failures("\nfrobnicate ; expect stack: 1");
    assert!(
        matches!(&unassembled[..], [only] if only.starts_with("2: wanted no error, found syntax ("))
    );
}

#[test]
fn a_misspelt_expectation_fails_and_prose_does_not() {
    assert!(failures("; expect stak: 1")[0].starts_with("1: `expect stak:` is no expectation"));
    assert_eq!(failures(";; Expect\u{A0}Stack : 1"), ["1: stack: wanted 1, found nothing"]);
    assert_eq!(failures("; Expected output: 1\n; expect the worst: 2\n; we expect: 3"), [""; 0]);
}

#[test]
fn input_lines_keep_their_spaces() {
    assert_eq!(input("; input:  a \r\n# input:\n; Input: a note\npush \"; input: b\""), " a \n\n");
}
