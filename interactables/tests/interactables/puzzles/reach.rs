use super::*;

/// `won` is set by taking the coin.
fn game(fields: &str) -> Pack {
    let win = r#"{ "id": "win", "on": { "picked": "coin" }, "then": [{ "set": "won" }] }"#;
    let fields = if fields.contains("RULES") {
        fields.to_owned()
    } else {
        format!(r#"{fields}, "rules": [RULES]"#)
    };
    read(&fields.replace("RULES", win)).unwrap()
}

fn chest(id: &str, item: &str, more: &str) -> String {
    format!(
        r#"{{ "id": "{id}", "type": "chest", "contents": {{ "inside": [{{ "type": "{item}" }}] }}, {more} }}"#
    )
}

const KEYED: &str = r#""locks": { "lid": { "key": "key", "consume": true } }"#;

/// Plays a plan in steps of a hundredth of a second, and says whether it sets the flag.
pub(super) fn plays(pack: &Pack, plan: &[PlanStep], flag: &str) -> Result<bool, InteractError> {
    let mut sim = Interactables::from_pack(pack)?;
    for step in plan {
        match step {
            PlanStep::Wait(seconds) => {
                (0..(seconds * 100.0).round() as u32).try_for_each(|_| sim.update(0.01))?
            }
            PlanStep::Use(interaction) => _ = sim.act(interaction)?,
            step => step.play(&mut sim)?,
        }
    }
    Ok(sim.flag(flag))
}

#[track_caller]
fn solved(pack: &Pack, flag: &str) -> ReachReport {
    let report = pack.reach(flag).unwrap();
    let Reach::Plan(plan) = &report.answer else { panic!("{report}") };
    assert!(plays(pack, plan, flag).unwrap(), "{report}");
    report
}

#[track_caller]
fn assert_blocked(pack: &Pack, pieces: &[&str]) {
    let report = pack.reach("won").unwrap();
    assert!(matches!(report.answer, Reach::Blocked(_)), "{report}");
    assert_has(report, pieces);
}

#[test]
fn the_way_out_of_the_lodge_is_found_with_what_it_assumes() -> Test {
    let pack = Pack::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/lodge.json"))?;
    let steps = [
        "destroy cabinet:self",
        "read the note",
        "enter 1871 at gate_pad:pad",
        "the game sets escaped",
    ];
    let report = solved(&pack, "escaped");
    assert_has(&report, &steps);
    assert_has(&report, &["Assumed:", "a way to destroy cabinet:self", "its room's condition"]);

    let hurried = pack.reach_within("escaped", 5)?;
    assert_eq!((&hurried.answer, hurried.moves_tried), (&Reach::GaveUp, 5));
    assert_has(hurried, &["Gave up", "after 5 moves"]);
    assert_has(pack.reach("escpaed").unwrap_err(), &[r#"did you mean "escaped"?"#]);
    Ok(())
}

#[test]
fn a_key_locked_inside_its_own_chest_is_named() {
    let objects = [chest("trunk", "key", KEYED), chest("till", "coin", KEYED)];
    let pack = game(&format!(r#""objects": [{}]"#, objects.join(",")));
    let lines = [
        r#"To get the item "key" held, using trunk:take.inside.0 needs trunk:lid open."#,
        r#"To get trunk:lid open, using trunk:part.lid needs the item "key" held or trunk:lid unlocked."#,
    ];
    assert_blocked(&pack, &lines);
}

#[test]
fn one_key_is_not_wasted_and_does_not_open_two_locks() {
    let with = |till: &str| {
        let objects = [
            chest("box", "key", r#""ry": 0"#),
            chest("decoy", "note", KEYED),
            chest("till", "coin", till),
        ];
        game(&format!(r#""objects": [{}]"#, objects.join(",")))
    };
    assert!(!solved(&with(KEYED), "won").to_string().contains("decoy"));
    let both = format!(r#"{KEYED}, "conditions": {{ "part.lid": {{ "holds": "note" }} }}"#);
    assert_blocked(&with(&both), &["no order of moves"]);
}

#[test]
fn a_room_or_a_clue_that_is_out_of_reach_blocks_the_way() {
    let till = chest("till", "coin", r#""room": "vault""#);
    let pack = game(&format!(
        r#""rooms": {{ "vault": {{ "flag": "cracked" }} }}, "objects": [{till}, {{ "id": "pad" }}]"#
    ));
    assert_has(solved(&pack, "won"), &["knows the code of pad:keys, which has no `clue`"]);

    let mut unknowable = pack.clone();
    unknowable.specs[2].keypads[0].clue = Some(Condition::new().holds("note"));
    assert_blocked(&unknowable, &[r#"Nothing gets the item "note" held."#]);
    unknowable.items.get_mut("note").unwrap().by_game = Some(Condition::new());
    assert_has(solved(&unknowable, "won"), &["the game gives the note"]);

    let mut shut_in = pack;
    shut_in.objects[1].room = Some("vault".into());
    assert_blocked(&shut_in, &[r#"entering a code at pad:keys needs the flag "cracked" set"#]);
}

#[test]
fn a_race_against_a_delay_is_won_only_if_the_lid_is_quick_enough() {
    let race = |seconds: f32| {
        let till = chest("till", "coin", r#""locks": { "lid": {} }"#);
        game(&format!(
            r#""objects": [{{ "id": "button" }}, {till}], "rules": [RULES,
              {{ "id": "lift", "on": {{ "signal": "pushed" }}, "once": true, "then": [{{ "open": "till:lid" }}] }},
              {{ "id": "drop", "on": {{ "signal": "pushed" }}, "after": {seconds}, "then": [{{ "close": "till:lid" }}] }}]"#
        ))
    };
    solved(&race(1.0), "won");
    assert_blocked(&race(0.1), &["till:lid open"]);
}

#[test]
fn things_that_have_no_bearing_on_the_flag_cost_no_moves() {
    let moves = |decoys: usize| {
        let decoys = (0..decoys).map(|i| chest(&format!("decoy{i}"), "note", r#""ry": 0"#));
        let objects: Vec<_> = decoys
            .chain([chest("box", "key", r#""ry": 0"#), chest("till", "coin", KEYED)])
            .collect();
        solved(&game(&format!(r#""objects": [{}]"#, objects.join(","))), "won").moves_tried
    };
    assert_eq!(moves(200), moves(0));
}
