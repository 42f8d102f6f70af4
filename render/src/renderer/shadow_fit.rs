//! Where a light's shadow maps look.
//!
//! Every fit depends on the present scene alone, and moves in coarse steps of whole texels. So
//! shadow edges do not crawl, and a map is rarely drawn again just because the camera moved.

use playhouse_math::{Aabb, Mat4, Vec2, Vec3, vec2};

use crate::backend::LightData;
use crate::camera::{orthographic, perspective};
use crate::{CameraView, Projection};

/// How deep the first cascade reaches, in metres, and how much deeper each next one does.
const FIRST_DEPTH: f32 = 4.0;
const RATIO: f32 = 4.0;
pub(crate) const MOST_CASCADES: usize = 5;

/// A map moves in steps of its side over this.
const STEPS: f32 = 8.0;

const SPOT_NEAR: f32 = 0.05;

/// One map's matrix, and the side of a texel where clip-space `w` is 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fit {
    pub view_projection: Mat4,
    pub texel: f32,
}

/// The rotation from the world to a space in which the light shines along -Z.
pub(super) fn light_space(direction: Vec3) -> Mat4 {
    let hint = if direction.y.abs() > 0.99 { Vec3::z() } else { Vec3::y() };
    let right = direction.cross(&hint).normalize();
    let rows = [right, right.cross(&direction), -direction].map(|axis| axis.transpose());
    playhouse_math::Mat3::from_rows(&rows).to_homogeneous()
}

pub(super) fn spot(light: &LightData, size: u32) -> Fit {
    let cos = light.cone.map_or(0.0, |cone| cone[0]).clamp(0.15, 0.99999);
    along(light, light.direction, (1.0 - cos * cos).sqrt() / cos, size)
}

/// The six maps of a point light: along +X, -X, +Y, -Y, +Z and -Z.
pub(super) fn point(light: &LightData, size: u32) -> [Fit; 6] {
    let axis = |face: usize| Vec3::ith(face / 2, [1.0, -1.0][face % 2]);
    std::array::from_fn(|face| along(light, axis(face), 1.0, size))
}

/// A map that sees up to `slope` to each side of `direction`, and a border for the filter.
///
/// It is square, and centred on the light and that direction, which the gpu back end relies on.
fn along(light: &LightData, direction: Vec3, slope: f32, size: u32) -> Fit {
    let half = slope * (1.0 + 16.0 / size as f32);
    let far = if light.distance > 0.0 { light.distance.max(2.0 * SPOT_NEAR) } else { 1e5 };
    let view = light_space(direction) * Mat4::new_translation(&-light.position);
    let window = vec2(half, half);
    Fit {
        view_projection: perspective(-window, window, SPOT_NEAR, far) * view,
        texel: 2.0 * half / size as f32,
    }
}

/// What a directional light's maps must cover.
#[derive(Clone, Copy, Debug)]
pub(super) struct Coverage<'a> {
    pub camera: &'a CameraView,
    /// The least and greatest view depth of the receivers that the camera sees, if it sees any.
    pub depths: Option<(f32, f32)>,
    /// Whether other views, which may look anywhere, read the maps too.
    pub everywhere: bool,
}

/// The cascades of a directional light, finest first. `casters` is their box in `space`.
///
/// They share their axes and their depths, which the gpu back end relies on.
pub(super) fn directional(
    space: &Mat4,
    casters: &Aabb,
    coverage: Coverage<'_>,
    size: u32,
    fits: &mut Vec<Fit>,
) {
    // Room for the border of the filter, and for the centre to be rounded to a step.
    let slack = (1.0 + 16.0 / size as f32) * STEPS / (STEPS - 1.0);
    let whole_side = round_up(casters.size().xy().max() * slack);
    let depth_span = round_up((casters.size().z.max(whole_side / 16.0)) * slack);
    let middle = -snap(casters.center().z, depth_span);
    let square = |center: Vec2, side: f32| {
        let (center, half) = (center.map(|value| snap(value, side)), Vec2::repeat(side / 2.0));
        let lens = orthographic(
            center - half,
            center + half,
            middle - depth_span / 2.0,
            middle + depth_span / 2.0,
        );
        Fit { view_projection: lens * space, texel: side / size as f32 }
    };
    let whole = square(casters.center().xy(), whole_side);
    let Coverage { camera, depths, everywhere } = coverage;
    for (near, far) in depths.into_iter().flat_map(|depths| slices(camera, depths)) {
        let (depth, radius) = ball(camera, near, far);
        let side = 2.0 * radius * slack;
        // A cascade that is hardly finer than one map of all the casters is not worth drawing.
        if side * 1.5 >= whole_side {
            return fits.push(whole);
        }
        let center = camera.position + camera.rotation * Vec3::new(0.0, 0.0, -depth);
        fits.push(square(space.transform_vector(&center).xy(), side));
    }
    fits.extend(everywhere.then_some(whole));
}

/// The stretches of view depth that get a cascade each.
fn slices(
    camera: &CameraView,
    (nearest, farthest): (f32, f32),
) -> impl Iterator<Item = (f32, f32)> {
    let parallel = camera.projection == Projection::Orthographic;
    let (mut near, mut far) = (camera.near, FIRST_DEPTH.max(camera.near * RATIO));
    while far <= nearest && !parallel {
        (near, far) = (far, far * RATIO);
    }
    (0..MOST_CASCADES).map_while(move |level| {
        if parallel {
            // Pixels are as large at every depth, so one map covers all that receives.
            let span =
                round_up((farthest - nearest).max(camera.half_extents.y) * STEPS / (STEPS - 1.0));
            let middle = snap((nearest + farthest) / 2.0, span);
            return (level == 0).then_some((middle - span / 2.0, middle + span / 2.0));
        }
        while level == MOST_CASCADES - 1 && far < farthest {
            far *= 2.0;
        }
        let slice = (level == 0 || near < farthest).then_some((near, far.min(camera.far)));
        (near, far) = (far, far * RATIO);
        slice
    })
}

/// The depth of the centre, and the radius, of the least ball around a slice of the view.
fn ball(camera: &CameraView, near: f32, far: f32) -> (f32, f32) {
    let spread = camera.half_window().norm_squared();
    let (depth, corner) = match camera.projection {
        Projection::Orthographic => ((near + far) / 2.0, spread),
        Projection::Perspective => {
            (((near + far) / 2.0 * (1.0 + spread)).min(far), spread * far * far)
        }
    };
    (depth, ((far - depth) * (far - depth) + corner).sqrt())
}

fn snap(value: f32, side: f32) -> f32 {
    (value * STEPS / side).round() * side / STEPS
}

/// The next of 1, 1.5, 2, 3, 4, 6 and so on, in either direction.
fn round_up(value: f32) -> f32 {
    const STEP: u32 = 1 << 22;
    f32::from_bits(value.clamp(1e-4, 1e20).to_bits().next_multiple_of(STEP))
}
