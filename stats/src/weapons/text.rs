//! From a weapons file as an editor saved it to strict JSON.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

/// JSON with comments and trailing commas, and no other liberty.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// The file's tokens without its trailing commas, each on its own line and column, for serde_json.
///
/// jsonc-parser's own deserializer will not do: it refuses a trailing comma in an enum, such as
/// `{ "damage": 5, }`, and reads `-0` as `0`.
pub(super) fn strict_json(bytes: &[u8]) -> Result<String, String> {
    let text = decode(bytes)?;
    let with_tokens = CollectOptions { tokens: true, ..CollectOptions::default() };
    let tokens = parse_to_ast(&text, &with_tokens, &SYNTAX).map_err(explain)?.tokens;
    let tokens = tokens.filter(|tokens| !tokens.is_empty());
    let tokens = tokens.ok_or("it is empty; write `version` and `weapons`")?;

    let (mut json, mut end) = (String::with_capacity(text.len()), 0);
    for (index, token) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1).map(|next| &next.token);
        if token.token == Token::Comma
            && matches!(next, Some(Token::CloseBrace | Token::CloseBracket))
        {
            continue;
        }
        json.extend(text[end..token.range.start].chars().map(|c| if c == '\n' { c } else { ' ' }));
        end = token.range.end;
        json.push_str(&text[token.range.start..end]);
    }
    Ok(json)
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    // A byte-order mark overrides this. JSON starts with an ASCII character, which in UTF-16 has
    // one zero byte.
    let unmarked = match bytes {
        [0, ..] => UTF_16BE,
        [_, 0, ..] => UTF_16LE,
        _ => UTF_8,
    };
    let (text, encoding, is_damaged) = unmarked.decode(bytes);
    if is_damaged && encoding == UTF_8 {
        let line = bytes[..Encoding::utf8_valid_up_to(bytes)].split(|&byte| byte == b'\n').count();
        return Err(format!("line {line} is not UTF-8; save the file as UTF-8"));
    }
    // Some tools add a second mark, or pad the end.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    // UTF-32 read as UTF-16 has a zero beside its first character.
    if is_damaged || text.chars().take(2).any(|character| character == '\0') {
        return Err("it is neither UTF-8 nor UTF-16 text; save it as UTF-8".to_owned());
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn explain(error: ParseError) -> String {
    let line = error.line_display();
    match error.kind() {
        ParseErrorKind::UnterminatedCommentBlock => {
            format!("the comment that starts on line {line} never ends; close it with */")
        }
        ParseErrorKind::NestingDepthExceeded => {
            format!("not valid JSON: recursion limit exceeded on line {line}")
        }
        _ => format!("not valid JSON: {error}"),
    }
}
