//! Files that are packed with Draco, meshopt, WebP or KTX2.

use meshoptimizer_rs::codec::{self, ExpMode, IndexEncoding, VertexEncoding};
use meshoptimizer_rs::{Limits, Workspace};
use playhouse_math::Rng;
use playhouse_render::{Color, Geometry, Image, Model};
use serde_json::json;

use super::fixture::{Gltf, assert_box, float_bytes};
use super::mutation::{load, mutate, survive};

const DRACO: &str = "KHR_draco_mesh_compression";
const LOSSY_WEBP: &[u8] = include_bytes!("fixtures/ramp.webp");

fn draco() -> Gltf {
    let mut gltf = Gltf::empty();
    let view = gltf.view(include_bytes!("fixtures/dome.drc"));
    for shape in ["VEC3", "VEC2"] {
        gltf.add("accessors", json!({"componentType": 5126, "count": 25, "type": shape}));
    }
    let ids = json!({"POSITION": 1, "TEXCOORD_0": 0});
    let packing = json!({DRACO: {"bufferView": view, "attributes": ids}});
    let primitive = json!({"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "extensions": packing});
    gltf.add("meshes", json!({"primitives": [primitive]}));
    gltf.add("nodes", json!({"name": "dome", "mesh": 0}));
    gltf.json["extensionsRequired"] = json!([DRACO]);
    gltf
}

/// A square from (0, 0) to (2, 1), whose positions went through the exponential filter.
fn meshopt(extension: &str) -> Gltf {
    let room = &mut Workspace::new(Limits::default());
    let corners = [0., 0., 0., 2., 0., 0., 0., 1., 0., 2., 1., 0.];
    let filtered = codec::encode_filter_exp(4, 12, 16, &corners, ExpMode::Separate, room).unwrap();
    let positions = codec::encode_vertex_buffer(&filtered, 4, 12, VertexEncoding::DEFAULT, room);
    let indices = codec::encode_index_buffer(&[0, 1, 2, 2, 1, 3], IndexEncoding::DEFAULT, room);

    let mut gltf = Gltf::empty();
    for (bytes, mode, filter, count, stride, shape, component) in [
        (positions.unwrap(), "ATTRIBUTES", "EXPONENTIAL", 4, 12, "VEC3", 5126),
        (indices.unwrap(), "TRIANGLES", "NONE", 6, 2, "SCALAR", 5123),
    ] {
        let view = gltf.view(&bytes);
        let mut packing = gltf.json["bufferViews"][view].take();
        (packing["mode"], packing["filter"]) = (json!(mode), json!(filter));
        (packing["count"], packing["byteStride"]) = (json!(count), json!(stride));
        gltf.json["bufferViews"][view] =
            json!({"buffer": 1, "byteLength": count * stride, "extensions": {extension: packing}});
        let accessor =
            json!({"bufferView": view, "componentType": component, "count": count, "type": shape});
        gltf.add("accessors", accessor);
    }
    let unpacked = json!({"byteLength": 60, "extensions": {extension: {"fallback": true}}});
    gltf.json["buffers"] = json!([{"byteLength": gltf.buffer.len()}, unpacked]);
    gltf.add("meshes", json!({"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}));
    gltf.add("nodes", json!({"mesh": 0}));
    gltf.json["extensionsRequired"] = json!([extension]);
    gltf
}

fn webp() -> Vec<u8> {
    let (mut file, texels) = (Vec::new(), (0..64).flat_map(|n| [200, 100, 4 * n, 255]));
    let encoder = image_webp::WebPEncoder::new(&mut file);
    encoder.encode(&texels.collect::<Vec<u8>>(), 8, 8, image_webp::ColorType::Rgba8).unwrap();
    file
}

/// 8 by 8 texels, as four UASTC blocks of one colour each.
fn ktx2() -> Vec<u8> {
    let header = [0, 1, 8, 8, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0];
    let level = [160, 0, 64, 0, 64, 0];
    let format =
        [44, 0, 2 | 40 << 16, 0x0002_01a6, 0x0303, 16, 0, 0x037f_0000, 0, 0, u32::MAX, 0, 0, 0];
    let words = header.into_iter().chain(level).chain(format).flat_map(u32::to_le_bytes);
    let block =
        |n: u8| (0x17 | u128::from(u32::from_le_bytes([200, 100, 60 * n, 255])) << 5).to_le_bytes();
    b"\xabKTX 20\xbb\r\n\x1a\n".iter().copied().chain(words).chain((0..4).flat_map(block)).collect()
}

fn textured(extension: &str, image: &[u8]) -> Gltf {
    let mut gltf =
        Gltf::square(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    let view = gltf.view(image);
    gltf.add("images", json!({"bufferView": view}));
    gltf.add("textures", json!({"extensions": {extension: {"source": 0}}}));
    gltf.json["extensionsRequired"] = json!([extension]);
    gltf
}

fn texture_of(model: &Model) -> Option<Image> {
    Some(model.nodes()[0].meshes[0].material.map.clone()?.image)
}

#[test]
fn draco_gives_its_triangles_with_each_attribute_at_its_vertex() {
    let model = draco().model();
    assert_eq!((model.triangle_count(), model.warnings()), (32, vec![]));
    let Geometry::Custom(mesh) = &model.nodes()[0].meshes[0].geometry else { panic!() };
    for (&[x, y, z], [u, v]) in mesh.positions.iter().zip(&mesh.uvs) {
        let height = 1.0 - ((x - 2.0) * (x - 2.0) + (y - 2.0) * (y - 2.0)) / 8.0;
        assert!([z - height, x - 4.0 * u, y - 4.0 * v].iter().all(|off| off.abs() < 0.01));
    }
    assert_eq!(mesh.uvs.len(), 25);
}

#[test]
fn meshopt_is_read_under_either_name_and_its_unpacked_copy_may_be_missing() {
    for extension in ["EXT_meshopt_compression", "KHR_meshopt_compression"] {
        let mut gltf = meshopt(extension);
        assert_box(gltf.instance().bounds(), [0.0; 3], [2.0, 1.0, 0.0]);
        gltf.json["buffers"][1]["uri"] = json!("fallback.bin");
        assert_eq!(gltf.model().triangle_count(), 2);
    }
}

#[test]
fn a_file_that_has_its_data_unpacked_as_well_is_read_from_that() {
    let mut gltf = draco();
    gltf.json["extensionsRequired"] = json!([]);
    let view = gltf.view(&float_bytes(&[0., 0., 0., 1., 0., 0., 0., 1., 0.]));
    gltf.json["accessors"][0] =
        json!({"bufferView": view, "componentType": 5126, "count": 3, "type": "VEC3"});
    assert_eq!(gltf.model().triangle_count(), 1);
}

#[test]
fn webp_and_ktx2_textures_are_decoded_and_saved() {
    for (extension, file, last) in
        [("EXT_texture_webp", webp(), 252), ("KHR_texture_basisu", ktx2(), 180)]
    {
        let model = textured(extension, &file).model();
        assert_eq!(model.warnings(), [""; 0]);
        let image = texture_of(&model).unwrap();
        assert_eq!(image.pixel(0, 0), Some(Color::rgb8(200, 100, 0)));
        assert_eq!(image.pixel(7, 7), Some(Color::rgb8(200, 100, last)));
        assert_eq!(Image::from_bytes(&file).unwrap(), image);
        let saved = rmp_serde::to_vec_named(&model).unwrap();
        assert_eq!(rmp_serde::from_slice::<Model>(&saved).unwrap(), model);
    }
}

#[test]
fn a_lossy_webp_is_near_what_was_encoded() {
    let found = Image::from_bytes(LOSSY_WEBP).unwrap().pixel(10, 20).unwrap().to_rgba8();
    assert!(found.iter().zip([80, 160, 128, 255]).all(|(a, b)| a.abs_diff(b) < 8), "{found:?}");
}

#[test]
fn packed_data_cannot_claim_more_than_its_file_can_back() {
    let mut gltf = meshopt("EXT_meshopt_compression");
    gltf.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = json!(1 << 30);
    assert!(load(&gltf.glb()).unwrap_err().contains("more than a file of this size can back"));

    // A stream of plain triangles that says it has 2^28 of them.
    let mut gltf = draco();
    let view = gltf.view(b"DRACO\x02\x02\x01\x00\x00\x00\x80\x80\x80\x80\x01\x03\x00\0\0\0\0");
    gltf.primitive()["extensions"][DRACO]["bufferView"] = json!(view);
    assert!(load(&gltf.glb()).unwrap_err().contains("Draco data cannot be unpacked"));

    let (mut wide, mut vast) = (webp(), ktx2());
    wide[21..25].copy_from_slice(&0x0ffb_ffef_u32.to_le_bytes());
    vast[20..28].copy_from_slice(&[0, 0x40, 0, 0, 0, 0x40, 0, 0]);
    for file in [wide, vast] {
        let model = textured("EXT_texture_webp", &file).model();
        assert!(model.warnings()[0].contains("cannot hold"), "{:?}", model.warnings());
    }
}

fn damage(bytes: &mut [u8], rng: &mut Rng) {
    for _ in 0..rng.range(1..4) {
        let any = rng.next_u32() as u8;
        bytes[rng.range(0..bytes.len())] = *rng.pick(&[0, 1, 0x7f, 0x80, 0xff, any]).unwrap();
    }
}

#[test]
fn damaged_packed_geometry_never_panics() {
    for sound in [draco(), meshopt("KHR_meshopt_compression")] {
        survive(1000, |rng| {
            let mut gltf = sound.clone();
            if rng.chance(0.7) {
                damage(&mut gltf.buffer, rng)
            } else {
                mutate(&mut gltf.json, rng)
            }
            load(&gltf.glb())
        });
    }
}

#[test]
fn a_damaged_packed_texture_is_decoded_or_named_in_a_warning() {
    for (extension, sound) in [
        ("EXT_texture_webp", webp()),
        ("EXT_texture_webp", LOSSY_WEBP.into()),
        ("KHR_texture_basisu", ktx2()),
    ] {
        let decoded = (0..300).filter(|&seed| {
            let mut file = sound.clone();
            damage(&mut file, &mut Rng::new(seed));
            let model = textured(extension, &file).model();
            assert_eq!(model.warnings().len(), usize::from(texture_of(&model).is_none()));
            model.warnings().is_empty()
        });
        assert!((1..300).contains(&decoded.count()));
    }
}
