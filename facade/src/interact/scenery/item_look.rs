//! An item by itself, away from any container.

use playhouse_components::{Result, World};
use playhouse_interactables::ItemSpec;
use playhouse_math::{Mat4, Transform, Vec3, vec3};
use playhouse_render::{ModelInstance, Scene, SceneHandle};

use super::items::visuals_of;
use super::surface::MeshCache;
use crate::GameExt;
use crate::interact::links::simulation;

/// Puts an item's visuals in a scene, with its middle at the origin. Each one goes into `added`
/// with its matrix, even if a later one fails.
pub(super) fn add(
    world: &World,
    item: &ItemSpec,
    meshes: &mut MeshCache,
    scene: &mut Scene,
    added: &mut Vec<(SceneHandle, Mat4)>,
) -> Result {
    for visual in visuals_of(item).iter() {
        let size = visual.center_and_size().1.sup(&Vec3::repeat(1e-4));
        for center in visual.positions() {
            let center = center - vec3(0.0, item.size.y / 2.0, 0.0);
            let pose = Transform::at(center).with_rotation(visual.rotation());
            added.push(match &visual.model {
                Some(path) => {
                    let mut model =
                        ModelInstance::new(&world.assets().model(path)?).receive_shadow();
                    model.cast_shadow = visual.shadow;
                    let matrix = pose.with_scale(size).matrix();
                    (scene.add(&model, matrix), matrix)
                }
                None => {
                    let material = simulation(world).material_of(visual);
                    let (mesh, scale) = meshes.mesh(world, visual, &material, size)?;
                    let matrix = pose.with_scale(scale).matrix();
                    (scene.add(&mesh, matrix), matrix)
                }
            });
        }
    }
    Ok(())
}
