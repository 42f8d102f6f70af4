use std::collections::BTreeMap;

use playhouse_math::vec3;

use super::*;

fn slot(side: f32) -> SlotSpec {
    SlotSpec::new(HERE, [side; 3])
}

fn items() -> BTreeMap<String, ItemSpec> {
    Pack::from_json(CABIN).unwrap().items
}

#[test]
fn the_generator_gives_its_published_numbers() {
    assert_eq!(LootRng::new(1).next_u32(), 2_693_262_067);
    assert_eq!(LootRng::new("level-1").next_u32(), 3_711_852_158);
    assert_eq!(LootRng::new(1).next_f64(), 2_693_262_067.0 / 4_294_967_296.0);
    assert_eq!(LootRng::new(0), LootRng::new(0x9e37_79b9));
    assert_eq!(LootRng::new(LootSeed::Number(1.9)), LootRng::new(1));
    assert_eq!(LootRng::new(LootSeed::Number(-1.0)), LootRng::new(u32::MAX));
    // One character outside the basic plane is two UTF-16 units.
    let fnv = [0xd83c_u32, 0xdf4e]
        .iter()
        .fold(0x811c_9dc5, |h: u32, u| (h ^ u).wrapping_mul(0x0100_0193));
    assert_eq!(LootRng::new("\u{1f34e}"), LootRng::new(fnv));
}

#[test]
fn each_slot_takes_three_draws() {
    let table = LootTable::new(0.7)
        .entry(LootEntry::new("can").weight(3.0).qty([0, 9]))
        .entry(LootEntry::new("never").weight(0.0))
        .entry(LootEntry::new("flour"))
        .entry(LootEntry::new("unknown").qty([5, 5]));
    let slots: Vec<_> = (0..200).map(|i| slot([0.3, 0.15, 0.01][i % 3])).collect();
    let mut rng = LootRng::new("seed");
    for (i, stack) in table.generate(&slots, "seed", &items()).into_iter().enumerate() {
        let [fill, pick, amount] = [(); 3].map(|()| rng.next_f64());
        let fitting: &[&str] = match i % 3 {
            0 => &["can", "can", "can", "flour", "unknown"],
            1 => &["can", "can", "can", "unknown"],
            _ => &["unknown"],
        };
        let item = fitting[(pick * fitting.len() as f64) as usize];
        let qty = if item == "can" { ((amount * 10.0) as u32).clamp(1, 6) } else { 1 };
        assert_eq!(stack, (fill < 0.7).then(|| ItemStack::new(item).qty(qty)), "slot {i}");
    }
}

#[test]
fn loot_depends_on_the_seed_and_ids_but_not_the_order() -> Test {
    let mut pack = Pack::from_json(CABIN)?;
    let slots = &pack.specs[0].containers[0].slots;
    let expected = pack.loot["pantry"].generate(slots, "cabin|cupboard|shelf", &pack.items);
    assert_eq!(cabin().contents("cupboard:shelf")?, expected);
    pack.objects.reverse();
    assert_eq!(Interactables::from_pack(&pack)?.contents("cupboard:shelf")?, expected);

    let table = LootTable::new(0.5).entry(LootEntry::new("coin"));
    let chest = (0..20).fold(ContainerSpec::new("main").loot("coins"), |c, _| c.slot(slot(1.0)));
    let mut sim = Interactables::new();
    sim.define_loot("coins", table.clone())?;
    sim.add("rolled", &ObjectSpec::new("chest").container(chest.clone()), HERE)?;
    assert_eq!(
        sim.contents("rolled:main")?,
        table.generate(&chest.slots, "1|rolled|main", sim.items())
    );
    sim.add("given", &ObjectSpec::new("chest").container(chest.contents(vec![])), HERE)?;
    assert_eq!(sim.contents("given:main")?, vec![None; 20]);
    Ok(())
}

#[test]
fn width_and_depth_may_swap_but_not_height() {
    let slot = SlotSpec::new(HERE, [0.1, 0.2, 0.3]);
    assert!(
        slot.fits_size(vec3(0.1, 0.2, 0.3))
            && slot.fits_size(vec3(0.3, 0.2, 0.1))
            && slot.fits(None)
    );
    assert!(!slot.fits_size(vec3(0.1, 0.3, 0.2)) && !slot.fits_size(vec3(0.2, 0.2, 0.2)));
}

#[test]
fn taking_needs_access_and_a_pickable_item() -> Test {
    let mut sim = cabin();
    assert_eq!(refusal(sim.take("cupboard:drawer", 0)), Refusal::RequiresOpen);
    assert_eq!(refusal(sim.take("desk:top", 0)), Refusal::NotPickable);
    sim.snap_part("cupboard:door", 1.0)?;
    sim.snap_part("cupboard:drawer", 1.0)?;
    sim.drain_events();
    assert!(sim.is_accessible("cupboard:drawer")?);
    assert_at(sim.slot_position("cupboard:drawer", 0)?, [0.0, 0.75, -1.6]);
    assert_eq!(sim.interaction("cupboard:take.drawer.0")?.label, "Take can");
    let stack = sim.take_as("cupboard:drawer", 0, "guest")?;
    assert_eq!(stack, ItemStack::new("can").qty(2));
    let (object, container, actor) = ("cupboard".into(), "drawer".into(), "guest".into());
    assert_eq!(
        sim.drain_events(),
        [InteractEvent::Pickup { object, container, slot: 0, stack, actor }]
    );
    assert_eq!(refusal(sim.take("cupboard:drawer", 0)), Refusal::Empty);
    assert_eq!(messages(&mut sim), ["empty"]);
    assert!(sim.take("cupboard:drawer", 1).unwrap_err().to_string().starts_with("no slot"));
    Ok(())
}

#[test]
fn putting_merges_a_whole_stack_or_finds_an_empty_slot_that_fits() -> Test {
    let shelf = ContainerSpec::new("shelf").slot(slot(0.15)).slot(slot(0.3)).slot(slot(0.3));
    let mut sim = alone(ObjectSpec::new("rack").container(shelf));
    items().into_iter().try_for_each(|(id, item)| sim.define_item(id, item))?;
    let cans = |qty| ItemStack::new("can").qty(qty);
    assert_eq!(sim.put("it:shelf", &ItemStack::new("flour"))?, 1);
    assert_eq!(sim.put("it:shelf", &cans(4))?, 0);
    assert_eq!(sim.put("it:shelf", &cans(3))?, 2);
    assert_eq!(sim.put("it:shelf", &cans(2))?, 0);
    assert_eq!(refusal(sim.put("it:shelf", &cans(4))), Refusal::Full);
    assert_eq!(refusal(sim.put("it:shelf", &cans(1).datum("dented", true))), Refusal::Full);
    assert_eq!(messages(&mut sim), ["full", "full"]);
    assert!(
        sim.put("it:shelf", &cans(0)).is_err() && sim.put("it:shelf", &cans(u32::MAX)).is_err()
    );
    assert_eq!(sim.contents("it:shelf")?, [cans(6), ItemStack::new("flour"), cans(3)].map(Some));
    Ok(())
}

#[test]
fn reading_says_the_text_of_the_stack_or_else_of_the_item() -> Test {
    let mut sim = cabin();
    assert_eq!(sim.act("desk:read")?, Outcome::Read("Shut the gas before you leave.".into()));
    assert_eq!(messages(&mut sim), ["text.logbook"]);
    sim.add(
        "tray",
        &ObjectSpec::new("tray").container(ContainerSpec::new("top").slot(slot(1.0))),
        HERE,
    )?;
    sim.put("tray:top", &ItemStack::new("logbook").datum("text", "no_gas"))?;
    assert_eq!(sim.read("tray:top", 0)?, "No gas");
    Ok(())
}

#[test]
fn an_open_shelf_reports_being_opened() -> Test {
    let mut sim = cabin();
    sim.act("desk:open.top")?;
    let opened =
        InteractEvent::Container { object: "desk".into(), container: "top".into(), open: true };
    assert_eq!(sim.drain_events(), [opened]);
    Ok(())
}

#[test]
fn a_prompt_to_take_never_names_the_furniture() -> Test {
    let mut sim = cabin();
    assert_eq!(sim.interaction("cupboard:take.drawer.0")?.label, "Take something");

    let shelf = ContainerSpec::new("top").pickups(true).slot(SlotSpec::new(HERE, [1.0; 3]));
    sim.define_item("anvil", ItemSpec::new([0.5; 3]).pickable(false))?;
    sim.add("bench", &ObjectSpec::new("bench").container(shelf), HERE)?;
    assert_eq!(sim.interaction("bench:take.top.0")?.label, "Take something");
    sim.put("bench:top", &ItemStack::new("anvil"))?;
    let look = sim.interaction("bench:take.top.0")?;
    assert_eq!((look.label.as_str(), look.refusal), ("Take anvil", Some(Refusal::NotPickable)));
    Ok(())
}
