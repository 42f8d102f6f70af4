//! The back end under the whole engine, and on an application's renderer.

use glam::{Mat4, Vec3, Vec4};
use playhouse::prelude::{Color, Engine, Mesh, Result, Shape, World, pos};
use playhouse_rend3::Rend3Backend;
use playhouse_rend3::rend3::types::{Handedness, MeshBuilder, Object, ObjectMeshKind};
use playhouse_rend3::rend3::{self, Renderer};
use rend3_routine::pbr::{AlbedoComponent, PbrMaterial};

use crate::backend;

fn stage(world: &mut World) -> Result {
    world.spawn((Mesh::cube(3.0).unlit().color(Color::RED), pos(0.0, 0.0, 0.0)))?;
    world.spawn((Shape::rect(10.0, 10.0).fill(Color::YELLOW), pos(10.0, 10.0, 0.0)))?;
    Ok(())
}

fn engine(backend: Rend3Backend) -> Result<Engine> {
    Engine::builder().level("stage", stage).size(160, 90).custom_backend(backend).headless()
}

#[test]
fn the_engine_draws_with_it_headless() -> Result {
    let Some(backend) = backend() else { return Ok(()) };
    let mut engine = engine(backend)?;
    engine.advance(2)?;
    let picture = engine.screenshot()?;
    assert_eq!(engine.renderer()?.backend_name(), "rend3");
    assert_eq!(picture.pixel(80, 45), Some(Color::RED));
    assert_eq!(picture.pixel(10, 10), Some(Color::YELLOW));
    Ok(())
}

#[test]
fn an_applications_renderer_adds_its_own_objects_unless_it_is_left_handed() -> Result {
    if backend().is_none() {
        return Ok(());
    }
    let device = pollster::block_on(rend3::create_iad(None, None, None, None))?;
    let left = Renderer::new(device.clone(), Handedness::Left, None)?;
    let refusal = Rend3Backend::with_renderer(left).unwrap_err().to_string();
    assert!(refusal.contains("Handedness::Right"), "{refusal}");

    let renderer = Renderer::new(device, Handedness::Right, None)?;
    let corners =
        vec![Vec3::new(4.0, -2.0, 0.0), Vec3::new(8.0, -2.0, 0.0), Vec3::new(6.0, 2.0, 0.0)];
    let triangle = renderer.add_mesh(MeshBuilder::new(corners, Handedness::Right).build()?);
    let albedo = AlbedoComponent::Value(Vec4::new(0.0, 0.0, 1.0, 1.0));
    let _object = renderer.add_object(Object {
        mesh_kind: ObjectMeshKind::Static(triangle),
        material: renderer.add_material(PbrMaterial { albedo, unlit: true, ..Default::default() }),
        transform: Mat4::IDENTITY,
    });
    let picture = engine(Rend3Backend::with_renderer(renderer)?)?.screenshot()?;
    assert_eq!(picture.pixel(80, 45), Some(Color::RED));
    assert_eq!(picture.pixel(127, 45), Some(Color::BLUE));
    Ok(())
}
