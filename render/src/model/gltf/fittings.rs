//! What a node holds besides its mesh: a light, a camera, instances and custom properties.

use gltf::json::camera;
use gltf::json::extensions::scene::khr_lights_punctual as punctual;
use playhouse_math::Transform;
use serde_json::Value;

use super::accessor::Shape;
use super::buffers::Buffers;
use super::document::{Document, extension, extras, item, known, read};
use super::extensions::{INSTANCING, LIGHTS, VISIBILITY, Warnings, printable};
use crate::model::curve::unit_rotation;
use crate::model::details::NodeDetails;
use crate::{Camera, Color, Light};

/// The details of a node of the file, with no place among the model's nodes yet.
pub(super) fn details(
    index: usize,
    buffers: &Buffers,
    warnings: &mut Warnings,
) -> Result<NodeDetails, String> {
    let document = buffers.document;
    let (node, written) = (&document.nodes[index], &document.written["nodes"][index]);
    let mut details = NodeDetails {
        extras: extras(written).map(Into::into),
        hidden: extension(written, VISIBILITY).is_some_and(|it| it["visible"] == false),
        ..NodeDetails::default()
    };
    if let Some(used) = extension(written, LIGHTS) {
        let part = format!("light {}", super::document::quote(&used["light"]));
        details.light = warnings.forgive(&part, light(used, document));
    }
    if let Some(index) = node.camera.map(|camera| camera.value()) {
        details.camera = warnings.forgive(&format!("camera {index}"), lens(index, document));
    }
    if let Some(used) = extension(written, INSTANCING).filter(|_| node.mesh.is_some()) {
        let read = buffers.optional(|| instances(&used["attributes"], buffers, warnings));
        details.instances = if document.requires(INSTANCING) {
            read.map_err(|cause| format!("node {index}: its instances: {cause}"))?
        } else {
            warnings.forgive(&format!("the instancing of node {index}"), read).unwrap_or_default()
        };
    }
    Ok(details)
}

fn listed<'a>(list: &'a Value, index: usize, kind: &str) -> Result<&'a Value, String> {
    item(list.as_array().map_or(&[][..], Vec::as_slice), index, kind)
}

fn light(used: &Value, document: &Document) -> Result<Light, String> {
    let index = read::<punctual::KhrLightsPunctual>(used)?.light.value();
    let all = extension(&document.written, LIGHTS).map_or(&Value::Null, |all| &all["lights"]);
    let written = listed(all, index, "light")?;
    let json: punctual::Light = read(written)?;
    let light = match known(&json.type_, &written["type"], "directional, point or spot")? {
        punctual::Type::Directional => Light::directional(),
        punctual::Type::Point => Light::point(),
        punctual::Type::Spot => {
            let cone = json.spot.map(|spot| (spot.inner_cone_angle, spot.outer_cone_angle));
            let (inner, outer) = cone.unwrap_or((0.0, std::f32::consts::FRAC_PI_4));
            let outer = outer.clamp(1e-4, std::f32::consts::FRAC_PI_2);
            Light::spot().angle(outer).penumbra((1.0 - inner / outer).clamp(0.0, 1.0))
        }
    };
    let [r, g, b] = json.color.map(|channel| channel.clamp(0.0, 1.0));
    let light = light.color(Color::from_linear([r, g, b, 1.0])).intensity(json.intensity.max(0.0));
    Ok(light.distance(json.range.unwrap_or(0.0).max(0.0)))
}

fn lens(index: usize, document: &Document) -> Result<Camera, String> {
    let written = listed(&document.written["cameras"], index, "camera")?;
    let json: camera::Camera = read(written)?;
    let kind = known(&json.type_, &written["type"], "perspective or orthographic")?;
    match (kind, json.perspective, json.orthographic) {
        (camera::Type::Perspective, Some(lens), _) => {
            // The largest number sees as far as infinity does, and JSON can hold it.
            let camera = Camera::perspective(lens.yfov.clamp(0.0, 3.2).to_degrees());
            Ok(camera.near(lens.znear).far(lens.zfar.unwrap_or(f32::MAX)))
        }
        (camera::Type::Orthographic, _, Some(lens)) => {
            let height = (2.0 * lens.ymag.abs()).min(f32::MAX);
            Ok(Camera::orthographic(height).near(lens.znear).far(lens.zfar))
        }
        _ => Err("it lacks the lens that its type names".into()),
    }
}

fn instances(
    attributes: &Value,
    buffers: &Buffers,
    warnings: &mut Warnings,
) -> Result<Vec<Transform>, String> {
    let mut places = Vec::new();
    for (name, index) in attributes.as_object().into_iter().flatten() {
        let (shape, write): (_, fn(&mut Transform, [f32; 4])) = match name.as_str() {
            "TRANSLATION" => (Shape::VEC3, |it, [x, y, z, _]| it.position = [x, y, z].into()),
            "ROTATION" => (Shape::VEC4, |it, value| it.rotation = unit_rotation(value.into())),
            "SCALE" => (Shape::VEC3, |it, [x, y, z, _]| it.scale = [x, y, z].into()),
            _ => {
                warnings.add(format!("the instance attribute {} is left out", printable(name)));
                continue;
            }
        };
        let accessor = buffers.accessor(read(index)?, &[shape])?;
        if places.is_empty() {
            // Each becomes a transform here, and a part with a matrix later.
            buffers.spend(accessor.count, 192)?;
            places = vec![Transform::IDENTITY; accessor.count];
        } else if accessor.count != places.len() {
            return Err(format!(
                "{name} has {} elements for {} instances",
                accessor.count,
                places.len()
            ));
        }
        let values = accessor.floats::<4>(0..accessor.count, buffers)?;
        places.iter_mut().zip(values).for_each(|(place, value)| write(place, value));
    }
    Ok(places)
}
