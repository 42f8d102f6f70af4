//! Values of which a world has one, outside any entity.
#![allow(unsafe_code, reason = "systems that run at once each write their own resources")]

use std::any::{Any, TypeId};
use std::cell::UnsafeCell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::checkpoint::Copier;
use crate::disposal::dispose;
use crate::schema::Named;
use crate::snapshot::ResourceCodec;
use crate::type_map::TypeMap;
use crate::{Context, Error, Result, World, WorldErrorKind};

type Value = Box<dyn Any + Send + Sync>;

struct Cell(UnsafeCell<Value>);

// SAFETY: the value is `Sync`, and the callers of `get_unchecked_mut` exclude all other access.
unsafe impl Sync for Cell {}

#[derive(Default)]
struct Place {
    cell: Option<Cell>,
    rust_type: Option<Named>,
    /// Whether it has ever been borrowed mutably or replaced.
    is_written: AtomicBool,
}

#[derive(Default)]
pub(crate) struct Resources {
    /// A type keeps its place while it is out, so that putting it back allocates nothing.
    values: TypeMap<Place>,
    /// The types that snapshots hold, by name.
    pub saved: BTreeMap<String, ResourceCodec>,
    /// The saved types that checkpoints copy in a way of their own.
    pub copiers: BTreeMap<TypeId, Copier>,
    /// The types that `with_resource` has lifted out.
    pub lifted: Vec<Named>,
}

impl Resources {
    pub fn any(&self, type_id: TypeId) -> Option<&dyn Any> {
        // SAFETY: whoever holds a unique reference from `get_unchecked_mut` excludes this call.
        self.values.get(&type_id)?.cell.as_ref().map(|cell| unsafe { &**cell.0.get() } as &dyn Any)
    }

    /// # Safety
    /// Nothing else may use this resource while the reference lives.
    #[allow(clippy::mut_from_ref)]
    pub unsafe fn get_unchecked_mut<R: 'static>(&self) -> Option<&mut R> {
        // SAFETY: the caller has unique access.
        unsafe { &mut *self.to_write(TypeId::of::<R>())?.0.get() }.downcast_mut()
    }

    fn to_write(&self, type_id: TypeId) -> Option<&Cell> {
        let place = self.values.get(&type_id)?;
        place.is_written.store(true, Relaxed);
        place.cell.as_ref()
    }

    /// The place of a type, which counts as written if it is taken.
    fn place(&mut self, rust_type: Named) -> &mut Place {
        let place = self.values.entry(rust_type.type_id).or_default();
        *place.is_written.get_mut() |= place.rust_type.is_some();
        place.rust_type.get_or_insert(rust_type);
        place
    }

    /// The types that have ever been borrowed mutably or replaced, in no particular order.
    pub fn written(&self) -> impl Iterator<Item = Named> {
        self.values.values().filter(|it| it.is_written.load(Relaxed)).filter_map(|it| it.rust_type)
    }

    pub fn take_all(&mut self) -> impl Iterator<Item = (TypeId, Value)> + use<> {
        // Sorted, so that they are dropped in an order that does not depend on how they came.
        let all = BTreeMap::from_iter(std::mem::take(&mut self.values)).into_iter();
        all.filter_map(|(type_id, place)| Some((type_id, place.cell?.0.into_inner())))
    }

    /// Sets or clears the resource of a type, and returns the old one.
    pub fn exchange(&mut self, type_id: TypeId, value: Option<Value>) -> Option<Value> {
        let old = match value {
            Some(value) => {
                self.values.entry(type_id).or_default().cell.replace(Cell(UnsafeCell::new(value)))
            }
            None => {
                self.to_write(type_id)?;
                self.values.get_mut(&type_id)?.cell.take()
            }
        };
        old.map(|cell| cell.0.into_inner())
    }
}

#[cold]
pub(crate) fn missing_resource(resources: &Resources, resource: Named) -> Error {
    if resources.lifted.contains(&resource) {
        let message = format_args!("the resource {resource} is in use by `with_resource`");
        return WorldErrorKind::InUse.error(message);
    }
    let message =
        format_args!("the world has no resource {resource}; call `insert_resource` first");
    WorldErrorKind::MissingResource.error(message)
}

impl World {
    /// Sets the world's one value of type `R`, and returns the one it replaces.
    pub fn insert_resource<R: Send + Sync + 'static>(&mut self, resource: R) -> Option<R> {
        let new = Cell(UnsafeCell::new(Box::new(resource)));
        let old = self.resources.place(Named::of::<R>()).cell.replace(new)?.0.into_inner();
        old.downcast().ok().map(|old| *old)
    }

    /// Takes a resource out of the world.
    pub fn remove_resource<R: 'static>(&mut self) -> Option<R> {
        self.resources.exchange(TypeId::of::<R>(), None)?.downcast().ok().map(|old| *old)
    }

    /// A resource, or an error that names it.
    pub fn resource<R: 'static>(&self) -> Result<&R> {
        self.try_resource().ok_or_else(|| missing_resource(&self.resources, Named::of::<R>()))
    }

    /// A resource to change, or an error that names it.
    pub fn resource_mut<R: 'static>(&mut self) -> Result<&mut R> {
        // SAFETY: the world is borrowed uniquely for as long as the result.
        let resource = unsafe { self.resources.get_unchecked_mut() };
        resource.ok_or_else(|| missing_resource(&self.resources, Named::of::<R>()))
    }

    /// A resource, if the world has it.
    pub fn try_resource<R: 'static>(&self) -> Option<&R> {
        self.resources.any(TypeId::of::<R>())?.downcast_ref()
    }

    /// A resource to change, if the world has it.
    pub fn try_resource_mut<R: 'static>(&mut self) -> Option<&mut R> {
        // SAFETY: the world is borrowed uniquely for as long as the result.
        unsafe { self.resources.get_unchecked_mut() }
    }

    /// A resource to change, inserted with its default value if the world has none.
    pub fn resource_or_default<R: Default + Send + Sync + 'static>(&mut self) -> &mut R {
        let place = self.resources.place(Named::of::<R>());
        *place.is_written.get_mut() = true;
        let cell = place.cell.get_or_insert_with(|| Cell(UnsafeCell::new(Box::new(R::default()))));
        cell.0.get_mut().downcast_mut().expect("a resource is filed under its own type")
    }

    /// Lifts a resource out of the world while `work` uses both, and puts it back, even on a panic.
    pub fn with_resource<R: 'static, T>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut R) -> Result<T>,
    ) -> Result<T> {
        let name = Named::of::<R>();
        let value = self.resources.exchange(name.type_id, None);
        let mut value = value.ok_or_else(|| missing_resource(&self.resources, name))?;
        let resource = value.downcast_mut().expect("a resource is filed under its own type");
        self.resources.lifted.push(name);
        let result = Error::catch(|| work(self, resource));
        self.resources.lifted.pop();
        let stand_in = self.resources.exchange(name.type_id, Some(value));
        let dropped = dispose(stand_in).with_context(|| format!("dropping the resource {name}"));
        match result {
            Ok(done) => dropped.map(|()| done),
            Err(error) => Err(error.and_any(dropped)),
        }
    }
}
