use crate::Outcome;
use playhouse_stats::*;

#[test]
fn current_is_clamped_to_the_floor_and_the_ceiling() -> Outcome {
    let mut stat = StatValue::new(5.0).with_min(-2.0).with_max(8.0);
    assert_eq!((stat.increase(10.0)?, stat.current(), stat.is_full()), (3.0, 8.0, true));
    assert_eq!((stat.decrease(50.0)?, stat.current(), stat.is_empty()), (10.0, -2.0, true));
    stat.set_min(1.0)?;
    assert_eq!(stat.current(), 1.0);
    stat.set_max(None)?;
    stat.set_current(100.0)?;
    stat.set_max(Some(20.0))?;
    stat.set_max(Some(30.0))?;
    assert_eq!((stat.current(), stat.base()), (20.0, 5.0));
    Ok(())
}

#[test]
fn percentages_refer_to_the_base_and_not_to_current() -> Outcome {
    let mut stat = StatValue::new(10.0).with_current(4.0);
    stat.add_modifier(Modifier::percent("ring", 50.0))?;
    assert_eq!((stat.value(), stat.current()), (9.0, 4.0));
    stat.set_base(20.0)?;
    assert_eq!((stat.value(), stat.current()), (24.0, 14.0));
    Ok(())
}

#[test]
fn the_effective_value_keeps_within_the_bounds() -> Outcome {
    let mut speed = MoveSpeed::new(5.0).with_min(1.0).with_max(8.0);
    speed.add_modifier(Modifier::multiply("haste", 3.0))?;
    assert_eq!(speed.value(), 8.0);
    speed.add_modifier(Modifier::flat("chains", -50.0))?;
    assert_eq!(speed.value(), 1.0);
    assert_eq!((speed.clear_modifiers(), speed.value()), (2, 5.0));
    Ok(())
}

fn after_two_slows(stacking: Stacking) -> Result<[f32; 3], StatError> {
    let slow = |factor, seconds| Modifier::multiply("frost", factor).for_seconds(seconds);
    let mut speed = StatValue::new(8.0);
    speed.add_modifier(slow(0.25, 1.0).with_stacking(stacking))?;
    speed.add_modifier(slow(0.5, 2.0).with_stacking(stacking))?;
    let mut values = [0.0; 3];
    for value in &mut values {
        *value = speed.value();
        speed.update(1.0)?;
    }
    Ok(values)
}

#[test]
fn repeats_follow_their_stacking_rule() -> Outcome {
    assert_eq!(after_two_slows(Stacking::Stack)?, [1.0, 4.0, 8.0]);
    assert_eq!(after_two_slows(Stacking::Refresh)?, [4.0, 4.0, 8.0]);
    assert_eq!(after_two_slows(Stacking::Strongest)?, [2.0, 2.0, 8.0]);
    Ok(())
}

#[test]
fn stacking_leaves_other_sources_and_kinds_alone() -> Outcome {
    let mut stat = StatValue::new(10.0);
    stat.add_modifier(Modifier::flat("ring", 1.0))?;
    stat.add_modifier(Modifier::multiply("cloak", 2.0))?;
    stat.add_modifier(Modifier::multiply("ring", 3.0).with_stacking(Stacking::Refresh))?;
    assert_eq!(stat.value(), 66.0);
    assert_eq!((stat.remove_modifiers("ring"), stat.value()), (2, 20.0));
    assert!(stat.has_modifier("cloak") && !stat.has_modifier("ring"));
    Ok(())
}

#[test]
fn what_only_a_bonus_made_room_for_goes_with_it() -> Outcome {
    let mut pool = StatValue::pool(100.0);
    pool.add_modifier(Modifier::flat("feast", 50.0))?;
    assert_eq!((pool.current(), pool.increase(80.0)?), (100.0, 50.0));
    pool.remove_modifiers("feast");
    pool.add_modifier(Modifier::flat("feast", 50.0))?;
    assert_eq!(pool.current(), 100.0);
    Ok(())
}

#[test]
fn an_unrelated_modifier_does_not_heal_a_cursed_pool() -> Outcome {
    let mut pool = StatValue::pool(100.0);
    pool.add_modifier(Modifier::flat("curse", -50.0))?;
    pool.decrease(20.0)?;
    pool.add_modifier(Modifier::flat("trinket", 0.0))?;
    assert_eq!(pool.current(), 30.0);
    Ok(())
}

#[test]
fn a_full_stat_refuses_another_modifier_and_never_overflows() -> Outcome {
    let mut stat = StatValue::new(0.0);
    for _ in 0..1024 {
        stat.add_modifier(Modifier::multiply("greed", 1e15))?;
    }
    assert_eq!(stat.value(), 0.0);
    stat.increase(1.0)?;
    assert_eq!(stat.value(), 1e15);
    let error = stat.add_modifier(Modifier::flat("more", 1.0)).unwrap_err();
    assert_eq!(error.to_string(), "too many modifiers on one stat; use at most 1024");
    assert_eq!(stat.modifiers().len(), 1024);
    Ok(())
}
