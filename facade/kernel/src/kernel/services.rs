//! Values that live beside the world.

use std::any::{Any, TypeId, type_name};

use playhouse_components::{Error, Result};

/// At most one value of each type. A slot is empty while its value is lent out.
#[derive(Default)]
pub(crate) struct Services(Vec<(TypeId, Option<Box<dyn Any>>)>);

impl Services {
    pub fn insert<S: 'static>(&mut self, service: S) {
        self.0.retain(|slot| slot.0 != TypeId::of::<S>());
        self.0.push((TypeId::of::<S>(), Some(Box::new(service))));
    }

    fn position<S: 'static>(&self) -> Result<usize> {
        self.0.iter().position(|slot| slot.0 == TypeId::of::<S>()).ok_or_else(|| {
            let fix = "add the plugin that brings it, and list that in `requires`";
            format!("the game has no service {}; {fix}", type_name::<S>()).into()
        })
    }

    pub fn get<S: 'static>(&self) -> Result<&S> {
        let value = self.0[self.position::<S>()?].1.as_ref();
        value.and_then(|value| value.downcast_ref()).ok_or_else(lent::<S>)
    }

    pub fn get_mut<S: 'static>(&mut self) -> Result<&mut S> {
        let at = self.position::<S>()?;
        self.0[at].1.as_mut().and_then(|value| value.downcast_mut()).ok_or_else(lent::<S>)
    }

    /// Takes a service out, with the place to give it back to.
    pub fn lend<S: 'static>(&mut self) -> Result<(usize, Box<S>)> {
        let at = self.position::<S>()?;
        let value = self.0[at].1.take().and_then(|value| value.downcast().ok());
        Ok((at, value.ok_or_else(lent::<S>)?))
    }

    pub fn give_back(&mut self, at: usize, service: Box<dyn Any>) {
        self.0[at].1 = Some(service);
    }
}

fn lent<S>() -> Error {
    format!(
        "the service {} is in use by `with_service`; use the one that it lent",
        type_name::<S>()
    )
    .into()
}
