//! The image files of models that come from an asset source.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use playhouse_math::ORIGIN;
use playhouse_render::{
    AssetSource, BackendChoice, Color, Image, Model, ModelInstance, RenderError, Renderer, Scene,
    with_assets,
};
use serde_json::json;

use super::fixture::Gltf;

/// A source that has only `bytes`.
#[derive(Default)]
struct Archive(BTreeMap<&'static str, Vec<u8>>);

impl AssetSource for Archive {
    fn bytes(&self, path: &str) -> Result<Vec<u8>, RenderError> {
        let missing = || RenderError::unreadable(path, std::io::ErrorKind::NotFound.into());
        self.0.get(path).cloned().ok_or_else(missing)
    }
}

struct Cache(Archive, Mutex<BTreeMap<String, Image>>);

impl AssetSource for Cache {
    fn bytes(&self, path: &str) -> Result<Vec<u8>, RenderError> {
        self.0.bytes(path)
    }

    fn image(&self, path: &str) -> Result<Image, RenderError> {
        let image = self.0.image(path)?;
        Ok(self.1.lock().unwrap().entry(path.into()).or_insert(image).clone())
    }
}

fn png(color: Color) -> Vec<u8> {
    Image::filled(2, 2, color).unwrap().to_png().unwrap()
}

fn square(uri: &str) -> Vec<u8> {
    let mut gltf = Gltf::square(json!({
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
        "extensions": {"KHR_materials_unlit": {}},
    }));
    gltf.add("images", json!({"uri": uri}));
    gltf.add("textures", json!({"source": 0}));
    gltf.glb()
}

fn archive() -> Archive {
    Archive(BTreeMap::from([
        ("art/my skin.png", png(Color::RED)),
        ("a.glb", square("art/my skin.png")),
        ("art/b.glb", square("./my%20skin.png")),
        ("more/c.glb", square("..\\art\\my skin.png")),
    ]))
}

/// The colour in the middle of the models, and how many textures they take.
fn look(models: &[Model]) -> (Color, usize) {
    let mut scene = Scene::new();
    models.iter().for_each(|model| _ = scene.add(&ModelInstance::new(model), ORIGIN));
    let builder = Renderer::builder().size(64, 64).backend(BackendChoice::Cpu);
    let mut renderer = builder.build().unwrap();
    renderer.draw(&mut scene).unwrap();
    (renderer.screenshot().unwrap().pixel(32, 32).unwrap(), renderer.stats().textures)
}

#[test]
fn models_that_name_one_file_share_the_image_of_their_source() {
    let cache = Cache(archive(), Mutex::default());
    let models = ["a.glb", "art/b.glb", "more/c.glb"].map(|path| cache.model(path).unwrap());
    assert_eq!(look(&models), (Color::RED, 1));
    assert_eq!(models[2].files(), ["more/c.glb", "art/my skin.png"].map(Path::new));

    cache.image("art/my skin.png").unwrap().replace(&Image::filled(1, 1, Color::BLUE).unwrap());
    assert!(models.chunks(1).all(|model| look(model) == (Color::BLUE, 1)));
}

#[test]
fn a_source_with_only_bytes_gives_textures_and_warns_of_bad_ones() {
    let mut archive = archive();
    archive.0.extend([("100%25.png", png(Color::LIME)), ("d.glb", square("100%25.png"))]);
    assert_eq!(look(&[archive.model("d.glb").unwrap()]), (Color::LIME, 1));

    archive.0.insert("art/my skin.png", b"damaged".to_vec());
    let damaged = archive.model("a.glb").unwrap();
    archive.0.remove("art/my skin.png");
    for model in [damaged, archive.model("a.glb").unwrap()] {
        assert!(matches!(&model.warnings()[..], [line] if line.contains("my skin.png")));
        assert_eq!(model.files(), ["a.glb", "art/my skin.png"].map(Path::new));
        assert_eq!(look(&[model]), (Color::WHITE, 0));
    }

    archive.0.insert("e.glb", square("../skin.png"));
    assert!(archive.model("e.glb").unwrap_err().to_string().contains("out of the asset root"));
}

#[test]
fn a_model_that_is_saved_whole_holds_its_images_whether_or_not_they_are_shared() {
    let cache = Arc::new(Cache(archive(), Mutex::default()));
    let saved = |model: Model| {
        let copies = [Model::default(), Model::default()];
        copies.iter().for_each(|copy| copy.replace(&model));
        with_assets(cache.clone(), || rmp_serde::to_vec_named(&copies).unwrap())
    };
    let uri = format!("data:image/png;base64,{}", STANDARD.encode(png(Color::RED)));
    let embedded = Model::from_bytes(&square(&uri)).unwrap();
    assert_eq!(saved(cache.model("a.glb").unwrap()), saved(embedded));
}
