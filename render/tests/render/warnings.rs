//! Mistakes that drawing survives get one warning each.

use playhouse_math::{ORIGIN, Transform, pos};
use playhouse_render::{
    BackendChoice, Camera, Color, Environment, Fog, Font, Fonts, Image, Light, Mesh, Mirror,
    ModelInstance, Node, RenderMode, Renderer, Scene, ScreenPass, Shape, Sprite, Text, Texture,
    Viewport, check_transform, collect_warnings,
};

#[test]
fn a_check_names_the_field_that_is_not_finite() {
    let checks = |x: f32| {
        let mut foggy = Environment::default();
        foggy.fog = Some(Fog::linear(Color::WHITE, 0.0, x));
        let turned = Texture::new(Image::default()).rotation(x);
        let lamp = Node::new("lamp").content(Light::spot().angle(x));
        [
            (Camera::perspective(x).check(), "a camera's fov"),
            (Camera::orthographic(x).check(), "a camera's ortho_height"),
            (Camera::default().near(x).check(), "a camera's near"),
            (Light::point().intensity(x).check(), "a light's intensity"),
            (Light::point().color(Color::rgb(0.0, x, 0.0)).check(), "a light's color"),
            (Text::new("a").size(x).check(), "a text's size"),
            (Text::new("a").letter_spacing(x).check(), "a text's letter_spacing"),
            (Sprite::default().anchor(0.0, x).check(), "a sprite's anchor"),
            (Shape::circle(x).check(), "a shape's radius"),
            (Shape::polygon([[0.0, x]]).check(), "a shape's corner"),
            (foggy.check(), "the fog's far"),
            (Mesh::sphere(x).check(), "a mesh's size"),
            (Mesh::cube(1.0).roughness(x).check(), "a material's roughness"),
            (Mesh::cube(1.0).map(turned).check(), "a texture's rotation"),
            (Mirror::new(1.0, x).check(), "a mirror's height"),
            (ModelInstance::default().opacity(x).check(), "a model instance's opacity"),
            (Node::new("car").child(lamp).check(), "in node \"lamp\", a light's angle"),
            (check_transform(&pos(x, 0.0, 0.0)), "the transform of"),
        ]
    };
    assert!(checks(0.5).iter().all(|(checked, _)| checked.is_ok()));
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        for (checked, place) in checks(bad) {
            let message = checked.unwrap_err().to_string();
            assert!(message.starts_with(place) && message.contains("finite numbers"), "{message}");
        }
    }
}

#[test]
fn a_limit_may_be_infinite() {
    for (limit, allowed) in [(f32::INFINITY, true), (f32::NEG_INFINITY, false), (f32::NAN, false)] {
        assert_eq!(Camera::default().far(limit).check().is_ok(), allowed);
        assert_eq!(Light::point().distance(limit).check().is_ok(), allowed);
        assert_eq!(Text::new("a").wrap(limit).check().is_ok(), allowed);
    }
}

#[test]
fn a_scene_warns_once_of_each_mistake_in_the_words_of_its_check() {
    let (camera, light) = (Camera::perspective(f32::NAN), Light::point().decay(f32::NAN));
    let (mut scene, nowhere) = (Scene::new(), pos(f32::NAN, 0.0, 0.0));
    let mut renderer = Renderer::builder().size(8, 8).backend(BackendChoice::Cpu).build().unwrap();
    scene.environment.exposure = f32::NAN;
    let checks = [camera.check(), light.check(), check_transform(&nowhere)];
    let checks = checks.into_iter().chain([scene.environment.check()]);
    let expected: Vec<_> = checks.map(|checked| checked.unwrap_err().to_string()).collect();
    let mut frame = || {
        scene.set_camera(camera, &Transform::IDENTITY);
        let lamp = scene.add(&light, ORIGIN);
        scene.set_matrix(lamp, &nowhere.matrix()).unwrap();
        renderer.draw(&mut scene).unwrap();
    };
    assert_eq!(collect_warnings(&mut frame).1, expected);
    assert_eq!(collect_warnings(&mut frame).1, [""; 0]);
}

#[test]
fn a_canvas_warns_once_of_each_mistake() {
    let mut pass = ScreenPass::new();
    let mut frame = || {
        let mut frame = pass.begin(&Viewport::unscaled(20, 20), RenderMode::Shaded);
        let mut canvas = frame.canvas(0);
        canvas.label("a", [0.0, 0.0], Font::sans(9.0).family("Futura"), Color::WHITE);
        canvas.label("a", [0.0, 0.0], f32::NAN, Color::WHITE);
        canvas.label("a", [f32::NAN, 0.0], 9.0, Color::WHITE);
        canvas.shape(&Shape::circle(f32::NAN), [0.0, 0.0]);
        frame.finish();
    };
    let (_, warnings) = collect_warnings(&mut frame);
    let causes = ["\"Futura\"", "a text's size", "the position", "a shape's radius"];
    assert_eq!(warnings.len(), causes.len(), "{warnings:?}");
    assert!(warnings.iter().zip(causes).all(|(warning, cause)| warning.contains(cause)));
    assert_eq!(collect_warnings(&mut frame).1, [""; 0]);
}

#[test]
fn an_unknown_family_is_an_error_that_lists_the_known_ones() {
    let fonts = Fonts::new();
    let check = |family: &'static str| fonts.check_family(&Font::default().family(family));
    for known in ["serif", "MONOSPACE", "dejavu sans", "Futura, serif", "Futura, 'DejaVu Serif'"] {
        check(known).unwrap();
    }
    let message = check("Blocks").unwrap_err().to_string();
    assert!(message.contains("\"Blocks\"") && message.contains("DejaVu Sans Mono"), "{message}");
    fonts.add(*include_bytes!("screen/fixtures/blocks.ttf")).unwrap();
    check("Blocks").unwrap();
}

#[test]
fn endless_mistakes_give_a_bounded_number_of_warnings() {
    let ((), warnings) = collect_warnings(|| {
        for index in 0..100 {
            let node = Node::new(index.to_string()).opacity(f32::NAN);
            Scene::new().add(&node, ORIGIN);
        }
    });
    assert_eq!(warnings.len(), 64);
}
