//! What a widget says: keys, values and markup.

use std::collections::BTreeMap;
use std::fmt::Display;

use playhouse_render::Color;

/// What a widget says.
///
/// | made from | is |
/// |---|---|
/// | `&str` | a key of the [strings](crate::Interface::set_strings), or itself if they lack it |
/// | `String`, [`literal`](Self::literal) | shown just as it is |
/// | [`markup`](Self::markup) | a key too, but with tags even if the strings lack it |
///
/// The texts of the strings may have tags: `[b]`, `[i]` and `[color=gold]`, each closed by `[/]`.
/// Other brackets stay. What fills a `{place}` is never a key or markup, so a player's name is safe.
///
/// ```
/// use playhouse_ui::Phrase;
///
/// let greeting = Phrase::markup("Well met, [b]{name}[/]!").with("name", "[Ann]");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    text: String,
    kind: Kind,
    values: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Key,
    Literal,
    Markup,
}

/// A stretch of text in one style.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Span {
    pub text: String,
    pub style: SpanStyle,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SpanStyle {
    pub bold: bool,
    pub italic: bool,
    pub color: Option<Color>,
}

impl SpanStyle {
    fn opened_by(self, tag: &str) -> Option<Self> {
        Some(match tag {
            "b" => Self { bold: true, ..self },
            "i" => Self { italic: true, ..self },
            _ => Self { color: Some(Color::parse(tag.strip_prefix("color=")?).ok()?), ..self },
        })
    }
}

pub(crate) fn plain_text(spans: &[Span]) -> String {
    spans.iter().map(|span| span.text.as_str()).collect()
}

impl Phrase {
    /// The text that the strings have for `key`, or else `key`.
    pub fn new(key: &str) -> Self {
        Self { text: key.to_owned(), kind: Kind::Key, values: Vec::new() }
    }

    /// Text to show as it is.
    pub fn literal(text: impl Into<String>) -> Self {
        Self { text: text.into(), kind: Kind::Literal, values: Vec::new() }
    }

    /// Text with tags, which the strings may translate.
    pub fn markup(text: &str) -> Self {
        Self { kind: Kind::Markup, ..Self::new(text) }
    }

    /// Puts `value` wherever the text has `{name}`.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        self.values.push((name.to_owned(), value.to_string()));
        self
    }

    /// What stays the same when the language or a value changes.
    pub(crate) fn key(&self) -> &str {
        &self.text
    }

    pub(crate) fn spans(&self, strings: &BTreeMap<String, String>) -> Vec<Span> {
        let translated = strings.get(&self.text).filter(|_| self.kind != Kind::Literal);
        let has_tags = translated.is_some() || self.kind == Kind::Markup;
        let mut rest = translated.unwrap_or(&self.text).as_str();
        let (mut spans, mut span, mut outer) = (Vec::new(), Span::default(), Vec::new());
        while let Some(at) = rest.find(['[', '{']) {
            span.text.push_str(&rest[..at]);
            let (opener, after) = rest[at..].split_at(1);
            // The search ends at the next bracket of any kind, which keeps the whole linear.
            let (word, tail) =
                after.split_at(after.find(['[', ']', '{', '}']).unwrap_or(after.len()));
            let is_tag = has_tags && opener == "[" && tail.starts_with(']');
            let restyled = match word {
                _ if !is_tag => None,
                "/" => outer.pop(),
                _ => span.style.opened_by(word).inspect(|_| outer.push(span.style)),
            };
            let value = self.values.iter().rfind(|(name, _)| name == word);
            rest = match (restyled, value.filter(|_| opener == "{" && tail.starts_with('}'))) {
                (Some(style), _) => {
                    spans.push(std::mem::replace(&mut span, Span { text: String::new(), style }));
                    &tail[1..]
                }
                (None, Some((_, value))) => {
                    span.text.push_str(value);
                    &tail[1..]
                }
                (None, None) => {
                    span.text.push_str(opener);
                    after
                }
            };
        }
        span.text.push_str(rest);
        spans.push(span);
        spans.retain(|span| !span.text.is_empty());
        spans
    }
}

impl From<&str> for Phrase {
    fn from(key: &str) -> Self {
        Self::new(key)
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self::literal(text)
    }
}

impl From<&String> for Phrase {
    fn from(text: &String) -> Self {
        Self::literal(text)
    }
}
