//! From a weapons file as an editor saved it to strict JSON.

use std::iter::Peekable;
use std::str::Chars;

/// Decodes UTF-8 or UTF-16, and turns comments, trailing commas and odd spaces into plain spaces.
/// Everything else stays on its line.
pub(super) fn strict_json(bytes: &[u8]) -> Result<String, String> {
    let text = unicode(bytes)?.replace("\r\n", "\n").replace('\r', "\n");
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    let (mut json, mut rest) = (String::with_capacity(text.len()), text.chars().peekable());
    // Where the last two characters that count are.
    let mut latest = [None::<usize>; 2];
    while let Some(next) = rest.next() {
        if next == '/' && matches!(rest.peek(), Some('/' | '*')) {
            skip_comment(&mut rest, &mut json)?;
        } else if next.is_whitespace() {
            json.push(blank(next));
        } else {
            if let (']' | '}', [Some(before), Some(comma)]) = (next, latest)
                && json[comma..].starts_with(',')
                && !json[before..].starts_with(['[', '{', ','])
            {
                json.replace_range(comma..=comma, " ");
            }
            latest = [latest[1], Some(json.len())];
            json.push(next);
            if next == '"' {
                copy_string(&mut rest, &mut json);
            }
        }
    }
    latest[1].map(|_| json).ok_or_else(|| "it is empty; write `version` and `weapons`".to_owned())
}

fn unicode(bytes: &[u8]) -> Result<String, String> {
    // JSON starts with an ASCII character, so one byte of it in UTF-16 is zero.
    let unit = match bytes {
        [0xfe, 0xff, ..] | [0, ..] => u16::from_be_bytes,
        [0xff, 0xfe, ..] | [_, 0, ..] => u16::from_le_bytes,
        _ => {
            return str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
                let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
                format!("line {line} is not UTF-8; save the file as UTF-8")
            });
        }
    };
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    // A zero unit at the start is half of a UTF-32 character.
    let is_whole = bytes.len().is_multiple_of(2) && !units.iter().take(2).any(|&unit| unit == 0);
    let text = String::from_utf16(&units).ok().filter(|_| is_whole);
    text.ok_or_else(|| "it is neither UTF-8 nor UTF-16; save it as UTF-8".to_owned())
}

fn blank(character: char) -> char {
    if character == '\n' { '\n' } else { ' ' }
}

/// Goes past a comment whose first slash has been read.
fn skip_comment(rest: &mut Peekable<Chars<'_>>, json: &mut String) -> Result<(), String> {
    let (start, is_block) = (json.len(), rest.next() == Some('*'));
    json.push_str("  ");
    while let Some(next) = rest.next() {
        json.push(blank(next));
        if is_block && next == '*' && rest.next_if_eq(&'/').is_some() {
            json.push(' ');
            return Ok(());
        } else if !is_block && next == '\n' {
            break;
        }
    }
    if is_block {
        let line = json[..start].split('\n').count();
        return Err(format!("the comment that starts on line {line} never ends; close it with */"));
    }
    Ok(())
}

/// Copies a string whose opening quote has been read.
fn copy_string(rest: &mut Peekable<Chars<'_>>, json: &mut String) {
    while let Some(next) = rest.next() {
        json.push(next);
        match next {
            '"' => return,
            '\\' => json.extend(rest.next()),
            _ => {}
        }
    }
}
