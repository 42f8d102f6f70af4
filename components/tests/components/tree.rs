//! Parents, children and places in the world.

use playhouse_components::math::{MatrixExt, Rng, axis_angle};
use playhouse_components::prelude::*;
use playhouse_components::{WorldErrorKind as Kind, WorldMatrices};

use crate::journal::{Talker, frame};

fn is_near(world: &World, entity: Entity, place: Vec3) -> bool {
    (world.world_transform(entity).unwrap().position - place).norm() < 1e-4
}

#[test]
fn a_cabin_moves_turns_and_dies_with_its_car() -> Result {
    let mut world = World::new();
    let mut car = world.spawn(pos(0.0, 0.6, 0.0))?;
    let cabin = car.spawn_child(pos(0.0, 0.55, 0.3))?.id();
    car.transform_mut()?.rotate_y(std::f32::consts::FRAC_PI_2);
    assert_eq!(car.children().collect::<Vec<_>>(), [cabin]);
    let car = car.id();
    assert!(is_near(&world, cabin, vec3(0.3, 1.15, 0.0)));

    world.set_parent(cabin, None)?;
    assert!(is_near(&world, cabin, vec3(0.0, 0.55, 0.3)));
    world.set_parent_in_place(cabin, car)?;
    assert!(is_near(&world, cabin, vec3(0.0, 0.55, 0.3)));
    assert_eq!(world.parent(cabin), Some(car));
    world.destroy(car)?;
    assert!(world.is_empty() && world.parent(cabin).is_none());
    Ok(())
}

#[test]
fn an_attachment_composes_without_the_shear_that_a_child_gets() -> Result {
    let mut world = World::new();
    let (stretched, mut turned) =
        (pos(1.0, 0.0, 0.0).with_scale(vec3(3.0, 1.0, 1.0)), pos(1.0, 0.0, 0.0));
    turned.rotate_z(0.7);
    let mut actor = world.spawn(stretched)?;
    let (attachment, child) =
        (actor.attach(())?.offset(turned).id(), actor.spawn_child(turned)?.id());
    assert_eq!(world.world_transform(attachment)?, stretched.compose(&turned));
    assert_eq!(world.world_matrix(attachment)?, stretched.compose(&turned).matrix());
    assert_eq!(world.world_matrix(child)?, stretched.matrix() * turned.matrix());
    Ok(())
}

#[test]
fn an_impossible_parent_is_refused() -> Result {
    let mut world = World::new();
    let top = world.spawn(())?.id();
    let middle = world.spawn_child(top, pos(0.0, 0.0, 0.0).scaled(0.0))?.id();
    let bottom = world.spawn_child(middle, ())?.id();
    let lone = world.spawn(())?.id();
    let refusals = [
        world.set_parent(top, bottom),
        world.set_parent(lone, lone),
        world.set_parent_in_place(lone, middle),
    ];
    assert_eq!(refusals.map(|result| result.unwrap_err().kind()), [Some(Kind::InvalidParent); 3]);
    assert_eq!(world.descendants(top).collect::<Vec<_>>(), [middle, bottom]);
    Ok(())
}

#[test]
fn a_tree_may_be_a_hundred_thousand_deep() -> Result {
    let mut world = World::new();
    let root = world.spawn(pos(0.0, 0.0, 0.0))?.id();
    let tip = (0..100_000).try_fold(root, |parent, _| {
        world.spawn_child(parent, pos(1.0, 0.0, 0.0)).map(Entity::from)
    })?;
    world.restore(&world.snapshot()?)?;
    let mut matrices = WorldMatrices::new();
    matrices.update(&world);
    assert_eq!(matrices.get(tip).position().x, 100_000.0);
    assert_eq!(*matrices.get(tip), world.world_matrix(tip)?);
    world.set_hidden(root, true)?;
    world.insert(tip, Talker("tip"))?;
    assert!(!world.is_shown(tip) && world.set_parent(root, tip).is_err());
    assert_eq!(frame(&mut world), "tip");
    world.destroy(root)?;
    assert!(world.is_empty());
    Ok(())
}

#[test]
fn cached_matrices_have_the_bits_of_single_reads_however_things_move() -> Result {
    let (mut world, mut matrices, mut rng) = (World::new(), WorldMatrices::new(), Rng::new(7));
    for _ in 0..3_000 {
        let (all, place) = (world.entities(), Transform::at(rng.direction()));
        let (Some(&a), Some(&b)) = (rng.pick(&all), rng.pick(&all)) else {
            world.spawn(())?;
            continue;
        };
        match rng.range(0..12) {
            0 => _ = world.spawn(rng.chance(0.5).then_some(place))?,
            1 | 2 => _ = world.spawn_child(a, rng.chance(0.8).then_some(place))?,
            3 => _ = world.attach(a, place).is_ok(),
            4 => _ = world.set_parent(a, rng.chance(0.7).then_some(b)).is_ok(),
            5 if all.len() > 40 => world.destroy(a)?,
            6 => world.transform_mut(a)?.rotate(axis_angle(rng.direction(), 1.0)),
            7 => world.transform_mut(a)?.scale = rng.direction().add_scalar(0.5),
            8 => _ = world.remove::<Transform>(a)?,
            _ => world.transform_mut(a)?.translate(place.position),
        }
        if rng.chance(0.4) {
            matrices.update(&world);
            for entity in world.entities() {
                let (own, cached) = (world.world_matrix(entity)?, matrices.get(entity));
                assert_eq!(cached.map(f32::to_bits), own.map(f32::to_bits));
                if let Some(parent) = world.parent(entity) {
                    assert_eq!(
                        own,
                        world.world_matrix(parent)? * world.transform(entity)?.matrix()
                    );
                }
            }
        }
    }
    Ok(())
}

#[test]
fn the_error_for_a_cycle_names_both_objects() -> Result {
    let mut world = World::new();
    let cart = world.spawn("cart")?.id();
    let nut = world.spawn_child(cart, "wheel")?.spawn_child("nut")?.id();
    for result in [world.set_parent(cart, nut), world.set_parent_in_place(cart, nut)] {
        let message = result.unwrap_err().to_string();
        let start = r#"cannot reparent object 0v1 ("cart") under object 2v1 ("nut"): "#;
        assert!(message.starts_with(start), "{message}");
    }
    Ok(())
}
