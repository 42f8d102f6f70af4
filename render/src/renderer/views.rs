//! The cameras of a frame: the scene's own, those of mirrors, and those that feed textures.

use playhouse_math::__sort::CompactSort;
use playhouse_math::{Mat3, Mat4, Transform, Vec2, Vec3, vec2, vec3};

use crate::backend::View;
use crate::camera::{orthographic, perspective};
use crate::scene::Content;
use crate::{CameraView, Image, Mirror, PixelRect, Projection, Scene};

pub(super) const LARGEST_TARGET: u32 = 4096;

/// What is this near behind a mirror's glass, such as its frame or wall, is sure to be cut away.
const MIRROR_MARGIN: f32 = 1e-3;

/// A view into a texture, before anything is batched for it.
#[derive(Debug)]
pub(super) struct TextureView {
    pub view: View,
    pub is_mirror: bool,
}

/// Points `view` through `camera`. A camera that is nowhere sees nothing.
pub(super) fn aim(view: &mut View, camera: &CameraView, viewport: PixelRect) {
    view.view = camera.view_matrix();
    view.projection = camera.projection_matrix();
    view.position = camera.position;
    view.billboard = camera.rotation.to_rotation_matrix().into_inner();
    view.parallel =
        (camera.projection == Projection::Orthographic).then(|| camera.rotation * Vec3::z());
    view.viewport = viewport;
    blank_unless_finite(view);
}

fn blank_unless_finite(view: &mut View) {
    if !(view.projection * view.view).iter().all(|value| value.abs() < 1e18) {
        (view.view, view.projection, view.billboard) =
            (Mat4::identity(), Mat4::identity(), Mat3::identity());
        (view.position, view.parallel, view.viewport) = Default::default();
    }
}

/// A view for each mirror and texture camera whose image some material reads; mirrors first.
pub(super) fn texture_views(scene: &Scene, camera: &CameraView, main: &View) -> Vec<TextureView> {
    let slot_of = |image: &Image| scene.instances.resources.images.find(&(image.id(), true));
    let mut views: Vec<TextureView> = Vec::new();
    for (content, matrix) in scene.fixtures() {
        let mut view = View::default();
        match content {
            Content::Mirror { mirror, image, .. } => {
                view.target = slot_of(image);
                (view.width, view.height) = (1, 1);
                _ = reflect(&mut view, mirror, &matrix, camera, main);
                blank_unless_finite(&mut view);
            }
            Content::Camera(feed) if feed.visible => {
                view.target = slot_of(&feed.target);
                let size = [feed.target.width(), feed.target.height()];
                [view.width, view.height] = size.map(|side| side.clamp(1, LARGEST_TARGET));
                let lens = feed.camera.view(
                    &Transform::from_matrix(&matrix),
                    Vec2::from(size.map(|side| side as f32)),
                );
                let whole = PixelRect::new(0, 0, view.width, view.height);
                aim(&mut view, &lens, whole);
            }
            _ => {}
        }
        if view.target.is_some() && views.iter().all(|other| other.view.target != view.target) {
            views.push(TextureView { view, is_mirror: matches!(content, Content::Mirror { .. }) });
        }
    }
    views.compact_sort_by_key(|view| !view.is_mirror);
    views
}

/// Looks from the camera's reflection out through the glass. The glass is both the window and the
/// near plane, so the picture fits the mirror's own texture coordinates and nothing behind shows.
fn reflect(
    view: &mut View,
    mirror: &Mirror,
    matrix: &Mat4,
    camera: &CameraView,
    main: &View,
) -> Option<()> {
    let center = matrix.column(3).xyz();
    let across = matrix.column(0).xyz() * mirror.width.abs() / 2.0;
    let upward = matrix.column(1).xyz() * mirror.height.abs() / 2.0;
    let normal = across.cross(&upward).try_normalize(0.0)?;
    let normal = normal * normal.dot(&matrix.column(2).xyz()).signum();
    let up = upward.normalize();
    let axes = Mat3::from_columns(&[normal.cross(&up), up, -normal]);
    let flip = Mat3::identity() - 2.0 * normal * normal.transpose();
    let eye = center + flip * (camera.position - center);
    let parallel = main.parallel.map(|towards| flip * towards);
    let origin = if parallel.is_some() { center } else { eye };
    let local = |vector: Vec3| axes.transpose() * vector;
    let (glass, unit) = (local(center - origin), vec2(1.0, 1.0));
    // From the plane of the glass to clip space, in which its corners are at 1 and -1.
    let (u, v) = (local(across), local(upward));
    let mut to_glass = Mat4::identity();
    to_glass
        .fixed_view_mut::<2, 2>(0, 0)
        .copy_from(&Mat3::from_columns(&[u, v, Vec3::z()]).try_inverse()?.fixed_view::<2, 2>(0, 0));
    let mut shear = Mat4::identity();
    let lens = if let Some(towards) = parallel.map(local) {
        (towards.z > 1e-4).then_some(())?;
        shear.set_column(2, &vec3(-towards.x / towards.z, -towards.y / towards.z, 1.0).push(0.0));
        orthographic(-unit, unit, MIRROR_MARGIN, camera.far.max(1.0))
    } else {
        let distance = -glass.z;
        (distance > 1e-4).then_some(())?;
        shear.set_column(2, &vec3(glass.x / distance, glass.y / distance, 1.0).push(0.0));
        perspective(
            -unit / distance,
            unit / distance,
            distance + MIRROR_MARGIN,
            distance + camera.far.max(1.0),
        )
    };
    view.view = axes.transpose().to_homogeneous() * Mat4::new_translation(&-origin);
    view.projection = lens * to_glass * shear;
    (view.position, view.parallel) = (eye, parallel);
    view.billboard = flip * main.billboard * Mat3::from_diagonal(&vec3(-1.0, 1.0, 1.0));

    // About as many texels as the nearest part of the glass has pixels, in powers of two.
    let pixels = main.viewport.height as f32 / (2.0 * camera.half_window().y);
    let gap =
        vec3((glass.x.abs() - u.x.abs()).max(0.0), (glass.y.abs() - v.y.abs()).max(0.0), glass.z);
    let per_metre = if parallel.is_some() { pixels } else { pixels / gap.norm() };
    let most = mirror.resolution.clamp(1, LARGEST_TARGET);
    [view.width, view.height] = [across, upward].map(|half| {
        ((1.6 * half.norm() * per_metre) as u32).clamp(1, most).next_power_of_two().min(most)
    });
    view.viewport = PixelRect::new(0, 0, view.width, view.height);
    Some(())
}
