//! Showing and editing components without knowing their types.

use std::any::Any;

use crate::schema::TypeInfo;
use crate::storage::ComponentId;
use crate::{Context, Entity, Error, FieldInfo, FieldValue, Result, World, WorldErrorKind};

/// What an inspector shows for one component.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inspection {
    /// The type's registered name, which [`World::fields`] takes.
    pub name: String,
    /// What its `inspect` hook says, or else its fields.
    pub line: String,
}

fn inspection_line(info: &TypeInfo, value: &dyn Any) -> String {
    info.hooks.inspect.as_ref().and_then(|inspect| inspect(value)).unwrap_or_else(|| {
        let fields = info.fields.iter().map(|field| match field.name.parse::<u32>() {
            Ok(_) => (field.get)(value).to_string(),
            Err(_) => format!("{}: {}", field.name, (field.get)(value)),
        });
        fields.collect::<Vec<_>>().join(", ")
    })
}

impl World {
    /// Names an entity for a message: `object 3v1 (Transform, Spin, "enemy")`.
    pub fn describe(&self, entity: Entity) -> String {
        if !self.state.slots.is_readable(entity) {
            return format!("object {entity} (destroyed)");
        }
        let mut parts = self.type_names(self.types_at(entity.index()));
        parts.extend(self.tags(entity).map(|tag| format!("{tag:?}")));
        let noun = if self.owner(entity).is_some() { "attachment" } else { "object" };
        format!("{noun} {entity} ({})", parts.join(", "))
    }

    pub(super) fn type_names(&self, ids: &[ComponentId]) -> Vec<String> {
        ids.iter().map(|&id| self.registry[id].rust_type.to_string()).collect()
    }

    /// A line for each of the entity's own components, in the order they were added.
    pub fn inspect(&self, entity: Entity) -> Result<Vec<Inspection>> {
        let index = self.readable(entity)?;
        let inspect = |&id: &ComponentId| {
            let info = &self.registry[id];
            let line = match self.state.stores[id].any(index) {
                Some(value) => {
                    Error::catch(|| Ok(inspection_line(info, value))).with_context(|| {
                        format!("inspecting {} of {}", info.rust_type, self.describe(entity))
                    })?
                }
                None => "running".to_owned(),
            };
            Ok(Inspection { name: info.name.clone(), line })
        };
        self.types_at(index).iter().map(inspect).collect()
    }

    /// Finds a component by its registered name or its Rust name.
    fn named(&self, entity: Entity, name: &str) -> Result<(ComponentId, &dyn Any)> {
        let index = self.readable(entity)?;
        let matches = |info: &TypeInfo| info.name == name || info.rust_type.to_string() == name;
        let Some(&id) = self.types_at(index).iter().find(|&&id| matches(&self.registry[id])) else {
            let object = self.describe(entity);
            let message = format_args!("{object} has no component named \"{name}\"");
            return Err(WorldErrorKind::MissingComponent.about(entity, message));
        };
        let value = self.state.stores[id].any(index);
        Ok((id, value.ok_or_else(|| self.unreachable(entity, self.registry[id].rust_type))?))
    }

    fn field_position(&self, id: ComponentId, field: &str) -> Result<usize> {
        let info = &self.registry[id];
        info.fields.iter().position(|listed| listed.name == field).ok_or_else(|| {
            let names: Vec<_> = info.fields.iter().map(|listed| listed.name).collect();
            let (name, names) = (&info.name, names.join(", "));
            WorldErrorKind::InvalidField
                .error(format_args!("{name} has no field \"{field}\"; it has ({names})"))
        })
    }

    /// The fields of the entity's component of that name.
    pub fn fields(&self, entity: Entity, component: &str) -> Result<Vec<FieldInfo>> {
        let (id, value) = self.named(entity, component)?;
        let fields = self.registry[id].fields.iter().map(|field| FieldInfo {
            name: field.name,
            type_name: field.type_name,
            value: (field.get)(value),
            writable: field.set.is_some(),
        });
        Ok(fields.collect())
    }

    /// Reads one field by name.
    pub fn field(&self, entity: Entity, component: &str, field: &str) -> Result<FieldValue> {
        let (id, value) = self.named(entity, component)?;
        Ok((self.registry[id].fields[self.field_position(id, field)?].get)(value))
    }

    /// Writes one field by name. A value that does not fit, or fails the type's `check`, is refused.
    pub fn set_field(
        &mut self,
        entity: Entity,
        component: &str,
        field: &str,
        value: impl Into<FieldValue>,
    ) -> Result {
        let (id, _) = self.named(entity, component)?;
        let (at, value) = (self.field_position(id, field)?, value.into());
        self.modify_any(entity, id, |info, target| match &info.fields[at].set {
            Some(set) => {
                let old = (info.fields[at].get)(target);
                set(target, &value)?;
                (info.check)(target).or_else(|refusal| set(target, &old).and(Err(refusal)))
            }
            None => {
                Err(WorldErrorKind::InvalidField.about(entity, "it is private or not a `Field`"))
            }
        })
        .with_context(|| format!("cannot set {component}.{field} of {}", self.describe(entity)))
    }
}
