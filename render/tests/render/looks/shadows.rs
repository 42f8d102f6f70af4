//! Shadows of point lights, and faint ones.

use playhouse_math::{ORIGIN, pos, vec3};
use playhouse_render::{Light, Material, Mesh};

use super::{Both, assert_within, yard};

#[test]
fn point_lights_cast_in_every_direction_once_switched_on_and_keep_their_maps() {
    let (mut both, mut scene) = (Both::new(), yard());
    scene.add(&Light::point().intensity(12.0).cast_shadow(), vec3(0.0, 1.6, 0.0));
    let spots = [(2.4, 0.0), (-2.4, 0.0), (0.3, 2.4), (0.9, -2.4), (1.8, 1.8), (-0.7, 0.7)]
        .map(|(x, z)| vec3(x, 0.0, z));
    let casters = spots.map(|spot| {
        scene.add(&Mesh::sphere(0.12).cast_shadow(), spot.lerp(&vec3(0.0, 1.6, 0.0), 0.6))
    });
    let unshadowed = both.plain(&mut scene);
    assert_eq!(both.cpu.stats().shadow_draw_calls, 0);

    scene.looks.point_shadows = true;
    let shot = both.shoot(&mut scene);
    for spot in spots {
        assert!(shot.light(spot) < 0.15 && unshadowed.light(spot) > 0.2, "{spot}");
    }
    for open in [vec3(-1.6, 0.0, 1.6), vec3(1.6, 0.0, 0.9), vec3(-2.0, 0.0, -2.0)] {
        assert_eq!(shot.at(open), unshadowed.at(open));
    }
    both.plain(&mut scene);
    both.plain(&mut scene);
    assert_eq!(both.cpu.stats().shadow_draw_calls, 0);
    scene.set_matrix(casters[0], &pos(0.9, 1.0, 0.4).matrix()).unwrap();
    let moved = both.plain(&mut scene);
    assert!((1..=2).contains(&both.cpu.stats().shadow_draw_calls));
    assert_eq!(moved.image, Both::new().shoot(&mut scene).image);
}

#[test]
fn a_shadow_keeps_out_its_strength_of_the_light() {
    let (mut both, mut scene) = (Both::new(), yard());
    scene.add(&Mesh::cuboid(1.5, 0.1, 1.5).cast_shadow(), vec3(0.0, 2.5, 0.0));
    let sun = scene.add(&Light::directional(), pos(0.0, 1.0, 0.0).looking_at(ORIGIN));
    let [none, half, full] = [0.0, 0.5, 1.0].map(|strength| {
        scene
            .update(
                sun,
                &Light::directional().intensity(2.0).cast_shadow().shadow_strength(strength),
            )
            .unwrap();
        both.shoot(&mut scene).light(ORIGIN)
    });
    assert!(none > full + 0.5 && (half - (none + full) / 2.0).abs() < 0.01, "{none} {half} {full}");
}

#[test]
fn a_shadow_fades_evenly_with_its_caster_once_switched_on() {
    let (mut both, mut scene) = (Both::new(), yard());
    let slab = Mesh::cuboid(1.5, 0.1, 1.5).cast_shadow();
    let caster = scene.add(&slab.clone().opacity(0.25), vec3(0.0, 2.5, 0.0));
    scene.add(
        &Light::directional().intensity(2.0).cast_shadow(),
        pos(0.0, 1.0, 0.0).looking_at(ORIGIN),
    );
    let hard = both.shoot(&mut scene);
    let (dark, lit) = (hard.light(ORIGIN), hard.light(vec3(2.0, 0.0, 0.0)));
    assert!(dark < 0.15);

    scene.looks.fading_shadows = true;
    let glass = slab.clone().material(Material::glass());
    for (mesh, share) in [
        (slab.clone().opacity(0.25), 0.25),
        (slab.clone().opacity(0.6875), 0.6875),
        (slab, 1.0),
        (glass, 0.25),
    ] {
        scene.update(caster, &mesh).unwrap();
        let shot = both.shoot(&mut scene);
        assert!((shot.light(ORIGIN) - (lit + (dark - lit) * share)).abs() < 0.015, "{share}");
        (1..6).for_each(|step| {
            assert_within(1, shot.pixel(80 + step, 60 + step), shot.pixel(80, 60))
        });
    }
}
