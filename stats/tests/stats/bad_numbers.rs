use crate::{FIXTURE, Outcome};
use playhouse_stats::{math::*, *};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;
use std::fmt::Debug;

const NOT_AMOUNTS: [f32; 5] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0, f32::MAX];

type Attempt<T> = fn(&mut T, f32) -> Outcome;

#[track_caller]
fn assert_refused<T: Clone + PartialEq + Debug>(value: T, attempts: &[Attempt<T>]) {
    for (index, attempt) in attempts.iter().enumerate() {
        for bad in NOT_AMOUNTS {
            let mut copy = value.clone();
            assert!(attempt(&mut copy, bad).is_err(), "attempt {index} took {bad}");
            assert_eq!(copy, value);
        }
    }
}

#[test]
fn a_bad_amount_is_refused_and_changes_nothing() -> Outcome {
    assert_refused(
        StatValue::new(5.0),
        &[
            |stat, x| stat.increase(x).map(drop),
            |stat, x| stat.decrease(x).map(drop),
            |stat, x| stat.set_base(x),
            |stat, x| stat.set_max(Some(x)),
            |stat, x| stat.update(x),
            |stat, x| stat.add_modifier(Modifier::multiply("a", x)),
            |stat, x| stat.add_modifier(Modifier::flat("a", 1.0).for_seconds(x)),
        ],
    );
    assert_refused(
        Health::new(5.0).with_current(3.0),
        &[
            |health, x| health.hurt(x).map(drop),
            |health, x| health.heal(x).map(drop),
            |health, x| health.update(x).map(drop),
            |health, x| health.make_invulnerable(x),
            |health, x| health.set_max(x),
            |health, x| health.set_regeneration(x),
            |health, x| health.afflict(DamageOverTime::new("a", x, 1.0)),
            |health, x| health.afflict(DamageOverTime::new("a", 1.0, x)),
        ],
    );
    assert_refused(
        Mana::new(5.0).with_current(3.0),
        &[
            |mana, x| mana.spend(x).map(drop),
            |mana, x| mana.drain(x).map(drop),
            |mana, x| mana.restore(x).map(drop),
            |mana, x| mana.set_max(x),
            |mana, x| mana.update(x),
        ],
    );
    let gun = Arsenal::from_json(FIXTURE)?.weapon("handgun")?;
    assert_refused(
        Projectile::new(gun.spec().projectile.clone(), UP),
        &[|bullet, x| bullet.update(x, ORIGIN).map(drop)],
    );
    assert_refused(
        (Loadout::new(gun.clone()), Intent::new().shooting(UP)),
        &[|(hands, intent), x| hands.update(x, intent, None).map(drop)],
    );
    assert_refused(
        gun,
        &[
            |gun, x| gun.update(x, WeaponTrigger::Held, None).map(drop),
            |gun, x| gun.set_spec(gun.spec().clone().with_charge(x)),
        ],
    );
    assert_refused(Knockback::new(UP), &[|shove, x| shove.update(x).map(drop)]);
    assert_refused(pos(0.0, 0.0, 0.0), &[|place, x| Velocity::new(UP).apply(place, x)]);
    Ok(())
}

#[test]
fn a_value_built_from_a_bad_number_refuses_to_act_and_shows_no_nan() {
    for bad in NOT_AMOUNTS {
        let good = || Health::new(1.0);
        for mut health in [
            Health::new(bad),
            Health::new(bad).with_current(1.0),
            good().with_current(bad),
            good().with_regeneration(bad),
            good().with_regeneration_delay(bad),
            good().with_invulnerability(bad),
        ] {
            assert!(health.hurt(1.0).is_err() && health.update(1.0).is_err(), "{health:?}");
            assert!(
                [health.current(), health.max(), health.fraction()].iter().all(|x| x.is_finite())
            );
        }
        assert!(Mana::new(bad).spend(0.0).is_err());
        assert!(MoveSpeed::new(bad).distance(1.0).is_err());
        assert!(StatValue::new(1.0).with_max(bad).validate().is_err());
        assert_eq!(MoveSpeed::new(bad).value(), 0.0);
    }
    let nan = Vec3::repeat(f32::NAN);
    assert!(Intent::new().moving(nan).displacement(&MoveSpeed::new(1.0), 1.0).is_err());
    assert!(Velocity::spinning(nan).apply(&mut pos(0.0, 0.0, 0.0), 1.0).is_err());
    assert!(Knockback::new(nan).update(1.0).is_err());
    assert!(Projectile::new(ProjectileSpec::new(1.0, 1.0), ORIGIN).update(1.0, ORIGIN).is_err());
}

fn error_loading<T: Serialize + DeserializeOwned + Debug>(
    value: &T,
    path: &str,
    new: f64,
) -> String {
    let mut saved = serde_json::to_value(value).unwrap();
    *saved.pointer_mut(path).unwrap() = if new == 0.0 { json!(0) } else { json!(new) };
    serde_json::from_value::<T>(saved).unwrap_err().to_string()
}

#[test]
fn saved_state_that_breaks_an_invariant_is_refused() -> Outcome {
    assert_eq!(
        error_loading(&Health::new(3.0), "/stat/current", 4.0),
        "the current value is 4; use a number from 0 to 3"
    );
    assert!(error_loading(&Health::new(3.0), "/shield", -1.0).contains("invulnerability"));
    assert!(error_loading(&Mana::new(3.0), "/stat/min", 1.0).contains("minimum is 0"));
    let gun = Arsenal::from_json(FIXTURE)?.weapon("handgun")?;
    assert!(error_loading(&gun, "/rounds", 0.0).contains("must be reloading"));
    let zone = EffectZone::new(AreaEffect::new(1.0, []).for_seconds(1e9));
    assert!(error_loading(&zone, "/remaining", 1.0).contains("fewer `pulses`"));
    Ok(())
}

#[test]
fn nan_in_a_binary_save_is_refused() {
    let bytes = rmp_serde::to_vec(&Velocity::new(UP * f32::NAN)).unwrap();
    assert!(rmp_serde::from_slice::<Velocity>(&bytes).unwrap_err().to_string().contains("is NaN"));
    let bytes = rmp_serde::to_vec(&Health::new(f32::NAN)).unwrap();
    assert!(rmp_serde::from_slice::<Health>(&bytes).unwrap_err().to_string().contains("is NaN"));
}
