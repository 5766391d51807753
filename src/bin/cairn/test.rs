//! `cairn test`: finds programs, and holds each to its expectations.

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};

use cairn_vm::{Options, bytecode, expect};
use walkdir::{DirEntry, WalkDir};

use crate::markdown::{self, Fence};
use crate::{Failure, Outcome, load, report};

pub fn run(paths: &[PathBuf], options: Options) -> Outcome {
    let (mut passed, mut failed) = (0, 0);
    let mut unreadable = false;
    // The exit status is the verdict, so a reader that has gone away must not end the run as a success.
    let say = |line: String| _ = writeln!(stdout(), "{}", report::escape(&line));
    for file in paths.iter().flat_map(|path| files_in(path)) {
        let Ok((name, programs)) =
            file.and_then(|file| Ok((load::name_of(&file), programs_in(&file)?)))
        else {
            unreadable = true;
            failed += 1;
            continue;
        };
        for Fence { line, source } in programs {
            let mismatches = expect::check(&source, options);
            *(if mismatches.is_empty() { &mut passed } else { &mut failed }) += 1;
            for mismatch in mismatches {
                say(format!("{name}:{}: {}", line + mismatch.line, mismatch.message));
            }
        }
    }
    if passed + failed == 0 {
        report::error("found no program: no .cairn file, and no `cairn` fence in a Markdown file");
    }
    say(format!("{passed} passed, {failed} failed"));
    match (passed, failed) {
        _ if unreadable => Err(Failure::Usage),
        (1.., 0) => Ok(()),
        _ => Err(Failure::Program),
    }
}

/// A file that is named outright is tested whatever its extension.
fn files_in(path: &Path) -> Vec<Outcome<PathBuf>> {
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let is_searched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules")
    };
    let holds_programs = |path: &Path| {
        (load::has_extension(path, "cairn") || load::is_markdown(path)) && path.is_file()
    };
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_searched);
    entries
        .map(|entry| {
            entry.map(DirEntry::into_path).map_err(|error| Failure::usage(&error.to_string()))
        })
        .filter(|path| path.as_ref().map_or(true, |path| holds_programs(path)))
        .collect()
}

fn programs_in(file: &Path) -> Outcome<Vec<Fence>> {
    let (name, bytes) = (load::name_of(file), load::read(file)?);
    if bytecode::is_file(&bytes) {
        return Err(Failure::usage(&format!(
            "{name} is bytecode, which keeps no expectations; test its source"
        )));
    }
    let text = load::text_of(&name, &bytes)?;
    Ok(if load::is_markdown(file) {
        markdown::fences(&text)
    } else {
        vec![Fence { line: 0, source: text }]
    })
}
