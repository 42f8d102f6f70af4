//! The trait of things that an entity can hold.

use playhouse_math::Transform;

use crate::snapshot::Codec;
use crate::{Field, Ref, Registration, Result};

/// Data that an entity can hold. Derive it, and say the rest in `#[component(..)]`.
///
/// ```
/// use playhouse_components::prelude::*;
///
/// #[derive(Component, serde::Serialize, serde::Deserialize)]
/// #[component(save, requires(Transform))]
/// struct Lamp {
///     #[component(default = 60.0)]
///     watts: f32,
///     lit: bool,
/// }
///
/// assert_eq!(Lamp::default().watts, 60.0);
/// ```
///
/// | on the type | meaning |
/// |---|---|
/// | `hooks` | it implements [`Hooks`](crate::Hooks) |
/// | `restored` | it implements [`Restored`](crate::Restored) |
/// | `on(E, ..)` | it implements [`On<E>`](crate::On) |
/// | `save` | snapshots hold it, through serde (a unit struct needs no serde) |
/// | `transient` | snapshots leave it out |
/// | `name = ".."` | its name in snapshots and the inspector; the default is the type's own |
/// | `requires(T, ..)` | its entity must have these too |
/// | `requires_any(G, ..)` | its entity must have a member of each of these groups |
/// | `conflicts(T, ..)` | its entity must not have these |
/// | `group = G` | it replaces other members of the group, which any type can stand for |
/// | `check = path` | a `fn(&Self) -> Result<(), E>` that can refuse a value at spawn, insert or `set_field` |
/// | `validate = path` | a validator: see [`World::add_validator`](crate::World::add_validator) |
/// | `storage = sparse`, `packed` or `compact` | see [`Storage`](crate::Storage) |
/// | `capacity = N`, `initial_capacity = N` | a fixed buffer, or the start of an elastic one |
/// | `singleton` | compact, with a capacity of one |
/// | `keep_deleted` | see [`World::recently_deleted`](crate::World::recently_deleted) |
/// | `implements(Trait, ..)` | see [`World::components_as`](crate::World::components_as) |
/// | `default` | derives `Default`, as a default on any field does |
///
/// | on a field | meaning |
/// |---|---|
/// | `default = value` | its value in `Default::default()` |
/// | `cascade` | the entity is destroyed with the target of this [`Ref`] |
/// | `skip` | it is left out of the field list |
///
/// Hooks that would never run are a compile error:
///
/// ```compile_fail,E0080
/// # use playhouse_components::prelude::*;
/// #[derive(Component)] // `Spin` implements `Hooks`, so add #[component(hooks)] to it
/// struct Spin;
///
/// impl Hooks for Spin {}
/// ```
///
/// So is a ref that the world cannot reach:
///
/// ```compile_fail,E0080
/// # use playhouse_components::prelude::*;
/// #[derive(Component)]
/// struct Shared(std::sync::Mutex<Ref>);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component",
    note = "add `#[derive(Component)]` to it"
)]
pub trait Component: Sized + Send + Sync + 'static {
    /// The name that the type claims. Without one it is shown by its Rust name and claims none.
    const NAME: Option<&'static str> = None;

    #[doc(hidden)]
    const HOLDS_REFS: bool = false;

    /// Each field's name, with whether it holds refs.
    #[doc(hidden)]
    const REF_FIELDS: &'static [(&'static str, bool)] = &[];

    /// Declares the type's hooks and rules. A world calls it once, on first meeting the type.
    fn describe(registration: Registration<'_, Self>) -> Result {
        let _ = registration;
        Ok(())
    }

    /// Refuses a bad value when it is spawned or inserted, before anything changes.
    #[inline]
    fn check(&self) -> Result {
        Ok(())
    }

    /// Shows each ref with its field's name and whether that field cascades.
    #[doc(hidden)]
    fn each_ref(&self, _visit: &mut dyn FnMut(&'static (&'static str, bool), &Ref)) {}

    /// Empties the refs whose targets are dead.
    #[doc(hidden)]
    fn expire_refs(&mut self, _is_dead: &dyn Fn(crate::Entity) -> bool) {}
}

/// Stops the build where a type that holds refs is borrowed mutably.
#[inline]
pub(crate) const fn assert_plain<T: Component>() {
    const {
        assert!(
            !T::HOLDS_REFS,
            "a component that holds refs cannot be borrowed mutably, or its backrefs would go \
             stale: change it through `modify` or `insert`"
        );
    }
}

impl Component for Transform {
    const NAME: Option<&'static str> = Some("playhouse.Transform");

    #[inline]
    fn check(&self) -> Result {
        if self.is_finite() { Ok(()) } else { Err("its numbers must be finite".into()) }
    }

    fn describe(registration: Registration<'_, Self>) -> Result {
        registration
            .save_with(Codec { always_loads: true, ..Codec::serde::<Self>() })
            .checkpoint_by_clone()
            .track_changes()
            .field("position", |t| t.position.to_value(), |t, value| t.position.assign(value))
            .field("rotation", |t| t.rotation.to_value(), |t, value| t.rotation.assign(value))
            .field("scale", |t| t.scale.to_value(), |t, value| t.scale.assign(value))
            .inspect(|Self { position: p, .. }| format!("({:.2}, {:.2}, {:.2})", p.x, p.y, p.z));
        Ok(())
    }
}
