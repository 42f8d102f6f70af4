//! Containers, text encodings and the files that a model refers to.

use std::fs;
use std::path::{Path, PathBuf};

use playhouse_render::{AssetRoot, Color, Image, Model};
use serde_json::json;

use super::fixture::Gltf;

fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path
}

#[test]
fn binary_embedded_and_separate_files_give_the_same_model() {
    let (gltf, folder) = (Gltf::arm(), tempfile::tempdir().unwrap());
    let buffer = write(folder.path(), "my data/braço.bin", &gltf.buffer);
    assert_eq!(Model::from_bytes(gltf.embedded().as_bytes()).unwrap(), gltf.model());
    for uri in ["my%20data/bra%C3%A7o.bin", "my data/braço.bin", ".\\my data\\braço.bin"] {
        let path = write(folder.path(), "arm.gltf", gltf.text(uri));
        let model = Model::load(&path).unwrap();
        assert_eq!(model, gltf.model());
        assert_eq!(model.files(), [path, buffer.clone()]);
    }
    assert_ne!(Gltf::triangle().model(), gltf.model());
}

#[test]
fn a_percent_sign_that_was_not_escaped_still_finds_its_file() {
    let (gltf, folder) = (Gltf::triangle(), tempfile::tempdir().unwrap());
    write(folder.path(), "a%20b.bin", &gltf.buffer);
    let path = write(folder.path(), "a.gltf", gltf.text("a%20b.bin"));
    assert_eq!(Model::load(path).unwrap(), gltf.model());
}

#[test]
fn a_data_uri_need_not_be_base64() {
    let gltf = Gltf::triangle();
    let escaped: String = gltf.buffer.iter().map(|byte| format!("%{byte:02x}")).collect();
    let text = gltf.text(&format!("data:application/octet-stream,{escaped}"));
    assert_eq!(Model::from_bytes(text.as_bytes()).unwrap(), gltf.model());
}

#[test]
fn text_loads_as_other_editors_save_it() {
    let mut gltf = Gltf::arm();
    gltf.json["nodes"][1]["name"] = json!("ombro é 🦊");
    let text = gltf.embedded();
    let marked = format!("\u{feff}{text}");
    for bytes in [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).chain(*b"\n").collect(),
        format!("\r\n{} \r\n\r\n", text.replace('\n', "\r\n")).into_bytes(),
        text.replace("\"count\": 4", "\"count\": 4.0").replace(": 5126", ": 5.126e3").into_bytes(),
        text.replace("\"asset\"", "\"remarks\": [1], \"asset\"").into_bytes(),
    ] {
        assert_eq!(Model::from_bytes(&bytes).unwrap(), gltf.model());
    }
}

#[test]
fn later_versions_and_optional_extensions_are_accepted() {
    let mut gltf = Gltf::triangle();
    gltf.json["asset"] = json!({"version": "2.1", "minVersion": "2.0"});
    gltf.json["extensionsUsed"] = json!(["ACME_glitter"]);
    gltf.json["nodes"][0]["extensions"] = json!({"ACME_glitter": {"amount": 11}});
    assert_eq!(gltf.model(), Gltf::triangle().model());
}

#[test]
fn under_an_asset_root_a_model_may_reach_up_but_not_out() {
    let (gltf, folder) = (Gltf::triangle(), tempfile::tempdir().unwrap());
    let root = AssetRoot::new(folder.path().join("assets"));
    write(root.dir(), "data/a.bin", &gltf.buffer);
    write(root.dir(), "models/a.gltf", gltf.text("../data/a.bin"));
    let model = root.model("./models/a.gltf").unwrap();
    assert_eq!(model.asset_path(), Some("models/a.gltf"));
    assert_eq!(model.files(), [Path::new("models/a.gltf"), Path::new("data/a.bin")]);

    let outside = write(folder.path(), "outside.bin", &gltf.buffer);
    for uri in ["../../outside.bin", "%2e%2e/..%2foutside.bin", "..\\..\\outside.bin"] {
        write(root.dir(), "models/b.gltf", gltf.text(uri));
        let error = root.model("models/b.gltf").unwrap_err().to_string();
        assert!(
            error.contains("models/b.gltf") && error.contains("out of the asset root"),
            "{error}"
        );
    }
    for uri in [outside.display().to_string(), format!("file://{}", outside.display())] {
        let path = write(root.dir(), "models/c.gltf", gltf.text(&uri));
        for error in [root.model("models/c.gltf").unwrap_err(), Model::load(path).unwrap_err()] {
            assert!(error.to_string().contains("is not a relative path"), "{error}");
        }
    }
}

#[test]
fn a_missing_or_short_buffer_is_named_with_its_model() {
    let (gltf, folder) = (Gltf::triangle(), tempfile::tempdir().unwrap());
    let path = write(folder.path(), "a.gltf", gltf.text("a.bin"));
    let error = Model::load(&path).unwrap_err().to_string();
    assert!(error.contains("a.gltf: buffer 0: cannot read") && error.contains("a.bin"), "{error}");

    write(folder.path(), "a.bin", &gltf.buffer[..10]);
    let error = Model::load(&path).unwrap_err().to_string();
    assert!(error.ends_with("buffer 0 (a.bin) is truncated: it has 10 of its 36 bytes"), "{error}");

    let error = Model::from_bytes(gltf.text("a.bin").as_bytes()).unwrap_err().to_string();
    assert!(error.contains("load the model from its path"), "{error}");
}

#[test]
fn a_missing_or_damaged_texture_is_a_warning_and_is_watched_for() {
    let mut gltf = Gltf::arm();
    gltf.json["images"][0] = json!({"uri": "skin.png"});
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), "arm.glb", gltf.glb());
    let missing = Model::load(&path).unwrap();
    assert_eq!(missing.files(), [path.clone(), folder.path().join("skin.png")]);

    let png = Image::filled(2, 2, Color::RED).unwrap().to_png().unwrap();
    write(folder.path(), "skin.png", &png[..png.len() / 2]);
    for model in [missing, Model::load(&path).unwrap()] {
        assert_eq!(model.triangle_count(), 2);
        assert!(matches!(&model.warnings()[..], [line] if line.contains("skin.png")));
    }

    write(folder.path(), "skin.png", png);
    assert!(Model::load(&path).unwrap().warnings().is_empty());
    assert_eq!(Model::load(&path).unwrap(), Gltf::arm().model());
}
