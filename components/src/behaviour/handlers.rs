//! The closures that are installed, and which of them a snapshot can do without.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, VecDeque};

use playhouse_math::__sort::CompactSort;

use super::routes::Routes;
use crate::disposal::dispose;
use crate::schema::Named;
use crate::storage::ComponentId;
use crate::world::Flags;
use crate::{Context, Destroyed, Entity, Result, World, WorldErrorKind};

/// Names an installed closure, for [`World::cancel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HandlerId {
    pub(super) owner: Owner,
    serial: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Owner {
    World,
    Tags,
    Entity(Entity),
}

/// What installs a closure again after a restore.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Origin {
    /// Nothing does.
    #[default]
    Loose,
    /// It is never dropped.
    Permanent,
    /// The caller of `restore`.
    Level,
    /// A component's `restored` hook.
    Component(Entity, ComponentId),
}

pub(super) type Closure =
    Box<dyn FnMut(&mut World, Option<Entity>, &dyn Any) -> Result + Send + Sync>;

pub(super) struct Installed {
    pub id: HandlerId,
    /// Closures run by this. One installed again after a restore gets its old place.
    pub order: u64,
    pub event: Named,
    pub tag: Option<Box<str>>,
    origin: Origin,
    /// `None` while it runs.
    pub closure: Option<Closure>,
}

impl Installed {
    pub fn is_older_than(&self, serial: u64) -> bool {
        self.id.serial < serial
    }
}

#[derive(Default)]
pub(crate) struct Handlers {
    /// Each sorted by order.
    lists: BTreeMap<Owner, Vec<Installed>>,
    counts: BTreeMap<TypeId, u32>,
    pub(super) routes: Routes,
    /// The world's and tags' handlers for `Destroyed`.
    watching_destruction: u32,
    pub(super) next_serial: u64,
    next_order: u64,
    /// The places of the closures that a restored snapshot had, until the next frame.
    pub(super) vacancies: BTreeMap<String, VecDeque<u64>>,
}

/// The closures as they were before a restore, in case it fails.
pub(crate) struct Suspended {
    dropped: Vec<Installed>,
    orders: Vec<(HandlerId, u64)>,
    next_order: u64,
}

impl Handlers {
    pub(super) fn of(&self, owner: Owner) -> &[Installed] {
        self.lists.get(&owner).map_or(&[], Vec::as_slice)
    }

    pub(super) fn find(&self, id: HandlerId) -> Option<&Installed> {
        self.of(id.owner).iter().find(|handler| handler.id == id)
    }

    pub(super) fn at_mut(&mut self, owner: Owner, order: u64) -> Option<&mut Installed> {
        let list = self.lists.get_mut(&owner)?;
        list.binary_search_by_key(&order, |handler| handler.order).ok().map(|at| &mut list[at])
    }

    #[inline]
    pub(super) fn listen_for(&self, event: TypeId) -> bool {
        self.counts.get(&event).is_some_and(|&count| count > 0)
    }

    fn count(&mut self, handler: &Installed, change: i32) {
        let count = self.counts.entry(handler.event.type_id).or_default();
        *count = count.saturating_add_signed(change);
        if handler.event == Named::of::<Destroyed>()
            && !matches!(handler.id.owner, Owner::Entity(_))
        {
            self.watching_destruction = self.watching_destruction.saturating_add_signed(change);
        }
    }

    fn add(&mut self, handler: Installed) {
        self.count(&handler, 1);
        self.routes.add(&handler);
        let list = self.lists.entry(handler.id.owner).or_default();
        list.insert(list.partition_point(|other| other.order < handler.order), handler);
    }

    fn extract(
        &mut self,
        owner: Owner,
        doomed: impl FnMut(&mut Installed) -> bool,
    ) -> Vec<Installed> {
        let Some(list) = self.lists.get_mut(&owner) else { return Vec::new() };
        let removed: Vec<_> = list.extract_if(.., doomed).collect();
        if list.is_empty() {
            self.lists.remove(&owner);
        }
        for handler in &removed {
            self.count(handler, -1);
            self.routes.remove(handler);
        }
        removed
    }

    fn extract_all(&mut self) -> Vec<Installed> {
        self.counts.clear();
        self.routes = Routes::default();
        self.watching_destruction = 0;
        let mut all: Vec<_> = std::mem::take(&mut self.lists).into_values().flatten().collect();
        all.compact_sort_by_key(|handler| handler.order);
        all
    }
}

impl World {
    /// Removes a closure, and returns whether it was still installed.
    pub fn cancel(&mut self, handler: HandlerId) -> bool {
        let removed = self.handlers.extract(handler.owner, |installed| installed.id == handler);
        let was_installed = !removed.is_empty();
        self.dispose_handlers(removed);
        was_installed
    }

    pub(crate) fn drop_handlers_of(&mut self, entity: Entity) {
        let removed = self.handlers.extract(Owner::Entity(entity), |_| true);
        self.dispose_handlers(removed);
    }

    pub(crate) fn drop_level_handlers(&mut self) {
        for owner in [Owner::World, Owner::Tags] {
            let removed = self.handlers.extract(owner, |it| it.origin != Origin::Permanent);
            self.dispose_handlers(removed);
        }
    }

    pub(crate) fn dispose_all_handlers(&mut self) {
        let removed = self.handlers.extract_all();
        self.dispose_handlers(removed);
    }

    fn dispose_handlers(&mut self, handlers: impl IntoIterator<Item = Installed>) {
        for Installed { id, event, tag, closure, .. } in handlers {
            if let Some(closure) = closure {
                self.dispose_closure(id.owner, tag.as_deref(), event, closure);
            }
        }
    }

    pub(super) fn dispose_closure(
        &mut self,
        owner: Owner,
        tag: Option<&str>,
        event: Named,
        closure: Closure,
    ) {
        let note = || format!("dropping a {event} closure of {}", self.describe_owner(owner, tag));
        let dropped = dispose(closure).with_context(note);
        self.calls.failures.extend(dropped.err());
    }

    /// Makes the world's and tags' handlers so far permanent: [`clear`](Self::clear) and
    /// [`restore`](Self::restore) leave them, and they do not fail a snapshot. Call it after start-up.
    ///
    /// It marks systems too. Those added later belong to the level: they are dropped with it, and
    /// fail a snapshot unless added in [`restorable`](Self::restorable). In a world that never calls
    /// this, all systems are permanent.
    pub fn keep_handlers(&mut self) {
        let shared = self.handlers.lists.range_mut(..=Owner::Tags).flat_map(|(_, list)| list);
        shared.for_each(|handler| handler.origin = Origin::Permanent);
        self.schedule.mark();
    }

    /// Vouches for the closures that `install` adds, so that they do not fail a snapshot: you will
    /// add them again in [`restore_with`](Self::restore_with). Those added by hooks that it sets off
    /// are not covered.
    pub fn restorable<R>(&mut self, install: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.calls.origin, Origin::Level);
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| install(self)));
        self.calls.origin = outer;
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    #[inline]
    pub(crate) fn has_destroy_handlers(&self) -> bool {
        self.handlers.watching_destruction > 0
    }

    /// Installs a closure, unless it is for an entity that is dead.
    pub(super) fn install(
        &mut self,
        owner: Owner,
        tag: Option<&str>,
        event: Named,
        closure: Closure,
    ) -> HandlerId {
        let id = HandlerId { owner, serial: self.handlers.next_serial };
        self.handlers.next_serial += 1;
        if matches!(owner, Owner::Entity(entity) if !self.is_alive(entity)) {
            self.dispose_closure(owner, tag, event, closure);
        } else {
            let (tag, origin) = (tag.map(Box::from), self.calls.origin);
            self.seat(Installed { id, order: 0, event, tag, origin, closure: Some(closure) });
        }
        id
    }

    /// Adds a closure in the place that a restored snapshot has for it, or else last.
    fn seat(&mut self, handler: Installed) {
        let key = (!self.handlers.vacancies.is_empty()).then(|| self.handler_key(&handler));
        let handlers = &mut self.handlers;
        let vacancy = key.and_then(|key| handlers.vacancies.get_mut(&key)?.pop_front());
        handlers.add(Installed { order: vacancy.unwrap_or(handlers.next_order), ..handler });
        handlers.next_order += 1;
    }

    /// What tells a closure from others across a save.
    fn handler_key(&self, handler: &Installed) -> String {
        let owner = match (handler.id.owner, &handler.tag) {
            (Owner::Entity(entity), _) => entity.to_string(),
            (_, Some(tag)) => format!("tag {tag}"),
            (_, None) => "world".to_owned(),
        };
        let origin = match handler.origin {
            Origin::Loose => "nothing".to_owned(),
            Origin::Permanent => "start-up".to_owned(),
            Origin::Level => "level".to_owned(),
            Origin::Component(entity, id) => format!("{} of {entity}", self.registry[id].name),
        };
        format!("{} at {owner} from {origin}", handler.event)
    }

    /// The keys of all closures in order, or an error for one that nothing would restore.
    pub(crate) fn handler_keys(&self) -> Result<Vec<String>> {
        let mut all: Vec<_> = self.handlers.lists.values().flatten().collect();
        all.compact_sort_by_key(|handler| handler.order);
        let is_covered = |handler: &Installed| match handler.origin {
            Origin::Loose => false,
            Origin::Permanent | Origin::Level => true,
            Origin::Component(entity, id) => {
                self.is_alive(entity)
                    && self.state.stores[id].contains(entity.index())
                    && self.is_saved(id)
            }
        };
        if let Some(handler) = all.iter().find(|handler| !is_covered(handler)) {
            return Err(WorldErrorKind::NotSaveable.error(format_args!(
                "cannot save the {} closure of {}: nothing would restore it; use a component with \
                 hooks, or install it in `restorable` or from a saved component with a `restored` hook",
                handler.event,
                self.describe_owner(handler.id.owner, handler.tag.as_deref()),
            )));
        }
        Ok(all.into_iter().map(|handler| self.handler_key(handler)).collect())
    }

    pub(super) fn describe_owner(&self, owner: Owner, tag: Option<&str>) -> String {
        match (owner, tag) {
            (Owner::Entity(entity), _) => self.describe(entity),
            (_, Some(tag)) => format!("the tag {tag:?}"),
            (_, None) => "the world".to_owned(),
        }
    }

    /// Sets aside all but the permanent closures, and makes places for a snapshot's.
    pub(crate) fn suspend_handlers(&mut self, keys: Vec<String>) -> Suspended {
        let all = self.handlers.extract_all().into_iter();
        let (kept, dropped): (Vec<_>, _) =
            all.partition(|handler| handler.origin == Origin::Permanent);
        let orders = kept.iter().map(|handler| (handler.id, handler.order)).collect();
        let next_order = std::mem::replace(&mut self.handlers.next_order, keys.len() as u64);
        self.handlers.vacancies.clear();
        for (key, order) in keys.into_iter().zip(0..) {
            self.handlers.vacancies.entry(key).or_default().push_back(order);
        }
        kept.into_iter().for_each(|handler| self.seat(handler));
        Suspended { dropped, orders, next_order }
    }

    /// Undoes [`suspend_handlers`](Self::suspend_handlers).
    pub(crate) fn resume_handlers(&mut self, suspended: Suspended) {
        for handler in self.handlers.extract_all() {
            match suspended.orders.iter().find(|(id, _)| *id == handler.id) {
                Some(&(_, order)) => self.handlers.add(Installed { order, ..handler }),
                None => self.dispose_handlers([handler]),
            }
        }
        suspended.dropped.into_iter().for_each(|handler| self.handlers.add(handler));
        self.handlers.next_order = suspended.next_order;
        self.handlers.vacancies.clear();
    }

    /// Tells the entities that have closures so again, after they were taken out and put back.
    pub(crate) fn flag_handler_owners(&mut self) {
        for owner in self.handlers.lists.keys() {
            if let &Owner::Entity(entity) = owner
                && self.state.slots.is_alive(entity)
            {
                self.state.slots[entity.index()].flags.set(Flags::HAS_HANDLERS, true);
                self.state.tick_order.mark_moved(entity.index());
            }
        }
    }

    pub(crate) fn dispose_suspended_handlers(&mut self, suspended: Suspended) {
        self.dispose_handlers(suspended.dropped);
    }
}
