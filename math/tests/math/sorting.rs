use playhouse_math::__sort::CompactSort;
use playhouse_math::Rng;

#[test]
fn the_compact_sort_gives_the_order_of_the_standard_stable_one() {
    let mut rng = Rng::new(1);
    for length in (0..40).chain([255, 256, 257, 3000]) {
        for keys in [1, 3, 1000] {
            let mut ours: Vec<_> = (0..length).map(|at| (rng.next_u64() % keys, at)).collect();
            let mut standard = ours.clone();
            ours.compact_sort_by_key(|it| it.0);
            standard.sort_by_key(|it| it.0);
            assert_eq!(ours, standard);
        }
    }
}
