//! Turning a function into a system.
#![allow(unsafe_code, reason = "a system fetches its parameters after the schedule's access check")]

use std::any::{TypeId, type_name};
use std::fmt;

use super::access::Access;
use super::param::Call;
use super::{Dt, SystemParam};
use crate::disposal::dispose;
use crate::{Context, Error, Result, World};

/// What a system returns: nothing, or a `Result`.
pub trait SystemOutput: sealed::Sealed {
    #[doc(hidden)]
    fn into_result(self) -> Result;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for () {}
    impl<E> Sealed for Result<(), E> {}
}

impl SystemOutput for () {
    fn into_result(self) -> Result {
        Ok(())
    }
}

impl<E: Into<Error>> SystemOutput for Result<(), E> {
    fn into_result(self) -> Result {
        self.map_err(Into::into)
    }
}

type Exclusive = Box<dyn FnMut(&mut World, f32) -> Result + Send + Sync>;

pub(super) enum Body {
    /// Only the schedule makes a `Call`, and only while nothing conflicting runs.
    Shared(Box<dyn FnMut(Call<'_>) -> Result + Send + Sync>),
    Exclusive(Exclusive),
}

pub enum Label {
    Name(String),
    Function(TypeId),
}

/// A function with its name and its place in the order, for [`World::add_system`].
#[must_use = "a system does nothing until it is added to a world"]
pub struct System {
    pub(super) name: String,
    function: TypeId,
    pub(super) body: Body,
    pub(super) access: Access,
    before: Vec<Label>,
    after: Vec<Label>,
    pub(super) runs_while_paused: bool,
}

impl System {
    fn new<F: 'static>(access: Access, body: Body) -> Self {
        // A closure goes by the function that it is in.
        let name =
            crate::schema::short_name(&type_name::<F>().replace("::{{closure}}", "_closure"));
        let (function, before, after) = (TypeId::of::<F>(), Vec::new(), Vec::new());
        Self { name, function, body, access, before, after, runs_while_paused: false }
    }

    /// Drops the function with what it has captured.
    pub(super) fn dispose(self) -> Result {
        dispose(self.body).with_context(|| format!("dropping the system {}", self.name))
    }

    fn is_among(&self, labels: &[Label]) -> bool {
        labels.iter().any(|label| match label {
            Label::Name(name) => *name == self.name,
            Label::Function(function) => *function == self.function,
        })
    }

    pub(super) fn precedes(&self, other: &Self) -> bool {
        other.is_among(&self.before) || self.is_among(&other.after)
    }
}

impl fmt::Debug for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("System").field(&self.name).finish()
    }
}

/// A function or closure that can be a system: one of up to 12 [`SystemParam`]s, or one of
/// `&mut World` and perhaps [`Dt`]. `Kind` tells these apart and is always inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    note = "a system takes `Query`, `Res`, `ResMut`, `Dt`, `&mut Commands`, `Removed`, `Objects`, \
            `WorldTransforms` and `&World`, or else `&mut World`, and returns nothing or a `Result`"
)]
pub trait IntoSystem<Kind>: Sized {
    /// The system, named after its function.
    fn into_system(self) -> System;

    /// Gives it another name, for errors and for ordering. Several systems may share one.
    fn named(self, name: impl Into<String>) -> System {
        System { name: name.into(), ..self.into_system() }
    }

    /// Runs it before the systems of its stage with that function or name, if there are any.
    fn before<K>(self, other: impl SystemLabel<K>) -> System {
        let mut system = self.into_system();
        system.before.push(other.label());
        system
    }

    /// Runs it after the systems of its stage with that function or name, if there are any.
    fn after<K>(self, other: impl SystemLabel<K>) -> System {
        let mut system = self.into_system();
        system.after.push(other.label());
        system
    }

    /// Runs it while the [game is paused](World::set_game_paused) too.
    fn while_paused(self) -> System {
        System { runs_while_paused: true, ..self.into_system() }
    }
}

/// Names a system for ordering: its function, or its name as a `&str`.
pub trait SystemLabel<Kind> {
    #[doc(hidden)]
    fn label(self) -> Label;
}

impl SystemLabel<()> for &str {
    fn label(self) -> Label {
        Label::Name(self.to_owned())
    }
}

impl<Kind, S: IntoSystem<Kind>> SystemLabel<(Kind,)> for S {
    fn label(self) -> Label {
        Label::Function(self.into_system().function)
    }
}

impl IntoSystem<()> for System {
    fn into_system(self) -> System {
        self
    }
}

impl<F, Out: SystemOutput> IntoSystem<(World, Out)> for F
where
    F: FnMut(&mut World) -> Out + Send + Sync + 'static,
{
    fn into_system(mut self) -> System {
        let body = Box::new(move |world: &mut World, _| self(world).into_result());
        System::new::<F>(Access::default(), Body::Exclusive(body))
    }
}

impl<F, Out: SystemOutput> IntoSystem<(World, Dt, Out)> for F
where
    F: FnMut(&mut World, Dt) -> Out + Send + Sync + 'static,
{
    fn into_system(mut self) -> System {
        let body = Box::new(move |world: &mut World, dt| self(world, Dt(dt)).into_result());
        System::new::<F>(Access::default(), Body::Exclusive(body))
    }
}

macro_rules! function_system {
    ($($param:ident)*) => {
        #[allow(non_snake_case, unused_variables, unused_mut, unused_unsafe)]
        #[allow(clippy::too_many_arguments, clippy::unused_unit)]
        impl<Func, Out: SystemOutput, $($param: SystemParam),*> IntoSystem<fn($($param),*) -> Out> for Func
        where
            Func: Send + Sync + 'static,
            for<'f> &'f mut Func: FnMut($($param),*) -> Out + FnMut($($param::Item<'_>),*) -> Out,
        {
            fn into_system(mut self) -> System {
                // Picks the second of the two signatures above.
                fn invoke<Out, $($param),*>(mut function: impl FnMut($($param),*) -> Out, $($param: $param),*) -> Out {
                    function($($param),*)
                }

                let mut access = Access::default();
                $($param::access(&mut access);)*
                let body = Box::new(move |mut call: Call<'_>| {
                    // SAFETY: whoever made the call has checked the access above.
                    let ($($param,)*) = unsafe { ($($param::fetch(&mut call)?,)*) };
                    invoke(&mut self, $($param),*).into_result()
                });
                System::new::<Func>(access, Body::Shared(body))
            }
        }
    };
}

for_tuples!(function_system: A B C D E F G H I J K L);
