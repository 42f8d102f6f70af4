//! What a glTF file's materials and poses look like.

use playhouse_math::{BACK, ORIGIN, Rng, Transform, Vec3, pos};
use playhouse_render::{
    Antialiasing, BackendChoice, Camera, Color, Image, Light, Mesh, ModelInstance, Node, Renderer,
    Scene,
};
use serde_json::{Value, json};

use super::fixture::Gltf;

const BACKGROUND: [u8; 3] = [0, 0, 0];
const WHITE: [u8; 3] = [255; 3];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// A camera that sees from -1 to 1 in X and Y, and no light.
pub struct Stage {
    pub scene: Scene,
    renderer: Renderer,
}

impl Stage {
    fn new() -> Self {
        let mut scene = Scene::new();
        scene.environment.background = Color::BLACK;
        scene.set_camera(Camera::orthographic(2.0), &pos(0.0, 0.0, 5.0));
        let builder = Renderer::builder().size(32, 32).antialiasing(Antialiasing::Off);
        Self { scene, renderer: builder.backend(BackendChoice::Cpu).build().unwrap() }
    }

    pub fn showing(gltf: &Gltf) -> Self {
        Self::with(&gltf.instance())
    }

    pub fn with(instance: &ModelInstance) -> Self {
        let mut stage = Self::new();
        stage.scene.add(instance, Transform::IDENTITY);
        stage
    }

    /// Adds just enough ambient light to show a matte surface in its own colour.
    pub fn lit(mut self) -> Self {
        self.scene.add(&Light::ambient().intensity(std::f32::consts::PI), Transform::IDENTITY);
        self
    }

    pub fn picture(&mut self) -> Image {
        self.renderer.draw(&mut self.scene).unwrap();
        self.renderer.screenshot().unwrap()
    }

    pub fn at(&mut self, x: f32, y: f32) -> [u8; 3] {
        let pixel = self.picture().pixel((16.0 + 16.0 * x) as u32, (16.0 - 16.0 * y) as u32);
        let [r, g, b, _] = pixel.unwrap().to_rgba8();
        [r, g, b]
    }

    /// Top left, top right, bottom left and bottom right.
    pub fn quarters(&mut self) -> [[u8; 3]; 4] {
        [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)].map(|(x, y)| self.at(x, y))
    }
}

#[track_caller]
pub fn assert_color(found: [u8; 3], wanted: [u8; 3]) {
    assert!(found.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 2), "{found:?} for {wanted:?}");
}

fn unlit(surface: Value) -> Value {
    json!({"pbrMetallicRoughness": surface, "extensions": {"KHR_materials_unlit": {}}})
}

/// An unlit square whose texture is red and green above blue and white.
fn quartered(mut texture: Value, wrap: u32) -> Gltf {
    texture["index"] = json!(0);
    let mut gltf = Gltf::square(unlit(json!({"baseColorTexture": texture})));
    let texels = [RED, GREEN, BLUE, WHITE].map(|[r, g, b]| [r, g, b, 255]).concat();
    let sampler = json!({"magFilter": 9728, "wrapS": wrap, "wrapT": wrap});
    gltf.texture(&Image::from_rgba(2, 2, texels).unwrap(), sampler);
    gltf
}

/// A matte square with a texture of one colour in the material's `slot`.
fn mapped(slot: &str, texel: [u8; 3]) -> Gltf {
    let surface = json!({"metallicFactor": 0});
    let mut gltf = Gltf::square(json!({"pbrMetallicRoughness": surface, slot: {"index": 0}}));
    gltf.attribute("NORMAL", "VEC3", &[0., 0., 1.].repeat(4));
    gltf.texture(
        &Image::filled(1, 1, Color::rgb8(texel[0], texel[1], texel[2])).unwrap(),
        json!({}),
    );
    gltf
}

#[test]
fn textures_follow_their_transform_wrapping_and_uv_set() {
    let moved = |transform| json!({"extensions": {"KHR_texture_transform": transform}});
    let quarter_turn = json!({"rotation": std::f32::consts::FRAC_PI_2});
    for (texture, wrap, wanted) in [
        (json!({}), 10497, [RED, GREEN, BLUE, WHITE]),
        (moved(json!({"offset": [1, 0]})), 10497, [RED, GREEN, BLUE, WHITE]),
        (moved(json!({"offset": [1, 0]})), 33071, [GREEN, GREEN, WHITE, WHITE]),
        (moved(json!({"offset": [1, 0]})), 33648, [GREEN, RED, WHITE, BLUE]),
        (moved(json!({"scale": [1, 0.5]})), 10497, [RED, GREEN, RED, GREEN]),
        (moved(quarter_turn), 10497, [BLUE, RED, WHITE, GREEN]),
        (json!({"texCoord": 1}), 10497, [WHITE, BLUE, GREEN, RED]),
        (moved(json!({"texCoord": 1})), 10497, [WHITE, BLUE, GREEN, RED]),
    ] {
        let mut gltf = quartered(texture.clone(), wrap);
        gltf.attribute("TEXCOORD_1", "VEC2", &[1., 0., 0., 0., 1., 1., 0., 1.]);
        assert_eq!(Stage::showing(&gltf).quarters(), wanted, "{texture} {wrap}");
    }
}

#[test]
fn factors_and_vertex_colours_are_linear_and_multiply() {
    let mut gltf = Gltf::square(unlit(json!({"baseColorFactor": [0.5, 0.5, 1, 1]})));
    gltf.attribute("COLOR_0", "VEC3", &[1.0, 0.5, 0.0].repeat(4));
    assert_color(Stage::showing(&gltf).at(0.0, 0.0), [188, 137, 0]);
}

#[test]
fn alpha_is_ignored_cut_or_blended_as_the_mode_says() {
    for (mode, cutoff, wanted) in [
        ("OPAQUE", 0.5, WHITE),
        ("MASK", 0.5, BACKGROUND),
        ("MASK", 0.3, WHITE),
        ("BLEND", 0.5, [102; 3]),
    ] {
        let mut material = unlit(json!({"baseColorFactor": [1, 1, 1, 0.4]}));
        (material["alphaMode"], material["alphaCutoff"]) = (json!(mode), json!(cutoff));
        assert_color(Stage::showing(&Gltf::square(material)).at(0.0, 0.0), wanted);
    }
}

#[test]
fn a_back_face_shows_only_if_double_sided_and_mirroring_keeps_the_front() {
    let mut gltf = Gltf::square(unlit(json!({})));
    gltf.json["nodes"][0]["scale"] = json!([-1, 1, 1]);
    assert_eq!(Stage::showing(&gltf).at(0.0, 0.0), WHITE);
    gltf.json["nodes"][0]["rotation"] = json!([0, 1, 0, 0]);
    assert_eq!(Stage::showing(&gltf).at(0.0, 0.0), BACKGROUND);
    gltf.json["materials"][0]["doubleSided"] = json!(true);
    assert_eq!(Stage::showing(&gltf).at(0.0, 0.0), WHITE);
}

#[test]
fn emission_is_its_factor_times_its_map_times_its_strength() {
    let mut gltf = mapped("emissiveTexture", [255, 255, 0]);
    gltf.json["materials"][0]["emissiveFactor"] = json!([0.25, 0.125, 1]);
    let strength = json!({"KHR_materials_emissive_strength": {"emissiveStrength": 4}});
    gltf.json["materials"][0]["extensions"] = strength;
    assert_color(Stage::showing(&gltf).at(0.0, 0.0), [255, 188, 0]);
}

#[test]
fn an_occlusion_map_dims_ambient_light() {
    let mut gltf = mapped("occlusionTexture", [0, 255, 255]);
    gltf.json["materials"][0]["occlusionTexture"]["strength"] = json!(0.5);
    let dimmed = Stage::showing(&gltf).lit().at(0.0, 0.0);
    assert!((180..=190).contains(&dimmed[0]), "{dimmed:?}");
}

#[test]
fn a_map_gives_roughness_in_green_and_metalness_in_blue() {
    let [smooth_paint, smooth_metal, rough_metal] = [RED, BLUE, [0, 255, 255]].map(|texel| {
        let mut gltf = mapped("occlusionTexture", texel);
        gltf.json["materials"][0] =
            json!({"pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}}});
        let mut stage = Stage::showing(&gltf);
        let aslant = pos(1.0, 0.0, 1.0).looking_at(ORIGIN);
        stage.scene.add(&Light::directional().intensity(4.5), aslant);
        stage.at(0.0, 0.0)[0]
    });
    // A smooth metal sends it all past the camera.
    assert!(smooth_metal < 10, "{smooth_metal}");
    assert!(smooth_paint > 240 && rough_metal > 200, "{smooth_paint} and {rough_metal}");
}

#[test]
fn a_normal_map_tilts_the_same_way_with_and_without_tangents() {
    for (texel, light) in [([218, 128, 218], [1.0, 0.0]), ([128, 218, 218], [0.0, 1.0])] {
        let mut with_tangents = mapped("normalTexture", texel);
        with_tangents.attribute("TANGENT", "VEC4", &[1., 0., 0., 1.].repeat(4));
        for gltf in [mapped("normalTexture", texel), with_tangents] {
            let [facing, away] = [1.0, -1.0].map(|side| {
                let mut stage = Stage::showing(&gltf);
                let from = pos(light[0] * side, light[1] * side, 1.0).looking_at(ORIGIN);
                stage.scene.add(&Light::directional(), from);
                stage.at(0.0, 0.0)[0]
            });
            assert!(facing > 140 && away < 30, "{texel:?}: {facing} and {away}");
        }
    }
}

#[test]
fn lines_and_points_are_drawn_as_their_mode_says() {
    let mut gltf = Gltf::with_positions(&[-0.47, -0.47, 0., 0.53, -0.47, 0., 0.53, 0.53, 0.]);
    gltf.add("materials", unlit(json!({})));
    gltf.primitive()["material"] = json!(0);
    for (mode, wanted) in [(0, 3..=3), (1, 15..=17), (3, 31..=33), (2, 45..=49)] {
        gltf.primitive()["mode"] = json!(mode);
        let pixels = Stage::showing(&gltf).picture().pixels();
        let count = pixels.chunks(4).filter(|pixel| pixel[0] > 0).count();
        assert!(wanted.contains(&count), "mode {mode} drew {count} pixels");
    }
}

fn unlit_arm() -> ModelInstance {
    let mut gltf = Gltf::arm();
    gltf.json["materials"][0] = unlit(json!({}));
    gltf.instance()
}

#[test]
fn a_skinned_or_morphed_mesh_is_culled_by_where_it_is_now() {
    let (mut stage, mut arm) = (Stage::new(), unlit_arm());
    let handle = stage.scene.add(&arm, pos(-10.0, -1.0, 0.0));
    let mut show = |arm: &ModelInstance| {
        stage.scene.update(handle, arm).unwrap();
        (stage.at(0.25, 0.0), stage.renderer.stats().instances)
    };
    assert_eq!(show(&arm), (BACKGROUND, 0));
    arm.node_mut("shoulder").unwrap().position.x = 10.0;
    assert_eq!(show(&arm), (WHITE, 1));
    arm.reset_node("shoulder");
    assert_eq!(show(&arm), (BACKGROUND, 0));
    arm.set_morph_weight("shape", "wide", 10.0).unwrap();
    assert_eq!(show(&arm), (WHITE, 1));
}

#[test]
fn no_pose_is_culled_while_one_of_its_vertices_is_in_view() {
    let (mut stage, mut arm, mut rng) = (Stage::new(), unlit_arm(), Rng::new(5));
    let handle = stage.scene.add(&arm, Transform::IDENTITY);
    for round in 0..50 {
        for joint in ["shoulder", "elbow"] {
            let place = Transform::at(rng.direction() * 3.0).looking_at(rng.direction());
            *arm.node_mut(joint).unwrap() = place.with_scale(rng.direction() * 2.0);
        }
        arm.set_morph_weight("shape", "wide", rng.range(-4.0..4.0)).unwrap();
        stage.scene.update(handle, &arm).unwrap();
        for vertex in arm.triangles().positions {
            let close_up = Camera::orthographic(0.01).near(0.99).far(1.01);
            stage.scene.set_camera(close_up, &Transform::at(Vec3::from(vertex) + BACK));
            stage.picture();
            assert_eq!(stage.renderer.stats().instances, 1, "round {round}");
        }
    }
}

#[test]
fn instances_pose_apart_in_one_draw_call() {
    let (mut stage, mut arm) = (Stage::new(), unlit_arm());
    stage.scene.add(&arm, pos(-0.75, -1.0, 0.0));
    arm.play("lift").unwrap().seek(0.5);
    stage.scene.add(&arm, pos(0.25, -1.0, 0.0));
    assert_eq!(stage.quarters(), [WHITE, WHITE, WHITE, BACKGROUND]);
    assert_eq!(stage.renderer.stats().draw_calls, 1);
}

#[test]
fn a_mirrored_skeleton_keeps_its_front_faces() {
    let (mut stage, mut arm) = (Stage::new(), unlit_arm());
    arm.node_mut("shoulder").unwrap().scale.x = -2.0;
    stage.scene.add(&arm, pos(0.0, -1.0, 0.0));
    assert_eq!(stage.quarters(), [WHITE, BACKGROUND, WHITE, BACKGROUND]);
}

#[test]
fn a_reloaded_model_shows_without_telling_the_scene() {
    let (mut stage, arm) = (Stage::new(), unlit_arm().playing("bend").unwrap());
    stage.scene.add(&arm, Transform::IDENTITY);
    assert_eq!(stage.at(-0.5, 0.5), BACKGROUND);
    arm.model.replace(&quartered(json!({}), 10497).model());
    assert_eq!(stage.quarters(), [RED, GREEN, BLUE, WHITE]);
}

#[test]
fn a_node_tree_passes_down_its_transform_opacity_and_visibility() {
    let tile = Node::new("tile").transform(pos(0.5, 0.0, 0.0)).content(Mesh::cube(0.5).unlit());
    let mut tree = Node::new("top").transform(pos(0.0, 0.5, 0.0)).opacity(0.4).child(tile);
    let mut stage = Stage::new();
    let handle = stage.scene.add(&tree, Transform::IDENTITY);
    assert_eq!(stage.quarters(), [BACKGROUND, [102; 3], BACKGROUND, BACKGROUND]);
    tree.visible = false;
    stage.scene.update(handle, &tree).unwrap();
    assert_eq!(stage.quarters(), [BACKGROUND; 4]);
}

/// Draws a model that may be badly damaged.
pub fn draw(instance: &ModelInstance) {
    let mut stage = Stage::new().lit();
    stage.scene.add(instance, pos(0.0, -1.0, 0.0));
    stage.picture();
}
