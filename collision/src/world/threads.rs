//! A world is `Send` or `Sync` whenever its ids are.
//!
//! Checkpoints share pages behind `Arc`s, for which the compiler would ask both traits of an id.
//! Released programs may have generic code that promises only one.

#![allow(unsafe_code, reason = "the checkpoint benchmark needs shared pages")]

use super::CollisionWorld;

// SAFETY: Only a world of `ColliderId`s can come to hold an id, and those are `Copy`, so they have no
// destructor and no cell. Two threads that read a shared id therefore do no more than if each had been
// sent a copy. The rest of the world is `Send`, as the test below checks.
unsafe impl<Id: Send> Send for CollisionWorld<Id> {}

// SAFETY: Through a shared world, another thread can come to own or drop ids. They are `Copy`, so it
// could have made those from references, which `Sync` allows. The rest of the world is `Sync`.
unsafe impl<Id: Sync> Sync for CollisionWorld<Id> {}

#[test]
fn every_part_of_a_world_can_cross_threads() {
    let CollisionWorld::<u32> {
        slots,
        owned,
        free,
        entries,
        solids,
        culls,
        broad,
        dirty,
        swept,
        contacts,
        reports,
        characters,
        standing,
        #[cfg(feature = "dynamics")]
        bodies,
        passing,
        gravity,
        shared,
    } = CollisionWorld::new();
    let parts = (slots, owned, free, entries, solids, culls, broad, dirty, swept, contacts);
    let parts =
        std::sync::Arc::new((parts, reports, characters, standing, passing, gravity, shared));
    #[cfg(feature = "dynamics")]
    let parts = std::sync::Arc::new((parts, bodies));
    assert!(std::thread::spawn(move || drop(parts)).join().is_ok());
}
