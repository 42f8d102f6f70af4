//! glTF files written on the spot.

use base64::Engine;
use playhouse_math::{Aabb, Vec3};
use playhouse_render::{Color, Image, Model, ModelInstance};
use serde_json::{Value, json};

/// A document and its one buffer.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    pub fn empty() -> Self {
        Self { json: json!({"asset": {"version": "2.0"}}), buffer: Vec::new() }
    }

    /// One node, `shape`, that draws these positions.
    pub fn with_positions(positions: &[f32]) -> Self {
        let mut gltf = Self::empty();
        let positions = gltf.floats("VEC3", positions);
        gltf.add("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}}]}));
        gltf.add("nodes", json!({"name": "shape", "mesh": 0}));
        gltf.add("scenes", json!({"nodes": [0]}));
        gltf
    }

    /// A right triangle with unit sides along X and Y, facing +Z.
    pub fn triangle() -> Self {
        Self::with_positions(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0])
    }

    /// A square from -1 to 1 that faces +Z, with texture coordinates and `material`.
    pub fn square(material: Value) -> Self {
        let mut gltf = Self::with_positions(&[-1., -1., 0., 1., -1., 0., -1., 1., 0., 1., 1., 0.]);
        gltf.attribute("TEXCOORD_0", "VEC2", &[0., 1., 1., 1., 0., 0., 1., 0.]);
        gltf.primitive()["mode"] = json!(5);
        gltf.primitive()["material"] = json!(gltf.add("materials", material));
        gltf
    }

    /// A strip 2 high whose top follows the joint `elbow` at height 1, with a morph target `wide`
    /// that moves its right edge, a texture, and the clips `bend`, `lift` and `widen`.
    pub fn arm() -> Self {
        let corners = [0., 0., 0., 0.5, 0., 0., 0., 2., 0., 0.5, 2., 0.];
        let mut gltf = Self::with_positions(&corners);
        gltf.primitive()["indices"] = json!(gltf.integers("SCALAR", 2, &[0, 1, 2, 2, 1, 3]));
        gltf.attribute("NORMAL", "VEC3", &[0., 0., 1.].repeat(4));
        gltf.attribute("TEXCOORD_0", "VEC2", &[0., 1., 1., 1., 0., 0., 1., 0.]);
        gltf.attribute("WEIGHTS_0", "VEC4", &[1., 0., 0., 0.].repeat(4));
        let joints = gltf.integers("VEC4", 1, &[0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]);
        gltf.primitive()["attributes"]["JOINTS_0"] = json!(joints);
        let wide = gltf.sparse(4, &[1, 3], &[1., 0., 0., 1., 0., 0.]);
        gltf.primitive()["targets"] = json!([{"POSITION": wide}]);
        gltf.json["meshes"][0]["extras"] = json!({"targetNames": ["wide"]});

        let texture = gltf.texture(&Image::filled(2, 2, Color::RED).unwrap(), json!({}));
        let material = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}});
        gltf.primitive()["material"] = json!(gltf.add("materials", material));

        gltf.add("nodes", json!({"name": "shoulder", "children": [2]}));
        gltf.add("nodes", json!({"name": "elbow", "translation": [0, 1, 0]}));
        gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
        let bind = |y: f32| [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., -y, 0., 1.];
        let binds = gltf.floats("MAT4", &[bind(0.0), bind(1.0)].concat());
        let skin = gltf.add("skins", json!({"joints": [1, 2], "inverseBindMatrices": binds}));
        gltf.json["nodes"][0]["skin"] = json!(skin);

        let half = std::f32::consts::FRAC_1_SQRT_2;
        gltf.clip(
            "bend",
            2,
            "rotation",
            "LINEAR",
            &[0., 1.],
            &[0., 0., 0., 1., 0., 0., half, half],
        );
        gltf.clip("lift", 1, "translation", "LINEAR", &[0., 2.], &[0., 0., 0., 0., 4., 0.]);
        gltf.clip("widen", 0, "weights", "CUBICSPLINE", &[0., 1.], &[0., 0., 0., 0., 1., 0.]);
        gltf
    }

    /// Appends to a top-level list, and gives the index.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([]));
        list.as_array_mut().unwrap().push(item);
        list.as_array().unwrap().len() - 1
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    pub fn accessor(&mut self, shape: &str, component: u32, numbers: usize, bytes: &[u8]) -> usize {
        let widths = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let count = numbers / widths.iter().find(|width| width.0 == shape).unwrap().1;
        let view = self.view(bytes);
        let json =
            json!({"bufferView": view, "componentType": component, "count": count, "type": shape});
        self.add("accessors", json)
    }

    pub fn floats(&mut self, shape: &str, values: &[f32]) -> usize {
        self.accessor(shape, 5126, values.len(), &float_bytes(values))
    }

    /// Unsigned integers of 1, 2 or 4 bytes.
    pub fn integers(&mut self, shape: &str, size: usize, values: &[u32]) -> usize {
        let bytes: Vec<u8> = values.iter().flat_map(|v| v.to_le_bytes()[..size].to_vec()).collect();
        self.accessor(shape, [0, 5121, 5123, 0, 5125][size], values.len(), &bytes)
    }

    /// `count` vectors that are zero but for those at `indices`.
    pub fn sparse(&mut self, count: usize, indices: &[u8], values: &[f32]) -> usize {
        let sparse = json!({
            "count": indices.len(),
            "indices": {"bufferView": self.view(indices), "componentType": 5121},
            "values": {"bufferView": self.view(&float_bytes(values))},
        });
        let json = json!({"componentType": 5126, "count": count, "type": "VEC3", "sparse": sparse});
        self.add("accessors", json)
    }

    pub fn attribute(&mut self, name: &str, shape: &str, values: &[f32]) {
        self.primitive()["attributes"][name] = json!(self.floats(shape, values));
    }

    pub fn texture(&mut self, image: &Image, sampler: Value) -> usize {
        let view = self.view(&image.to_png().unwrap());
        let source = self.add("images", json!({"bufferView": view, "mimeType": "image/png"}));
        let sampler = self.add("samplers", sampler);
        self.add("textures", json!({"source": source, "sampler": sampler}))
    }

    pub fn clip(&mut self, name: &str, node: u32, path: &str, how: &str, at: &[f32], keys: &[f32]) {
        let shape = match path {
            "rotation" => "VEC4",
            "weights" => "SCALAR",
            _ => "VEC3",
        };
        let (input, output) = (self.floats("SCALAR", at), self.floats(shape, keys));
        let clip = json!({
            "name": name,
            "samplers": [{"input": input, "output": output, "interpolation": how}],
            "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
        });
        self.add("animations", clip);
    }

    /// The text of a `.gltf` file whose buffer is at `uri`.
    pub fn text(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"uri": uri, "byteLength": self.buffer.len()}]);
        serde_json::to_string_pretty(&json).unwrap()
    }

    /// The text of a `.gltf` file with the buffer inside it.
    pub fn embedded(&self) -> String {
        let data = base64::engine::general_purpose::STANDARD.encode(&self.buffer);
        self.text(&format!("data:application/octet-stream;base64,{data}"))
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        let buffers = json!([{"byteLength": self.buffer.len()}]);
        json.as_object_mut().unwrap().entry("buffers").or_insert(buffers);
        let mut text = serde_json::to_vec(&json).unwrap();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let length = word(28 + text.len() + self.buffer.len());
        let header = [*b"glTF", word(2), length, word(text.len()), *b"JSON"].concat();
        [header, text, [word(self.buffer.len()), *b"BIN\0"].concat(), self.buffer.clone()].concat()
    }

    #[track_caller]
    pub fn model(&self) -> Model {
        Model::from_bytes(&self.glb()).unwrap()
    }

    #[track_caller]
    pub fn instance(&self) -> ModelInstance {
        ModelInstance::new(&self.model())
    }
}

pub fn float_bytes(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

#[track_caller]
pub fn assert_near(found: Vec3, wanted: [f32; 3]) {
    assert!((found - Vec3::from(wanted)).norm() < 1e-4, "found {found:?}, wanted {wanted:?}");
}

#[track_caller]
pub fn assert_box(found: Aabb, min: [f32; 3], max: [f32; 3]) {
    assert_near(found.min, min);
    assert_near(found.max, max);
}
