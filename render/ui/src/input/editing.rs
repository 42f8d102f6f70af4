//! Editing the text of a text field.

use std::ops::Range;

use playhouse_math::Rect;
use playhouse_render::Text;
use unicode_segmentation::UnicodeSegmentation;

use super::Router;
use crate::state::{Action, Caret};
use crate::tree::Content;
use crate::{Role, Ui, UiEvent, UiKey, UiSound};

/// The most bytes that a field takes, however few clusters they make.
const MOST_BYTES: usize = 16_384;

/// The selected bytes. The game may have changed the text since the caret was placed.
pub(crate) fn selection(caret: &Caret, text: &str) -> Range<usize> {
    let [at, anchor] = [caret.at, caret.anchor].map(|it| text.floor_char_boundary(it));
    at.min(anchor)..at.max(anchor)
}

/// How far from the start of `text` the place before byte `at` is drawn.
pub(crate) fn offset_of(ui: &Ui, text: &str, at: usize) -> f32 {
    let before = &text[..text.floor_char_boundary(at)];
    ui.fonts.measure(&Text::new(before).font(ui.theme.font.clone())).width
}

fn boundaries(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    text.grapheme_indices(true).map(|(at, _)| at).chain([text.len()])
}

/// Where `key` takes a caret from `at`, if it moves carets.
fn moved(key: UiKey, text: &str, at: usize) -> Option<usize> {
    let words = || text.unicode_word_indices().map(|(start, word)| start..start + word.len());
    Some(match key {
        UiKey::Left => boundaries(text).rfind(|&it| it < at).unwrap_or(0),
        UiKey::Right => boundaries(text).find(|&it| it > at).unwrap_or(text.len()),
        UiKey::WordLeft => words().rfind(|word| word.start < at).map_or(0, |word| word.start),
        UiKey::WordRight => words().find(|word| word.end > at).map_or(text.len(), |word| word.end),
        UiKey::Home => 0,
        UiKey::End => text.len(),
        _ => return None,
    })
}

/// As much of `typed` as fits beside `kept`, on one line.
fn fitting(typed: &str, kept: [&str; 2], most_clusters: usize) -> String {
    let typed = &typed[..typed.floor_char_boundary(MOST_BYTES)];
    let line: String = typed.replace(['\n', '\t'], " ").replace(char::is_control, "");
    let ends: Vec<_> = boundaries(&line).collect();
    let fit = ends.partition_point(|&end| {
        let whole = [kept[0], &line[..end], kept[1]].concat();
        whole.len() <= MOST_BYTES && whole.graphemes(true).count() <= most_clusters
    });
    line[..ends[fit.saturating_sub(1)]].to_owned()
}

impl Router<'_> {
    /// The text of the field that has the focus.
    pub(super) fn edited(&self) -> Option<usize> {
        let (nodes, field) = (&self.ui.nodes, self.focused()?);
        let parts = (field..nodes[field].end).take_while(|_| nodes[field].role == Role::TextField);
        parts.into_iter().find(|&at| nodes[at].is_editable())
    }

    /// A field's text and limit, with its caret, which starts at the end.
    fn open_text(&mut self, at: usize) -> Option<(String, usize, Caret)> {
        let node = &self.ui.nodes[at];
        let Content::Editable(text, most) = &node.content else { return None };
        let (field, end) = (node.id, text.len());
        let caret = self.ui.state.caret.take().filter(|caret| caret.field == field);
        let fresh = || Caret { field, at: end, anchor: end, composing: String::new(), slide: 0.0 };
        let mut caret = caret.unwrap_or_else(fresh);
        [caret.at, caret.anchor] = [caret.at, caret.anchor].map(|it| text.floor_char_boundary(it));
        Some((text.clone(), *most, caret))
    }

    /// Gives an event to the text `at`, and says whether it took it.
    pub(super) fn edit(&mut self, at: usize, event: &UiEvent) -> bool {
        let Some((mut text, most, mut caret)) = self.open_text(at) else { return false };
        let (selected, mut used) = (selection(&caret, &text), true);
        let reaching = |key| match moved(key, &text, caret.at) {
            Some(to) if selected.is_empty() => to.min(caret.at)..to.max(caret.at),
            _ => selected.clone(),
        };
        let mut replaced = None;
        match event {
            UiEvent::Text(typed) => {
                caret.composing.clear();
                let kept = [&text[..selected.start], &text[selected.end..]];
                replaced = Some((selected.clone(), fitting(typed, kept, most)));
            }
            UiEvent::Composing(words) => caret.composing = fitting(words, ["", ""], 256),
            // The input method has the keys until it commits.
            UiEvent::Key(_) | UiEvent::Select(_) if !caret.composing.is_empty() => {}
            UiEvent::Key(UiKey::Backspace) => {
                replaced = Some((reaching(UiKey::Left), String::new()))
            }
            UiEvent::Key(UiKey::Delete) => replaced = Some((reaching(UiKey::Right), String::new())),
            UiEvent::Key(UiKey::Space) => {}
            UiEvent::Key(UiKey::SelectAll) => (caret.anchor, caret.at) = (0, text.len()),
            UiEvent::Key(UiKey::Copy | UiKey::Cut) if selected.is_empty() => {}
            UiEvent::Key(key @ (UiKey::Copy | UiKey::Cut)) => {
                self.output.copied = Some(text[selected.clone()].to_owned());
                replaced = (*key == UiKey::Cut).then(|| (selected.clone(), String::new()));
            }
            UiEvent::Key(UiKey::Accept) => {
                self.ui.state.actions.push((self.ui.nodes[at].group, Action::Submit));
                self.sound(UiSound::Accept);
            }
            &UiEvent::Key(key) if let Some(to) = moved(key, &text, caret.at) => {
                caret.at = match key {
                    UiKey::Left if !selected.is_empty() => selected.start,
                    UiKey::Right if !selected.is_empty() => selected.end,
                    _ => to,
                };
                caret.anchor = caret.at;
            }
            &UiEvent::Select(key) if let Some(to) = moved(key, &text, caret.at) => caret.at = to,
            _ => used = false,
        }
        if let Some((range, with)) = replaced {
            [caret.at, caret.anchor] = [range.start + with.len(); 2];
            text.replace_range(range, &with);
            self.ui.state.actions.push((self.ui.nodes[at].group, Action::Text(text.clone())));
            self.ui.nodes[at].content = Content::Editable(text, most);
        }
        self.ui.state.caret = Some(caret);
        used
    }

    /// Puts the caret `x` units into the text `at`.
    pub(super) fn put_caret(&mut self, at: usize, x: f32, starts_selection: bool) {
        let Some((text, _, mut caret)) = self.open_text(at) else { return };
        let (places, x) = (boundaries(&text).collect::<Vec<_>>(), x + caret.slide);
        let offset = |index: usize| offset_of(self.ui, &text, places[index]);
        let after = places.partition_point(|&it| offset_of(self.ui, &text, it) < x);
        let (before, after) = (after.saturating_sub(1), after.min(places.len() - 1));
        caret.at = places[if x - offset(before) < offset(after) - x { before } else { after }];
        if starts_selection {
            caret.anchor = caret.at;
        }
        self.ui.state.caret = Some(caret);
    }

    pub(super) fn keep_caret_in_view(&mut self) {
        let Some((at, (text, _, mut caret))) =
            self.edited().and_then(|at| Some((at, self.open_text(at)?)))
        else {
            // A field keeps its caret while its on-screen keyboard is up.
            self.ui.state.caret.take_if(|_| self.places.dialog == 0);
            return;
        };
        let rect = self.places.of[at].rect;
        let composing = offset_of(self.ui, &caret.composing, usize::MAX);
        let [x, end] = [caret.at, text.len()].map(|it| offset_of(self.ui, &text, it) + composing);
        let room = (rect.width - 2.0).max(0.0);
        caret.slide = caret.slide.min(end - room).min(x).max(x - room).max(0.0);
        self.ui.state.caret = Some(caret);
        let scale = self.ui.scale;
        self.output.typing_at = Some(Rect::from_corners(rect.min() * scale, rect.max() * scale));
    }
}
