use crate::{FIXTURE, FRAME_RATES, Outcome, assert_near, frames};
use playhouse_stats::WeaponTrigger::{Held, Released};
use playhouse_stats::{math::*, *};

fn spec(cooldown: f32) -> WeaponSpec {
    WeaponSpec::new(cooldown, ProjectileSpec::new(10.0, 100.0))
}

fn fixture(name: &str) -> Result<Weapon, StatError> {
    Arsenal::from_json(FIXTURE)?.weapon(name)
}

fn shots_in(seconds: u32, rate: u32, spec: &WeaponSpec) -> Result<usize, StatError> {
    let mut weapon = Weapon::new("gun", spec.clone());
    frames(seconds, rate).map(|dt| Ok(weapon.update(dt, Held, None)?.shots.len())).sum()
}

#[test]
fn the_fire_rate_is_the_same_at_any_frame_rate() -> Outcome {
    for rate in FRAME_RATES {
        assert_eq!(shots_in(2, rate, &spec(0.2))?, 10, "at {rate} Hz");
        assert_eq!(shots_in(2, rate, &spec(0.007))?, 286, "at {rate} Hz");
        // Six shots in the first second, then two to reload, three times over.
        assert_eq!(shots_in(9, rate, &spec(0.2).with_magazine(6, 2.0))?, 18, "at {rate} Hz");
        assert_eq!(shots_in(3, rate, &spec(0.5).with_charge(0.3))?, 4, "at {rate} Hz");
    }
    Ok(())
}

#[test]
fn waiting_does_not_bank_shots_and_a_paused_frame_fires_none() -> Outcome {
    let mut gun = Weapon::new("gun", spec(0.2));
    gun.update(30.0, Released, None)?;
    assert_eq!(gun.update(0.0, Held, None)?, Volley::default());
    assert_eq!(gun.update(0.1, Held, None)?.shots.len(), 1);
    assert_eq!(gun.update(0.05, Held, None)?.misfire, Some(Misfire::CoolingDown));
    Ok(())
}

#[test]
fn the_last_round_starts_a_reload_that_blocks_fire() -> Outcome {
    let mut gun = fixture("bazooka")?;
    assert!(!gun.reload());
    assert!(gun.update(0.5, Held, None)?.reload_started);
    assert_eq!(gun.update(1.0, Held, None)?.misfire, Some(Misfire::Reloading));
    assert_eq!((gun.ammo(), gun.reload_progress(), gun.reload()), (Some(0), Some(0.5), false));
    assert!(gun.update(1.5, Released, None)?.reload_finished);
    assert_eq!((gun.ammo(), gun.is_ready()), (Some(1), true));
    Ok(())
}

#[test]
fn a_shot_without_mana_costs_nothing_and_starts_no_cooldown() -> Outcome {
    let mut wand = Weapon::new("wand", spec(0.5).with_mana_cost(15.0).with_magazine(9, 1.0));
    let mut mana = Mana::new(40.0);
    assert_eq!(wand.update(5.0, Held, Some(&mut mana))?.shots.len(), 2);
    assert_eq!(wand.update(0.1, Held, Some(&mut mana))?.misfire, Some(Misfire::NotEnoughMana));
    assert_eq!(wand.update(0.1, Held, None)?.misfire, Some(Misfire::NotEnoughMana));
    assert_eq!((mana.current(), wand.ammo(), wand.is_ready()), (10.0, Some(7), true));
    Ok(())
}

#[test]
fn a_single_shot_weapon_needs_a_new_pull() -> Outcome {
    let mut gun = fixture("shotgun")?;
    assert_eq!(gun.update(5.0, Held, None)?.shots.len(), 1);
    assert_eq!(gun.update(5.0, Held, None)?.misfire, Some(Misfire::NotReleased));
    gun.update(0.1, Released, None)?;
    assert_eq!(gun.update(0.1, Held, None)?.shots.len(), 1);
    Ok(())
}

#[test]
fn charge_resets_on_release_and_on_firing() -> Outcome {
    let mut bow = Weapon::new("bow", spec(0.5).with_charge(1.0));
    assert_eq!(bow.update(0.75, Held, None)?.misfire, Some(Misfire::Charging));
    assert_eq!(bow.charge_progress(), 0.75);
    bow.update(0.01, Released, None)?;
    assert!(bow.update(0.75, Held, None)?.shots.is_empty());
    assert_eq!(bow.update(0.5, Held, None)?.shots[0].age, 0.25);
    assert_eq!(bow.charge_progress(), 0.0);
    Ok(())
}

#[test]
fn only_the_primary_fires_and_the_holstered_weapon_reloads() -> Outcome {
    let mut hands = Loadout::new(fixture("handgun")?).with_secondary(fixture("bazooka")?);
    let ammo = |hands: &Loadout| hands.iter().filter_map(Weapon::ammo).collect::<Vec<_>>();
    let mut intent = Intent::new().shooting(FORWARD);
    hands.update(0.3, &mut intent, None)?;
    assert_eq!(ammo(&hands), [4, 1]);
    intent.reload = true;
    assert!(hands.update(0.1, &mut intent, None)?.reload_started);
    intent.swap = true;
    hands.update(2.0, &mut intent, None)?;
    assert_eq!(ammo(&hands), [0, 6]);
    assert!(!intent.swap && !intent.reload);
    Ok(())
}

#[test]
fn equipping_fills_the_holster_before_dropping_anything() {
    let mut hands = Loadout::default();
    assert_eq!((hands.equip(1), hands.swap()), (None, false));
    assert_eq!((hands.equip(2), hands.equip(3)), (None, Some(2)));
    assert_eq!((hands.primary, hands.secondary), (Some(3), Some(1)));
}

#[test]
fn a_new_definition_keeps_the_ammunition_that_fits() -> Outcome {
    let mut gun = fixture("handgun")?;
    gun.update(0.1, Held, None)?;
    gun.set_spec(spec(0.2).with_magazine(30, 1.0))?;
    assert_eq!(gun.ammo(), Some(5));
    gun.set_spec(spec(0.2).with_magazine(2, 1.0))?;
    assert_eq!((gun.ammo(), gun.reload()), (Some(2), false));
    gun.set_spec(spec(0.2))?;
    assert_eq!(gun.ammo(), None);
    gun.validate()
}

#[test]
fn pellets_fill_their_cone_and_keep_their_speed() -> Outcome {
    let gun = Weapon::new("gun", spec(1.0).with_pellets(500).with_spread(0.2));
    for aim in [UP, vec3(3.0, 1.0, -2.0)] {
        let pellets = gun.launch(&[Shot::default()], aim, &mut Rng::new(3))?;
        let angles: Vec<f32> = pellets.iter().map(|each| each.velocity().angle(&aim)).collect();
        pellets.iter().for_each(|pellet| assert_near(pellet.velocity().norm(), 10.0));
        assert!(angles.iter().all(|&angle| angle <= 0.2001));
        // Half the angle is a quarter of the area.
        assert!((95..155).contains(&angles.iter().filter(|&&angle| angle < 0.1).count()));
    }
    Ok(())
}

#[test]
fn a_stream_of_bullets_is_evenly_spaced_at_any_frame_rate() -> Outcome {
    for rate in FRAME_RATES {
        let (mut gun, mut rng) = (Weapon::new("gun", spec(0.3)), Rng::new(0));
        let mut bullets: Vec<(Vec3, Projectile)> = Vec::new();
        for dt in frames(1, rate) {
            for (at, bullet) in &mut bullets {
                *at = bullet.update(dt, *at)?.to;
            }
            let volley = gun.update(dt, Held, None)?;
            for mut bullet in gun.launch(&volley.shots, RIGHT, &mut rng)? {
                bullets.push((bullet.update(0.0, ORIGIN)?.to, bullet));
            }
        }
        assert_eq!(bullets.len(), 4);
        bullets.iter().zip([10.0, 7.0, 4.0, 1.0]).for_each(|((at, _), x)| assert_near(at.x, x));
    }
    Ok(())
}

#[test]
fn an_arc_ends_at_the_same_point_at_any_frame_rate() -> Outcome {
    for rate in FRAME_RATES {
        let mut shell = Projectile::new(ProjectileSpec::new(10.0, 15.0).with_gravity(8.0), RIGHT);
        let at = frames(2, rate).try_fold(ORIGIN, |at, dt| Ok(shell.update(dt, at)?.to))?;
        assert!(shell.is_spent());
        assert_near(at.x, 15.0);
        assert_near(at.y, -9.0);
        assert_near(shell.velocity().y, -12.0);
    }
    Ok(())
}

#[test]
fn a_fast_bullet_hits_only_what_lies_along_its_flight() -> Outcome {
    let spec = ProjectileSpec::new(1000.0, 100.0).with_radius(0.25);
    let flight = Projectile::new(spec, RIGHT).update(0.05, ORIGIN)?;
    assert_eq!(flight.hit_sphere(RIGHT * 20.0, 0.25), Some(RIGHT * 19.5));
    assert_eq!(flight.hit_sphere(UP * 0.25, 0.25), Some(ORIGIN));
    for miss in [LEFT * 2.0, RIGHT * 51.0, vec3(20.0, 0.6, 0.0), Vec3::repeat(f32::NAN)] {
        assert_eq!(flight.hit_sphere(miss, 0.25), None);
    }
    Ok(())
}

#[test]
fn an_absurd_volley_is_refused_before_it_is_built() -> Outcome {
    let mut gun = Weapon::new("hose", spec(0.001).with_pellets(1024));
    let volley = gun.update(60.0, Held, None)?;
    assert_eq!(
        gun.launch(&volley.shots, UP, &mut Rng::new(0)).unwrap_err().to_string(),
        "weapon \"hose\": too many projectiles in one launch; use at most 250000"
    );
    Ok(())
}
