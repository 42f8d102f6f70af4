//! The resources of a level that the top of a scene's file can set.

use playhouse_components::__data::Traceable;
use playhouse_components::{Result, World};
use playhouse_render::Environment;
use playhouse_render::looks::Looks;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::data::Data;
use super::document::with_files;

pub(super) const RESOURCES: [Resource; 2] =
    [Resource::of::<Environment>("environment"), Resource::of::<Looks>("looks")];

/// What a file says of each of the [`RESOURCES`].
pub(super) type Written = [Option<Data>; RESOURCES.len()];

pub(super) struct Resource {
    pub key: &'static str,
    pub traced: fn() -> Traceable,
    /// With all its fields.
    pub whole: fn(&Data) -> Result<Data>,
    get: fn(&World) -> Result<Data>,
    set: fn(&mut World, &Data) -> Result,
}

impl Resource {
    const fn of<R>(key: &'static str) -> Self
    where
        R: Default + Serialize + DeserializeOwned + Send + Sync + 'static,
    {
        Self {
            key,
            traced: Traceable::of::<R>,
            whole: |data| Data::of(data.to::<R>()?),
            get: |world| world.try_resource::<R>().map_or_else(|| Data::of(R::default()), Data::of),
            set: |world, data| {
                world.insert_resource(with_files(world, || data.to::<R>())?);
                Ok(())
            },
        }
    }

    /// Writes `new` over the world's resource. After an edit, only what differs from `old`.
    pub fn apply(
        &self,
        world: &mut World,
        old: Option<&Data>,
        new: Option<&Data>,
        merge: impl FnOnce(&mut Data, Data),
    ) -> Result {
        if old == new {
            return Ok(());
        }
        let (mut data, nothing) = ((self.get)(world)?, Data::Map(Vec::new()));
        match (old, new) {
            (None, Some(new)) => merge(&mut data, new.clone()),
            _ => {
                let whole =
                    |it: Option<_>| with_files(world, || (self.whole)(it.unwrap_or(&nothing)));
                data.follow(&whole(old)?, &whole(new)?);
            }
        }
        (self.set)(world, &data)
    }
}
