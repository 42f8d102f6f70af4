use crate::{FRAME_RATES, Outcome, assert_near, frames};
use playhouse_stats::*;

#[test]
fn death_is_reported_once_and_healing_arms_it_again() -> Outcome {
    let mut health = Health::new(3.0);
    let blow = health.hurt(5.0)?;
    assert_eq!((blow.hurt, blow.died), (3.0, true));
    assert!(health.hurt(1.0)?.is_empty() && health.kill().is_empty());
    assert_eq!(health.take_changes(), Some(blow));
    assert_eq!(health.take_changes(), None);
    assert!(health.heal(1.0)?.revived);
    assert!(health.hurt(1.0)?.died);
    Ok(())
}

#[test]
fn fractional_hits_that_add_up_to_the_health_kill() -> Outcome {
    for (max, hit, count) in
        [(7.0, 0.7, 10), (1.0, 0.01, 100), (0.9, 0.3, 3), (100.0, 100.0 / 3.0, 3)]
    {
        let mut health = Health::new(max);
        for blow in 1..=count {
            assert_eq!(health.hurt(hit)?.died, blow == count, "{count} hits of {hit}");
        }
    }
    Ok(())
}

#[test]
fn invulnerability_lasts_exactly_its_time() -> Outcome {
    for rate in FRAME_RATES {
        let mut health = Health::new(10.0).with_invulnerability(1.0);
        health.hurt(1.0)?;
        for dt in frames(1, rate) {
            assert!(health.hurt(1.0)?.is_empty());
            health.update(dt)?;
        }
        assert_eq!(health.hurt(1.0)?.hurt, 1.0, "at {rate} Hz");
    }
    Ok(())
}

#[test]
fn only_a_granted_invulnerability_stops_poison_and_nothing_stops_kill() -> Outcome {
    let mut health = Health::new(20.0).with_invulnerability(9.0);
    health.hurt(1.0)?;
    health.afflict(DamageOverTime::new("poison", 2.0, 5.0))?;
    assert_eq!(health.update(1.0)?.drained, 2.0);
    health.make_invulnerable(1.5)?;
    assert_eq!(health.update(2.0)?.drained, 1.0);
    assert_eq!((health.cure("poison"), health.update(1.0)?.drained), (1, 0.0));
    health.make_invulnerable(1.0)?;
    assert!(health.kill().died);
    Ok(())
}

#[test]
fn poison_that_adds_up_to_the_health_kills_at_any_frame_rate() -> Outcome {
    for rate in FRAME_RATES {
        let mut health = Health::new(10.0);
        health.afflict(DamageOverTime::new("poison", 5.0, 2.0))?;
        let mut deaths = 0;
        for dt in frames(2, rate) {
            deaths += u32::from(health.update(dt)?.died);
        }
        assert_eq!(deaths, 1, "at {rate} Hz");
    }
    Ok(())
}

#[test]
fn damage_over_time_follows_its_stacking_rule() -> Outcome {
    for (rule, total) in
        [(Stacking::Stack, 7.0), (Stacking::Refresh, 3.0), (Stacking::Strongest, 12.0)]
    {
        let mut health = Health::new(100.0);
        health.afflict(DamageOverTime::new("fire", 4.0, 1.0))?;
        health.afflict(DamageOverTime::new("fire", 1.0, 3.0).with_stacking(rule))?;
        assert_eq!(health.update(10.0)?.drained, total);
    }
    Ok(())
}

#[test]
fn regeneration_waits_for_its_delay_at_any_frame_rate() -> Outcome {
    for rate in FRAME_RATES {
        let mut health = Health::new(100.0).with_regeneration(4.0).with_regeneration_delay(0.75);
        let mut mana = Mana::new(100.0).with_regeneration(2.0).with_regeneration_delay(0.75);
        health.hurt(50.0)?;
        health.afflict(DamageOverTime::new("poison", 10.0, 1.3))?;
        mana.spend(50.0)?;
        for dt in frames(5, rate) {
            health.update(dt)?;
            mana.update(dt)?;
        }
        assert_near(health.current(), 50.0 - 13.0 + 4.0 * (5.0 - 1.3 - 0.75));
        assert_near(mana.current(), 50.0 + 2.0 * 4.25);
    }
    Ok(())
}

#[test]
fn slow_regeneration_of_a_large_pool_is_not_rounded_away() -> Outcome {
    let mut mana = Mana::new(2e6).with_current(1e6).with_regeneration(1.0);
    frames(10, 144).try_for_each(|dt| mana.update(dt))?;
    assert_eq!(mana.current(), 1e6 + 10.0);
    Ok(())
}

#[test]
fn the_dead_stay_dead_through_regeneration_and_a_lifted_curse() -> Outcome {
    let mut health = Health::new(10.0).with_regeneration(5.0);
    health.add_modifier(Modifier::multiply("curse", 0.5).for_seconds(1.0))?;
    health.hurt(5.0)?;
    health.afflict(DamageOverTime::new("poison", 1.0, 99.0))?;
    assert!(health.update(5.0)?.is_empty());
    assert_eq!((health.current(), health.max(), health.afflictions().len()), (0.0, 10.0, 0));
    Ok(())
}

#[test]
fn a_maximum_of_zero_is_a_death() -> Outcome {
    let mut health = Health::new(10.0);
    health.add_modifier(Modifier::flat("doom", -10.0))?;
    assert!(health.take_changes().is_some_and(|change| change.died));
    health.remove_modifiers("doom");
    assert!(health.is_dead());
    Ok(())
}

#[test]
fn mana_is_spent_all_or_nothing() -> Outcome {
    let mut mana = Mana::new(10.0);
    assert!(!mana.spend(10.001)?);
    assert_eq!(mana.current(), 10.0);
    assert!(mana.spend(4.0)?);
    assert_eq!((mana.drain(9.0)?, mana.restore(99.0)?), (6.0, 10.0));
    for _ in 0..100 {
        assert!(mana.spend(0.1)?);
    }
    assert!(!mana.spend(1e-9)? && mana.spend(0.0)?);
    Ok(())
}
