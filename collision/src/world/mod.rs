//! The set of colliders, and changes to it.

mod broad;
mod checkpoint;
mod contact_list;
mod entries;
mod hits;
mod pages;
mod pair_lists;
mod partners;
pub(crate) mod passing;
mod queries;
mod save;
mod slot_set;
mod sweep;
mod threads;
mod transforms;
mod update;
mod watches;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Debug};
use std::hash::Hash;

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use playhouse_math::{Transform, Vec3, vec3};

use self::broad::Broad;
pub use self::checkpoint::CollisionCheckpoint;
use self::checkpoint::Slot;
pub(crate) use self::entries::{Cull, Entries, Entry};
#[cfg(feature = "dynamics")]
pub(crate) use self::hits::Hit;
use self::hits::Reports;
use self::pages::Pages;
use self::passing::Passing;
use self::slot_set::SlotSet;
use self::update::Contacts;
pub(crate) use self::watches::Watches;
use crate::character::{Footing, Standing};
use crate::geometry::{Form, Solid, from_parry};
use crate::{Collider, ColliderRef, CollisionError, CollisionResponse, limits};

/// A body or character that rests this near to what blocks it, in metres, still touches it.
const RESTING_GAP: f32 = 0.02;

/// What can name a collider: any small, ordered, hashable value, such as an integer or an entity.
pub trait ColliderId: Copy + Ord + Hash + Debug {}

impl<T: Copy + Ord + Hash + Debug> ColliderId for T {}

#[allow(clippy::disallowed_types, reason = "its order never reaches a result")]
pub(crate) type IdMap<Id, T> = std::collections::HashMap<Id, T, foldhash::fast::FixedState>;
#[allow(clippy::disallowed_types, reason = "its order never reaches a result")]
type IdSet<Id> = std::collections::HashSet<Id, foldhash::fast::FixedState>;

/// The two sides of a contact, the lower first.
pub(crate) type Pair<Id> = [ColliderRef<Id>; 2];

/// Colliders, characters and bodies, keyed by the caller's ids.
///
/// Changes are seen by queries at once, and by [contacts](Self::contacts) at the next
/// [`update`](Self::update). The world is `Serialize` and `Deserialize`; a loaded world goes on
/// exactly as the saved one would have.
pub struct CollisionWorld<Id> {
    slots: IdMap<Id, u32>,
    /// The slots of each owner, in order of id.
    owned: IdMap<Id, Vec<u32>>,
    free: Vec<u32>,
    // These three are indexed by slot, and are apart so that each pass reads only what it needs.
    pub(crate) entries: Entries<Id>,
    pub(crate) solids: Vec<Solid>,
    pub(crate) culls: Vec<Cull>,
    broad: Broad,
    /// Slots that have changed since the last update.
    dirty: SlotSet,
    swept: BTreeSet<u32>,
    contacts: Contacts<Id>,
    pub(crate) reports: Reports<Id>,
    pub(crate) characters: BTreeMap<Id, Option<Footing<Id>>>,
    pub(crate) standing: Standing<Id>,
    #[cfg(feature = "dynamics")]
    pub(crate) bodies: crate::body::Bodies<Id>,
    pub(crate) passing: Passing<Id>,
    gravity: Vec3,
    /// The slots of the last checkpoint that the world matched.
    shared: Pages<Slot<Id>>,
}

impl<Id: ColliderId> CollisionWorld<Id> {
    /// An empty world, with gravity of 20 m/s² downwards.
    pub fn new() -> Self {
        Self {
            slots: IdMap::default(),
            owned: IdMap::default(),
            free: Vec::new(),
            entries: Entries::new(),
            solids: Vec::new(),
            culls: Vec::new(),
            broad: Broad::default(),
            dirty: SlotSet::default(),
            swept: BTreeSet::new(),
            contacts: Contacts::default(),
            reports: Reports::default(),
            characters: BTreeMap::new(),
            standing: Standing::default(),
            #[cfg(feature = "dynamics")]
            bodies: crate::body::Bodies::default(),
            passing: Passing::default(),
            gravity: vec3(0.0, -20.0, 0.0),
            shared: Pages::default(),
        }
    }

    /// Gives the object `id` a collider of the same id, or replaces the one it has. Contacts that
    /// still hold afterwards go on without new events.
    ///
    /// # Errors
    /// A size or the transform is out of range, or the shape is [fitted](crate::ColliderShape::Fitted).
    pub fn insert(
        &mut self,
        id: Id,
        collider: Collider,
        transform: impl Into<Transform>,
    ) -> Result<(), CollisionError> {
        self.attach(id, id, collider, transform)
    }

    /// As [`insert`](Self::insert), for one of several colliders that belong to `owner`. The
    /// transform is in world space. Colliders of one owner never touch each other.
    ///
    /// # Errors
    /// As [`insert`](Self::insert).
    pub fn attach(
        &mut self,
        owner: Id,
        id: Id,
        collider: Collider,
        transform: impl Into<Transform>,
    ) -> Result<(), CollisionError> {
        let (who, transform) = (ColliderRef { owner, collider: id }, transform.into());
        let solid = Solid::new(&collider.shape, collider.offset, &transform)
            .map_err(|fault| fault.of("collider", id))?;
        let old = self.slot(id).map(|slot| &self.entries[slot as usize]);
        let here = from_parry(solid.pose.translation);
        let path_start = collider.swept.then(|| old.and_then(|old| old.path_start).unwrap_or(here));
        if old.is_some_and(|old| old.who != who) {
            self.remove(id);
        }
        if id == owner && self.is_physical(owner) {
            self.move_owner(owner, &transform);
        }
        let (mount, solver_id, follows_character) = (None, None, false);
        self.store(
            Entry { who, transform, collider, path_start, mount, solver_id, follows_character },
            solid,
        );
        Ok(())
    }

    fn store(&mut self, entry: Entry<Id>, solid: Solid) {
        let (who, swept) = (entry.who, entry.collider.swept);
        let cull = self.cull(&entry, &solid);
        let known = self.slot(who.collider);
        let slot = known.or_else(|| self.free.pop()).unwrap_or(self.entries.len() as u32);
        self.fill(slot as usize, entry, solid, cull);
        if known.is_none() {
            self.enlist(slot, who);
        }
        self.set_swept(slot, swept);
        self.broad.insert(slot, cull.bounds);
        self.dirty.add(slot);
    }

    fn cull(&self, entry: &Entry<Id>, solid: &Solid) -> Cull {
        let summary = entry.collider.summary(self.is_physical(entry.who.owner));
        Cull {
            bounds: Cull::bounds_of(solid, summary),
            summary,
            #[cfg(feature = "dynamics")]
            is_dynamic: self.is_dynamic(entry.who.owner),
        }
    }

    /// Writes a slot that exists, or the next.
    fn fill(&mut self, index: usize, entry: Entry<Id>, solid: Solid, cull: Cull) {
        if index == self.entries.len() {
            self.entries.push(entry);
            self.solids.push(solid);
            self.culls.push(cull);
        } else {
            (self.entries[index], self.solids[index], self.culls[index]) = (entry, solid, cull);
        }
    }

    /// Lets a filled slot be found by its id and its owner.
    fn enlist(&mut self, slot: u32, who: ColliderRef<Id>) {
        self.slots.insert(who.collider, slot);
        let owned = self.owned.entry(who.owner).or_default();
        let place = owned.partition_point(|&other| self.entries[other as usize].who < who);
        owned.insert(place, slot);
    }

    fn set_swept(&mut self, slot: u32, swept: bool) {
        if swept {
            self.swept.insert(slot);
        } else {
            self.swept.remove(&slot);
        }
    }

    /// Takes a slot off its owner's list and out of the searches.
    fn vacate(&mut self, slot: u32, owner: Id) {
        if let Some(owned) = self.owned.get_mut(&owner) {
            owned.retain(|&other| other != slot);
            if owned.is_empty() {
                self.owned.remove(&owner);
            }
        }
        self.swept.remove(&slot);
        self.broad.remove(slot);
    }

    /// Removes the collider `id` and returns it. Its contacts end at the next update.
    pub fn remove(&mut self, id: Id) -> Option<Collider> {
        self.remove_character(id);
        let slot = self.slots.remove(&id)?;
        let entry = &mut self.entries[slot as usize];
        let collider = std::mem::replace(&mut entry.collider, Collider::sphere(1.0));
        self.solids[slot as usize].form = Form::Round { half_height: 0.0, radius: 1.0 };
        self.vacate(slot, self.who(slot).owner);
        self.dirty.add(slot);
        self.free.push(slot);
        #[cfg(feature = "dynamics")]
        {
            self.rouse_joints_at(id);
            // Any resting hit that names it must be among those that are listed.
            if self.reports.has_resting {
                self.rouse_disturbed();
            }
        }
        self.reports.note_removal();
        Some(collider)
    }

    /// Removes every collider of `owner`, its body or character, and the joints that end on it.
    pub fn remove_owner(&mut self, owner: Id) {
        #[cfg(feature = "dynamics")]
        {
            self.remove_joints_of(owner);
            self.remove_body(owner);
        }
        self.passing.asked.retain(|pair| !pair.contains(&owner));
        while let Some(&slot) = self.slots_of(owner).last() {
            self.remove(self.entries[slot as usize].who.collider);
        }
    }

    /// Removes everything, keeping the gravity. The next update ends every contact.
    pub fn clear(&mut self) {
        let contacts = Contacts::orphans(self.contacts.current.clone());
        *self = Self { contacts, gravity: self.gravity, ..Self::new() };
    }

    /// The number of colliders.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether there are no colliders.
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// Every collider, in order of owner and then id.
    pub fn colliders(&self) -> Vec<ColliderRef<Id>> {
        self.sorted(self.slots.values().copied())
    }

    /// The collider `id`. To change it, insert a changed clone.
    pub fn collider(&self, id: Id) -> Option<&Collider> {
        self.slot(id).map(|slot| &self.entries[slot as usize].collider)
    }

    /// The object that the collider `id` belongs to.
    pub fn owner(&self, id: Id) -> Option<Id> {
        self.slot(id).map(|slot| self.who(slot).owner)
    }

    /// Where the collider or body `id` is.
    pub fn transform(&self, id: Id) -> Option<Transform> {
        let of_collider = self.slot(id).map(|slot| self.entries[slot as usize].transform);
        #[cfg(feature = "dynamics")]
        let of_collider = of_collider.or_else(|| self.bodies.transform(id));
        of_collider
    }

    /// The box around the collider `id`, in world space.
    pub fn bounds(&self, id: Id) -> Option<playhouse_math::Aabb> {
        let bounds = self.solids[self.slot(id)? as usize].bounds();
        Some(playhouse_math::Aabb { min: from_parry(bounds.mins), max: from_parry(bounds.maxs) })
    }

    /// The acceleration of bodies, in m/s². Characters take only its Y.
    pub fn gravity(&self) -> Vec3 {
        self.gravity
    }

    /// Changes the [gravity](Self::gravity).
    ///
    /// # Errors
    /// It is not finite.
    pub fn set_gravity(&mut self, gravity: Vec3) -> Result<(), CollisionError> {
        limits::vector("gravity", gravity).map_err(|fault| fault.about("collision world"))?;
        if std::mem::replace(&mut self.gravity, gravity) != gravity {
            self.standing.disturb_all();
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn slot(&self, id: Id) -> Option<u32> {
        self.slots.get(&id).copied()
    }

    pub(crate) fn slots_of(&self, owner: Id) -> &[u32] {
        self.owned.get(&owner).map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub(crate) fn who(&self, slot: u32) -> ColliderRef<Id> {
        self.entries[slot as usize].who
    }

    fn sorted(&self, slots: impl Iterator<Item = u32>) -> Vec<ColliderRef<Id>> {
        let mut found: Vec<_> = slots.map(|slot| self.who(slot)).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The slots whose bounds reach into `region`, in no particular order.
    pub(crate) fn near<'a>(&'a self, region: &'a Aabb) -> impl Iterator<Item = u32> + 'a {
        let loose = self.broad.tree().intersect_aabb(region);
        loose.filter(|&slot| self.culls[slot as usize].bounds.intersects(region))
    }

    #[inline]
    pub(crate) fn response(&self, a: u32, b: u32) -> CollisionResponse {
        let (first, second) = (&self.entries[a as usize], &self.entries[b as usize]);
        if first.who.owner == second.who.owner {
            return CollisionResponse::Ignore;
        }
        let answers = || (&first.collider.answers, &second.collider.answers);
        match self.culls[a as usize].summary.with(self.culls[b as usize].summary, answers) {
            CollisionResponse::Block if self.passing.has(first.who.owner, second.who.owner) => {
                CollisionResponse::Ignore
            }
            response => response,
        }
    }

    fn is_physical(&self, owner: Id) -> bool {
        #[cfg(feature = "dynamics")]
        if self.body(owner).is_some() {
            return true;
        }
        self.characters.contains_key(&owner)
    }

    /// `owner` has become, or has stopped being, a body or character.
    pub(crate) fn role_changed(&mut self, owner: Id) {
        for &slot in self.owned.get(&owner).into_iter().flatten() {
            let entry = &mut self.entries[slot as usize];
            (entry.mount, entry.solver_id) = (None, None);
            let cull = self.cull(&self.entries[slot as usize], &self.solids[slot as usize]);
            self.culls[slot as usize] = cull;
            self.broad.insert(slot, cull.bounds);
            self.dirty.add(slot);
        }
    }
}

impl<Id: ColliderId> Default for CollisionWorld<Id> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Id: ColliderId> Debug for CollisionWorld<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CollisionWorld")
            .field("colliders", &self.len())
            .field("contacts", &self.contacts().len())
            .field("characters", &self.characters.len())
            .finish_non_exhaustive()
    }
}
