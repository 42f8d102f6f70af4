use playhouse::{interact::*, prelude::*};

use crate::room::*;

fn listening(game: EngineBuilder) -> EngineBuilder {
    game.setup(|world| {
        world.on(|world, used: &Used| {
            let [user, object] =
                [used.user, used.object].map(|it| world.tags(it).collect::<String>());
            note(world, format!("{user} {object} {:?}", used.interaction))
        });
        Ok(())
    })
}

fn bell(world: &mut World) -> Result {
    world.spawn((Usable::new("Ring"), pos(0.2, EYE, -1.0), "bell")).map(drop)
}

#[test]
fn any_entity_offers_a_prompt_and_hears_of_its_use() -> Result {
    let mut engine = start(listening(room(bell)))?;
    assert_eq!(prompt(&engine), "Ring");
    assert!(engine.world().single::<Interactor>()?.1.target().is_none());
    tap(&mut engine, Key::E, 1)?;
    assert_eq!(notes(&mut engine), ["player bell None"]);

    engine.world_mut().interactables_mut().define_strings("en", [("Ring", "Ring the bell")]);
    assert_eq!(prompt(&engine), "Ring the bell");
    Ok(())
}

#[test]
fn a_prompt_needs_reach_sight_and_an_enabled_component() -> Result {
    let mut engine = start(room(bell))?;
    let bell = tagged(&engine, "bell");
    let wall = (Collider::cuboid(3.0, 3.0, 0.1).solid(), pos(0.0, 1.5, -0.6));
    let wall = engine.world_mut().spawn(wall)?.id();
    engine.advance(1)?;
    assert_eq!(prompt(&engine), "");
    engine.world_mut().destroy(wall)?;
    for (z, enabled, expected) in [(-1.0, true, "Ring"), (-2.5, true, ""), (-1.0, false, "")] {
        engine.world_mut().transform_mut(bell)?.position.z = z;
        engine.world_mut().set_component_enabled::<Usable>(bell, enabled)?;
        engine.advance(1)?;
        assert_eq!(prompt(&engine), expected);
    }
    Ok(())
}

#[test]
fn a_large_thing_is_found_by_its_surface_and_a_small_one_before_it_by_its_point() -> Result {
    let mut engine = start(room(|world| {
        let mural = (Usable::new("Admire"), Collider::cuboid(9.0, 9.0, 0.1).solid());
        world.spawn((mural, pos(3.0, 4.0, -1.2)))?;
        world.spawn((Usable::new("Press"), pos(0.5, EYE, -1.1))).map(drop)
    }))?;
    assert_eq!(prompt(&engine), "Admire");
    look_at(&mut engine, vec3(0.46, EYE, -1.1))?;
    assert_eq!(prompt(&engine), "Press");
    Ok(())
}

#[test]
fn a_lock_or_a_refusal_is_shown_and_stops_the_use() -> Result {
    let mut engine = start(listening(room(bell)))?;
    let bell = tagged(&engine, "bell");
    engine.world_mut().insert(bell, Lock::with_key("clapper"))?;
    tap(&mut engine, Key::E, 1)?;
    assert_eq!((prompt(&engine).as_str(), message(&engine)), ("Ring (Locked)", Some("Locked")));

    give(&mut engine, ItemStack::new("clapper"));
    engine.world_mut().get_mut::<Usable>(bell)?.refusal = Some("Too early".into());
    tap(&mut engine, Key::E, 1)?;
    assert_eq!(message(&engine), Some("Too early"));
    assert!(notes(&mut engine).is_empty());

    engine.world_mut().get_mut::<Usable>(bell)?.refusal = None;
    tap(&mut engine, Key::E, 1)?;
    assert_eq!(notes(&mut engine).len(), 1);
    Ok(())
}

#[test]
fn the_nearer_aim_chooses_between_an_interaction_and_a_usable() -> Result {
    let (game, _) = furnished(
        r#"{ "objects": [{ "id": "hatch", "pos": [-0.2, 1.66, -1], "spec": { "type": "hatch",
              "parts": [{ "id": "lid", "motion": { "kind": "hinge" }, "label": "lid" }] } }] }"#,
    );
    let mut engine = start(listening(game))?;
    bell(engine.world_mut())?;
    for x in [0.1, -0.1] {
        look_at(&mut engine, vec3(x, EYE, -1.0))?;
        tap(&mut engine, Key::E, 1)?;
    }
    assert_eq!(notes(&mut engine), ["player bell None", r#"player hatch Some("hatch:part.lid")"#]);
    Ok(())
}

#[test]
fn among_hundreds_that_move_the_target_is_the_one_that_a_full_search_finds() -> Result {
    let mut engine = start(room(|world| {
        (0..300).try_for_each(|n| world.spawn((Usable::new(n.to_string()), "spot")).map(drop))
    }))?;
    let (mut rng, spots, mut found) = (Rng::new(7), engine.world().tagged("spot"), 0);
    for round in 0..30 {
        for &spot in spots.iter().skip(round % 2).step_by(2) {
            let at = vec3(rng.range(-1.5..1.5), rng.range(0.5..4.5), rng.range(-5.0..3.0));
            engine.world_mut().transform_mut(spot)?.position = at;
        }
        engine.advance(1)?;
        let eye = engine.world().view().transform;
        let scored = spots.iter().filter_map(|&spot| {
            let offset = place(&engine, spot) - eye.position;
            let (angle, far) = (offset.angle(&eye.forward()) / 0.45, offset.norm() / 1.8);
            (angle <= 1.0 && far <= 1.0).then_some((0.6 * angle + 0.4 * far, spot))
        });
        let best = scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1);
        assert_eq!(engine.world().use_prompt(player(&engine)).map(|it| it.object), best);
        found += usize::from(best.is_some());
    }
    assert!(found > 15, "{found}");
    Ok(())
}
