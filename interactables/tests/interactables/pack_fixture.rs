//! The pack format. Its fixtures are never edited, so packs that load today always will.

use std::collections::BTreeSet;

use serde_json::Value;

use super::*;

const PACK: &str = include_str!("../fixtures/pack-v1.json");

/// The keys of every object in `value`, or with `under` only of objects in a field of that name.
fn keys(value: &Value, under: Option<&str>, found: &mut BTreeSet<String>) {
    if let Some(map) = under.map_or(value, |field| &value[field]).as_object() {
        found.extend(map.keys().cloned());
    }
    let fields = value.as_object().into_iter().flat_map(|map| map.values());
    for inner in fields.chain(value.as_array().into_iter().flatten()) {
        if inner.is_object() || inner.is_array() {
            keys(inner, under, found);
        }
    }
}

#[test]
fn the_fixtures_use_every_field_and_each_is_written_back() -> Test {
    let [mut known, mut written] = [(); 2].map(|()| BTreeSet::new());
    let schema = serde_json::from_str(include_str!("../../pack.schema.json"))?;
    keys(&schema, Some("properties"), &mut known);
    let second = Pack::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/pack-v2.json"))?;
    for pack in [Pack::from_json(PACK)?, second.including("pack-v2-kit.json")] {
        keys(&serde_json::from_str(&pack.to_json())?, None, &mut written);
    }
    assert!(known.len() > 100);
    assert_eq!(known.difference(&written).collect::<Vec<_>>(), Vec::<&String>::new());
    Ok(())
}

#[test]
fn the_version_1_fixture_means_what_it_says() -> Test {
    let mut sim = Interactables::from_pack(&Pack::from_json(PACK)?)?;
    assert_eq!((sim.len(), sim.locale(), sim.rain()), (3, "pt-BR", 3.0));
    assert_eq!(sim.interaction("galley:part.hatch")?.label, "Erguer a tampa");
    assert_eq!(sim.contents("galley:locker")?[0], Some(ItemStack::new("tin").qty(4)));
    assert_eq!(refusal(sim.act("galley:log")), Refusal::RequiresOpen);
    sim.snap_part("galley:hatch", 1.0)?;
    assert_eq!(sim.act("galley:log")?, Outcome::Read("Terra à vista".into()));

    sim.set_grid(true);
    assert_eq!(sim.power_draw(), 90.0);
    sim.act("galley:burner.ring")?;
    sim.act("galley:ignite.ring")?;
    sim.update(100.0)?;
    assert_near(sim.fuel_level("galley:bottle")?, 4.0 - 0.1);
    assert_near(sim.tank_level("galley:cask")?, 30.0 + (3.0 * 1.2 / 3600.0 - 3.0 / 60.0) * 100.0);
    assert_at(sim.sit("galley:bunk", "cook")?.eye, [2.0, 0.7, -1.0]);

    sim.act("panel:switch.main")?;
    assert!(sim.is_running("lantern:bulb")? && sim.is_running("galley:pump")?);
    sim.act("panel:cut")?;
    assert!(!sim.is_running("lantern:bulb")? && sim.is_running("galley:pump")?);
    Ok(())
}
