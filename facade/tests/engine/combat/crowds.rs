//! Many healths, beside a model that visits every one.

use std::collections::BTreeMap;

use playhouse::prelude::*;

use crate::probe::*;

#[test]
fn blasts_and_clocks_reach_what_a_scan_would() -> Result {
    let mut engine = game(|_| Ok(())).combat().headless()?;
    let (mut rng, mut model) = (Rng::new(5), BTreeMap::<Entity, Health>::new());
    let mut marked = None;
    for frame in 0..600 {
        let world = engine.world_mut();
        let all: Vec<_> = model.keys().copied().collect();
        let some = all.get(rng.range(0..all.len() as u32 + 1) as usize).copied();
        let place = Transform::at(rng.direction() * rng.range(0.0..12.0));
        let health = Health::new(1000.0).with_regeneration(rng.range(0..2) as f32 * 9.0);
        match (rng.range(0..9), some) {
            (0 | 1, Some(parent)) => {
                model.insert(world.spawn_child(parent, (health.clone(), place))?.id(), health);
            }
            (2, Some(object)) => *world.transform_mut(object)? = place,
            (3, Some(object)) if frame % 3 == 0 => world.destroy(object)?,
            (4, Some(object)) => world.set_paused(object, frame % 3 == 0)?,
            (5 | 6, Some(target)) => {
                let (center, radius) =
                    (world.world_transform(target)?.position, rng.range(1.0..9.0));
                let by = world.spawn(place)?.id();
                let blast = HitEffect::area(radius, [HitEffect::damage(1.0)]);
                world.actor(by)?.strike(target, &[blast])?;
                for (&object, health) in &mut model {
                    if (world.world_transform(object)?.position - center).norm() <= radius {
                        health.hurt(1.0)?;
                    }
                }
            }
            _ => _ = model.insert(world.spawn((health.clone(), place))?.id(), health),
        }
        engine.advance(1)?;
        let world = engine.world();
        model.retain(|&object, _| world.is_alive(object));
        for (&object, health) in &mut model {
            if !world.is_paused(object) {
                health.update(1.0 / 60.0)?;
            }
            let found = world.get::<Health>(object)?;
            assert!((found.current() - health.current()).abs() < 0.01, "frame {frame}");
            assert!(!found.has_changes());
        }
        match (frame % 100, &marked) {
            (50, _) => {
                marked = Some((engine.checkpoint()?, engine.save_to_bytes()?, model.clone()))
            }
            (80, Some((checkpoint, bytes, then))) => {
                if frame % 200 < 100 {
                    engine.rewind(checkpoint)?
                } else {
                    engine.load_from_bytes(bytes)?
                }
                model.clone_from(then);
            }
            _ => {}
        }
    }
    Ok(())
}

#[test]
fn the_colliders_of_a_deep_chain_are_where_the_world_says() -> Result {
    let mut engine = game(|_| Ok(())).headless()?;
    let (world, mut rng) = (engine.world_mut(), Rng::new(2));
    let mut chain = vec![world.spawn(Collider::sphere(0.1))?.id()];
    for nth in 0..40 {
        let place = Transform::at(RIGHT).with_rotation(axis_angle(rng.direction(), 0.1));
        chain.push(world.spawn_child(chain[nth], (Collider::sphere(0.1), place))?.id());
    }
    #[cfg(feature = "dynamics")]
    world.insert(chain[20], Body::fixed())?;
    for _ in 0..20 {
        world.transform_mut(chain[rng.range(0..40_u32) as usize])?.translate(rng.direction() * 0.1);
        for (nth, &link) in chain.iter().enumerate() {
            let at = world.world_transform(link)?.position;
            let found = world.overlap_point(at, &CollisionFilter::new());
            let owner = if cfg!(feature = "dynamics") { chain[nth.min(20)] } else { link };
            assert!(found.iter().any(|it| (it.collider, it.owner) == (link, owner)), "link {nth}");
        }
    }
    Ok(())
}
