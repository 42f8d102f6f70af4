use playhouse_math::*;

#[test]
fn the_sequence_is_splitmix64() {
    let mut rng = Rng::new(0);
    assert_eq!([rng.next_u64(), rng.next_u64()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    assert_eq!(Rng::from_name("a"), Rng::new(0xaf63_dc4c_8601_ec8c));
}

#[test]
fn a_saved_generator_goes_on_with_the_same_numbers() {
    let mut rng = Rng::new(9);
    rng.next_f32();
    let mut restored: Rng = serde_json::from_str(&serde_json::to_string(&rng).unwrap()).unwrap();
    assert_eq!(restored.next_u64(), rng.next_u64());
}

#[test]
fn ranges_are_covered_evenly_and_never_left() {
    let mut rng = Rng::new(5);
    let mut counts = [0; 6];
    for _ in 0..6000 {
        counts[rng.range(1..=6_usize) - 1] += 1;
        assert!((-2.0..3.0).contains(&rng.range(-2.0..3.0_f32)));
        assert!(rng.range(f32::MIN..=f32::MAX).is_finite());
        assert!((rng.direction().norm() - 1.0).abs() < 1e-5);
    }
    assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    assert_ne!(rng.range(0..=u64::MAX), rng.range(0..=u64::MAX));
}

#[test]
fn empty_input_is_no_panic() {
    let mut rng = Rng::new(6);
    assert_eq!(rng.range(4..4), 4);
    assert_eq!(rng.range(1.0..f32::NAN), 1.0);
    assert_eq!(rng.pick::<u8>(&[]), None);
    assert!(!rng.chance(f32::NAN));
}

#[test]
fn shuffling_keeps_every_item() {
    let sorted: Vec<u32> = (0..50).collect();
    let mut items = sorted.clone();
    Rng::new(7).shuffle(&mut items);
    assert_ne!(items, sorted);
    items.sort_unstable();
    assert_eq!(items, sorted);
}
