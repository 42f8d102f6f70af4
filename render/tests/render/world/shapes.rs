//! Tessellation and custom vertex data.

use std::f32::consts::PI;

use playhouse_math::{Aabb, ORIGIN, Vec3, pos, vec3};
use playhouse_render::{Geometry, Light, Mesh, MeshData, SharedMesh};

use super::stage::{flat_scene, shoot};

fn solids() -> [(Geometry, f32); 5] {
    [
        (Geometry::cuboid(1.0, 2.0, 3.0), 6.0),
        (Geometry::sphere(2.0).segments(64), 32.0 / 3.0 * PI),
        (Geometry::cylinder(1.0, 3.0), 3.0 * PI),
        (Geometry::cone(2.0, 3.0), 4.0 * PI),
        (Geometry::capsule(1.0, 2.0), 10.0 / 3.0 * PI),
    ]
}

#[test]
fn solids_face_outwards_and_have_their_volume_and_bounds() {
    for (geometry, volume) in solids() {
        let (data, mut sum) = (geometry.to_mesh_data(), 0.0);
        for triangle in data.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|at| Vec3::from(data.positions[at as usize]));
            let normal = Vec3::from(data.normals[triangle[0] as usize]);
            assert!(
                (b - a).cross(&(c - a)).dot(&normal) > 0.0 && (normal.norm() - 1.0).abs() < 1e-5
            );
            sum += a.dot(&b.cross(&c)) / 6.0;
        }
        assert!((sum / volume - 1.0).abs() < 0.03, "{geometry:?} holds {sum}");
        let bounds = Aabb::from_points(data.positions.iter().map(|&point| Vec3::from(point)));
        assert!((bounds.size() - geometry.bounds().size()).amax() < 1e-4, "{geometry:?}");
    }
}

#[test]
fn a_built_in_shape_looks_like_its_own_vertices() {
    for (geometry, _) in solids() {
        let [shared, own] = [geometry.clone(), Geometry::custom(geometry.to_mesh_data()).unwrap()]
            .map(|geometry| {
                let mut scene = flat_scene();
                scene.add(
                    &Light::directional().intensity(3.0),
                    pos(1.0, 2.0, 3.0).looking_at(ORIGIN),
                );
                scene.add(&Mesh::new(geometry), pos(0.0, 0.0, 0.0).looking_at(vec3(1.0, 2.0, 3.0)));
                shoot(&mut scene)
            });
        assert!(shared.compare(&own, Default::default()).different_pixels <= 2, "{geometry:?}");
    }
}

#[test]
fn segments_are_kept_in_range() {
    assert_eq!(Geometry::cylinder(1.0, 1.0).segments(0).to_mesh_data().triangle_count(), 12);
    assert_eq!(
        Geometry::cylinder(1.0, 1.0).segments(u32::MAX).to_mesh_data().triangle_count(),
        2048
    );
}

#[test]
fn smooth_normals_average_the_faces_at_a_vertex() {
    let fold = MeshData::new([[0.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
    let normals = fold.indices([0, 2, 1, 0, 1, 3]).smooth_normals().normals;
    assert_eq!(normals[2], [0.0, 0.0, 1.0]);
    assert!((Vec3::from(normals[0]) - vec3(1.0, 0.0, 1.0).normalize()).norm() < 1e-6);
}

#[test]
fn shared_edges_are_listed_once() {
    assert_eq!(
        SharedMesh::new(Geometry::plane(1.0, 1.0).to_mesh_data()).unwrap().edges().len(),
        10
    );
}

#[test]
fn inconsistent_data_is_refused_with_the_cause() {
    let triangle = || MeshData::new([[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    let cases = [
        (triangle().indices([0, 1, 3]), "index 3 is past its 3 vertices; indices count from 0"),
        (triangle().indices([0, 1]), "it has 2 indices; Triangles need a multiple of 3"),
        (triangle().uvs([[0.0; 2]]), "it has 1 uvs for 3 vertices; give one for each, or none"),
        (
            MeshData::new([[f32::NAN, 0.0, 0.0]]),
            "entry 0 of its positions is [NaN, 0.0, 0.0]; use finite numbers",
        ),
    ];
    for (data, cause) in cases {
        assert_eq!(Mesh::custom(data).unwrap_err().to_string(), format!("bad mesh data: {cause}"));
    }
}
