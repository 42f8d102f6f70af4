use super::*;

fn chest(lock: &str) -> Interactables {
    start(&format!(r#""objects": [{{ "id": "chest", "locks": {{ "lid": {lock} }} }}]"#))
}

#[test]
fn a_key_unlocks_for_everyone_and_is_kept_unless_the_lock_consumes_it() -> Test {
    for (consume, left) in [(false, 2), (true, 1)] {
        let mut sim =
            chest(&format!(r#"{{ "key": "key", "consume": {consume}, "message": "No." }}"#));
        sim.give("guard", "key", 2);
        assert_eq!(refusal(sim.act("chest:part.lid")), Refusal::Locked);
        assert_eq!(said(&mut sim), ["No."]);

        sim.act_with("chest:part.lid", "guard", &())?;
        let unlocked = |it: &InteractEvent| matches!(it, InteractEvent::Lock { locked: false, .. });
        assert!(sim.events().iter().any(unlocked) && !sim.is_locked("chest:lid")?);
        work(&mut sim, "chest:part.lid");
        work(&mut sim, "chest:part.lid");
        assert!(sim.is_open("chest:lid")? && sim.held("guard", "key") == left);
    }
    Ok(())
}

#[test]
fn a_part_that_is_locked_while_open_can_be_closed_and_no_more() -> Test {
    let mut sim = chest(r#"{ "locked": false }"#);
    work(&mut sim, "chest:part.lid");
    sim.set_locked("chest:lid", true)?;
    work(&mut sim, "chest:part.lid");
    assert_eq!(refusal(sim.act("chest:part.lid")), Refusal::Locked);
    assert_has(
        cabin().set_locked("cupboard:door", true).unwrap_err(),
        &["cupboard:door", "`lock`"],
    );
    Ok(())
}

#[test]
fn each_part_has_its_own_lock_and_leaves_that_move_together_spend_one_key() -> Test {
    let part = |id| PartSpec::new(id, Motion::hinge(1.0)).label("Open");
    let leaf = |id| part(id).group("doors").lock(LockSpec::new().key("iron").consume(true));
    let drawer = part("drawer").lock(LockSpec::new().key("brass"));
    let mut sim =
        alone(ObjectSpec::new("press").part(leaf("left")).part(leaf("right")).part(drawer));
    sim.give(PLAYER, "iron", 2);
    work(&mut sim, "it:part.left");
    assert!(sim.is_open("it:right")? && !sim.is_locked("it:right")?);
    assert_eq!(refusal(sim.act("it:part.drawer")), Refusal::Locked);
    assert_eq!(sim.take_from(PLAYER, "iron", 5), 1);
    Ok(())
}

#[test]
fn a_key_that_the_host_keeps_is_not_spent_twice_before_the_events_are_drained() -> Test {
    struct OneKey;
    impl Host for OneKey {
        fn held(&self, _: &str, item: &str) -> Option<u32> {
            Some(u32::from(item == "key"))
        }
    }
    let lock = r#""type": "chest", "locks": { "lid": { "key": "key", "consume": true } }"#;
    let mut sim =
        start(&format!(r#""objects": [{{ "id": "a", {lock} }}, {{ "id": "b", {lock} }}]"#));
    sim.act_with("a:part.lid", PLAYER, &OneKey)?;
    assert_eq!(refusal(sim.act_with("b:part.lid", PLAYER, &OneKey)), Refusal::Locked);
    Ok(())
}

#[test]
fn a_part_waits_for_what_the_host_has_in_its_way_however_long_the_step() -> Test {
    struct Wedge(f32);
    impl Host for Wedge {
        fn is_in_the_way(&self, step: &PartStep<'_>) -> bool {
            (step.from..step.to).contains(&self.0)
        }
    }
    for (version, expected) in [(2, 0.3), (1, 1.0)] {
        let mut sim = Interactables::from_pack(&Pack::from_json(format!(
            r#"{{ "version": {version}, "objects": [{{ "id": "door", "spec": {{ "type": "door",
              "parts": [{{ "id": "leaf", "motion": {{ "kind": "hinge" }}, "bounds": [0, 0, 0, 1, 2, 0.1] }}] }} }}] }}"#
        ))?)?;
        let mut wedge = Wedge(0.32);
        sim.set_part("door:leaf", 1.0)?;
        sim.update_with(60.0, &mut wedge)?;
        sim.update_with(60.0, &mut wedge)?;
        assert_near(sim.part_t("door:leaf")?, expected);
        let blocks = sim.events().iter().filter(|it| matches!(it, InteractEvent::Blocked { .. }));
        assert_eq!((blocks.count(), sim.is_blocked("door:leaf")?), (version - 1, version == 2));
        wedge.0 = 2.0;
        sim.update_with(1.0, &mut wedge)?;
        assert_eq!((sim.part_t("door:leaf")?, sim.is_blocked("door:leaf")?), (1.0, false));
    }
    Ok(())
}
