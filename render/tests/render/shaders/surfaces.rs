//! What a surface function reads, and what becomes of what it returns.

use playhouse_math::{ORIGIN, UP, Vec3, pos, vec3};
use playhouse_render::{
    AlphaMode, Antialiasing, Color, CpuBackend, Fog, Image, ImageTolerance, Light, Material, Mesh,
    Mirror, Renderer, Scene, Shader, Side, Texture, TextureFilter,
};

use super::{agreed, on_each_back_end, surface};
use crate::world::stage::*;

fn linear(r: f32, g: f32, b: f32) -> Color {
    Color::from_linear([r, g, b, 1.0])
}

/// A studio with a lamp and fog, and a ball of this material.
fn ball(material: Material) -> Scene {
    let mut scene = studio();
    scene.environment.fog = Some(Fog::linear(Color::NAVY, 4.0, 16.0));
    scene.add(&Light::point().intensity(9.0), pos(2.0, 2.0, 2.0));
    scene.add(&Mesh::sphere(1.3).material(material).shadows(), UP * 1.3);
    scene.add(&Mesh::cube(0.6).cast_shadow(), pos(-1.2, 3.2, 1.2));
    scene
}

#[test]
fn a_surface_is_lit_shadowed_and_fogged_as_the_same_material_is() {
    let plain = Material::standard().color(linear(0.8, 0.3, 0.1)).metalness(0.4).roughness(0.3);
    let lines = "out.color = vec3(0.8, 0.3, 0.1); out.metalness = 0.4; out.roughness = 0.3;
                 out.emissive = vec3(0.0, 0.0, 0.2);";
    let shaded = Material::standard().shader(surface("", lines));
    on_each_back_end(|renderer| {
        let expected =
            shoot_with(renderer, &mut ball(plain.clone().emissive(linear(0.0, 0.0, 0.2))));
        let comparison = shoot_with(renderer, &mut ball(shaded.clone()))
            .compare(&expected, ImageTolerance::default());
        assert!(comparison.matches, "{comparison}");
    });
}

#[test]
fn a_surface_starts_as_the_material_and_its_maps() {
    let material = Material::standard().color(Color::GOLD).roughness(0.5).metalness(0.5);
    let maps =
        material.map(quarters(8)).normal_map(quarters(4)).metalness_roughness_map(quarters(2));
    let material = maps.emissive(Color::MAROON).occlusion_map(quarters(2));
    let lines = "out.color *= one; out.normal *= one; out.emissive *= one; out.metalness *= one;
                 out.roughness *= one; out.occlusion *= one;";
    let shaded = material.clone().shader(surface("var<uniform> one = 1.0;", lines));
    on_each_back_end(|renderer| {
        let expected = shoot_with(renderer, &mut ball(material.clone()));
        let comparison = shoot_with(renderer, &mut ball(shaded.clone()))
            .compare(&expected, ImageTolerance::default());
        assert!(comparison.matches, "{comparison}");
    });
}

#[test]
fn a_surface_knows_where_and_when_it_is() {
    let point = vec3(2.05, 0.55, 1.0);
    let cases = [
        ("in.position / 4.0", point / 4.0),
        ("in.origin / 4.0", vec3(0.25, 0.0, 0.25)),
        ("in.local + 0.5", vec3(0.7625, 0.775, 0.5)),
        ("vec3(in.uv, f32(in.front))", vec3(0.7625, 0.225, 1.0)),
        ("in.normal * 0.25 + in.view * 0.5", vec3(0.0, 0.0, 0.75)),
        ("vec3(in.pixel / 200.0, in.time / 10.0)", vec3(100.5 / 200.0, 42.5 / 200.0, 0.3)),
        ("in.eye / 20.0", vec3(0.0, 0.0, 0.5)),
        (
            "vec3(dpdx(in.position.x), -dpdy(in.position.y), fwidth(in.uv.y)) * 4.0",
            vec3(0.4, 0.4, 0.2),
        ),
    ];
    on_each_back_end(|renderer| {
        for (color, expected) in cases {
            let mut scene = flat_scene();
            scene.time = 3.0;
            let shader = surface("", &format!("out.color = {color};"));
            scene.add(&Mesh::plane(4.0, 2.0).unlit().shader(shader), pos(1.0, 0.0, 1.0));
            let picture = shoot_with(renderer, &mut scene);
            println!("{color}");
            assert_near(seen(&picture, &scene, point), linear(expected.x, expected.y, expected.z));
        }
    });
}

#[test]
fn discarded_pixels_leave_holes_in_the_shadow_which_follow_the_time() {
    let holes = surface("", "if in.position.x < in.time { discard; }");
    let floor_under = |x: f32| vec3(x + 1.2, 0.0, -1.2);
    on_each_back_end(|renderer| {
        let mut scene = studio();
        let sheet = Mesh::plane(4.0, 1.0).color(Color::RED).unlit().double_sided().cast_shadow();
        scene.add(&sheet.shader(&holes), lying(UP * 2.0));
        for (time, solid) in [(0.0, [false, true]), (-3.0, [true, true]), (3.0, [false, false])] {
            scene.time = time;
            let picture = shoot_with(renderer, &mut scene);
            let is_red = |x: f32| seen(&picture, &scene, vec3(x, 2.0, 0.0))[1] < 30;
            let is_dark = |x: f32| seen(&picture, &scene, floor_under(x))[1] < 120;
            assert_eq!(
                ([-1.0, 1.0].map(is_red), [-1.0, 1.0].map(is_dark)),
                (solid, solid),
                "at {time}"
            );
        }
    });
}

#[test]
fn a_discard_can_depend_on_the_materials_map() {
    let keyed = surface("", "if in.color.g > 0.5 || in.alpha < 0.5 { discard; }");
    let mut scene = studio();
    let sheet = Mesh::plane(3.0, 3.0).map(quarters(32)).unlit().double_sided().cast_shadow();
    scene.add(&sheet.shader(keyed), lying(UP * 0.8));
    let picture = agreed(&mut scene);
    assert!(seen(&picture, &scene, vec3(-0.7, 0.8, -0.7))[1] < 30);
    assert!(
        seen(&picture, &scene, vec3(1.2, 0.8, -1.2))[0] > 60,
        "the floor shows through the lime"
    );
}

#[test]
fn a_shader_that_sets_alpha_is_blended() {
    on_each_back_end(|renderer| {
        let mut scene = flat_scene();
        let veil = Mesh::plane(2.0, 2.0).unlit().shader(surface("", "out.alpha *= 0.5;"));
        scene.add(&veil, pos(0.0, 0.0, 1.0));
        scene.add(&Mesh::plane(2.0, 2.0).unlit().color(Color::RED), ORIGIN);
        assert_near(middle(&shoot_with(renderer, &mut scene)), Color::rgb(1.0, 0.5, 0.5));
    });
}

#[test]
fn finish_is_given_the_light_and_the_surface_that_was_lit() {
    let finish = "var<private> note = 0.0;
        fn finish(in: Surface, lit: vec3f) -> vec3f { return vec3(lit.r / in.color.r, in.color.g, note); }";
    let shader = surface(finish, "out.color *= 0.25; note = 0.75;");
    on_each_back_end(|renderer| {
        let mut scene = flat_scene();
        scene.add(&Light::ambient().intensity(std::f32::consts::FRAC_PI_2), ORIGIN);
        scene.add(&Mesh::plane(2.0, 2.0).material(Material::lambert().shader(&shader)), ORIGIN);
        assert_near(middle(&shoot_with(renderer, &mut scene)), linear(0.5, 0.25, 0.75));
    });
}

#[test]
fn what_is_not_a_number_is_drawn_as_nothing() {
    let lines =
        "let bad = zero / zero; out.color = vec3(bad, 1.0 / zero, -1.0); out.normal = vec3(bad);
                 out.roughness = bad;";
    let mut scene = flat_scene();
    scene.add(&Light::directional().intensity(1.0), ORIGIN);
    let material = Material::lambert().shader(surface("var<uniform> zero = 0.0;", lines));
    scene.add(&Mesh::plane(2.0, 2.0).material(material), ORIGIN);
    assert_near(middle(&agreed(&mut scene)), Color::LIME);
}

#[test]
fn textures_are_read_with_their_own_rules_and_mip_levels() {
    let checks =
        Image::from_fn(64, 64, |x, y| [Color::RED, Color::BLUE][(x / 4 + y / 4) as usize % 2]);
    let tiles = Texture::new(checks.unwrap()).repeat(6.0, 6.0).rotation(0.3);
    on_each_back_end(|renderer| {
        let mut shoot = |floor: Mesh| {
            let mut scene = studio();
            scene.add(&floor.unlit(), lying(UP * 0.1));
            shoot_with(renderer, &mut scene)
        };
        let shader =
            surface("var tiles: texture_2d<f32>;", "out.color = sample(tiles, in.uv).rgb;");
        let drawn =
            shoot(Mesh::plane(9.0, 9.0).shader(shader.with("tiles", tiles.clone()).unwrap()));
        let comparison = drawn
            .compare(&shoot(Mesh::plane(9.0, 9.0).map(tiles.clone())), ImageTolerance::default());
        assert!(comparison.matches, "{comparison}");
    });
}

#[test]
fn each_way_to_read_a_texture_finds_its_texel() {
    let mean = linear(0.5, 0.5, 0.5);
    let cases = [
        ("textureSample(t, s, vec2(0.8, 0.2))", Color::LIME),
        ("textureSample(t, s, vec2(0.2), vec2(0, 4))", Color::BLUE),
        ("textureSampleLevel(t, s, vec2(0.2), 3.0)", mean),
        ("textureSampleBias(t, s, in.uv, 8.0)", mean),
        ("textureSampleGrad(t, s, vec2(0.2), vec2(1.0, 0.0), vec2(0.0, 1.0))", mean),
        ("textureLoad(t, vec2(3, 4), 0)", Color::BLUE),
        ("textureLoad(t, vec2(1u, 0u), 2)", Color::LIME),
        ("vec2f(textureDimensions(t, 1)).xyxy / 8.0", mean),
        ("sample(unset, in.uv)", Color::WHITE),
    ];
    on_each_back_end(|renderer| {
        for (read, expected) in cases {
            let textures = "var unset: texture_2d<f32>; @group(0) @binding(0) var t: texture_2d<f32>; var s: sampler;";
            let shader = surface(textures, &format!("out.color = ({read}).rgb;"));
            let mut scene = flat_scene();
            scene.add(
                &Mesh::plane(2.0, 2.0).unlit().shader(shader.with("t", quarters(8)).unwrap()),
                ORIGIN,
            );
            println!("{read}");
            assert_near(middle(&shoot_with(renderer, &mut scene)), expected);
        }
    });
}

/// Something of everything: each stage, on each kind of material and mesh, also in a mirror.
fn medley() -> Scene {
    let shader = Shader::new(
        "var marks: texture_2d<f32>;
        fn reach() -> f32 { return 0.2; }
        fn vertex(in: Vertex) -> Vertex {
            var out = in;
            out.position.x += sin(in.position.y * 4.0 + in.time) * 0.15;
            out.custom = sample(marks, in.local.xy + 0.5);
            return out;
        }
        fn surface(in: Surface) -> Surface {
            var out = in;
            var level = 0.0;
            for (var at = in.position.y; at > 0.0; at -= 0.4) { level += noise(in.position + at) * 0.4; }
            if fract(in.position.y * 1.5) < 0.25 { discard; }
            if in.front { out.color *= mix(in.custom.rgb, sample(marks, in.uv).rgb, 0.5) + level; }
            out.normal += vec3(sin(in.position.x * 5.0) * 0.3, 0.0, 0.0);
            return out;
        }
        fn finish(in: Surface, lit: vec3f) -> vec3f { return lit + 0.1 * (1.0 - abs(dot(in.normal, in.view))); }",
    );
    let marks = Texture::new(quarters(4)).filter(TextureFilter::Linear);
    let (shader, mut scene) = (shader.unwrap().with("marks", marks).unwrap(), studio());
    scene.time = 1.0;
    scene.add(&Mirror::new(5.0, 2.0), pos(0.0, 1.0, -2.5));
    let materials = [
        Material::standard().roughness(0.5).double_sided(),
        Material::lambert().flat_shading(),
        Material::basic().side(Side::Back),
        Material::standard().alpha_mode(AlphaMode::Blend).opacity(0.7),
        Material::standard().alpha_mode(AlphaMode::Mask(0.5)).map(bars()),
    ];
    for (at, material) in materials.into_iter().enumerate() {
        let place = pos(at as f32 * 1.7 - 3.4, 0.9, 0.0).with_scale(Vec3::new(
            [1.0, -1.0][at % 2],
            1.2,
            1.0,
        ));
        scene.add(&Mesh::sphere(0.7).material(material.shader(&shader)).shadows(), place);
    }
    scene.add(&Mesh::plane(1.0, 1.0).billboard().shader(&shader).shadows(), pos(0.0, 0.6, 2.0));
    scene
}

#[test]
fn the_back_ends_agree_on_a_medley() {
    agreed(&mut medley());
}

#[test]
fn the_bytes_are_the_same_on_any_number_of_threads_and_without_avx2() {
    let shoot = |threads: usize, backend: CpuBackend| {
        let builder = Renderer::builder().size(WIDTH, HEIGHT).antialiasing(Antialiasing::default());
        let mut renderer = builder.shadow_size(256).custom_backend(backend).build().unwrap();
        let (mut scene, blur) =
            (medley(), "fn effect(in: Pixel) -> vec4f { return screen(in.uv * 0.9); }");
        scene.set_effects([&Shader::new(blur).unwrap()]);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| shoot_with(&mut renderer, &mut scene))
    };
    let first = shoot(1, CpuBackend::new());
    assert!(first == shoot(5, CpuBackend::new()) && first == shoot(2, CpuBackend::portable()));
}
