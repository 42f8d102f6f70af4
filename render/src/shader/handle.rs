//! The shared shader handle.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::ShaderValue;
use super::code::{Code, Fault};
use crate::asset::scope::{self, Saved};
use crate::asset::{Shared, normalize_path, read_file};
use crate::{AssetId, AssetSource, RenderError};

/// WGSL for a material or a screen effect, with values for its parameters.
///
/// Clones share the code, so [`replace`](Self::replace) shows wherever it is used, and each has
/// values of its own. One with an [asset path](Self::asset_path) is saved as that path and its
/// values, and any other with its text.
///
/// ```
/// use playhouse_render::{Color, Mesh, Shader};
///
/// # #[cfg(feature = "shaders")] {
/// let stripes = Shader::new(
///     "var<uniform> paint = vec3f(1.0);
///      fn surface(in: Surface) -> Surface {
///          var out = in;
///          if fract(in.position.y * 4.0 - in.time) < 0.5 { out.color = paint; }
///          return out;
///      }",
/// )?;
/// let pole = Mesh::cylinder(0.1, 2.0).shader(stripes.with("paint", Color::RED)?);
/// # }
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
#[derive(Clone, Serialize)]
pub struct Shader {
    source: Source,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) parameters: Arc<BTreeMap<String, ShaderValue>>,
}

#[derive(Clone)]
struct Source(Shared<Code>);

impl Shader {
    /// Compiles WGSL.
    ///
    /// # Errors
    /// If it is not sound or leaves the subset that both back ends run, with the line and column;
    /// or if the `shaders` feature is off.
    pub fn new(wgsl: &str) -> Result<Self, RenderError> {
        Self::compile(wgsl, None)
    }

    /// Compiles a file. The shader has no asset path: [`AssetRoot`](crate::AssetRoot) gives one.
    ///
    /// # Errors
    /// If the file is missing or not Unicode text, or as [`new`](Self::new).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, RenderError> {
        let path = path.as_ref();
        Self::decode(&read_file(path)?, &path.display().to_string())
    }

    pub(crate) fn from_source(
        source: &(impl AssetSource + ?Sized),
        path: &str,
    ) -> Result<Self, RenderError> {
        let path = normalize_path(path)?;
        let loaded = Self::decode(&source.bytes(&path)?, &path)?;
        Ok(Self { source: Source(loaded.source.0.with_path(&path)), ..loaded })
    }

    fn decode(bytes: &[u8], file: &str) -> Result<Self, RenderError> {
        match encoding_rs::UTF_8.decode(bytes) {
            (text, _, false) => Self::compile(&text, Some(file)),
            _ => Err(error(Some(file), "it is not Unicode text; save it as UTF-8")),
        }
    }

    fn compile(text: &str, file: Option<&str>) -> Result<Self, RenderError> {
        #[cfg(feature = "shaders")]
        let code = super::compile::compile(text);
        #[cfg(not(feature = "shaders"))]
        let code =
            Err(Fault::new(None, "this build has no compiler; turn on the `shaders` feature"));
        let code = code.map_err(|Fault { at, cause }| {
            let before = at.and_then(|at| text.get(..at)).map(|text| text.replace("\r\n", "\n"));
            let lines = before.iter().flat_map(|before| before.split(['\n', '\r']));
            let place =
                (1..).zip(lines).last().map(|(line, it)| (line, it.chars().count() as u32 + 1));
            let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
            RenderError::Shader { file: file.map(Into::into), place, cause }
        })?;
        Ok(Self { source: Source(Shared::new(code)), parameters: Arc::default() })
    }

    /// The same code with one more parameter set.
    ///
    /// # Errors
    /// As [`set`](Self::set).
    pub fn with(&self, name: &str, value: impl Into<ShaderValue>) -> Result<Self, RenderError> {
        let mut changed = self.clone();
        changed.set(name, value)?;
        Ok(changed)
    }

    /// Sets a `var<uniform>`, a member of one that is a struct, or a texture.
    ///
    /// # Errors
    /// If the code has no such parameter, or the value does not fit its type or is not finite.
    pub fn set(&mut self, name: &str, value: impl Into<ShaderValue>) -> Result<(), RenderError> {
        let value = value.into();
        self.code().fit(name, &value).map_err(|cause| self.error(cause))?;
        Arc::make_mut(&mut self.parameters).insert(name.into(), value);
        Ok(())
    }

    /// What a parameter was set to, unless it has the code's default.
    pub fn get(&self, name: &str) -> Option<&ShaderValue> {
        self.parameters.get(name)
    }

    /// Gives this shader the code of `new`, for every holder. Each keeps its values; one that no
    /// longer fits is warned of and passed over.
    pub fn replace(&self, new: &Shader) {
        self.source.0.replace(new.code());
    }

    /// The path under the asset root that this shader is saved as, if it has one.
    pub fn asset_path(&self) -> Option<&str> {
        self.source.0.path()
    }

    /// How many of its values are textures.
    pub(crate) fn texture_count(&self) -> usize {
        self.parameters.values().filter_map(ShaderValue::texture).count()
    }

    pub(crate) fn code(&self) -> Arc<Code> {
        self.source.0.get()
    }

    /// The identity that clones of this handle share.
    pub(super) fn id(&self) -> AssetId {
        self.source.0.id()
    }

    pub(super) fn snapshot(&self) -> (Arc<Code>, u64) {
        self.source.0.snapshot()
    }

    pub(super) fn version(&self) -> u64 {
        self.source.0.version()
    }

    pub(crate) fn error(&self, cause: impl fmt::Display) -> RenderError {
        error(self.asset_path(), cause)
    }

    /// Looks for what would keep it from working as a screen effect, as drawing does before it warns.
    ///
    /// # Errors
    /// If it has no `effect` function, or has a value that the code no longer takes.
    pub fn check_effect(&self) -> Result<(), RenderError> {
        if self.code().stages.effect.is_none() {
            return Err(self.error("a screen effect needs `fn effect(in: Pixel) -> vec4f`"));
        }
        self.check_values()
    }

    pub(crate) fn check_material(&self) -> Result<(), RenderError> {
        if !self.code().stages.for_materials {
            return Err(self.error("a material needs `fn surface`, `fn vertex` or `fn finish`"));
        }
        self.check_values()
    }

    fn check_values(&self) -> Result<(), RenderError> {
        let code = self.code();
        let mut fits = self.parameters.iter().map(|(name, value)| code.fit(name, value));
        fits.find_map(Result::err).map_or(Ok(()), |cause| Err(self.error(cause)))
    }
}

fn error(file: Option<&str>, cause: impl fmt::Display) -> RenderError {
    RenderError::Shader { file: file.map(Into::into), place: None, cause: cause.to_string() }
}

impl From<&Shader> for Shader {
    fn from(shader: &Shader) -> Self {
        shader.clone()
    }
}

/// Shaders are equal if their texts and their values are.
impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        self.parameters == other.parameters
            && (self.id() == other.id() || self.code().source == other.code().source)
    }
}

impl fmt::Debug for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.asset_path().unwrap_or("made in code");
        f.debug_tuple("Shader").field(&path).field(&self.parameters).finish()
    }
}

impl Saved for Source {
    const KIND: &'static str = "shader";
    type Inline = String;

    fn address(&self) -> usize {
        self.0.address()
    }

    fn to_inline(&self) -> Result<String, RenderError> {
        Ok(self.0.get().source.clone())
    }

    fn from_inline(text: String) -> Result<Self, RenderError> {
        Ok(Shader::new(&text)?.source)
    }

    fn saved_path(&self) -> Option<&str> {
        self.0.path()
    }

    fn from_path(source: &dyn AssetSource, path: &str) -> Result<Self, RenderError> {
        Ok(source.shader(&normalize_path(path)?)?.source)
    }
}

impl Serialize for Source {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        scope::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Source {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        scope::deserialize(deserializer)
    }
}

/// Values are not checked here: a saved game must open after its shaders have been edited.
impl<'de> Deserialize<'de> for Shader {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Fields {
            source: Source,
            #[serde(default)]
            parameters: Arc<BTreeMap<String, ShaderValue>>,
        }

        struct PathOrFields;

        impl<'de> de::Visitor<'de> for PathOrFields {
            type Value = Fields;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a shader's path, or its `source` and `parameters`")
            }

            fn visit_str<E: de::Error>(self, path: &str) -> Result<Fields, E> {
                let source = Source::deserialize(IntoDeserializer::<E>::into_deserializer(path))?;
                Ok(Fields { source, parameters: Arc::default() })
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Fields, A::Error> {
                Fields::deserialize(MapAccessDeserializer::new(map))
            }
        }

        let Fields { source, parameters } = deserializer.deserialize_any(PathOrFields)?;
        Ok(Self { source, parameters })
    }
}
