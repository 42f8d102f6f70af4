//! Pictures of items, made from their visuals.

use std::collections::BTreeMap;

use playhouse_components::{Result, World};
use playhouse_interactables::{ItemSpec, MaterialSpec};
use playhouse_math::{ORIGIN, Transform, vec3};
use playhouse_render::{BackendChoice, Camera, Image, Light, Renderer, Scene};

use super::item_look;
use super::surface::MeshCache;
use crate::GameExt;
use crate::interact::items::spec_of;
use crate::interact::links::simulation;

/// The width and height of an icon, in pixels.
const SIZE: u32 = 128;
/// Items that come and go must not make the icons grow for ever.
const MOST_ICONS: usize = 256;

/// Each icon that has been made, with what it was made from.
#[derive(Default)]
pub(crate) struct Icons(BTreeMap<String, (ItemSpec, Vec<MaterialSpec>, Image)>);

impl Icons {
    pub fn of(&mut self, world: &World, id: &str) -> Result<Image> {
        let item = spec_of(world, id);
        if let Some(path) = &item.icon {
            return world.assets().image(path);
        }
        let materials: Vec<_> =
            item.visuals.iter().map(|visual| simulation(world).material_of(visual)).collect();
        if let Some((.., icon)) = self.0.get(id).filter(|it| it.0 == *item && it.1 == materials) {
            return Ok(icon.clone());
        }
        if self.0.len() >= MOST_ICONS {
            self.0.clear();
        }
        let icon = photograph(world, &item)?;
        self.0.insert(id.to_owned(), (item.into_owned(), materials, icon.clone()));
        Ok(icon)
    }
}

/// It is always drawn on the cpu, so that it is the same under either back end.
fn photograph(world: &World, item: &ItemSpec) -> Result<Image> {
    let mut scene = Scene::new();
    item_look::add(world, item, &mut MeshCache::default(), &mut scene, &mut Vec::new())?;
    let across = item.size.norm().max(1e-3);
    // A flat thing, such as a note or a key, is known by its top.
    let is_flat = item.size.y < 0.4 * item.size.x.max(item.size.z);
    let from = if is_flat { vec3(0.35, 1.5, 0.7) } else { vec3(0.5, 0.45, 1.0) };
    let camera = Camera::orthographic(across).near(0.1 * across).far(4.0 * across);
    scene.set_camera(camera, &Transform::at(from.normalize() * 2.0 * across).looking_at(ORIGIN));
    scene.add(&Light::ambient().intensity(1.5), ORIGIN);
    let sun = Transform::at(vec3(-0.3, 1.0, 0.7)).looking_at(ORIGIN);
    scene.add(&Light::directional().intensity(2.2), sun);
    let mut renderer = Renderer::builder().size(SIZE, SIZE).backend(BackendChoice::Cpu).build()?;
    renderer.draw(&mut scene)?;
    Ok(renderer.screenshot()?)
}
