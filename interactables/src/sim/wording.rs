//! Literal labels, and finding the verb of a prompt in any word order.

/// Whether a text looks like a string key, such as `prompt.door`, and not like words to show.
pub(crate) fn is_key(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_lowercase())
        && !text.ends_with('.')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-'))
}

/// The half of a literal label such as `Raise the bar|Lower the bar` that suits a state.
pub(super) fn literal<'a>(label: &'a str, state: &str) -> &'a str {
    let is_second = matches!(state, ".open" | ".on");
    label
        .split_once('|')
        .map_or(label, |(first, second)| if is_second { second } else { first })
        .trim()
}

/// A prompt, and its two halves.
pub(super) struct Phrase {
    pub label: String,
    pub verb: String,
    /// Empty if the prompt is all verb.
    pub noun: String,
}

impl Phrase {
    /// The verb is what is given, or what stands in square brackets, or what the given noun or an
    /// opening `{name}` leaves, or else the first word. The noun is what is given, or the rest.
    pub(super) fn new(template: &str, verb: Option<&str>, noun: Option<&str>) -> Self {
        let (mut label, mut marked, mut unmarked) = (String::new(), Vec::new(), Vec::new());
        let mut left = template;
        while let Some((before, (inside, after))) =
            left.split_once('[').and_then(|(before, rest)| Some((before, rest.split_once(']')?)))
        {
            label.extend([before, inside]);
            marked.extend(inside.split_whitespace());
            unmarked.extend(before.split_whitespace());
            left = after;
        }
        label.push_str(left);
        unmarked.extend(left.split_whitespace());
        let opening = ["{name}", "{circuit}"].into_iter().find(|name| label.starts_with(name));
        let verb = match (verb, noun.or(opening)) {
            (Some(verb), _) => verb.to_owned(),
            _ if !marked.is_empty() => marked.join(" "),
            (_, Some(noun)) if label.contains(noun) && label != noun => without(&label, noun),
            _ => label.split_whitespace().next().unwrap_or("").to_owned(),
        };
        let rest = || if marked.is_empty() { without(&label, &verb) } else { unmarked.join(" ") };
        Self { noun: noun.map_or_else(rest, str::to_owned), label, verb }
    }

    /// As version 1 splits a prompt, which takes the verb to come first.
    pub(super) fn verb_first(label: String, verb: Option<String>, noun: Option<String>) -> Self {
        let (first, rest) = label.trim().split_once(' ').unwrap_or((label.trim(), ""));
        let verb = verb.unwrap_or_else(|| first.to_owned());
        let after_verb = label.strip_prefix(&verb).filter(|r| r.is_empty() || r.starts_with(' '));
        let noun = noun.unwrap_or_else(|| after_verb.unwrap_or(rest).trim().to_owned());
        Self { label, verb, noun }
    }

    pub(super) fn filled(self, fill: impl Fn(&str) -> String) -> Self {
        Self { label: fill(&self.label), verb: fill(&self.verb), noun: fill(&self.noun) }
    }
}

/// A text without a piece of it, or without each word of a piece that it splits.
fn without(text: &str, piece: &str) -> String {
    let mut words: Vec<_> = text.split_whitespace().collect();
    let mut parts = piece.split_whitespace();
    if !parts.clone().all(|part| words.contains(&part)) {
        // Some languages put no spaces between words.
        return text.replacen(piece, "", 1).trim().to_owned();
    }
    let mut next = parts.next();
    words.retain(|&word| {
        let is_part = next == Some(word);
        if is_part {
            next = parts.next();
        }
        !is_part
    });
    words.join(" ")
}
