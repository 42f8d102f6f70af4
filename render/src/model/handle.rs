//! The shared handle to a model.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::data::ModelData;
use super::definition::Definition;
use super::details::Details;
use super::gltf::{self, Origin};
use crate::asset::scope::{self, Saved};
use crate::asset::{Shared, normalize_path, read_file};
use crate::warnings::warn;
use crate::{AssetId, AssetRoot, AssetSource, AssetWatch, ModelBuilder, RenderError};

/// Meshes, materials, a skeleton and animation clips, from a glTF 2.0 file or a [`ModelBuilder`].
///
/// A model is a template: a [`ModelInstance`](crate::ModelInstance) puts it in the picture. Cloning
/// is cheap and gives another handle to the same model. `==` compares content, and [`id`](Self::id)
/// tells handles apart. A model with an [asset path](Self::asset_path) is saved as that path, and
/// any other in full; see [`with_assets`](crate::with_assets).
///
/// ```no_run
/// use playhouse_render::{Model, ModelInstance};
///
/// let model = Model::load("assets/fox.glb")?;
/// println!("{} triangles, clips {:?}", model.triangle_count(), model.clip_names());
/// let fox = ModelInstance::new(&model).playing("Run")?;
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
#[derive(Clone)]
pub struct Model(Shared<ModelData>);

/// An animation clip of a [`Model`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClipInfo {
    /// Its name. One that has none in its file is called `animation_` and its index.
    pub name: String,
    /// The time of its last key, in seconds.
    pub duration: f32,
}

impl Model {
    /// Reads the default scene of a `.gltf` or `.glb` file, and the files that it refers to.
    ///
    /// Those may be anywhere that a relative path leads. [`AssetRoot::model`] keeps them under one
    /// folder, and gives the model an asset path. What only affects shading and cannot be read,
    /// such as a missing texture, is left out with a [warning](Self::warnings).
    ///
    /// # Errors
    /// If a file is missing, truncated or inconsistent, or requires an unsupported extension.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, RenderError> {
        let path = path.as_ref();
        Self::decode(&read_file(path)?, Origin::File(path), Some(path.display().to_string()))
    }

    /// Reads the bytes of a `.glb` file, or of a `.gltf` file whose data is all embedded.
    ///
    /// # Errors
    /// As [`load`](Self::load), or if it refers to another file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RenderError> {
        Self::decode(bytes, Origin::Memory, None)
    }

    pub(crate) fn from_source(
        source: &(impl AssetSource + ?Sized),
        path: &str,
    ) -> Result<Self, RenderError> {
        let path = normalize_path(path)?;
        let origin = Origin::Asset {
            path: &path,
            bytes: &|path| source.bytes(path),
            image: &|path| source.image(path),
        };
        Self::decode(&source.bytes(&path)?, origin, Some(path.clone()))?.with_asset_path(&path)
    }

    fn decode(bytes: &[u8], origin: Origin, file: Option<String>) -> Result<Self, RenderError> {
        let data = gltf::read(bytes, origin)
            .map_err(|cause| RenderError::Model { file: file.clone(), cause })?;
        for warning in &data.warnings {
            warn(format_args!(
                "{} is not read whole: {warning}",
                file.as_deref().unwrap_or("a model")
            ));
        }
        Ok(Self(Shared::new(data)))
    }

    pub(super) fn from_definition(
        definition: Definition,
        details: Details,
    ) -> Result<Self, RenderError> {
        let data = ModelData::new(definition, details);
        Ok(Self(Shared::new(data.map_err(|cause| RenderError::Model { file: None, cause })?)))
    }

    /// Starts a model that is made in code.
    pub fn builder() -> ModelBuilder {
        ModelBuilder::default()
    }

    /// The names of the nodes that have one, each before those under it.
    pub fn node_names(&self) -> Vec<String> {
        let data = self.data();
        let names = data.definition.nodes.iter().map(|node| &node.name);
        names.filter(|name| !name.is_empty()).cloned().collect()
    }

    /// The animation clips, in the order of the file.
    pub fn clips(&self) -> Vec<ClipInfo> {
        let data = self.data();
        let clips = data.definition.clips.iter();
        clips.map(|clip| ClipInfo { name: clip.name.clone(), duration: clip.duration }).collect()
    }

    /// The names of the [`clips`](Self::clips).
    pub fn clip_names(&self) -> Vec<String> {
        self.clips().into_iter().map(|clip| clip.name).collect()
    }

    /// How many seconds a clip lasts, if the model has it.
    pub fn clip_duration(&self, clip: &str) -> Option<f32> {
        self.data().clip(clip).map(|clip| clip.duration)
    }

    /// The names of a node's morph targets, if the model has the node. A target without a name is
    /// called by its index: `"0"`, `"1"` and so on.
    pub fn morph_target_names(&self, node: &str) -> Option<Vec<String>> {
        let data = self.data();
        Some(data.target_names(data.node_names.find(node)?).map(Into::into).collect())
    }

    /// How many triangles a [new](crate::ModelInstance::new) instance draws. Lines and points
    /// count as none.
    pub fn triangle_count(&self) -> usize {
        let data = self.data();
        data.parts(data.details.always_authored).triangle_count
    }

    /// The model's own file and those it refers to, for a watcher: asset paths if it came from an
    /// [`AssetSource`], and otherwise paths like the one given to [`load`](Self::load).
    pub fn files(&self) -> Vec<PathBuf> {
        self.data().files.clone()
    }

    /// What was left out when the file was read, and why, each named once. They are logged too.
    pub fn warnings(&self) -> Vec<String> {
        self.data().warnings.clone()
    }

    /// Gives this model the content of `new`, for every holder. Its id and asset path stay.
    pub fn replace(&self, new: &Model) {
        self.0.replace(new.0.get());
    }

    /// The identity that clones of this handle share.
    pub fn id(&self) -> AssetId {
        self.0.id()
    }

    /// How many times the content has been replaced.
    pub fn version(&self) -> u64 {
        self.0.version()
    }

    /// A way for a cache to learn that the last handle has gone.
    pub fn watch(&self) -> AssetWatch {
        self.0.watch()
    }

    /// The path under the asset root that this model is saved as, if it has one.
    pub fn asset_path(&self) -> Option<&str> {
        self.0.path()
    }

    /// A separate model with this content, which is saved as `path`.
    ///
    /// # Errors
    /// As [`AssetRoot::normalize`].
    pub fn with_asset_path(&self, path: &str) -> Result<Self, RenderError> {
        Ok(Self(self.0.with_path(&normalize_path(path)?)))
    }

    pub(super) fn data(&self) -> Arc<ModelData> {
        self.0.get()
    }

    pub(super) fn check_clip(&self, clip: &str) -> Result<(), RenderError> {
        let data = self.data();
        data.clip(clip).map(drop).ok_or_else(|| self.lacks("clip", clip, self.clip_names()))
    }

    pub(super) fn find_node(&self, data: &ModelData, node: &str) -> Result<usize, RenderError> {
        data.node_names.find(node).ok_or_else(|| self.lacks("node", node, self.node_names()))
    }

    pub(super) fn find_morph_target(&self, node: &str, target: &str) -> Result<usize, RenderError> {
        let data = self.data();
        let node = self.find_node(&data, node)?;
        data.target_names(node).position(|name| name == target).ok_or_else(|| {
            self.lacks("morph target", target, data.target_names(node).map(Into::into).collect())
        })
    }

    pub(super) fn lacks(&self, kind: &'static str, name: &str, known: Vec<String>) -> RenderError {
        let file = self.data().files.first().map(|file| file.display().to_string());
        let file = self.asset_path().map(Into::into).or(file);
        RenderError::NotInModel { file, kind, name: name.into(), known }
    }
}

impl AssetRoot {
    /// Loads a `.gltf` or `.glb` file. The files that it refers to must be under the root too.
    ///
    /// # Errors
    /// If a path is refused, or as [`Model::load`].
    pub fn model(&self, path: &str) -> Result<Model, RenderError> {
        AssetSource::model(self, path)
    }
}

/// A model with nothing in it.
impl Default for Model {
    fn default() -> Self {
        Self(Shared::new(ModelData::default()))
    }
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id() || {
            let (ours, theirs) = (self.data(), other.data());
            ours.definition == theirs.definition && ours.details == theirs.details
        }
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Model({} triangles", self.triangle_count())?;
        self.asset_path().map_or(Ok(()), |path| write!(f, ", {path:?}"))?;
        f.write_str(")")
    }
}

/// The version of the form in which a model without an asset path is saved.
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename(serialize = "InlineModel+~details"))]
pub(crate) struct InlineModel {
    version: u32,
    content: Definition,
    /// It stays out of the state hash, which must not depend on how much of a file is read.
    #[serde(rename = "~details", default, skip_serializing_if = "Details::is_empty")]
    #[serde(serialize_with = "scope::aside")]
    details: Details,
}

impl Saved for Model {
    const KIND: &'static str = "model";
    type Inline = InlineModel;

    fn address(&self) -> usize {
        self.0.address()
    }

    fn to_inline(&self) -> Result<InlineModel, RenderError> {
        let (content, details) = self.data().saved();
        Ok(InlineModel { version: FORMAT, content, details })
    }

    fn from_inline(
        InlineModel { version, content, details }: InlineModel,
    ) -> Result<Self, RenderError> {
        if version > FORMAT {
            let cause =
                format!("it was saved in format {version}; upgrade to read more than {FORMAT}");
            return Err(RenderError::Model { file: None, cause });
        }
        Self::from_definition(content, details)
    }

    fn saved_path(&self) -> Option<&str> {
        self.asset_path()
    }

    fn from_path(source: &dyn AssetSource, path: &str) -> Result<Self, RenderError> {
        source.model(&normalize_path(path)?)
    }
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        scope::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        scope::deserialize(deserializer)
    }
}
