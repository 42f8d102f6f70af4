use crate::{Outcome, assert_round_trips};
use playhouse_stats::{math::*, *};

const STATE: &str = include_str!("../fixtures/state-v1.json");

type State =
    (Health, Mana, MoveSpeed, Intent, Velocity, Knockback, Loadout, Projectile, EffectZone);

fn mid_fight() -> Result<State, StatError> {
    let mut health = Health::new(100.0).with_invulnerability(0.5);
    health.add_modifier(Modifier::multiply("curse", 0.5).for_seconds(4.0))?;
    health.hurt(10.0)?;
    health.afflict(DamageOverTime::new("poison", 2.0, 3.0))?;
    let mut mana = Mana::new(50.0).with_regeneration(2.0).with_regeneration_delay(1.0);
    let mut intent = Intent::new().moving(RIGHT).shooting(UP);
    let bolt = ProjectileSpec::new(20.0, 40.0).with_effect(HitEffect::damage(5.0));
    let wand = WeaponSpec::new(0.5, bolt.clone()).with_magazine(1, 2.0).with_mana_cost(15.0);
    let mut hands = Loadout::new(Weapon::new("wand", wand));
    hands.update(0.25, &mut intent, Some(&mut mana))?;
    let mut bolt = Projectile::new(bolt, UP);
    let flight = bolt.update(0.5, ORIGIN)?;
    assert_round_trips(&(flight, Impact::new(flight.to, flight.direction(), Some(7_u64))));
    let zone = EffectZone::new(AreaEffect::new(2.0, [HitEffect::damage(1.0)]).for_seconds(3.0));
    let (velocity, shove) = (Velocity::new(RIGHT).with_angular(UP), Knockback::new(BACK));
    Ok((
        health,
        mana,
        MoveSpeed::new(5.0),
        intent,
        velocity,
        shove.for_seconds(0.25),
        hands,
        bolt,
        zone,
    ))
}

#[test]
fn the_version_1_state_fixture_opens() -> Outcome {
    assert_eq!(serde_json::from_str::<State>(STATE).unwrap(), mid_fight()?);
    Ok(())
}

#[test]
fn fields_keep_their_order_since_compact_formats_go_by_position() -> Outcome {
    let compact: String = STATE.split_whitespace().collect();
    assert_eq!(serde_json::to_string(&mid_fight()?).unwrap(), compact);
    Ok(())
}

#[test]
fn an_endlessly_nested_binary_save_is_an_error() {
    // {"area": [1, [ ...
    let level = b"\x81\xa4area\x92\x01\x91";
    let error = rmp_serde::from_slice::<HitEffect>(&level.repeat(100_000)).unwrap_err();
    assert!(error.to_string().contains("depth limit"), "{error}");
}
