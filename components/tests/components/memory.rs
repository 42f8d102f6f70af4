//! What the world allocates, counted on the test's own thread.
#![allow(unsafe_code, reason = "a global allocator is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use playhouse_components::prelude::*;
use playhouse_components::{Threading, WorldMatrices};

use crate::journal::Script;

thread_local! {
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.set(LIVE_BYTES.get() + layout.size() as isize);
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size() as isize);
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn bytes_kept(work: impl FnOnce()) -> isize {
    let before = LIVE_BYTES.get();
    work();
    LIVE_BYTES.get() - before
}

#[derive(Component)]
struct Marker<const N: usize>;

#[derive(Component)]
struct Load([u64; 8]);

#[test]
fn a_flat_entity_takes_at_most_48_bytes() {
    // The first count is the worst: every vector has just doubled.
    for count in [65_537, 100_000] {
        let mut world = World::new();
        let bytes =
            bytes_kept(|| (0..count).for_each(|_| assert!(world.spawn(Marker::<0>).is_ok())));
        assert!(bytes <= 48 * count, "{bytes} bytes for {count}");
    }
}

#[test]
fn the_three_storages_differ_in_memory() {
    let [sparse, packed, compact] =
        [Storage::SPARSE, Storage::PACKED, Storage::COMPACT].map(|storage| {
            let mut world = World::with_storage(storage);
            let last = world.spawn_batch(vec![(); 50_000]).unwrap()[49_999];
            bytes_kept(|| world.insert(last, Load([0; 8])).unwrap())
        });
    assert!(
        sparse >= 50_000 * 64 && (200_000..220_000).contains(&packed) && compact < 5_000,
        "{packed} {compact}"
    );
}

#[test]
fn a_steady_frame_allocates_nothing() -> Result {
    fn lighten(
        mut loads: Query<&mut Load, Changed<Transform>>,
        mut frames: ResMut<u32>,
        _: &mut Commands,
    ) {
        loads.for_each(|load| load.0[0] += 1);
        *frames += 1;
    }

    let (mut world, mut matrices) = (World::new(), WorldMatrices::new());
    world.set_threading(Threading::Serial);
    world.insert_resource(0u32);
    world.add_system(Stage::UPDATE, lighten)?;
    world.add_system(Stage::UPDATE, |world: &mut World| {
        world.query::<&mut Load>().for_each(|load| load.0[1] += 1)
    })?;
    world.on(|_, _: &u8| Ok(()));
    for _ in 0..200 {
        let spin = Script(|me| me.transform_mut().map(|transform| transform.rotate_y(0.1)));
        world.spawn((spin, Load([0; 8])))?.spawn_child(on_tick(|me, _| me.emit(1u8)))?;
    }
    let mut frames = |count| {
        (0..count).try_for_each(|_| {
            matrices.update(&world);
            world.fixed_tick(0.02).and(world.step(0.02))
        })
    };
    frames(3)?;
    let before = ALLOCATIONS.get();
    frames(20)?;
    assert_eq!(ALLOCATIONS.get() - before, 0);
    Ok(())
}

#[test]
fn endless_churn_holds_memory_flat() {
    let (mut world, mut rng) = (World::new(), playhouse_components::math::Rng::new(1));
    let mut markers: [fn(&mut Actor) -> Result; 9] = [
        |me| me.insert(Marker::<0>),
        |me| me.insert(Marker::<1>),
        |me| me.insert(Marker::<2>),
        |me| me.insert(Marker::<3>),
        |me| me.insert(Marker::<4>),
        |me| me.insert(Marker::<5>),
        |me| me.insert(Marker::<6>),
        |me| me.insert(Marker::<7>),
        |me| me.insert(Marker::<8>),
    ];
    let survivor = world.spawn((Marker::<3>, Marker::<1>)).unwrap().id();
    let start = LIVE_BYTES.get();
    let mut peak = |frames: std::ops::Range<u32>| {
        let bytes = frames.map(|frame| {
            let mut spark =
                world.spawn((format!("spark {frame}"), on_tick(|me, _| me.destroy()))).unwrap();
            rng.shuffle(&mut markers);
            markers.iter().for_each(|add| add(&mut spark).unwrap());
            world.step(0.5).unwrap();
            LIVE_BYTES.get() - start
        });
        bytes.max().unwrap()
    };
    let (early, late) = (peak(0..3_000), peak(3_000..12_000));
    assert!(late < early + early / 10, "{early} then {late}");
    assert_eq!(world.describe(survivor), "object 0v1 (Marker<3>, Marker<1>)");
}

#[test]
fn lifting_a_resource_allocates_nothing_however_many_there_are() -> Result {
    let mut world = World::new();
    let mut lifts: Vec<fn(&mut World) -> Result> = Vec::new();
    macro_rules! add {
        ($($n:literal)*) => {$(
            world.insert_resource(Marker::<$n>);
            lifts.push(|world| world.with_resource(|_, _: &mut Marker<$n>| Ok(())));
            lifts[0](&mut world)?;
            let before = ALLOCATIONS.get();
            lifts.iter().try_for_each(|lift| lift(&mut world))?;
            assert_eq!(ALLOCATIONS.get(), before, "with {} resources", lifts.len());
        )*};
    }
    add!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19);
    Ok(())
}

#[test]
fn listed_queries_settle_in_two_frames_and_take_four_bytes_for_a_scattered_row() -> Result {
    #[derive(Component)]
    struct Part<const N: usize>(u64);

    fn add<const N: usize>(mut parts: Query<(&mut Part<0>, &Part<N>)>) {
        parts.for_each(|(sum, part)| sum.0 += part.0);
    }

    let (mut world, mut rng) = (World::new(), playhouse_components::math::Rng::new(1));
    world.set_threading(Threading::Serial);
    world.add_system(Stage::UPDATE, add::<1>)?;
    world.add_system(Stage::UPDATE, add::<2>)?;
    for _ in 0..10_000 {
        let some =
            (rng.chance(0.5).then_some(Part::<1>(1)), rng.chance(0.2).then_some(Part::<2>(2)));
        world.spawn((Part::<0>(0), some))?;
    }
    world.step(0.02)?;
    let bytes = bytes_kept(|| world.step(0.02).unwrap());
    assert!(bytes < 4 * 2_500 + 3_000, "{bytes}");
    let before = ALLOCATIONS.get();
    (0..300).try_for_each(|_| world.step(0.02))?;
    assert_eq!(ALLOCATIONS.get() - before, 0);
    Ok(())
}
