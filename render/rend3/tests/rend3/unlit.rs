//! Without light, rend3 draws what the cpu back end draws.

use playhouse_math::{ORIGIN, Transform, pos, vec2, vec3};
use playhouse_render::{
    AlphaMode, Antialiasing, Camera, Color, Geometry, Image, Material, Mesh, Model, ModelInstance,
    MorphTarget, RenderMode, ScreenPass, Shape, Side, Text, Texture, TextureFilter, UvSet,
    Viewport, Wrap,
};

use crate::{BACKGROUND, Pair, arrange, backend, renderer, stage, swatch, unmipped};

#[test]
fn every_geometry_and_side() {
    let Some(mut rend3) = backend().map(renderer) else { return };
    let inside = Material::basic().map(unmipped()).side(Side::Back);
    let meshes = [
        Mesh::cube(1.0).color(Color::CORAL),
        Mesh::sphere(0.7).color(Color::TEAL),
        Mesh::cylinder(0.5, 1.2).color(Color::GOLD),
        Mesh::cone(0.6, 1.2).color(Color::hex(0x102030)),
        Mesh::capsule(0.4, 0.6),
        Mesh::plane(1.4, 1.4).color(Color::RED),
        Mesh::cube(1.0).material(inside),
        Mesh::plane(1.0, 1.0).map(swatch()).billboard(),
    ];
    let mut scene = stage();
    arrange(&mut scene, meshes.map(Mesh::unlit));
    let behind = pos(0.0, 2.2, 0.0).with_scale(vec3(1.0, 1.0, -1.0));
    scene.add(&Mesh::plane(1.0, 0.6).unlit().double_sided(), behind);
    let flipped = pos(2.0, 2.2, 0.0).with_scale(vec3(-1.0, 0.5, 1.0));
    scene.add(&Mesh::cube(1.0).unlit().map(unmipped()), flipped);
    Pair::of(&mut rend3, &mut scene).assert_same();

    scene.set_camera(Camera::orthographic(7.0), &pos(-4.0, 1.0, -4.0).looking_at(ORIGIN));
    Pair::of(&mut rend3, &mut scene).assert_same();
}

#[test]
fn wrapping_transforms_vertex_colours_and_cut_outs() {
    let Some(mut rend3) = backend().map(renderer) else { return };
    let mut quad = Geometry::plane(1.4, 1.4).to_mesh_data();
    quad.uvs1 = quad.uvs.iter().map(|&[u, v]| [v, u]).collect();
    quad.colors = vec![[1.0, 0.2, 0.2, 1.0], [0.2, 1.0, 0.2, 1.0], [1.0; 4], [0.2, 0.2, 1.0, 0.5]];
    let (plane, custom) = (Mesh::plane(1.4, 1.4), Mesh::custom(quad).unwrap());
    let tiled = Texture::new(swatch()).repeat(2.0, 1.5).rotation(0.4);
    let meshes = [
        plane.clone().map(swatch()).color(Color::KHAKI),
        plane.clone().map(tiled.clone().wrap(Wrap::Mirror)),
        plane.clone().map(tiled.offset(0.3, 0.1)),
        plane.material(Material::basic().map(swatch()).alpha_mode(AlphaMode::Mask(0.5))),
        custom.clone().color(Color::SILVER),
        custom.map(Texture::new(swatch()).uv_set(UvSet::Second)).color(Color::PINK),
    ];
    let mut scene = stage();
    arrange(&mut scene, meshes.map(Mesh::unlit));
    Pair::of(&mut rend3, &mut scene).assert_same();
}

#[test]
fn a_distant_map_is_averaged_and_its_far_edge_does_not_bleed_in() {
    let Some(mut rend3) = backend().map(renderer) else { return };
    let texel = |x, y| match (x < 64, (x + y) % 2 == 0) {
        (_, true) => Color::BLACK,
        (true, _) => Color::RED,
        (false, _) => Color::BLUE,
    };
    let checks = Image::from_fn(128, 128, texel).unwrap();
    let mut scene = stage();
    scene.set_camera(Camera::orthographic(12.0), &pos(0.0, 0.0, 6.0));
    // Eight texels to a pixel.
    scene.add(&Mesh::plane(1.6, 1.6).unlit().map(checks), pos(0.02, 0.0, 0.0));
    Pair::of(&mut rend3, &mut scene).assert_same();
}

#[test]
fn maps_may_be_one_texel_wide_or_high() {
    let Some(mut rend3) = backend().map(renderer) else { return };
    let mut scene = stage();
    let meshes = [(1, 1), (1, 5), (7, 1), (3, 3)].into_iter().flat_map(|(width, height)| {
        let map = Texture::new(Image::filled(width, height, Color::GOLD).unwrap());
        [Wrap::Repeat, Wrap::Clamp].map(|wrap| Mesh::cube(1.0).unlit().map(map.clone().wrap(wrap)))
    });
    arrange(&mut scene, meshes);
    Pair::of(&mut rend3, &mut scene).assert_same();
}

#[test]
fn pixel_art_stays_crisp() {
    let Some(mut rend3) = backend().map(renderer) else { return };
    let mut scene = stage();
    let crisp = Texture::new(swatch()).filter(TextureFilter::Nearest);
    scene.add(&Mesh::plane(7.0, 7.0).unlit().map(crisp), pos(0.0, -1.0, -1.0));
    // A smooth reading would be off nearly everywhere; this is off along the texels' borders.
    Pair::of(&mut rend3, &mut scene).assert_close(3, 0.25);
}

#[test]
fn opacity_blends_in_linear_light_from_far_to_near() {
    let Some(mut rend3) = backend().map(renderer) else { return };
    let mut scene = stage();
    scene.environment.background = Color::BLACK;
    for (color, z) in [(Color::RED, 1.0), (Color::BLUE, 0.0)] {
        scene.add(&Mesh::plane(2.0, 2.0).unlit().color(color).opacity(0.5), pos(0.0, 0.0, z));
    }
    let [r, g, b, a] = Pair::of(&mut rend3, &mut scene).drawn.pixel(80, 60).unwrap().to_linear();
    assert!((r - 0.5).abs() < 0.01 && (b - 0.25).abs() < 0.01 && (g, a) == (0.0, 1.0), "{r} {b}");
}

#[test]
fn a_transparent_background_stays_transparent_and_multisampling_softens_edges() {
    let Some(mut rend3) = backend().map(renderer) else { return };
    let mut scene = stage();
    scene.environment.background = Color::TRANSPARENT;
    scene.add(&Mesh::sphere(2.0).unlit().map(swatch()), ORIGIN);
    Pair::of(&mut rend3, &mut scene).assert_same();
    rend3.set_antialiasing(Antialiasing::Msaa4);
    let pair = Pair::of(&mut rend3, &mut scene);
    pair.assert_close(8, 0.02);
    assert!(pair.drawn.pixels().rgba().iter().any(|pixel| (100..156).contains(&pixel[3])));
}

#[test]
fn skinned_and_morphed_models_pose_apart_wherever_their_joints_go() {
    let Some(mut rend3) = backend().map(renderer) else { return };
    let mut body = Geometry::sphere(0.5).to_mesh_data();
    body.positions.iter_mut().for_each(|position| position[1] *= 3.0);
    let mut wide = MorphTarget::default();
    wide.positions = body.positions.iter().map(|position| [position[0], 0.0, 0.0]).collect();
    body.morph_targets.push(wide);
    let mesh = Mesh::custom(body).unwrap().unlit().map(unmipped());
    let worm = Model::builder()
        .node("base", pos(0.0, -1.5, 0.0))
        .child("base", "neck", pos(0.0, 1.5, 0.0))
        .named_skin("body", mesh, Transform::IDENTITY, ["base", "neck"])
        .morph_target_names("body", ["wide"])
        .build()
        .unwrap();

    let (mut scene, mut posed) = (stage(), ModelInstance::new(&worm));
    let first = scene.add(&posed, pos(-1.5, 0.0, 0.0));
    // Its rest pose is far out of sight.
    posed.node_mut("base").unwrap().position.x = -50.0;
    let handle = scene.add(&posed, pos(51.5, 0.0, 0.0));
    Pair::of(&mut rend3, &mut scene).assert_same();
    posed.node_mut("neck").unwrap().rotate_z(0.9);
    scene.update(handle, &posed).unwrap();
    Pair::of(&mut rend3, &mut scene).assert_same();
    posed.set_morph_weight("body", "wide", 0.8).unwrap();
    scene.update(handle, &posed).unwrap();
    Pair::of(&mut rend3, &mut scene).assert_same();
    scene.remove(first).unwrap();
    for _ in 0..2 {
        Pair::of(&mut rend3, &mut scene).assert_same();
    }
}

#[test]
fn the_screen_pass_lies_over_a_letterboxed_world() {
    let Some(mut rend3) = backend().map(renderer) else { return };
    rend3.set_viewport(Viewport::new(vec2(160.0, 120.0), 221, 120));
    let (mut scene, mut pass) = (stage(), ScreenPass::new());
    scene.add(&Mesh::cuboid(20.0, 2.0, 1.0).unlit().color(Color::TEAL), ORIGIN);
    for x in [30.0, 120.0, -99.0, 60.0] {
        let mut frame = pass.begin(&rend3.viewport(), RenderMode::Shaded);
        frame.shape(&Shape::circle(20.0).fill(Color::RED.with_alpha(0.6)), &pos(x, 70.0, 0.0));
        frame.text(&Text::new("over"), &pos(x, 20.0, 0.0));
        let pair = Pair::under(&mut rend3, &mut scene, frame.finish());
        pair.assert_same();
        assert_eq!(pair.drawn.pixel(5, 60), Some(BACKGROUND));
    }
}
