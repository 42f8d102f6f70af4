use std::collections::BTreeMap;

use playhouse_math::vec3;

use super::*;

fn ids(sim: &Interactables) -> Vec<String> {
    sim.interactions().map(|interaction| interaction.id).collect()
}

fn words(sim: &Interactables, id: &str) -> [String; 3] {
    let Interaction { label, verb, noun, .. } = sim.interaction(id).unwrap();
    [label, verb, noun]
}

fn stool(sim: &mut Interactables, id: &str, position: [f32; 3]) {
    sim.add(id, &ObjectSpec::new("stool").seat(SeatSpec::new("top", HERE, HERE)), position)
        .unwrap();
}

fn ahead() -> Gaze {
    Gaze::new(HERE, 0.0, 0.0)
}

#[test]
fn interactions_are_derived_from_members() {
    let expected = "cupboard:part.door cupboard:part.drawer cupboard:take.shelf.0 cupboard:take.shelf.1 \
        cupboard:take.shelf.2 cupboard:take.drawer.0 gas_bottle:valve stove:burner.ring sink:fixture.tap \
        washer:device.motor toilet:fixture.flush desk:open.top desk:read radio:device.set radio:channel.set \
        light_switch:switch.switch panel:part.cover panel:main hearth:burner.grate hearth:ignite.grate \
        bunk:seat.edge bunk:seat.bed";
    assert_eq!(ids(&cabin()).join(" "), expected);
}

#[test]
fn explicit_interactions_replace_derived_ones() {
    let valve = PartSpec::new("valve", Motion::knob(Vec3::y(), 1.0));
    let bottle = ObjectSpec::new("bottle")
        .part(valve)
        .fuel(FuelSpec::new("gas", FuelKind::Gas, 1.0).valve("valve"));
    assert_eq!(ids(&alone(bottle.clone())), ["it:fuel.gas"]);
    let twist =
        InteractionSpec::new("twist", HERE, ActionSpec::TogglePart { part: "valve".into() });
    assert_eq!(ids(&alone(bottle.interaction(twist))), ["it:twist"]);
}

#[test]
fn only_a_bare_wired_lamp_goes_without_an_interaction() {
    let lamp = DeviceSpec::new("bulb", DeviceKind::Lamp);
    let count = |device| ids(&alone(ObjectSpec::new("lamp").device(device))).len();
    assert_eq!(count(lamp.clone().circuit("main")), 0);
    assert_eq!(count(lamp.clone().circuit("main").plug(HERE)), 1);
    assert_eq!(count(lamp), 1);
}

#[test]
fn a_label_falls_back_from_its_state_to_itself_to_the_built_in_prompt() -> Test {
    let lid = PartSpec::new("lid", Motion::hinge(1.0)).label("lid");
    let mut sim = alone(ObjectSpec::new("toy_chest").part(lid));
    assert_eq!(words(&sim, "it:part.lid"), ["Open toy chest", "Open", "toy chest"]);
    sim.define_strings("en", [("lid", "Fiddle"), ("type.toy_chest", "the chest")]);
    assert_eq!(words(&sim, "it:part.lid"), ["Fiddle", "Fiddle", "the chest"]);
    let lift = [
        ("lid.closed", "Lift up {name}"),
        ("lid.closed.verb", "Lift up"),
        ("lid.closed.object", "it"),
    ];
    sim.define_strings("en", lift);
    assert_eq!(words(&sim, "it:part.lid"), ["Lift up the chest", "Lift up", "it"]);
    sim.act("it:part.lid")?;
    assert_eq!(words(&sim, "it:part.lid")[0], "Fiddle");
    Ok(())
}

#[test]
fn built_in_prompts_follow_state_and_locale() -> Test {
    let mut sim = cabin();
    assert_eq!(words(&sim, "stove:burner.ring"), ["Turn on stove", "Turn on", "stove"]);
    assert_eq!(words(&sim, "bunk:seat.bed"), ["Lie down", "Lie down", "bunk"]);
    assert_eq!(words(&sim, "panel:main"), ["Switch off main", "Switch off", "main"]);
    sim.set_locale("pt_br");
    sim.act("stove:burner.ring")?;
    assert_eq!(words(&sim, "stove:burner.ring"), ["Desligar o fogão", "Desligar", "o fogão"]);
    assert_eq!(words(&sim, "gas_bottle:valve")[0], "Abrir registro");
    let said = InteractEvent::Message { key: InteractMessage::NoGas, text: "Sem gás".into() };
    assert_eq!(sim.events().last(), Some(&said));
    Ok(())
}

#[test]
fn strings_fall_back_to_english_and_then_to_the_key() {
    let mut sim = Interactables::new();
    sim.define_strings("en", [("hello", "Hello, {who}"), ("prompt.open", "Crack {name}")]);
    sim.define_strings("fr", [("prompt.turn_on", "Allumer {name}")]);
    sim.set_locale("fr-CA");
    assert_eq!(sim.text_with("hello", &[("who", "Ana")]), "Hello, Ana");
    assert_eq!(
        [sim.text("prompt.turn_on"), sim.text("no_gas"), sim.text("what")],
        ["Allumer {name}", "No gas", "what"]
    );
    assert_eq!(
        sim.text("prompt.turn_on.verb"),
        "prompt.turn_on.verb",
        "no English verb in a French prompt"
    );
    sim.set_locale("pt");
    assert_eq!(sim.text("prompt.open"), "Abrir {name}");

    assert_eq!(
        ["pt-PT", "EN_gb.UTF-8", "de", ""].map(|tag| pick_locale(tag, BUILT_IN_LOCALES.to_vec())),
        ["pt-BR", "en", "en", "en"]
    );
    let [english, portuguese] =
        ["en", "pt-BR"].map(|locale| resolve_strings(locale, &BTreeMap::new()));
    assert!(english.iter().all(|(key, text)| portuguese[key] != *text));
}

#[test]
fn an_inserted_name_stays_text() {
    let mut sim = cabin();
    sim.define_strings("en", [("type.cupboard", "{circuit} {name} $1")]);
    assert_eq!(words(&sim, "cupboard:part.door")[0], "Open {circuit} {name} $1");
    assert_eq!(format_text("{a}{{b}} {c} {", &[("a", "{b}"), ("b", "x")]), "{b}{x} {c} {");
}

#[test]
fn a_valve_behind_a_door_is_neither_targeted_nor_used() -> Test {
    let mut sim = cabin();
    let gaze = Gaze::at([0.0, 0.55, -1.0], [0.0, 0.55, -2.0]);
    let valves = TargetOptions::new().kinds(&[ActionKind::ToggleFuel]);
    assert_eq!(sim.target_with(gaze, &valves, &()), None);
    let seen = sim.target_with(gaze, &valves.include_unavailable(), &()).ok_or("no target")?;
    assert_eq!((seen.object(), seen.refusal), ("gas_bottle", Some(Refusal::RequiresOpen)));
    assert_eq!(sim.text(Refusal::RequiresOpen.key()), "Open it first");
    assert_eq!(refusal(sim.act(seen.handle)), Refusal::RequiresOpen);
    sim.snap_part("cupboard:door", 0.5)?;
    assert_eq!(sim.target(gaze).map(|it| it.handle), Some(seen.handle));
    Ok(())
}

#[test]
fn the_host_can_lock_an_interaction_for_one_actor() -> Test {
    struct Guard;
    impl Host for Guard {
        fn can_interact(&self, request: &UseRequest<'_>) -> bool {
            (request.actor, request.object, request.interaction)
                != ("thief", "cupboard", "part.door")
        }
    }
    let mut sim = cabin();
    assert_eq!(
        sim.interaction_with("cupboard:part.door", "thief", &Guard)?.refusal,
        Some(Refusal::Locked)
    );
    assert_eq!(refusal(sim.act_with("cupboard:part.door", "thief", &Guard)), Refusal::Locked);
    assert_eq!(messages(&mut sim), ["locked"]);
    assert_eq!(sim.act_with("cupboard:part.door", "owner", &Guard)?, Outcome::Done);
    Ok(())
}

#[test]
fn targeting_weighs_angle_against_distance() {
    let mut sim = Interactables::new();
    let best = |sim: &Interactables, options| {
        sim.target_with(ahead(), &options, &()).map(|it| it.object().to_owned())
    };
    stool(&mut sim, "beyond", [0.0, 0.0, -1.81]);
    stool(&mut sim, "aside", [0.49, 0.0, -1.0]);
    stool(&mut sim, "behind", [0.0, 0.0, 1.0]);
    assert_eq!(sim.target(ahead()), None);
    assert_eq!(best(&sim, TargetOptions::new().reach(2.0)).unwrap(), "beyond");
    assert_eq!(best(&sim, TargetOptions::new().cone(0.46)).unwrap(), "aside");
    // Scores of 0.378, 0.377 and 0.377.
    stool(&mut sim, "far", [0.0, 0.0, -1.7]);
    stool(&mut sim, "left", [-0.0996, 0.0, -0.4925]);
    stool(&mut sim, "right", [0.0996, 0.0, -0.4925]);
    assert_eq!(best(&sim, TargetOptions::new()).unwrap(), "left");
    let not_left = |it: &Interaction| it.object() != "left";
    assert_eq!(best(&sim, TargetOptions::new().filter(&not_left)).unwrap(), "right");
    for nonsense in [0.0, -1.0, f32::NAN] {
        assert_eq!(best(&sim, TargetOptions::new().reach(nonsense)), None);
        assert_eq!(best(&sim, TargetOptions::new().cone(nonsense)), None);
    }
    assert_eq!(sim.target(Gaze::new([f32::NAN; 3], f32::NAN, 0.0)), None);
    assert!(best(&sim, TargetOptions::new().reach(f32::INFINITY)).is_some());
}

#[test]
fn an_interaction_follows_its_part_and_its_object() -> Test {
    let mut sim = cabin();
    assert_at(sim.interaction("cupboard:part.door")?.position, [0.0, 0.9, -1.7]);
    sim.act("cupboard:part.door")?;
    sim.update(1.0)?;
    sim.move_object("cupboard", [50.0, 0.0, 0.0])?;
    let found = sim.target(Gaze::at([49.0, 0.9, 0.7], [49.6, 0.9, 0.7])).ok_or("no target")?;
    assert_eq!(found.label, "Close the cupboard");
    assert_at(found.position, [49.6, 0.9, 0.7]);
    Ok(())
}

#[test]
fn the_index_finds_what_a_search_of_everything_finds() {
    let (mut sim, mut rng) = (Interactables::new(), LootRng::new("target"));
    let mut number = move || rng.next_f64() as f32;
    for i in 0..600 {
        stool(&mut sim, &format!("s{i}"), [(); 3].map(|()| number() * 16.0 - 8.0));
    }
    let all: Vec<_> = sim.interactions().collect();
    let mut hits = 0;
    for _ in 0..400 {
        let eye = vec3(number(), number(), number()) * 14.0 - Vec3::repeat(7.0);
        let (gaze, reach, cone) =
            (Gaze::new(eye, number() * 7.0, number() * 3.0 - 1.5), number() * 5.0, number() * 3.0);
        let scored = all.iter().filter_map(|it| {
            let (distance, angle) =
                ((it.position - eye).norm(), (it.position - eye).angle(&gaze.direction));
            (distance <= reach && angle <= cone)
                .then_some((0.6 * angle / cone + 0.4 * distance / reach, it))
        });
        let expected = scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, it)| it);
        assert_eq!(
            sim.target_with(gaze, &TargetOptions::new().reach(reach).cone(cone), &()).as_ref(),
            expected
        );
        hits += usize::from(expected.is_some());
    }
    assert!(hits > 150);
}
