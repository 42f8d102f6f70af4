//! What a shader's parameters are set to.

use std::fmt;

use playhouse_math::nalgebra::SMatrix;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::code::{Code, Place};
use super::operation::Kind;
use crate::{Color, Image, Texture};

/// The value of a [`Shader`](crate::Shader)'s parameter. Numbers, `bool`, vectors, matrices, arrays,
/// colours, images and textures all convert into one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ShaderValue {
    /// For a `bool`.
    Bool(bool),
    /// For an `f32`; or for an `i32` or a `u32`, if it is whole and fits.
    Number(f64),
    /// For a vector, a matrix column by column, or an array.
    Numbers(Vec<f32>),
    /// For a `vec3f` or a `vec4f`, which gets it as linear light.
    Color(Color),
    /// A picture, read as sRGB colours.
    Texture(Texture),
    /// A picture of something other than colours, such as heights or normals, read as it is.
    Data(Texture),
}

macro_rules! conversions {
    ($($from:ty => |$value:ident| $body:expr;)*) => {$(
        impl From<$from> for ShaderValue {
            fn from($value: $from) -> Self {
                $body
            }
        }
    )*};
}

impl<const N: usize> From<[f32; N]> for ShaderValue {
    fn from(numbers: [f32; N]) -> Self {
        Self::Numbers(numbers.into())
    }
}

impl<const R: usize, const C: usize> From<SMatrix<f32, R, C>> for ShaderValue {
    fn from(matrix: SMatrix<f32, R, C>) -> Self {
        Self::Numbers(matrix.as_slice().into())
    }
}

impl<const R: usize, const C: usize, const N: usize> From<[SMatrix<f32, R, C>; N]> for ShaderValue {
    fn from(array: [SMatrix<f32, R, C>; N]) -> Self {
        Self::Numbers(array.iter().flatten().copied().collect())
    }
}

conversions! {
    bool => |value| Self::Bool(value);
    f32 => |number| Self::Number(number.into());
    f64 => |number| Self::Number(number);
    i32 => |number| Self::Number(number.into());
    u32 => |number| Self::Number(number.into());
    Vec<f32> => |numbers| Self::Numbers(numbers);
    Color => |color| Self::Color(color);
    Texture => |texture| Self::Texture(texture);
    Image => |image| Self::Texture(image.into());
    &Image => |image| Self::Texture(image.into());
}

impl ShaderValue {
    /// The texture, and whether it is read as sRGB.
    pub(super) fn texture(&self) -> Option<(&Texture, bool)> {
        match self {
            Self::Texture(texture) => Some((texture, true)),
            Self::Data(texture) => Some((texture, false)),
            _ => None,
        }
    }

    /// Every number in it, or in its texture's transform.
    pub(super) fn numbers(&self) -> Vec<f64> {
        let floats = match self {
            &Self::Bool(value) => return vec![f64::from(value)],
            &Self::Number(number) => return vec![number],
            Self::Numbers(numbers) => numbers.as_slice(),
            Self::Color(color) => &color.to_array(),
            Self::Texture(it) | Self::Data(it) => {
                &[it.offset.x, it.offset.y, it.rotation, it.scale.x, it.scale.y]
            }
        };
        floats.iter().copied().map(f64::from).collect()
    }

    fn describe(&self) -> String {
        match self {
            Self::Bool(value) => value.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Numbers(numbers) => format!("these {} numbers", numbers.len()),
            Self::Color(_) => "a colour".into(),
            Self::Texture(_) | Self::Data(_) => "a texture".into(),
        }
    }
}

impl Code {
    /// Where a value goes and the words that it becomes, or why it does not fit.
    pub(super) fn fit(&self, name: &str, value: &ShaderValue) -> Result<(Place, Vec<u32>), String> {
        let Some(parameter) = self.parameters.iter().find(|parameter| parameter.name == name)
        else {
            let known: Vec<_> = self.parameters.iter().map(|parameter| &parameter.name).collect();
            return Err(match known.len() {
                0 => format!("it has no parameter {name:?}; declare `var<uniform> {name}`"),
                _ => format!("it has no parameter {name:?}; use one of {known:?}"),
            });
        };
        let mut numbers = value.numbers();
        if !numbers.iter().all(|&number| (number as f32).is_finite()) {
            return Err(format!(
                "the value for {name:?} is NaN or infinite; look for a division by zero"
            ));
        }
        let words = match (parameter.place, value) {
            (Place::Texture(_), _) => value.texture().map(|_| Vec::new()),
            (_, ShaderValue::Texture(_) | ShaderValue::Data(_)) => None,
            (Place::Words { kind, .. }, ShaderValue::Bool(_)) if kind != Kind::Flag => None,
            (Place::Words { len, width, kind, .. }, _) => {
                if let ShaderValue::Color(color) = value {
                    let is_color = kind == Kind::Float && len == width && len >= 3;
                    let linear = color.to_linear().map(f64::from);
                    numbers = linear[..if is_color { len } else { 0 }].into();
                }
                let words: Option<Vec<_>> =
                    numbers.iter().map(|&number| word(kind, number)).collect();
                words.filter(|words| words.len() == len)
            }
        };
        words.map(|words| (parameter.place, words)).ok_or_else(|| {
            let (kind, given) = (&parameter.type_name, value.describe());
            format!("its parameter {name:?} is of type {kind}, which cannot hold {given}")
        })
    }
}

fn word(kind: Kind, number: f64) -> Option<u32> {
    let whole = (number.fract() == 0.0).then_some(number as i64);
    match kind {
        Kind::Float => Some((number as f32).to_bits()),
        Kind::Int => i32::try_from(whole?).ok().map(i32::cast_unsigned),
        Kind::Flag => [0, u32::MAX].get(usize::try_from(whole?).ok()?).copied(),
        Kind::Uint | Kind::Any => u32::try_from(whole?).ok(),
    }
}

/// How textures are written. Every other value is written bare.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Picture<T> {
    Texture(T),
    Data(T),
}

impl Serialize for ShaderValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(value) => value.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Numbers(numbers) => numbers.serialize(serializer),
            Self::Color(color) => color.serialize(serializer),
            Self::Texture(texture) => Picture::Texture(texture).serialize(serializer),
            Self::Data(texture) => Picture::Data(texture).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for ShaderValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = deserializer.deserialize_any(AnyValue)?;
        if !value.numbers().iter().all(|number| number.is_finite()) {
            return Err(de::Error::custom("a shader's parameter is NaN or infinite"));
        }
        Ok(value)
    }
}

struct AnyValue;

impl<'de> de::Visitor<'de> for AnyValue {
    type Value = ShaderValue;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, a list of numbers, true, false, a CSS colour, `texture` or `data`")
    }

    fn visit_bool<E>(self, value: bool) -> Result<ShaderValue, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<ShaderValue, E> {
        Ok(ShaderValue::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<ShaderValue, E> {
        Ok(ShaderValue::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<ShaderValue, E> {
        Ok(number.into())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<ShaderValue, E> {
        Color::parse(text).map(Into::into).map_err(E::custom)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<ShaderValue, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(ShaderValue::Numbers)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<ShaderValue, A::Error> {
        Ok(match Picture::deserialize(MapAccessDeserializer::new(map))? {
            Picture::Texture(texture) => ShaderValue::Texture(texture),
            Picture::Data(texture) => ShaderValue::Data(texture),
        })
    }
}
