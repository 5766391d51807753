//! Number and string literals, read and written.

use std::fmt::Write;

use crate::program::Number;

/// The one NaN that literals give, so that bytes are the same on every platform.
pub(crate) const NAN: f64 = f64::from_bits(0x7FF8_0000_0000_0000);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumberFault {
    Malformed,
    IntOutOfRange,
    FloatOutOfRange,
}

/// The value of `text` if all of it is one number literal. `true`, `false` and `null` are none.
pub fn parse_number(text: &str) -> Option<Number> {
    read_number(text).ok()
}

pub(crate) fn read_number(text: &str) -> Result<Number, NumberFault> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let negative = text.starts_with('-');
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', b'b' | b'B', digits @ ..] => (2, digits),
        digits => (10, digits),
    };
    if digits.is_empty() || count_digits(digits, radix) < digits.len() {
        return read_float(unsigned)
            .map(|x| Number::Float(if negative && !x.is_nan() { -x } else { x }));
    }
    let magnitude = digits
        .iter()
        .filter_map(|&digit| char::from(digit).to_digit(radix))
        .try_fold(0u64, |sum, digit| sum.checked_mul(radix.into())?.checked_add(digit.into()));
    let is_bit_pattern = radix != 10 && unsigned.len() == text.len();
    let value = magnitude.and_then(|magnitude| match (is_bit_pattern, negative) {
        (true, _) => Some(magnitude as i64),
        (_, true) => 0i64.checked_sub_unsigned(magnitude),
        (_, false) => i64::try_from(magnitude).ok(),
    });
    value.map(Number::Int).ok_or(NumberFault::IntOutOfRange)
}

/// The length of the leading digits, among which underscores may stand.
fn count_digits(text: &[u8], radix: u32) -> usize {
    let mut length = 0;
    for (at, &byte) in text.iter().enumerate() {
        if char::from(byte).is_digit(radix) {
            length = at + 1;
        } else if byte != b'_' || length == 0 {
            break;
        }
    }
    length
}

fn read_float(unsigned: &str) -> Result<f64, NumberFault> {
    if unsigned.eq_ignore_ascii_case("inf") {
        return Ok(f64::INFINITY);
    }
    if unsigned.eq_ignore_ascii_case("nan") {
        return Ok(NAN);
    }
    // Rust's parser takes more than a literal may be: `infinity`, a second sign.
    let well_formed = unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && unsigned
            .split(['.', 'e', 'E', '+', '-'])
            .all(|run| count_digits(run.as_bytes(), 10) == run.len());
    match unsigned.replace('_', "").parse::<f64>() {
        Ok(x) if well_formed && x.is_finite() => Ok(x),
        Ok(_) if well_formed => Err(NumberFault::FloatOutOfRange),
        _ => Err(NumberFault::Malformed),
    }
}

/// Appends `text` in double quotes, escaped so that the assembler reads it back.
pub fn write_string_literal(out: &mut String, text: &str) {
    out.push('"');
    for character in text.chars() {
        match character {
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            '\\' => out.push_str("\\\\"),
            '"' => out.push_str("\\\""),
            _ if character.is_control() => _ = write!(out, "\\u{{{:x}}}", u32::from(character)),
            _ => out.push(character),
        }
    }
    out.push('"');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_form_of_number() {
        for (text, value) in
            [("-12", -12), ("+3", 3), ("1_000", 1000), ("0xff", 255), ("-0b101", -5), ("007", 7)]
        {
            assert_eq!(parse_number(text), Some(Number::Int(value)), "{text}");
        }
        assert_eq!(parse_number("0xFFFFFFFFFFFFFFFF"), Some(Number::Int(-1)));
        assert_eq!(parse_number("-9223372036854775808"), Some(Number::Int(i64::MIN)));
        for (text, value) in
            [(".5", 0.5), ("2e-3", 0.002), ("1_0.2_5", 10.25), ("-INF", f64::NEG_INFINITY)]
        {
            assert_eq!(parse_number(text), Some(Number::Float(value)), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_no_number() {
        let malformed = [
            "", "-", ".", "_1", "1_", "1._5", "0x", "0b2", "1e", "--1", "+-1.5", "infinity",
            "true", "1 ",
        ];
        let out_of_range =
            ["1e999", "9223372036854775808", "-0xFFFFFFFFFFFFFFFF", "0x1_0000_0000_0000_0000"];
        for text in malformed.into_iter().chain(out_of_range) {
            assert_eq!(parse_number(text), None, "{text}");
        }
    }
}
