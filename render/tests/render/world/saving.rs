//! The plain data survives being written and read.

use std::sync::Arc;

use playhouse_math::Rng;
use playhouse_render::{
    AlphaMode, AssetRoot, Camera, Color, Environment, Fog, Geometry, Light, Material, Mesh,
    MeshData, Mirror, Texture, TextureCamera, ToneMapping, with_assets,
};

use super::stage::{bars, quarters, random_mesh};

type Everything = (Vec<Mesh>, Light, Camera, Environment, Mirror, TextureCamera);

fn everything() -> Everything {
    let triangle = MeshData::new([[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    let leaf = Material::lambert()
        .map(Texture::new(quarters(2)).repeat(2.0, 3.0))
        .alpha_mode(AlphaMode::Mask(0.25));
    let meshes = vec![
        Mesh::cone(1.0, 2.0).color(Color::CRIMSON).shadows(),
        Mesh::custom(triangle).unwrap().material(leaf),
    ];
    let mut environment = Environment::default();
    (environment.fog, environment.tone_mapping) =
        (Some(Fog::linear(Color::GRAY, 1.0, 9.0)), ToneMapping::Aces);
    let feed = TextureCamera::new(Camera::perspective(30.0), &quarters(2));
    (
        meshes,
        Light::spot().angle(0.5).cast_shadow(),
        Camera::orthographic(4.0),
        environment,
        Mirror::new(2.0, 1.0),
        feed,
    )
}

#[test]
fn values_round_trip_through_json_and_message_pack() {
    let (mut values, mut rng) = (everything(), Rng::from_name("saves"));
    values.0.extend((0..30).map(|_| random_mesh(&mut rng, &[bars()])));
    assert_eq!(
        serde_json::from_str::<Everything>(&serde_json::to_string(&values).unwrap()).unwrap(),
        values
    );
    assert_eq!(
        rmp_serde::from_slice::<Everything>(&rmp_serde::to_vec_named(&values).unwrap()).unwrap(),
        values
    );
}

#[test]
fn the_first_stored_form_still_opens() {
    let stored =
        std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/render/world/stored_v1.json"))
            .unwrap();
    assert_eq!(serde_json::from_slice::<Everything>(&stored).unwrap(), everything());
}

#[test]
fn missing_fields_take_their_defaults() {
    let mesh: Mesh = serde_json::from_str(r#"{"material": {"color": "teal"}}"#).unwrap();
    assert_eq!(mesh, Mesh::default().color(Color::TEAL));
    assert_eq!(serde_json::from_str::<Light>(r#"{"kind": "spot"}"#).unwrap(), Light::spot());
    let ball: Geometry = serde_json::from_str(r#"{"sphere": {"radius": 2}}"#).unwrap();
    assert_eq!(ball, Geometry::sphere(2.0));
}

#[test]
fn shared_vertices_are_written_once_and_checked_when_read() {
    let mesh = Mesh::custom(Geometry::plane(1.0, 1.0).to_mesh_data()).unwrap();
    let assets = Arc::new(AssetRoot::new("."));
    let json = with_assets(assets.clone(), || serde_json::to_string(&[&mesh, &mesh])).unwrap();
    assert_eq!(json.matches("positions").count(), 1);
    let read = |json: &str| with_assets(assets.clone(), || serde_json::from_str::<[Mesh; 2]>(json));
    assert_eq!(read(&json).unwrap(), [mesh.clone(), mesh]);
    assert!(read(&json.replace("[0,1,3,", "[0,9,3,")).unwrap_err().to_string().contains("index 9"));
}
