//! Texts by locale.

use std::collections::BTreeMap;

use crate::StringTable;

/// The locales that have built-in texts.
pub const BUILT_IN_LOCALES: &[&str] = &["en", "pt-BR"];

/// Each key, with its text in each of [`BUILT_IN_LOCALES`].
const BUILT_IN: &[(&str, [&str; 2])] = &[
    ("prompt.open", ["Open {name}", "Abrir {name}"]),
    ("prompt.close", ["Close {name}", "Fechar {name}"]),
    ("prompt.turn_on", ["Turn on {name}", "Ligar {name}"]),
    ("prompt.turn_on.verb", ["Turn on", "Ligar"]),
    ("prompt.turn_off", ["Turn off {name}", "Desligar {name}"]),
    ("prompt.turn_off.verb", ["Turn off", "Desligar"]),
    ("prompt.take", ["Take {name}", "Pegar {name}"]),
    ("prompt.sit", ["Sit", "Sentar"]),
    ("prompt.lie_down", ["Lie down", "Deitar"]),
    ("prompt.lie_down.verb", ["Lie down", "Deitar"]),
    ("prompt.get_up", ["Get up", "Levantar"]),
    ("prompt.get_up.verb", ["Get up", "Levantar"]),
    ("prompt.light", ["Light {name}", "Acender {name}"]),
    ("prompt.change_channel", ["Change channel", "Trocar canal"]),
    ("prompt.read", ["Read {name}", "Ler {name}"]),
    ("prompt.flush", ["Flush {name}", "Dar descarga"]),
    ("prompt.open_valve", ["Open valve", "Abrir registro"]),
    ("prompt.close_valve", ["Close valve", "Fechar registro"]),
    ("prompt.breaker_on", ["Switch on {circuit}", "Ligar {circuit}"]),
    ("prompt.breaker_on.verb", ["Switch on", "Ligar"]),
    ("prompt.breaker_off", ["Switch off {circuit}", "Desligar {circuit}"]),
    ("prompt.breaker_off.verb", ["Switch off", "Desligar"]),
    ("something", ["something", "algo"]),
    ("no_power", ["No power", "Sem energia"]),
    ("no_gas", ["No gas", "Sem gás"]),
    ("no_water", ["No water", "Sem água"]),
    ("locked", ["Locked", "Trancado"]),
    ("empty", ["Empty", "Vazio"]),
    ("full", ["Full", "Cheio"]),
    ("requires_open", ["Open it first", "Abra primeiro"]),
    ("already_lit", ["Already lit", "Já está aceso"]),
    ("needs_ignition", ["Needs lighting", "Precisa acender"]),
    ("turn_on_first", ["Turn it on first", "Ligue primeiro"]),
    ("not_pickable", ["Cannot be taken", "Não dá para pegar"]),
    ("occupied", ["Occupied", "Ocupado"]),
    ("prompt.pick_up", ["Pick up {name}", "Pegar {name}"]),
    ("prompt.put", ["Put {name} here", "Guardar {name} aqui"]),
    ("too_heavy", ["Too heavy", "Pesado demais"]),
    ("no_room", ["No room", "Sem espaço"]),
    ("hint.drop", ["Drop", "Largar"]),
    ("hint.throw", ["Throw", "Arremessar"]),
    ("hint.turn", ["Turn", "Girar"]),
    ("hint.hold", ["Hold", "Segurar"]),
    ("hint.stow", ["Put away", "Guardar"]),
    ("hint.read", ["Read", "Ler"]),
    ("hint.next", ["Next", "Próximo"]),
    ("hint.close", ["Close", "Fechar"]),
    ("hint.press", ["Press", "Apertar"]),
    ("prompt.use", ["Use {name}", "Usar {name}"]),
    ("prompt.press", ["Press {key}", "Apertar {key}"]),
    ("prompt.clear", ["Clear", "Limpar"]),
    ("unmet", ["Not yet", "Ainda não"]),
    ("wrong_code", ["Wrong code", "Código errado"]),
];

/// The best of `available` for a language tag such as `pt_br` or `en-GB.UTF-8`: the same tag, or
/// else the first of the same language, or else `en`.
pub fn pick_locale<'a>(wanted: &str, available: impl IntoIterator<Item = &'a str>) -> &'a str {
    let tidy =
        |tag: &str| tag.split(['.', '@']).next().unwrap_or("").replace('_', "-").to_lowercase();
    let wanted = tidy(wanted);
    let closeness = |tag: &'a str| match tidy(tag) {
        same if same == wanted => Some((0, tag)),
        other => (other.split('-').next() == wanted.split('-').next()).then_some((1, tag)),
    };
    available.into_iter().filter_map(closeness).min_by_key(|found| found.0).map_or("en", |f| f.1)
}

/// Every text of a locale: those of `extra` over the built-in ones, over the same two in English.
pub fn resolve_strings(locale: &str, extra: &BTreeMap<String, StringTable>) -> StringTable {
    let mut table = StringTable::new();
    for locale in ["en", locale] {
        let tag = pick_locale(locale, BUILT_IN_LOCALES.iter().copied());
        let column = BUILT_IN_LOCALES.iter().position(|&known| known == tag).unwrap_or(0);
        if column > 0 || table.is_empty() {
            overlay(&mut table, BUILT_IN.iter().map(|(key, texts)| (*key, texts[column])));
        }
        let tag = pick_locale(locale, extra.keys().map(String::as_str));
        let fell_back = tag == "en" && locale != "en";
        if let Some(texts) = extra.get(tag).filter(|_| !fell_back) {
            overlay(&mut table, texts.iter().map(|(key, text)| (key.as_str(), text.as_str())));
        }
    }
    table
}

/// A prompt that is replaced takes its verb and noun with it, so that languages never mix.
fn overlay<'a>(table: &mut StringTable, texts: impl Iterator<Item = (&'a str, &'a str)> + Clone) {
    for (key, _) in texts.clone().filter(|(key, _)| !key.is_empty()) {
        table.remove(&format!("{key}.verb"));
        table.remove(&format!("{key}.object"));
    }
    table.extend(texts.map(|(key, text)| (key.to_owned(), text.to_owned())));
}

/// Replaces each `{key}` in `template` with its value. Other braces stay, and what is inserted is
/// never looked at again.
pub fn format_text(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        let filled = piece.split_once('}').and_then(|(key, rest)| {
            values.iter().find(|(name, _)| *name == key).map(|(_, value)| [*value, rest])
        });
        text.extend(filled.unwrap_or(["{", piece]));
    }
    text
}

/// `gas_bottle`, `gas-bottle` and `gasBottle` all become `gas bottle`.
pub(crate) fn humanize(id: &str) -> String {
    let (mut text, mut after_lower) = (String::with_capacity(id.len()), false);
    for c in id.chars() {
        if after_lower && c.is_uppercase() {
            text.push(' ');
            text.extend(c.to_lowercase());
        } else {
            text.push(if matches!(c, '_' | '-' | '.') { ' ' } else { c });
        }
        after_lower = c.is_lowercase();
    }
    text
}
