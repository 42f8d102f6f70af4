//! What a tween can change, and how it reads, mixes and writes each.

use playhouse_components::{Context, Entity, FieldValue, Result, World};
use playhouse_math::{Quat, Vec3, slerp};
use playhouse_render::Color;
use serde::{Deserialize, Serialize};

use crate::motion::appearance;
use crate::motion::check::check_numbers;

/// A property of an object, with a value for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Property {
    Position(Vec3),
    Rotation(Quat),
    Scale(Vec3),
    Color(Color),
    Opacity(f32),
    Field { component: String, field: String, value: f32 },
    Tint { node: Option<String>, color: Color },
    Flash { node: Option<String>, color: Color },
}

impl Property {
    pub fn name(&self) -> &str {
        match self {
            Self::Position(_) => "position",
            Self::Rotation(_) => "rotation",
            Self::Scale(_) => "scale",
            Self::Color(_) => "color",
            Self::Opacity(_) => "opacity",
            Self::Field { field, .. } => field,
            Self::Tint { .. } => "tint",
            Self::Flash { .. } => "flash",
        }
    }

    /// Whether both are values of one property.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Field { component: a, .. }, Self::Field { component: b, .. }) => {
                a == b && self.name() == other.name()
            }
            (Self::Tint { node: a, .. }, Self::Tint { node: b, .. })
            | (Self::Flash { node: a, .. }, Self::Flash { node: b, .. }) => a == b,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    pub fn validate(&self) -> Result {
        let check = |numbers: &[f32]| Ok(check_numbers("the tween's value", numbers)?);
        match self {
            Self::Position(vector) | Self::Scale(vector) => check(vector.as_slice()),
            Self::Rotation(rotation) => check(rotation.coords.as_slice()),
            Self::Color(color) | Self::Tint { color, .. } | Self::Flash { color, .. } => {
                check(&color.to_array())
            }
            Self::Opacity(value) | Self::Field { value, .. } => check(&[*value]),
        }
    }

    /// The value that the object has now.
    pub fn read(&self, world: &mut World, object: Entity) -> Result<Self> {
        let undrawn =
            || format!("nothing on the object has a {}; add a mesh or the like", self.name());
        let mut found = None;
        Ok(match self {
            Self::Position(_) => Self::Position(world.transform(object)?.position),
            Self::Rotation(_) => Self::Rotation(world.transform(object)?.rotation),
            Self::Scale(_) => Self::Scale(world.transform(object)?.scale),
            Self::Color(_) => {
                appearance::colors(world, object, |now| _ = found.get_or_insert(Self::Color(*now)));
                found.with_context(undrawn)?
            }
            Self::Opacity(_) => {
                appearance::opacities(world, object, |now| {
                    _ = found.get_or_insert(Self::Opacity(*now))
                });
                found.with_context(undrawn)?
            }
            Self::Tint { node, .. } => {
                let color = appearance::model_materials(world, object, node.as_deref())?.tint;
                Self::Tint { node: node.clone(), color }
            }
            Self::Flash { node, .. } => {
                let color = appearance::model_materials(world, object, node.as_deref())?.flash;
                Self::Flash { node: node.clone(), color }
            }
            Self::Field { component, field, .. } => {
                let FieldValue::Float(now) = world.field(object, component, field)? else {
                    return Err(format!("{component}.{field} is not an f32 or an f64").into());
                };
                Self::Field {
                    component: component.clone(),
                    field: field.clone(),
                    value: now as f32,
                }
            }
        })
    }

    /// Gives the object the value `share` of the way from this one to `to`: exactly one of the two
    /// at 0 and at 1.
    pub fn write(&self, to: &Self, share: f32, world: &mut World, object: Entity) -> Result {
        let mix = |from: f32, to: f32| from * (1.0 - share) + to * share;
        let mix_colors = |from: Color, to: Color| {
            let (from, to) = (from.to_array(), to.to_array());
            let [r, g, b, a] = [0, 1, 2, 3].map(|part| mix(from[part], to[part]).max(0.0));
            Color::rgba(r, g, b, a.min(1.0))
        };
        match (self, to) {
            (Self::Position(from), Self::Position(to)) => {
                world.transform_mut(object)?.position = from.zip_map(to, mix);
            }
            (Self::Scale(from), Self::Scale(to)) => {
                world.transform_mut(object)?.scale = from.zip_map(to, mix);
            }
            (&Self::Rotation(from), &Self::Rotation(to)) => {
                world.transform_mut(object)?.rotation = match share {
                    0.0 => from,
                    1.0 => to,
                    _ => slerp(from, to, share),
                };
            }
            (&Self::Color(from), &Self::Color(to)) => {
                appearance::colors(world, object, |color| *color = mix_colors(from, to));
            }
            (Self::Tint { color: from, .. }, Self::Tint { node, color: to }) => {
                appearance::model_materials(world, object, node.as_deref())?.tint =
                    mix_colors(*from, *to);
            }
            (&Self::Flash { color: from, .. }, &Self::Flash { ref node, color: to }) => {
                // An end that cannot be seen takes the hue of the other, so that nothing darkens.
                let seen = |end: Color, other: Color| {
                    if end.a > 0.0 { end } else { other.with_alpha(0.0) }
                };
                let flash = mix_colors(seen(from, to), seen(to, from));
                appearance::model_materials(world, object, node.as_deref())?.flash =
                    if flash.a > 0.0 { flash } else { Color::TRANSPARENT };
            }
            (&Self::Opacity(from), &Self::Opacity(to)) => {
                appearance::opacities(world, object, |now| *now = mix(from, to).clamp(0.0, 1.0));
            }
            (&Self::Field { value: from, .. }, Self::Field { component, field, value: to }) => {
                world.set_field(object, component, field, mix(from, *to))?;
            }
            _ => return Err("its two ends are values of different properties".into()),
        }
        Ok(())
    }
}
