//! What a system can take.
#![allow(unsafe_code, reason = "parameters write through a shared world, after an access check")]

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use playhouse_math::Transform;

use super::access::Access;
use super::{Commands, Objects, WorldTransforms};
use crate::query::{Ticks, Use, UseKind};
use crate::schema::Named;
use crate::world::missing_resource;
use crate::{Component, Entity, Query, QueryData, QueryFilter, Result, World};

/// One run of a system.
pub struct Call<'w> {
    pub(super) world: &'w World,
    pub(super) ticks: Ticks,
    pub(super) dt: f32,
    pub(super) commands: Option<&'w mut Commands>,
}

/// A parameter of a system: [`Query`], [`Res`], [`ResMut`], an `Option` of either, [`Dt`],
/// `&mut` [`Commands`], [`Removed`], [`Objects`], [`WorldTransforms`] or `&World`.
pub trait SystemParam: KnownParam {
    /// The parameter, borrowing the world for `'w`.
    type Item<'w>;

    #[doc(hidden)]
    fn access(_: &mut Access) {}

    /// # Safety
    /// Nothing that conflicts with this parameter's access may run or be live for `'w`.
    #[doc(hidden)]
    unsafe fn fetch<'w>(call: &mut Call<'w>) -> Result<Self::Item<'w>>;
}

/// The seal of [`SystemParam`], whose `access` the schedule trusts to tell all that `fetch` takes.
pub trait KnownParam {}

impl<R> KnownParam for ResMut<'_, R> {}
impl<R> KnownParam for Option<ResMut<'_, R>> {}
impl<D: QueryData, F: QueryFilter> KnownParam for Query<'_, D, F> {}
impl<T> KnownParam for Removed<'_, T> {}

/// The length of the frame or fixed step, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dt(pub f32);

/// A resource to read. The system fails if the world has none.
#[derive(Debug)]
pub struct Res<'w, R>(&'w R);

/// A resource to change. The system fails if the world has none.
#[derive(Debug)]
pub struct ResMut<'w, R>(&'w mut R);

/// The entities that lost a `T` or were destroyed with one since the system last ran, in that
/// order. Replacing a component counts.
pub struct Removed<'w, T> {
    removals: &'w [(Entity, u64)],
    component: PhantomData<fn(T)>,
}

impl<T> Removed<'_, T> {
    /// The entities, which may be dead.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.removals.iter().map(|&(entity, _)| entity)
    }

    /// The number of removals.
    pub fn len(&self) -> usize {
        self.removals.len()
    }

    /// Whether nothing was removed.
    pub fn is_empty(&self) -> bool {
        self.removals.is_empty()
    }
}

impl<T> fmt::Debug for Removed<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl<R> Deref for Res<'_, R> {
    type Target = R;

    fn deref(&self) -> &R {
        self.0
    }
}

impl<R> Deref for ResMut<'_, R> {
    type Target = R;

    fn deref(&self) -> &R {
        self.0
    }
}

impl<R> DerefMut for ResMut<'_, R> {
    fn deref_mut(&mut self) -> &mut R {
        self.0
    }
}

macro_rules! params {
    ($(
        [$($generics:tt)*] $param:ty => $item:ty,
        |$access:pat_param| $declare:expr,
        |$call:ident| $fetch:expr;
    )*) => {$(
        impl<$($generics)*> KnownParam for $param {}

        impl<$($generics)*> SystemParam for $param {
            type Item<'w> = $item;

            fn access($access: &mut Access) {
                $declare;
            }

            unsafe fn fetch<'w>($call: &mut Call<'w>) -> Result<Self::Item<'w>> {
                $fetch
            }
        }
    )*};
}

params! {
    [] Dt => Self,
        |_| {},
        |call| Ok(Self(call.dt));
    [] Objects<'_> => Objects<'w>,
        |_| {},
        |call| Ok(Objects(call.world));
    [] WorldTransforms<'_> => WorldTransforms<'w>,
        |access| access.queries.push(vec![Use { certain: false, ..Use::of::<Transform>(UseKind::Read) }]),
        |call| Ok(WorldTransforms(call.world));
    [] &World => &'w World,
        |access| access.reads_world = true,
        |call| Ok(call.world);
    [] &mut Commands => &'w mut Commands,
        |access| access.command_buffers += 1,
        |call| Ok(call.commands.take().expect("a system takes commands once"));
    [R: Send + Sync + 'static] Res<'_, R> => Res<'w, R>,
        |access| access.resources.push((Named::of::<R>(), false)),
        |call| call.world.resource().map(Res);
    [R: Send + Sync + 'static] Option<Res<'_, R>> => Option<Res<'w, R>>,
        |access| Res::<R>::access(access),
        |call| Ok(call.world.try_resource().map(Res));
}

impl<R: Send + Sync + 'static> SystemParam for Option<ResMut<'_, R>> {
    type Item<'w> = Option<ResMut<'w, R>>;

    fn access(access: &mut Access) {
        access.resources.push((Named::of::<R>(), true));
    }

    unsafe fn fetch<'w>(call: &mut Call<'w>) -> Result<Self::Item<'w>> {
        // SAFETY: the access above excludes every other use of the resource.
        Ok(unsafe { call.world.resources.get_unchecked_mut() }.map(ResMut))
    }
}

impl<R: Send + Sync + 'static> SystemParam for ResMut<'_, R> {
    type Item<'w> = ResMut<'w, R>;

    fn access(access: &mut Access) {
        Option::<Self>::access(access);
    }

    unsafe fn fetch<'w>(call: &mut Call<'w>) -> Result<Self::Item<'w>> {
        // SAFETY: the two have the same access.
        let resource = unsafe { Option::<Self>::fetch(call) }?;
        resource.ok_or_else(|| missing_resource(&call.world.resources, Named::of::<R>()))
    }
}

impl<D: QueryData, F: QueryFilter> SystemParam for Query<'_, D, F> {
    type Item<'w> = Query<'w, D, F>;

    fn access(access: &mut Access) {
        let mut uses = Vec::new();
        D::uses(&mut |used| uses.push(used));
        F::uses(&mut |used| uses.push(used));
        access.queries.push(uses);
    }

    unsafe fn fetch<'w>(call: &mut Call<'w>) -> Result<Self::Item<'w>> {
        // SAFETY: the access above has been checked against itself and all that is live.
        Ok(unsafe { Query::new(call.world, call.ticks) })
    }
}

impl<T: Component> SystemParam for Removed<'_, T> {
    type Item<'w> = Removed<'w, T>;

    fn access(access: &mut Access) {
        access.queries.push(vec![Use::of::<T>(UseKind::WatchRemovals)]);
    }

    unsafe fn fetch<'w>(call: &mut Call<'w>) -> Result<Self::Item<'w>> {
        let history = call.world.state.stores.of::<T>().and_then(|store| store.history.as_ref());
        let log = history.and_then(|history| history.removed.as_deref()).unwrap_or(&[]);
        let seen = log.partition_point(|&(_, when)| when <= call.ticks.since);
        Ok(Removed { removals: &log[seen..], component: PhantomData })
    }
}
