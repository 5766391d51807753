//! Finds the `cairn` fences of a Markdown text.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

/// MkDocs nests Markdown under these marks, in what CommonMark takes for an indented code block.
const NESTING_MARKS: [&str; 4] = ["!!! ", "??? ", "???+ ", "=== "];
const MAX_NESTING: u32 = 8;

pub struct Fence {
    /// The opening fence's line, so the program's line n is line `line + n` of the text.
    pub line: u32,
    pub source: String,
}

/// Expects LF line ends.
pub fn fences(markdown: &str) -> Vec<Fence> {
    fences_from(markdown, 1, 0)
}

fn fences_from(markdown: &str, mut line: u32, nesting: u32) -> Vec<Fence> {
    let mut fences = Vec::new();
    let mut counted_to = 0;
    let mut events = Parser::new_ext(markdown, Options::ENABLE_FOOTNOTES).into_offset_iter();
    while let Some((event, range)) = events.next() {
        let Event::Start(Tag::CodeBlock(kind)) = event else { continue };
        line += markdown[counted_to..range.start].matches('\n').count() as u32;
        counted_to = range.start;
        let source: String =
            events
                .by_ref()
                .map_while(|(event, _)| {
                    if let Event::Text(text) = event { Some(text.into_string()) } else { None }
                })
                .collect();
        match kind {
            CodeBlockKind::Fenced(info) if names_cairn(&info) => {
                fences.push(Fence { line, source })
            }
            CodeBlockKind::Indented
                if nesting < MAX_NESTING && ends_in_nesting_mark(&markdown[..range.start]) =>
            {
                fences.extend(fences_from(&source, line, nesting + 1));
            }
            _ => {}
        }
    }
    fences
}

/// Generators add their own options after the language: `cairn,editable`, `cairn title="Sum"`, `{.cairn}`.
fn names_cairn(info: &str) -> bool {
    let mut words = info.split([' ', '\t', ',', '{', '}']).filter(|word| !word.is_empty());
    words.next().is_some_and(|word| word.trim_start_matches('.').eq_ignore_ascii_case("cairn"))
}

fn ends_in_nesting_mark(before: &str) -> bool {
    let last_line = before.trim_end().rsplit('\n').next().unwrap_or_default().trim_start();
    NESTING_MARKS.iter().any(|mark| last_line.starts_with(mark))
}
