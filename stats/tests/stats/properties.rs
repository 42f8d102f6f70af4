//! Seeded random play, held against invariants and simple models.

use crate::{FIXTURE, Outcome, assert_near, assert_round_trips};
use playhouse_stats::{math::*, *};

const SOURCES: [&str; 4] = ["ring", "curse", "meal", "frost"];

fn source(rng: &mut Rng) -> &'static str {
    SOURCES[rng.range(0..SOURCES.len())]
}

fn stacking(rng: &mut Rng) -> Stacking {
    [Stacking::Stack, Stacking::Refresh, Stacking::Strongest][rng.range(0..3_usize)]
}

fn number(rng: &mut Rng, low: f32, high: f32) -> f32 {
    rng.range(low..high)
}

fn lasting(rng: &mut Rng) -> Modifier {
    match rng.range(0..3_u32) {
        0 => Modifier::flat(source(rng), number(rng, -40.0, 40.0)),
        1 => Modifier::percent(source(rng), number(rng, -40.0, 40.0)),
        _ => Modifier::multiply(source(rng), number(rng, 0.2, 2.0)),
    }
}

fn timed(rng: &mut Rng) -> Modifier {
    lasting(rng).for_seconds(number(rng, 0.0, 4.0)).with_stacking(stacking(rng))
}

fn poison(rng: &mut Rng) -> DamageOverTime {
    DamageOverTime::new(source(rng), number(rng, 0.0, 20.0), number(rng, 0.0, 3.0))
        .with_stacking(stacking(rng))
}

/// Uneven steps that add up to exactly `seconds`.
fn uneven_steps(rng: &mut Rng, seconds: u32) -> Vec<f32> {
    let (mut steps, mut ticks) = (Vec::new(), seconds * 1024);
    while ticks > 0 {
        let step = rng.range(1..200_u32).min(ticks);
        steps.push(step as f32 / 1024.0);
        ticks -= step;
    }
    steps
}

#[test]
fn modifiers_match_the_formula_in_any_order() -> Outcome {
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let base = number(rng, 0.0, 200.0);
        let mut modifiers: Vec<_> = (0..8).map(|_| lasting(rng)).collect();
        let of = |kind| modifiers.iter().filter(move |m| m.kind() == kind).map(Modifier::amount);
        let added = of(ModifierKind::Flat).sum::<f32>()
            + base * of(ModifierKind::Percent).sum::<f32>() / 100.0;
        let expected = ((base + added) * of(ModifierKind::Multiply).product::<f32>()).max(0.0);
        let mut results = Vec::new();
        for _ in 0..3 {
            rng.shuffle(&mut modifiers);
            let (mut speed, mut pool) = (StatValue::new(base), StatValue::pool(base));
            for modifier in &modifiers {
                speed.add_modifier(modifier.clone())?;
                pool.add_modifier(modifier.clone())?;
            }
            assert_near(speed.value(), expected);
            assert_eq!(pool.max(), Some(speed.value()));
            results.push((speed.value(), pool.current()));
        }
        assert!(results.iter().all(|result| *result == results[0]), "seed {seed}");
    }
    Ok(())
}

#[test]
fn removing_modifiers_in_any_order_restores_everything_but_the_damage() -> Outcome {
    for seed in 0..500 {
        let rng = &mut Rng::new(seed);
        let base = number(rng, 50.0, 200.0);
        let (mut speed, mut pool) = (StatValue::new(base), StatValue::pool(base));
        let mut unmodified = pool.clone();
        for _ in 0..12 {
            let modifier = lasting(rng).with_stacking(stacking(rng));
            speed.add_modifier(modifier.clone())?;
            pool.add_modifier(modifier)?;
            let damage = rng.range(0..8_u32) as f32;
            if damage < pool.current() {
                pool.decrease(damage)?;
                unmodified.decrease(damage)?;
            }
        }
        let mut sources = SOURCES;
        rng.shuffle(&mut sources);
        for source in sources {
            speed.remove_modifiers(source);
            pool.remove_modifiers(source);
        }
        assert_eq!(speed, StatValue::new(base), "seed {seed}");
        assert_eq!(pool, unmodified, "seed {seed}");
    }
    Ok(())
}

#[test]
fn a_stat_keeps_within_its_bounds_whatever_is_done_to_it() -> Outcome {
    for seed in 0..100 {
        let rng = &mut Rng::new(seed);
        let mut stat = if seed % 2 == 0 { StatValue::new(50.0) } else { StatValue::pool(50.0) };
        for _ in 0..200 {
            let (before, x) = (stat.clone(), number(rng, -30.0, 100.0));
            let outcome = match rng.range(0..9_u32) {
                0 => stat.increase(x).map(drop),
                1 => stat.decrease(x).map(drop),
                2 => stat.set_current(x),
                3 => stat.set_base(x),
                4 => stat.set_min(x),
                5 => stat.set_max(rng.chance(0.8).then_some(x)),
                6 => stat.update(x / 50.0),
                _ => stat.add_modifier(timed(rng)),
            };
            if outcome.is_err() {
                assert_eq!(stat, before);
            }
            stat.validate()?;
            let bounds = stat.min()..=stat.max().unwrap_or(f32::MAX);
            assert!(bounds.contains(&stat.current()) && bounds.contains(&stat.value()));
            assert!((0.0..=1.0).contains(&stat.fraction()));
        }
        assert_round_trips(&stat);
    }
    Ok(())
}

#[test]
fn health_reports_every_point_and_each_death_once() -> Outcome {
    let mut deaths = 0;
    for seed in 0..100 {
        let rng = &mut Rng::new(seed);
        let mut health = Health::new(50.0)
            .with_invulnerability(0.2)
            .with_regeneration(3.0)
            .with_regeneration_delay((seed % 2) as f32);
        for step in 0..200 {
            let (before, x) = (health.clone(), number(rng, 0.0, 30.0));
            let choice = rng.range(0..9_u32);
            match choice {
                0 | 1 => drop(health.hurt(x)?),
                2 => drop(health.heal(x)?),
                3 => health.afflict(poison(rng))?,
                4 => health.make_invulnerable(x / 60.0)?,
                5 if seed % 3 == 0 => health.add_modifier(timed(rng))?,
                _ => drop(health.update(x / 30.0)?),
            }
            if step % 50 == 0 {
                assert_round_trips(&health);
            }
            let change = health.take_changes().unwrap_or_default();
            assert!((0.0..=health.max()).contains(&health.current()));
            assert_eq!(change.died, before.is_alive() && health.is_dead(), "seed {seed}");
            assert_eq!(change.revived, before.is_dead() && choice == 2 && health.max() > 0.0);
            if seed % 3 != 0 {
                let net = change.healed + change.regenerated - change.hurt - change.drained;
                assert_near(health.current(), before.current() + net);
            }
            deaths += u32::from(change.died);
        }
    }
    assert!(deaths > 100);
    Ok(())
}

#[test]
fn many_short_steps_leave_health_and_mana_as_one_long_step_does() -> Outcome {
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let (rate, delay) = (number(rng, 0.0, 30.0), number(rng, -1.0, 1.0).max(0.0));
        let mut health = Health::new(100.0).with_regeneration(rate).with_regeneration_delay(delay);
        let mut mana = Mana::new(100.0).with_regeneration(rate).with_regeneration_delay(delay);
        health.hurt(number(rng, 0.0, 60.0))?;
        health.make_invulnerable(number(rng, 0.0, 1.0))?;
        mana.spend(number(rng, 0.0, 100.0))?;
        for _ in 0..3 {
            health.afflict(poison(rng))?;
            health.add_modifier(timed(rng))?;
            mana.add_modifier(timed(rng))?;
        }
        let (mut whole_health, mut whole_mana) = (health.clone(), mana.clone());
        whole_health.update(3.0)?;
        whole_mana.update(3.0)?;
        for dt in uneven_steps(rng, 3) {
            health.update(dt)?;
            mana.update(dt)?;
        }
        assert_near(health.current(), whole_health.current());
        assert_near(mana.current(), whole_mana.current());
        assert_round_trips(&mana);
    }
    Ok(())
}

#[test]
fn shots_fall_when_a_simple_timetable_says() -> Outcome {
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let (cooldown, reload) = (number(rng, 0.01, 0.5), number(rng, -0.2, 1.0).max(0.0));
        let (rounds, charge) = (rng.range(1..8_u32), number(rng, -0.3, 0.3).max(0.0));
        let spec = WeaponSpec::new(cooldown, ProjectileSpec::new(1.0, 1.0));
        let mut gun = Weapon::new("gun", spec.with_magazine(rounds, reload).with_charge(charge));
        let (mut now, mut due, mut fired) = (0.0, charge, 0);
        for dt in uneven_steps(rng, 5) {
            now += dt;
            for shot in gun.update(dt, WeaponTrigger::Held, None)?.shots {
                assert_near(now - shot.age, due);
                fired += 1;
                due += charge + if fired % rounds == 0 { reload.max(cooldown) } else { cooldown };
            }
            assert!(due > now - 1e-4, "seed {seed} missed a shot");
        }
    }
    Ok(())
}

#[test]
fn a_fight_restored_from_a_save_goes_on_bit_for_bit() -> Outcome {
    type Fight = (Loadout, Mana, Intent, Rng, Vec<(Vec3, Projectile)>);

    fn play((hands, mana, intent, rng, bullets): &mut Fight) -> Outcome {
        let dt = number(rng, 0.0, 0.3);
        (intent.shoot, intent.swap, intent.reload) =
            (rng.chance(0.8), rng.chance(0.1), rng.chance(0.1));
        intent.aim = rng.direction();
        mana.update(dt)?;
        for (at, bullet) in bullets.iter_mut() {
            *at = bullet.update(dt, *at)?.to;
        }
        bullets.retain(|(_, bullet)| !bullet.is_spent());
        let volley = hands.update(dt, intent, Some(mana))?;
        assert_round_trips(&volley);
        let fired = hands.primary.as_ref().unwrap().launch(&volley.shots, intent.aim, rng)?;
        bullets.extend(fired.into_iter().map(|bullet| (ORIGIN, bullet)));
        Ok(())
    }

    let arsenal = Arsenal::from_json(FIXTURE)?;
    for (seed, [first, second]) in (0..).zip([["handgun", "spellbook"], ["shotgun", "bazooka"]]) {
        let hands = Loadout::new(arsenal.weapon(first)?).with_secondary(arsenal.weapon(second)?);
        let mana = Mana::new(40.0).with_regeneration(5.0);
        let mut fight: Fight = (hands, mana, Intent::new(), Rng::new(seed), Vec::new());
        for _ in 0..200 {
            assert_round_trips(&fight);
            let mut restored = rmp_serde::from_slice(&rmp_serde::to_vec(&fight).unwrap()).unwrap();
            play(&mut fight)?;
            play(&mut restored)?;
            assert_eq!(fight, restored);
        }
    }
    Ok(())
}

#[test]
fn movement_round_trips() -> Outcome {
    let rng = &mut Rng::new(0);
    for _ in 0..50 {
        let (mut speed, mut shove) =
            (MoveSpeed::new(number(rng, 0.0, 9.0)), Knockback::new(rng.direction()));
        speed.add_modifier(timed(rng))?;
        speed.update(0.1)?;
        shove.update(0.07)?;
        assert_round_trips(&(
            speed,
            shove,
            Velocity::new(rng.direction()).with_angular(rng.direction()),
        ));
    }
    Ok(())
}
