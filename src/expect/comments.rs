//! Finds the comments that are expectations or input.

use crate::syntax;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject<'a> {
    Input,
    Output,
    Stack,
    Steps,
    Error,
    Bytes,
    /// `expect word:`. Were it taken for prose, a misspelt expectation would always pass.
    Unknown(&'a str),
}

pub(super) struct Comment<'a> {
    pub line: u32,
    pub subject: Subject<'a>,
    /// What follows the colon and one space.
    pub text: &'a str,
}

pub(super) fn read(source: &str) -> impl Iterator<Item = Comment<'_>> {
    syntax::comments(source).filter_map(|(place, comment)| {
        let (heading, text) = comment.trim_start_matches([';', '#', '/']).split_once(':')?;
        let text = text.strip_prefix(char::is_whitespace).unwrap_or(text);
        Some(Comment { line: place.line, subject: subject(heading)?, text })
    })
}

fn subject(heading: &str) -> Option<Subject<'_>> {
    const NAMED: [(&str, Subject); 4] = [
        ("stack", Subject::Stack),
        ("steps", Subject::Steps),
        ("error", Subject::Error),
        ("bytes", Subject::Bytes),
    ];
    let mut words = heading.split_whitespace();
    match (words.next()?, words.next(), words.next()) {
        // Only in lower case, since people describe programs with "Input: a number".
        ("input", None, _) => Some(Subject::Input),
        (first, _, third) if !first.eq_ignore_ascii_case("expect") || third.is_some() => None,
        (_, None, _) => Some(Subject::Output),
        (_, Some(word), _) => {
            let named = NAMED.iter().find(|(name, _)| word.eq_ignore_ascii_case(name));
            Some(named.map_or(Subject::Unknown(word), |&(_, subject)| subject))
        }
    }
}
