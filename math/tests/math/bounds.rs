use playhouse_math::*;

fn unit_box() -> Aabb {
    Aabb::from_center(ORIGIN, vec3(1.0, 1.0, 1.0))
}

#[test]
fn the_empty_box_holds_nothing_and_adds_nothing() {
    let empty = Aabb::from_points([]);
    assert!(empty.is_empty() && !empty.contains(ORIGIN) && !empty.intersects(&unit_box()));
    assert_eq!((empty.size(), empty.center()), (ORIGIN, ORIGIN));
    assert_eq!(empty.union(&unit_box()), unit_box());
    assert_eq!(unit_box().union(&empty), unit_box());
    assert!(empty.transformed(&Mat4::identity()).is_empty() && empty.expanded(1.0).is_empty());
    assert_eq!(
        serde_json::from_str::<Aabb>(&serde_json::to_string(&empty).unwrap()).unwrap(),
        empty
    );
}

#[test]
fn a_transformed_box_is_the_box_of_its_corners() {
    let mut rng = Rng::new(4);
    for _ in 0..100 {
        let bounds = Aabb::new(rng.direction(), rng.direction() * 3.0);
        let turned = Transform::at(rng.direction()).with_rotation(axis_angle(rng.direction(), 1.0));
        let matrix = turned.with_scale(rng.direction()).matrix();
        let expected =
            Aabb::from_points(bounds.corners().map(|corner| matrix.apply_to_point(corner)));
        let found = bounds.transformed(&matrix);
        assert!((found.min - expected.min).norm() + (found.max - expected.max).norm() < 1e-5);
    }
}

#[test]
fn touching_boxes_intersect_but_touching_rects_do_not() {
    assert!(unit_box().intersects(&Aabb::new(RIGHT, RIGHT * 2.0)));
    assert_eq!(unit_box().closest_point(vec3(5.0, 0.5, -5.0)), vec3(1.0, 0.5, -1.0));
    let (left, right) = (Rect::new(0.0, 0.0, 2.0, 2.0), Rect::new(2.0, 0.0, 2.0, 2.0));
    assert!(!left.intersects(&right));
    assert!(!left.contains(vec2(2.0, 1.0)) && right.contains(vec2(2.0, 1.0)));
    assert_eq!(left.union(&right), Rect::from_center(vec2(2.0, 1.0), vec2(2.0, 1.0)));
    assert_eq!(left.expanded(1.0).intersection(&right), Some(Rect::new(2.0, 0.0, 1.0, 2.0)));
}

#[test]
fn rays_report_the_first_point_ahead() {
    let ray = Ray::new(BACK * 5.0, FORWARD * 9.0);
    assert_eq!(ray.hit_aabb(&unit_box()), Some(4.0));
    assert_eq!(ray.hit_sphere(ORIGIN, 2.0), Some(3.0));
    assert_eq!(ray.hit_plane(ORIGIN, BACK), Some(5.0));
    assert_eq!(ray.hit_plane(DOWN, UP), None);
    assert_eq!(Ray::new(vec3(1.0, 0.0, 5.0), FORWARD).hit_aabb(&unit_box()), Some(4.0));

    let inside = Ray::new(ORIGIN, UP);
    assert_eq!(
        (inside.hit_aabb(&unit_box()), inside.hit_sphere(ORIGIN, 1.0)),
        (Some(0.0), Some(0.0))
    );
    for miss in [Ray::new(BACK * 5.0, BACK), Ray::new(ORIGIN, ORIGIN), Ray::new(UP * f32::NAN, UP)]
    {
        assert_eq!((miss.hit_aabb(&unit_box()), miss.hit_sphere(ORIGIN, 1.0)), (None, None));
    }
}

#[test]
fn an_inside_out_box_adds_nothing_to_a_union() {
    let inside_out = Aabb { min: vec3(5.0, 5.0, 5.0), max: vec3(3.0, 3.0, 3.0) };
    let unit = Aabb::new(vec3(0.0, 0.0, 0.0), vec3(1.0, 1.0, 1.0));
    assert_eq!([inside_out.union(&unit), unit.union(&inside_out)], [unit; 2]);
}
