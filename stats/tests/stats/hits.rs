use crate::{FIXTURE, FRAME_RATES, Outcome, assert_round_trips, frames};
use playhouse_stats::{math::*, *};

/// Three targets on the x axis, 2 m apart.
struct Range {
    health: [Health; 3],
    speed: [MoveSpeed; 3],
    shoves: [Option<Knockback>; 3],
    zones: Vec<(Vec3, EffectZone)>,
    blasts: usize,
    /// Each custom effect's name, and its target's health at the time.
    customs: Vec<(String, Option<f32>)>,
}

impl Range {
    fn new() -> Self {
        Self {
            health: std::array::from_fn(|_| Health::new(100.0)),
            speed: std::array::from_fn(|_| MoveSpeed::new(10.0)),
            shoves: [None; 3],
            zones: Vec::new(),
            blasts: 0,
            customs: Vec::new(),
        }
    }

    fn hit(&mut self, target: Option<usize>, effects: &[HitEffect]) -> Outcome {
        Impact::new(ORIGIN, vec3(0.0, -3.0, 4.0), target).apply(effects, self)
    }

    fn hit_points(&self) -> [f32; 3] {
        self.health.each_ref().map(Health::current)
    }
}

impl Battlefield for Range {
    type Id = usize;
    type Error = StatError;

    fn health(&mut self, target: usize) -> Option<&mut Health> {
        self.health.get_mut(target)
    }

    fn move_speed(&mut self, target: usize) -> Option<&mut MoveSpeed> {
        self.speed.get_mut(target)
    }

    fn is_knocked_back(&self, target: usize) -> bool {
        self.shoves[target].is_some()
    }

    fn knock_back(&mut self, target: usize, knockback: Knockback) -> Outcome {
        self.shoves[target] = Some(knockback);
        Ok(())
    }

    fn within(&mut self, center: Vec3, radius: f32) -> Vec<(usize, Vec3)> {
        let all = (0..3).map(|id| (id, RIGHT * 2.0 * id as f32));
        all.filter(|(_, at)| (at - center).norm() <= radius).collect()
    }

    fn leave_zone(&mut self, center: Vec3, zone: EffectZone) -> Outcome {
        self.zones.push((center, zone));
        Ok(())
    }

    fn custom(&mut self, effect: &CustomEffect, impact: &Impact<usize>) -> Outcome {
        let health = impact.target.map(|target| self.health[target].current());
        self.customs.push((effect.name.clone(), health));
        Ok(())
    }

    fn blast(&mut self, _: Vec3, _: &AreaEffect) -> Outcome {
        self.blasts += 1;
        Ok(())
    }
}

#[test]
fn effects_run_in_order() -> Outcome {
    let mut range = Range::new();
    let effects = [HitEffect::custom("a"), HitEffect::damage(30.0), HitEffect::custom("b")];
    range.hit(Some(1), &effects)?;
    assert_eq!(range.customs, [("a".into(), Some(100.0)), ("b".into(), Some(70.0))]);
    Ok(())
}

#[test]
fn a_hit_on_a_wall_runs_only_areas_and_custom_effects() -> Outcome {
    let mut range = Range::new();
    let splash = HitEffect::area(2.0, [HitEffect::damage(5.0)]);
    range.hit(None, &[HitEffect::damage(30.0), splash, HitEffect::custom("scorch")])?;
    assert_eq!(range.hit_points(), [95.0, 95.0, 100.0]);
    assert_eq!(range.customs, [("scorch".into(), None)]);
    Ok(())
}

#[test]
fn repeated_slows_keep_the_stronger_and_the_longer() -> Outcome {
    let mut range = Range::new();
    range.hit(Some(0), &[HitEffect::slow(0.8, 5.0), HitEffect::slow(0.4, 2.0)])?;
    assert_eq!(range.speed[0].value(), 4.0);
    assert_eq!(range.speed[0].stat().modifiers()[0].remaining(), Some(5.0));
    Ok(())
}

#[test]
fn knockback_is_level_by_default_and_never_stacks_or_refreshes() -> Outcome {
    let mut range = Range::new();
    let free = KnockbackEffect::new(5.0).with_direction(PushDirection::Free).for_seconds(1.0);
    range.hit(Some(0), &[HitEffect::knockback(5.0), free.into()])?;
    range.hit(Some(1), &[free.into()])?;
    assert_eq!(range.shoves[0], Some(Knockback::new(BACK * 5.0)));
    assert_eq!(range.shoves[1], Some(Knockback::new(vec3(0.0, -3.0, 4.0)).for_seconds(1.0)));
    Ok(())
}

#[test]
fn falloff_weakens_every_effect_towards_the_edge() -> Outcome {
    let mut range = Range::new();
    let effects = [
        HitEffect::damage(40.0),
        HitEffect::slow(0.0, 1.0),
        HitEffect::knockback(8.0),
        HitEffect::damage_over_time("fire", 4.0, 1.0),
    ];
    range.hit(None, &[AreaEffect::new(4.0, effects).with_falloff(0.5).into()])?;
    assert_eq!(range.hit_points(), [60.0, 70.0, 80.0]);
    assert_eq!(range.speed.each_ref().map(|speed| speed.value()), [0.0, 2.5, 5.0]);
    assert_eq!(range.shoves.map(|shove| Some(shove?.velocity().x)), [None, Some(6.0), Some(4.0)]);
    assert_eq!(range.health[2].afflictions()[0].per_second(), 2.0);
    Ok(())
}

#[test]
fn a_nested_area_goes_off_once_however_many_the_blast_reaches() -> Outcome {
    let mut range = Range::new();
    let bazooka = Arsenal::from_json(FIXTURE)?.weapon("bazooka")?;
    range.hit(Some(0), &bazooka.spec().projectile.effects)?;
    assert_eq!((range.blasts, range.zones.len()), (1, 1));
    let (center, mut fire) = range.zones.remove(0);
    assert_eq!(fire.update(0.6, center, &mut range)?, 3);
    assert_eq!(range.health.each_ref().map(|health| health.afflictions().len()), [1, 1, 0]);
    assert_round_trips(&fire);
    Ok(())
}

#[test]
fn a_zone_pulses_as_often_at_any_frame_rate() -> Outcome {
    for (duration, interval, pulses) in
        [(3.0, 0.5, 6.0), (2.1, 0.7, 3.0), (1.0, 0.3, 4.0), (0.0, 1.0, 1.0)]
    {
        for rate in FRAME_RATES {
            let area = AreaEffect::new(1.0, [HitEffect::damage(1.0)]).with_interval(interval);
            let (mut range, mut zone) = (Range::new(), EffectZone::new(area.for_seconds(duration)));
            for dt in frames(4, rate) {
                zone.update(dt, ORIGIN, &mut range)?;
            }
            assert!(zone.is_finished());
            assert_eq!(range.hit_points()[0], 100.0 - pulses, "{duration} s at {rate} Hz");
        }
    }
    Ok(())
}

#[test]
fn a_bad_effect_anywhere_in_the_list_stops_all_of_them() {
    let lingering = |inner| HitEffect::from(AreaEffect::new(1.0, [inner]).for_seconds(1.0));
    let deep = (0..9).fold(HitEffect::damage(1.0), |inner, _| HitEffect::area(1.0, [inner]));
    for (bad, message) in [
        (HitEffect::area(1.0, [HitEffect::damage(f32::NAN)]), "`damage` is NaN"),
        (lingering(lingering(HitEffect::damage(1.0))), "list them side by side"),
        (deep, "too many areas within areas; use at most 8"),
        (HitEffect::area(1.0, vec![HitEffect::damage(1.0); 256]), "too many effects"),
    ] {
        let mut range = Range::new();
        let error = range.hit(Some(0), &[HitEffect::damage(1.0), bad]).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
        assert_eq!(range.hit_points(), [100.0; 3]);
    }
}
