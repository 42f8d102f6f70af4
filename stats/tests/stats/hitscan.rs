use crate::{Outcome, assert_near, assert_round_trips};
use playhouse_stats::{math::*, *};

const FIXTURE: &str = include_str!("../fixtures/weapons-v1-hitscan.json");

#[test]
fn the_fixture_means_what_it_says_and_survives_being_written() -> Outcome {
    let arsenal = Arsenal::from_json(FIXTURE)?;
    let pistol = ProjectileSpec::hitscan(40.0, Hitscan::new()).with_effect(HitEffect::damage(15.0));
    let rail = Hitscan::new().with_pierce(3).with_pierce_loss(0.25).with_falloff(0.5);
    assert_eq!(arsenal.get("pistol"), Some(&WeaponSpec::new(0.2, pistol)));
    assert_eq!(arsenal.weapon("railgun")?.spec().projectile.hitscan, Some(rail));
    assert_eq!(Arsenal::from_json(arsenal.to_json())?, arsenal);
    assert_round_trips(&arsenal.weapon("railgun")?);
    assert!(!Arsenal::from_json(crate::FIXTURE)?.to_json().contains("hitscan"));
    Ok(())
}

#[test]
fn a_shot_covers_its_range_in_its_first_update_and_no_more_after() -> Outcome {
    let mut gun = Arsenal::from_json(FIXTURE)?.weapon("railgun")?;
    let volley = gun.update(0.5, WeaponTrigger::Held, None)?;
    let mut shot = gun.launch(&volley.shots, RIGHT * 3.0, &mut Rng::new(1))?.remove(0);
    assert!(!shot.is_spent() && shot.direction() == RIGHT);
    let flight = shot.update(0.0, UP)?;
    assert_eq!((flight.to, flight.radius, flight.spent), (UP + RIGHT * 100.0, 0.1, true));
    assert_eq!(shot.update(1.0, flight.to)?.length(), 0.0);

    assert_near(shot.spec().strength_at(50.0, 2), 0.75 * 0.75 * 0.75);
    assert_near(shot.spec().strength_at(500.0, 0), 0.5);
    assert_eq!(ProjectileSpec::new(1.0, 10.0).strength_at(5.0, 1), 1.0);
    Ok(())
}

#[test]
fn a_mistake_names_the_weapon_and_the_fix() {
    for (good, bad, cause) in [
        (r#""hitscan": {},"#, "", "`speed`, which only a `hitscan` may leave out, is 0"),
        (r#""range": 40"#, r#""range": 40, "speed": 9"#, "take out its `speed` and `gravity`"),
        (r#""range": 40"#, r#""range": -4"#, "`range` is -4"),
        (r#""pierce": 3"#, r#""pierce": 300"#, "`pierce` is 300"),
        (r#""pierce": 3"#, r#""peirce": 3"#, "unknown field `peirce`"),
        ("0.25", "25", "`pierce_loss` is 25"),
        ("0.5", "-1", "`falloff` is -1"),
    ] {
        let error = Arsenal::from_json(FIXTURE.replace(good, bad)).unwrap_err().to_string();
        assert!(error.contains("weapon \"") && error.contains(cause), "{error}");
    }
}
