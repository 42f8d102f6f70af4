//! A field's value as text, and setting it from text.

use playhouse_components::{Context, Entity, FieldValue, Result, World};
use playhouse_math::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// A change made in the inspector. It is recorded input too, so that a replay makes it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Edit {
    pub object: Entity,
    pub component: String,
    pub field: String,
    pub text: String,
}

impl Edit {
    /// A rotation is written as degrees about x, y and z.
    fn is_rotation(&self) -> bool {
        (self.component.as_str(), self.field.as_str()) == ("playhouse.Transform", "rotation")
    }

    /// The edit that would leave a field as it is, unless its value has no written form.
    pub fn of(
        world: &World,
        object: Entity,
        component: &str,
        field: &str,
        value: &FieldValue,
    ) -> Option<Self> {
        let (component, field) = (component.to_owned(), field.to_owned());
        let mut edit = Self { object, component, field, text: write(value)? };
        if edit.is_rotation() {
            let (x, y, z) = world.transform(object).ok()?.rotation.euler_angles();
            edit.text = write(&FieldValue::List(
                [x, y, z].map(|it| FieldValue::Float(it.to_degrees().into())).into(),
            ))?;
        }
        Some(edit)
    }

    pub fn apply(&self, world: &mut World) -> Result {
        let Self { object, component, field, text } = self;
        if self.is_rotation() {
            let degrees = text
                .split(',')
                .map(|part| part.trim().parse().ok().filter(|it: &f32| it.is_finite()));
            let degrees: Option<[f32; 3]> =
                degrees.collect::<Option<Vec<_>>>().and_then(|it| it.try_into().ok());
            let angles =
                Vec3::from(degrees.context("give three angles in degrees")?).map(f32::to_radians);
            return world.set_field(
                *object,
                component,
                field,
                Quat::from_euler_angles(angles.x, angles.y, angles.z),
            );
        }
        let value = read(text, &world.field(*object, component, field)?)?;
        world.set_field(*object, component, field, value)
    }
}

fn write(value: &FieldValue) -> Option<String> {
    Some(match value {
        FieldValue::Float(number) => ((number * 1e3).round() / 1e3 + 0.0).to_string(),
        FieldValue::Text(text) | FieldValue::Opaque(text) => text.clone(),
        FieldValue::Bool(_) | FieldValue::Integer(_) | FieldValue::Choice { .. } => {
            value.to_string()
        }
        FieldValue::List(items) if items.iter().all(is_number) => {
            items.iter().filter_map(write).collect::<Vec<_>>().join(", ")
        }
        _ => return None,
    })
}

fn is_number(value: &FieldValue) -> bool {
    matches!(value, FieldValue::Float(_) | FieldValue::Integer(_))
}

/// A value of the same kind as `like`.
fn read(text: &str, like: &FieldValue) -> Result<FieldValue> {
    let word = text.trim();
    Ok(match like {
        FieldValue::Bool(_) => FieldValue::Bool(word.parse()?),
        FieldValue::Integer(_) => FieldValue::Integer(
            word.parse().with_context(|| format!("{word:?} is no whole number"))?,
        ),
        FieldValue::Float(_) => {
            let number = word.parse().ok().filter(|it: &f64| it.is_finite());
            FieldValue::Float(number.with_context(|| format!("{word:?} is no number"))?)
        }
        FieldValue::List(items) if !items.is_empty() => FieldValue::List(
            text.split(',').map(|part| read(part, &items[0])).collect::<Result<_>>()?,
        ),
        _ => FieldValue::Text(text.to_owned()),
    })
}
