//! A shader as a scene holds it: one version of its code, with its values laid out for that.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::code::{Code, Place, Stages};
use super::fields::{MOST_TEXTURES, REACH, words};
use super::{Machine, Shader};
use crate::backend::{Frame, ImageData, MapData};
use crate::{AssetId, PixelRect, Texture};

#[derive(Debug)]
pub(crate) struct Bound {
    pub shader: Shader,
    code: Arc<Code>,
    version: u64,
    /// One for each value that is a texture, whether or not this version reads it.
    pub held: Vec<MapData>,
    /// By the code's numbering, with no transform, since programs apply that. `None` reads as white.
    pub maps: [Option<MapData>; MOST_TEXTURES],
    words: Vec<u32>,
    /// How far vertices may be moved, in metres.
    pub reach: f32,
}

impl Bound {
    /// `add` gives the map of a texture, which is read as sRGB if it is told so.
    pub fn new(shader: &Shader, mut add: impl FnMut(&Texture, bool) -> MapData) -> Self {
        let textures = shader.parameters.values().filter_map(|value| value.texture());
        Self::with_maps(shader, textures.map(|(texture, srgb)| add(texture, srgb)).collect())
    }

    /// The same for the shader's latest code, if that is newer.
    pub fn reloaded(&self) -> Option<Self> {
        let is_old = self.shader.version() != self.version;
        is_old.then(|| Self::with_maps(&self.shader, self.held.clone()))
    }

    fn with_maps(shader: &Shader, held: Vec<MapData>) -> Self {
        let (code, version) = shader.snapshot();
        let (mut words, mut maps, mut given) =
            (code.words.clone(), [None; MOST_TEXTURES], held.iter());
        for (name, value) in shader.parameters.iter() {
            match (code.fit(name, value), value.texture().and_then(|_| given.next())) {
                (Ok((Place::Words { at, len, .. }, own)), _) => {
                    words[at..at + len].copy_from_slice(&own)
                }
                (Ok((Place::Texture(texture), _)), Some(&map)) => {
                    let at = words::TEXTURES + texture * words::PER_TEXTURE;
                    words[at..at + 6].copy_from_slice(bytemuck::cast_slice(&map.transform));
                    maps[texture] =
                        Some(MapData { transform: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], ..map });
                }
                _ => {}
            }
        }
        let reach = code.stages.reach.as_ref().map_or(0.0, |program| {
            let mut machine = Machine::new();
            machine.run(program, &words, 1, &|_, _| Default::default());
            machine.outputs[REACH.at][0][0]
        });
        Self { shader: shader.clone(), code, version, held, maps, words, reach }
    }

    pub fn stages(&self) -> &Stages {
        &self.code.stages
    }

    /// The same for everything that runs the same programs.
    #[cfg(feature = "gpu")]
    pub fn code_id(&self) -> AssetId {
        self.code.id
    }

    #[cfg(feature = "gpu")]
    pub fn watch_code(&self) -> crate::AssetWatch {
        crate::AssetWatch::of(&self.code)
    }

    #[cfg(feature = "gpu")]
    pub fn word_count(&self) -> usize {
        self.words.len()
    }

    /// The first words of every shader in a frame.
    pub fn frame_words(frame: &Frame<'_>) -> [f32; words::TEXTURES] {
        let mut floats = [0.0; words::TEXTURES];
        floats[words::TIME] = frame.time;
        if let Some(view) = frame.views.last() {
            let PixelRect { x, y, width, height } = view.viewport;
            floats[words::EYE..][..3].copy_from_slice(view.position.as_slice());
            floats[words::FIELD..].copy_from_slice(&[width, height, x, y].map(|it| it as f32));
        }
        floats
    }

    /// What its programs read in a frame.
    pub fn words(&self, frame: &Frame<'_>) -> Vec<u32> {
        let mut words = self.words.clone();
        let floats: &mut [f32] = bytemuck::cast_slice_mut(&mut words);
        floats[..words::TEXTURES].copy_from_slice(&Self::frame_words(frame));
        for (map, floats) in
            self.maps.iter().zip(floats[words::TEXTURES..].chunks_mut(words::PER_TEXTURE))
        {
            let size = match map.and_then(|map| frame.images.get(map.image)) {
                Some(ImageData::Pixels { image, .. }) => [image.width(), image.height()],
                Some(&ImageData::Target { width, height }) => [width, height],
                None => [1, 1],
            };
            floats[6..].copy_from_slice(&size.map(|side| side.max(1) as f32));
        }
        words
    }
}

impl PartialEq for Bound {
    fn eq(&self, other: &Self) -> bool {
        (self.code.id, &self.words, &self.maps) == (other.code.id, &other.words, &other.maps)
    }
}

/// What makes two shaders the same, so that their meshes are drawn together: the very same code and
/// images, and equal values.
#[derive(Clone, Debug)]
pub(crate) struct ShaderKey(pub Shader);

impl ShaderKey {
    fn images(&self) -> impl Iterator<Item = AssetId> {
        self.0.parameters.values().filter_map(|value| Some(value.texture()?.0.image.id()))
    }
}

impl PartialEq for ShaderKey {
    fn eq(&self, other: &Self) -> bool {
        self.0.id() == other.0.id() && self.images().eq(other.images()) && self.0 == other.0
    }
}

/// Values are finite.
impl Eq for ShaderKey {}

impl Hash for ShaderKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.id().hash(state);
        self.images().for_each(|image| image.hash(state));
        let numbers = self.0.parameters.values().flat_map(|value| value.numbers());
        // Adding zero gives both zeros, which are equal, the same bits.
        numbers.for_each(|number| (number + 0.0).to_bits().hash(state));
    }
}
