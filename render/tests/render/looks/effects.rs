//! The linear path, and what is done to a whole picture.

use playhouse_math::{ORIGIN, pos, vec2, vec3};
use playhouse_render::looks::{AmbientOcclusion, Bloom, ColorGrade, Looks, Probe, Sky, Vignette};
use playhouse_render::{
    AlphaMode, Antialiasing, Camera, Color, CpuBackend, Fog, Light, Material, Mesh, Mirror,
    RenderMode, Renderer, Scene, ToneMapping, Viewport, collect_warnings,
};

use super::{Both, assert_within, void, yard};

fn glowing(intensity: f32) -> Mesh {
    let material = Material::lambert().color(Color::BLACK).emissive(Color::ORANGE);
    Mesh::sphere(0.6).material(material.emissive_intensity(intensity))
}

/// Some of everything.
fn busy() -> Scene {
    let mut scene = yard();
    scene.looks = Looks::modern().grade(ColorGrade::default().warmth(0.3));
    scene.add(
        &Light::directional().intensity(2.0).cast_shadow(),
        pos(3.0, 5.0, 1.0).looking_at(ORIGIN),
    );
    scene.add(&Light::point().intensity(3.0).cast_shadow(), vec3(-1.0, 2.0, 2.0));
    scene.add(&glowing(5.0), vec3(-2.0, 0.6, 0.0));
    scene.add(&Mesh::cube(1.0).shadows(), vec3(0.0, 0.5, -1.0));
    scene.add(
        &Mesh::sphere(0.7).material(Material::glass().thickness(1.0)).shadows(),
        vec3(0.3, 0.7, 0.8),
    );
    scene.add(&Mesh::cube(0.8).color(Color::BLUE).opacity(0.5).shadows(), vec3(2.0, 0.4, 1.5));
    scene.add(&Mirror::new(2.0, 2.0), vec3(2.0, 1.0, -2.0));
    scene.add(&Probe::new(2.0, 3.0, 2.0), vec3(-2.0, 1.5, 0.0));
    scene
}

#[test]
fn the_linear_path_changes_nothing_opaque_and_blends_real_light() {
    let (mut both, mut scene) = (Both::new(), void());
    (scene.environment.tone_mapping, scene.environment.exposure) = (ToneMapping::Aces, 1.5);
    scene.add(&glowing(2.0), vec3(-2.0, 1.0, 0.0));
    let mut sign = Material::basic().color(Color::CORAL);
    sign.tone_mapped = false;
    scene.add(&Mesh::cube(1.0).material(sign.clone()), vec3(2.0, 1.0, 0.0));
    scene.add(
        &Mesh::plane(3.0, 1.0).material(sign.clone().color(Color::BLACK)),
        vec3(0.0, -1.0, 0.0),
    );
    scene.add(
        &Mesh::plane(1.0, 1.0).material(sign.color(Color::WHITE)).opacity(0.5),
        vec3(0.0, -1.0, 0.1),
    );
    scene.add(
        &Mesh::plane(1.0, 1.0)
            .material(Material::basic().color(Color::MAROON).alpha_mode(AlphaMode::Add)),
        ORIGIN,
    );
    let plain = both.plain(&mut scene);
    scene.looks.hdr = true;
    let linear = both.shoot(&mut scene);
    for point in [vec3(-2.0, 1.0, 0.0), vec3(2.0, 1.0, 0.0), vec3(0.0, 2.0, 0.0)] {
        assert_within(1, linear.at(point), plain.at(point));
    }
    assert_within(1, plain.at(vec3(0.0, -1.0, 0.1)), [128; 3]);
    assert_within(1, linear.at(vec3(0.0, -1.0, 0.1)), [188; 3]);
}

#[test]
fn thick_fog_matches_a_background_of_its_colour_on_the_linear_path() {
    let (mut both, mut scene) = (Both::new(), yard());
    scene.looks = Looks::default().hdr(true).tone_mapping(ToneMapping::Agx);
    scene.environment.background = Color::LIGHT_BLUE;
    scene.environment.fog = Some(Fog::linear(Color::LIGHT_BLUE, 4.0, 7.0));
    scene.add(&Mesh::cube(1.0).opacity(0.5), vec3(2.0, 0.5, -2.0));
    let shot = both.shoot(&mut scene);
    assert_within(1, shot.at(vec3(-2.0, 0.0, -2.0)), shot.pixel(0, 0));
    assert_within(1, shot.at(vec3(2.0, 0.5, -2.0)), shot.pixel(0, 0));
}

#[test]
fn only_what_is_brighter_than_the_threshold_glows() {
    let (mut both, mut scene, beside) = (Both::new(), void(), vec3(0.85, 0.0, 0.0));
    let lamp = scene.add(&glowing(1.0), ORIGIN);
    scene.looks.bloom = Some(Bloom::default());
    assert_eq!(both.plain(&mut scene).at(beside), [0x10, 0x18, 0x28]);
    scene.update(lamp, &glowing(8.0)).unwrap();
    let shot = both.shoot(&mut scene);
    let reds = [beside, beside * 2.0, beside * 4.0].map(|point| shot.at(point)[0]);
    assert!(reds[0] > 80 && reds[0] > reds[1] && reds[1] > reds[2], "{reds:?}");
    assert_within(8, shot.at(beside), shot.at(-beside));
}

#[test]
fn ambient_occlusion_darkens_creases_and_leaves_open_floor_alone() {
    let (mut both, mut scene) = (Both::new(), yard());
    scene.add(&Light::ambient().intensity(1.5), ORIGIN);
    scene.add(&Mesh::cuboid(3.0, 1.5, 1.0), vec3(0.0, 0.75, 0.0));
    for camera in [Camera::perspective(50.0), Camera::orthographic(6.0)] {
        scene.set_camera(camera, &pos(0.0, 5.0, 5.0).looking_at(ORIGIN));
        scene.looks.ambient_occlusion = None;
        let plain = both.plain(&mut scene);
        scene.looks.ambient_occlusion = Some(AmbientOcclusion::default());
        let shot = both.shoot(&mut scene);
        let crease = vec3(0.0, 0.0, 0.6);
        assert!(shot.light(crease) < 0.8 * plain.light(crease), "{:?}", shot.at(crease));
        for open in [vec3(0.0, 0.0, 2.5), vec3(0.0, 1.5, 0.0), vec3(-3.0, 0.0, -2.0)] {
            assert_within(1, shot.at(open), plain.at(open));
        }
    }
}

#[test]
fn a_grade_a_vignette_and_a_fade_do_what_they_say() {
    let (mut both, mut scene) = (Both::new(), void());
    scene.environment.background = Color::hex(0x808080);
    scene.add(&Mesh::cube(1.5).unlit().color(Color::hex(0xc04040)), ORIGIN);
    let mut with = |looks: Looks| {
        scene.looks = looks;
        let shot = both.shoot(&mut scene);
        [shot.pixel(80, 60), shot.pixel(0, 0)]
    };
    let graded = |grade: ColorGrade| Looks::default().grade(grade);
    let none = ColorGrade::default();
    assert_eq!(with(graded(none)), [[0xc0, 0x40, 0x40], [128; 3]]);
    assert_within(1, with(graded(none.saturation(0.0)))[0], [91; 3]);
    assert_within(1, with(graded(none.contrast(1.5)))[0], [224, 32, 32]);
    assert_within(
        1,
        with(graded(none.shadows(Color::BLUE).highlights(Color::YELLOW)))[1],
        [128, 128, 127],
    );
    let [r, _, b] = with(graded(none.warmth(1.0)))[1];
    assert!(r > 140 && b < 110);
    let [middle, corner] = with(Looks::default().vignette(Vignette::default().strength(0.5)));
    assert_eq!((middle, corner), ([0xc0, 0x40, 0x40], [64; 3]));
    assert_within(1, with(Looks::default().fade(Color::BLUE.with_alpha(0.5)))[0], [96, 32, 160]);
}

#[test]
fn everything_at_once_keeps_to_the_field_and_under_the_lines() {
    let (mut both, mut scene) = (Both::new(), busy());
    both.each(|renderer| {
        renderer.set_viewport(Viewport::new(vec2(4.0, 3.0), 203, 121));
        renderer.set_antialiasing(Antialiasing::Msaa4);
    });
    scene.looks.fade = Some(Color::RED.with_alpha(0.1));
    assert_eq!(both.shoot(&mut scene).pixel(3, 60), [0x10, 0x18, 0x28]);
    both.each(|renderer| renderer.set_antialiasing(Antialiasing::Off));
    scene.looks.fade = None;
    scene.add_line(vec3(-9.0, 0.01, 0.0), vec3(9.0, 0.01, 0.0), Color::LIME);
    assert_eq!(both.shoot(&mut scene).pixel(101, 60), [0, 255, 0]);
}

#[test]
fn looks_draw_the_same_bytes_on_any_threads_and_instructions_and_leave_no_trace() {
    let draw = |threads: usize, backend: CpuBackend| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut renderer = Renderer::builder()
            .size(96, 70)
            .shadow_size(128)
            .custom_backend(backend)
            .build()
            .unwrap();
        pool.install(|| renderer.draw(&mut busy())).unwrap();
        renderer.screenshot().unwrap()
    };
    assert_eq!(draw(1, CpuBackend::portable()), draw(3, CpuBackend::new()));

    let (mut both, mut scene) = (Both::new(), yard());
    let before = both.plain(&mut scene).image;
    scene.looks = Looks::modern();
    assert_ne!(both.shoot(&mut scene).image, before);
    scene.looks = Looks::default();
    assert_eq!(both.shoot(&mut scene).image, before);
}

#[test]
fn the_other_render_modes_leave_looks_out() {
    let (mut both, mut scene) = (Both::new(), busy());
    scene.environment.mode = RenderMode::Unlit;
    let with = both.shoot(&mut scene).image;
    scene.looks = Looks::default();
    assert_eq!(with, both.plain(&mut scene).image);
}

#[test]
fn wild_numbers_and_tiny_pictures_are_drawn_and_named() {
    let (mut both, mut scene) = (Both::new(), busy());
    for (wild, size) in [(f32::NAN, 1), (f32::INFINITY, 2), (-1e30, 7), (0.0, 33)] {
        scene.looks = Looks::modern()
            .sky(Sky::daylight().intensity(wild))
            .bloom(Bloom::default().intensity(wild).threshold(wild).spread(wild))
            .ambient_occlusion(AmbientOcclusion::default().radius(wild).strength(wild).direct(wild))
            .grade(ColorGrade::default().warmth(wild).contrast(wild))
            .vignette(Vignette::default().radius(wild))
            .anisotropy(255);
        let glass = Material::glass()
            .ior(wild)
            .thickness(wild)
            .clearcoat(wild, wild)
            .attenuation(Color::BLACK, wild);
        scene.add(&Mesh::sphere(2.0).material(glass), ORIGIN);
        scene.add(&Probe::new(wild, 1.0, 1.0).fade(wild), ORIGIN);
        let (drawn, warnings) = collect_warnings(|| {
            both.each(|renderer| renderer.resize(size, 9 - size.min(8)));
            both.cpu.draw(&mut scene)
        });
        drawn.unwrap();
        assert_eq!(
            warnings.iter().any(|words| words.contains("the sky's intensity")),
            wild.is_nan()
        );
        #[cfg(feature = "gpu")]
        both.gpu.iter_mut().for_each(|gpu| gpu.draw(&mut scene).unwrap());
    }
}
