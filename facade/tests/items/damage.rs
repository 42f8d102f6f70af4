use playhouse::{interact::*, prelude::*};

use crate::room::*;

/// A cabinet 3 m ahead, whose left half is a glass door, and a vase 2 m to its right.
fn shop(version: u32, option: &str) -> Result<Engine> {
    let pack = format!(
        r#"{{ "version": {version}, "objects": [
          {{ "id": "cabinet", "pos": [0, 0, -3], "spec": {{ "type": "cabinet" {option},
            "parts": [{{ "id": "pane", "motion": {{ "kind": "hinge" }} }}],
            "damage": [{{ "target": "pane", "kind": "glass", "hp": 20 }}, {{ "target": "self", "kind": "wood", "hp": 50 }}],
            "visuals": [{{ "box": [-1, 0, 0, 0.5, 3, 0.02], "part": "pane", "solid": true }},
                        {{ "box": [0.5, 0, -0.5, 1, 3, 0], "solid": true }}] }} }},
          {{ "id": "vase", "pos": [3, 1, -3], "spec": {{ "type": "vase" {option},
            "damage": [{{ "target": "self", "kind": "glass", "hp": 50 }}] }} }}] }}"#
    );
    start(furnished(&pack).0.combat())
}

fn hit_points(engine: &Engine) -> [f32; 3] {
    [("cabinet", "pane"), ("cabinet", "self"), ("vase", "self")]
        .map(|(object, target)| engine.world().interactables().hp(object, target).unwrap().unwrap())
}

fn shoot(engine: &mut Engine, x: f32, effect: HitEffect) -> Result {
    let shot = Projectile::new(ProjectileSpec::new(20.0, 30.0).with_effect(effect), FORWARD);
    engine.world_mut().spawn((shot, pos(x, 1.0, -1.0)))?;
    engine.advance(20)
}

#[test]
fn a_projectile_damages_the_part_or_the_body_that_it_hits() -> Result {
    let mut engine = shop(2, "")?;
    shoot(&mut engine, 0.0, HitEffect::damage(7.0))?;
    shoot(&mut engine, 0.8, HitEffect::damage(4.0))?;
    assert_eq!(hit_points(&engine), [13.0, 46.0, 50.0]);
    Ok(())
}

#[test]
fn a_hitscan_shot_does_too() -> Result {
    let mut engine = shop(2, "")?;
    let spec = ProjectileSpec::hitscan(20.0, playhouse::stats::Hitscan::default());
    let shot = Projectile::new(spec.with_effect(HitEffect::damage(7.0)), FORWARD);
    engine.world_mut().spawn((shot, pos(0.0, 1.0, -1.0)))?;
    engine.advance(2)?;
    assert_eq!(hit_points(&engine), [13.0, 50.0, 50.0]);
    Ok(())
}

#[test]
fn a_blast_damages_every_target_in_its_radius_less_with_distance() -> Result {
    let mut engine = shop(2, "")?;
    let mut area = AreaEffect::new(2.0, [HitEffect::damage(10.0)]);
    area.falloff = 1.0;
    shoot(&mut engine, -0.5, area.into())?;
    let [pane, body, vase] = hit_points(&engine);
    assert!(
        (pane - 10.0).abs() < 0.2 && (body - 45.0).abs() < 0.2 && vase == 50.0,
        "{pane} {body}"
    );
    shoot(&mut engine, 0.8, HitEffect::area(3.0, [HitEffect::damage(10.0)]))?;
    assert_eq!(hit_points(&engine)[2], 40.0);
    Ok(())
}

#[test]
fn old_packs_and_objects_that_opt_out_take_no_damage() -> Result {
    for (version, option) in [(1, ""), (2, r#", "vulnerable": false"#)] {
        let mut engine = shop(version, option)?;
        shoot(&mut engine, 0.0, HitEffect::damage(7.0))?;
        shoot(&mut engine, 0.0, HitEffect::area(9.0, [HitEffect::damage(10.0)]))?;
        assert_eq!(hit_points(&engine), [20.0, 50.0, 50.0]);
    }
    Ok(())
}

#[test]
fn a_thrown_body_damages_once_by_its_energy() -> Result {
    let mut engine = shop(2, "")?;
    let (me, world) = (player(&engine), engine.world_mut());
    let ball = (Collider::sphere(0.1), Body::dynamic().mass(2.0).bounce(0.5), pos(0.0, 1.4, -0.7));
    let ball = world.spawn(ball)?.id();
    world.pick_up(me, ball)?;
    tap(&mut engine, Key::T, 120)?;
    assert_eq!(hit_points(&engine), [10.0, 50.0, 50.0]);
    Ok(())
}
