//! Typed parameters, new code and saving.

use std::sync::Arc;

use playhouse_math::{Mat3, ORIGIN, pos, vec2, vec3};
use playhouse_render::{
    AssetRoot, Color, Image, Material, Mesh, Shader, ShaderValue, collect_warnings, with_assets,
};

use super::{on_each_back_end, surface};
use crate::world::stage::*;

const DECLARATIONS: &str = "
    struct More { count: u32, turn: mat3x3f, points: array<vec2f, 2> }
    var<uniform> more: More;
    var<uniform> gain = 0.5;
    var<uniform> shift = -3;
    var<uniform> on = false;
    var<uniform> paint = vec4f(0.0, 0.0, 1.0, 1.0);
    var picture: texture_2d<f32>;";

fn square(shader: &Shader) -> Mesh {
    Mesh::plane(1.0, 1.0).unlit().shader(shader)
}

#[test]
fn each_type_reaches_the_shader() {
    let grey = Image::filled(1, 1, Color::rgb8(128, 128, 128)).unwrap();
    let encoded = Color::rgb8(128, 128, 128).to_linear()[0];
    let cases: [(&str, ShaderValue, &str, f32); 10] = [
        ("on", false.into(), "gain", 0.5),
        ("gain", 0.25.into(), "gain", 0.25),
        ("gain", 1.into(), "gain", 1.0),
        ("shift", (-5).into(), "f32(shift) / -10.0", 0.5),
        ("on", true.into(), "f32(on)", 1.0),
        ("paint", Color::rgb8(128, 0, 0).into(), "paint.r * paint.a", encoded),
        (
            "turn",
            Mat3::new(0.0, 0.75, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0).into(),
            "more.turn[1].x",
            0.75,
        ),
        ("points", [vec2(0.0, 0.0), vec2(0.0, 0.3)].into(), "more.points[more.count + 1u].y", 0.3),
        ("picture", (&grey).into(), "sample(picture, in.uv).r", encoded),
        ("picture", ShaderValue::Data(grey.into()), "sample(picture, in.uv).r", 0.502),
    ];
    on_each_back_end(|renderer| {
        for (name, value, read, light) in cases.clone() {
            let (shader, mut scene) =
                (surface(DECLARATIONS, &format!("out.color = vec3({read});")), flat_scene());
            scene.add(&square(&shader.with(name, value).unwrap()), ORIGIN);
            println!("{read}");
            assert_near(
                middle(&shoot_with(renderer, &mut scene)),
                Color::from_linear([light, light, light, 1.0]),
            );
        }
    });
}

#[test]
fn a_value_that_does_not_fit_is_refused_and_changes_nothing() {
    let mut shader = surface(DECLARATIONS, "");
    let cases: [(&str, ShaderValue, &str); 9] = [
        ("gian", 1.0.into(), "use one of [\"count\", \"turn\", \"points\", \"gain\""),
        ("gain", f32::NAN.into(), "NaN or infinite"),
        ("gain", 1e300.into(), "NaN or infinite"),
        ("gain", true.into(), "of type f32, which cannot hold true"),
        ("shift", 0.5.into(), "of type i32, which cannot hold 0.5"),
        ("count", (-1).into(), "of type u32, which cannot hold -1"),
        ("paint", vec3(1.0, 1.0, 1.0).into(), "vec4<f32>, which cannot hold these 3 numbers"),
        ("points", Color::RED.into(), "cannot hold a colour"),
        ("picture", 1.0.into(), "texture_2d<f32>"),
    ];
    for (name, value, words) in cases {
        let error = shader.set(name, value).unwrap_err().to_string();
        assert!(error.contains(words) && shader.get(name).is_none(), "{error}");
    }
    let error = Material::standard().set_parameter("gain", 1.0).unwrap_err();
    assert!(error.to_string().contains("has no shader"));
}

#[test]
fn meshes_with_equal_values_are_one_draw_and_old_values_are_let_go() {
    let shader = surface(DECLARATIONS, "out.color = sample(picture, in.uv).rgb * gain;");
    let (mut scene, mut renderer) = (flat_scene(), renderer());
    let handles =
        [1.0, 0.5, 1.0].map(|gain| scene.add(&square(&shader.with("gain", gain).unwrap()), ORIGIN));
    renderer.draw(&mut scene).unwrap();
    assert_eq!(renderer.stats().draw_calls, 2);
    for size in 1..5 {
        scene
            .update(handles[1], &square(&shader.with("picture", quarters(size)).unwrap()))
            .unwrap();
        renderer.draw(&mut scene).unwrap();
        assert_eq!(renderer.stats().textures, 1);
    }
}

#[test]
fn new_code_and_repainted_textures_show_for_every_holder() {
    on_each_back_end(|renderer| {
        let (paint, mut scene) = (Image::filled(1, 1, Color::RED).unwrap(), flat_scene());
        let shader = surface(DECLARATIONS, "out.color = sample(picture, in.uv).rgb;");
        scene.add(
            &square(&shader.with("picture", &paint).unwrap().with("gain", 1.0).unwrap()),
            pos(0.0, 0.0, 1.0),
        );
        assert_near(middle(&shoot_with(renderer, &mut scene)), Color::RED);
        paint.replace(&Image::filled(2, 2, Color::BLUE).unwrap());
        assert_near(middle(&shoot_with(renderer, &mut scene)), Color::BLUE);

        let others = "var first: texture_2d<f32>; var picture: texture_2d<f32>; var<uniform> gain = vec2f(1.0, 0.0);";
        shader.replace(&surface(others, "out.color = sample(picture, in.uv).rgb + gain.xyy;"));
        let (picture, warnings) = collect_warnings(|| shoot_with(renderer, &mut scene));
        assert_near(middle(&picture), Color::MAGENTA);
        assert!(warnings[0].contains("\"gain\" is of type vec2<f32>"), "{warnings:?}");
    });
}

#[test]
fn a_shader_is_saved_as_its_path_and_its_values() {
    let folder = tempfile::tempdir().unwrap();
    let source = format!("{DECLARATIONS} fn surface(in: Surface) -> Surface {{ return in; }}");
    std::fs::write(folder.path().join("glow.wgsl"), &source).unwrap();
    quarters(2).save_png(folder.path().join("glow.png")).unwrap();
    let assets = Arc::new(AssetRoot::new(folder.path()));
    let read =
        |json: &str| with_assets(assets.clone(), || serde_json::from_str::<Vec<Shader>>(json));

    let [bare, full, inline] = read(include_str!("shaders-1.json")).unwrap().try_into().unwrap();
    assert_eq!(bare, assets.shader("glow.wgsl").unwrap());
    let mut expected = bare.with("gain", 2).unwrap().with("on", true).unwrap();
    expected.set("paint", Color::TEAL).unwrap();
    expected.set("points", [1.0, 2.0, 3.0, 4.5]).unwrap();
    expected.set("picture", ShaderValue::Data(assets.image("glow.png").unwrap().into())).unwrap();
    assert_eq!(
        (&full, full.asset_path(), inline.asset_path()),
        (&expected, Some("glow.wgsl"), None)
    );

    let all = vec![bare, full, inline];
    let json = serde_json::to_string(&all).unwrap();
    assert!(!json.contains("struct More") && read(&json).unwrap() == all);
    let packed = rmp_serde::to_vec_named(&all).unwrap();
    assert_eq!(
        with_assets(assets.clone(), || rmp_serde::from_slice::<Vec<Shader>>(&packed)).unwrap(),
        all
    );
    assert!(read(r#"["lost.wgsl"]"#).unwrap_err().to_string().contains("lost.wgsl"));
    assert!(!serde_json::to_string(&Material::standard()).unwrap().contains("shader"));
}

#[test]
fn a_file_is_read_as_windows_saves_it_and_its_errors_name_it() {
    let folder = tempfile::tempdir().unwrap();
    let text = "\u{feff}// Écume\r\nfn surface(in: Surface) -> Surface {\r\n\treturn in;\r\n}";
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let load = |bytes: &[u8]| {
        std::fs::write(folder.path().join("foam.wgsl"), bytes).unwrap();
        AssetRoot::new(folder.path()).shader("foam.wgsl").map_err(|error| error.to_string())
    };
    assert_eq!(load(text.as_bytes()).unwrap(), load(&wide).unwrap());
    assert!(
        load(text.replace("in;", "out;").as_bytes())
            .unwrap_err()
            .starts_with("bad shader foam.wgsl:3:9: ")
    );
    assert!(load(b"// \xc9cume").unwrap_err().contains("save it as UTF-8"));
}
