//! What version 2 of the pack format adds.

mod conditions;
mod files;
mod findings;
mod keypads;
mod locks;
mod overrides;
mod random_games;
mod reach;
mod rules;
mod saves;
mod wording;

use super::*;

const PLAYER: &str = Interactables::PLAYER;

/// Kinds of object and items that most tests need, as fields of a pack.
const KIT: &str = r#"
  "items": { "key": { "size": [0.1, 0.1, 0.1] }, "coin": { "size": [0.1, 0.1, 0.1], "stack": 9 },
             "note": { "size": [0.1, 0.1, 0.1], "text": "It is 1871." } },
  "specs": [
    { "type": "chest", "tags": ["furniture"], "data": { "weight": 9, "wood": "oak" },
      "parts": [{ "id": "lid", "motion": { "kind": "hinge" }, "label": "prompt.lid" }],
      "containers": [{ "id": "inside", "access": "lid", "pickups": true,
                       "slots": [{ "pos": [0, 0, 0], "max": [1, 1, 1] }] }] },
    { "type": "button",
      "interactions": [{ "id": "push", "pos": [0, 0, 0], "action": { "do": "emit", "signal": "pushed" } }] },
    { "type": "pad", "keypads": [{ "id": "keys", "code": "1871", "pos": [0, 0, 0], "sets": "cracked" }] },
    { "type": "plant",
      "devices": [{ "id": "radio", "kind": "screen", "circuit": "hall", "channels": 3 }],
      "fuels": [{ "id": "logs", "kind": "wood", "capacity": 5 }],
      "burners": [{ "id": "fire", "pos": [0, 0, 0], "fuel": "logs", "rate": 0.01 }],
      "tanks": [{ "id": "water", "capacity": 10 }],
      "fixtures": [{ "id": "tap", "kind": "tap", "outlet": [0, 0, 0], "flow": 60 }],
      "damage": [{ "target": "self", "kind": "metal", "hp": 5 }] }]"#;

/// A version 2 pack of the kit and more fields.
fn read(fields: &str) -> Result<Pack, InteractError> {
    Pack::from_json(format!(r#"{{ "version": 2, {KIT}, {fields} }}"#))
}

#[track_caller]
fn start(fields: &str) -> Interactables {
    Interactables::from_pack(&read(fields).unwrap()).unwrap()
}

/// Uses an interaction as the player, and lets parts come to rest.
#[track_caller]
fn work(sim: &mut Interactables, interaction: &str) {
    sim.act(interaction).unwrap();
    sim.update(0.5).unwrap();
}

/// Drains the events, and returns the texts of the messages among them.
fn said(sim: &mut Interactables) -> Vec<String> {
    let text = |event| match event {
        InteractEvent::Message { text, .. } => Some(text),
        _ => None,
    };
    sim.drain_events().into_iter().filter_map(text).collect()
}

#[track_caller]
fn assert_has(text: impl std::fmt::Display, pieces: &[&str]) {
    let text = format!("{text:#}");
    assert!(pieces.iter().all(|piece| text.contains(piece)), "{pieces:?} are not in:\n{text}");
}

#[track_caller]
fn assert_problem(pack: Result<Pack, InteractError>, pieces: &[&str]) {
    assert_has(pack.expect_err(pieces[0]).problems().expect("problems"), pieces);
}
