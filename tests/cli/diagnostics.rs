//! What errors and warnings look like, and `check`.

use expect_test::expect;

use crate::Folder;

#[test]
fn a_run_time_error_shows_its_line_and_calls() {
    let source = "func inner(x) {\n    push_arg x\n    div 0\n}\nfunc outer() {\n    push 1\n    call inner\n}\nprint 1\ncall outer";
    let ran = Folder::with_program(source).run("run p.cairn");
    assert_eq!((ran.status, ran.stdout.as_str()), (1, "1\n"));
    expect![[r#"
        error[division_by_zero]: `div` wants a divisor other than zero, but found the int 0
         --> p.cairn:3:5
          |
        3 |     div 0
          |     ^^^
          |
          = note: the stack, top last: 1
          = note: in `inner`, called at p.cairn:7:5
          = note: in `outer`, called at p.cairn:10:1
    "#]]
    .assert_eq(&ran.stderr);
}

#[test]
fn check_reports_every_error_of_every_program_and_runs_nothing() {
    let folder = Folder::with_program("pusj 1\n終: jump nowhere").with("good.cairn", "print 1");
    assert_eq!(folder.run("check good.cairn").success(), "");
    let ran = folder.run("check p.cairn good.cairn");
    assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
    expect![[r#"
        error[syntax]: unknown instruction `pusj`; did you mean `push`?
         --> p.cairn:1:1
          |
        1 | pusj 1
          | ^^^^

        error[syntax]: there is no label `nowhere` at the top level
         --> p.cairn:2:9
          |
        2 | 終: jump nowhere
          |          ^^^^^^^

    "#]]
    .assert_eq(&ran.stderr);
    folder.run("check missing.cairn p.cairn").assert_says(2, "pusj");
}

#[test]
fn warnings_fail_only_when_denied() {
    let folder = Folder::with_program("push 1\nadd");
    folder.run("check p.cairn").assert_says(0, "warning");
    folder.run("check p.cairn --deny-warnings").assert_says(1, "p.cairn:2:1");
}

#[test]
fn a_programs_control_characters_never_reach_the_terminal() {
    for source in ["fail \"\x1B[2J\u{9B}\x07\\n\\r\" ; \x1B]0;title\x07", "\x1B[31m\u{9B}"] {
        let folder = Folder::with_program(source);
        for command in ["run p.cairn", "trace p.cairn", "test p.cairn"] {
            let ran = folder.run(command);
            assert_eq!(ran.status, 1);
            let text = ran.stdout + &ran.stderr;
            assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
        }
    }
}

#[test]
fn colour_can_be_forced_and_no_color_wins() {
    let folder = Folder::with_program("add");
    let coloured = |variables: &[&str]| {
        let output =
            folder.command("run p.cairn").envs(variables.iter().map(|name| (name, "1"))).output();
        output.unwrap().stderr.contains(&0x1B)
    };
    let settings: [&[&str]; 3] = [&[], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]];
    assert_eq!(settings.map(coloured), [false, true, false]);
}

#[test]
fn a_flood_of_errors_or_a_huge_line_is_cut_short() {
    for source in
        ["pusj\n".repeat(5000), format!("push \"{}", "é".repeat(100_000)), "x".repeat(100_000)]
    {
        let ran = Folder::with_program(source).run("check p.cairn");
        assert!(ran.status == 1 && ran.stderr.len() < 20_000, "{} bytes", ran.stderr.len());
    }
}

#[test]
fn a_deep_recursion_is_summarised() {
    let ran = Folder::with_program("func f() {\ncall f\n}\ncall f").run("run p.cairn");
    ran.assert_says(1, "in `f`, called at p.cairn:2:1 (10 times)");
    ran.assert_says(1, "more calls");
    assert!(
        ran.stderr.ends_with("called at p.cairn:4:1\n") && ran.stderr.lines().count() < 15,
        "{ran:?}"
    );
}
