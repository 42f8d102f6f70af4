use playhouse_math::{ORIGIN, RIGHT, UP, pos, vec2, vec3};
use playhouse_render::effects::*;
use playhouse_render::{Camera, Color, Mesh, Text, TextAlign};

use super::*;
use crate::world::stage::*;

#[test]
fn a_sprite_plays_its_cells_and_loops_or_stops() {
    let mut sprite = WorldSprite::new(quarters(8)).sheet(2, 2).fps(2.0).height(4.0).pixelated();
    for color in [Color::RED, Color::LIME, Color::BLUE, Color::WHITE, Color::RED] {
        let pixels = agreed(&mut with(flat_scene(), |it| it.sprite(&sprite, ORIGIN))).pixels();
        assert_eq!(pixels.rgba().iter().filter(|&&it| it == color.to_rgba8()).count(), 1600);
        sprite.advance(0.5);
    }
    let mut sprite = sprite.once();
    sprite.play(1..3);
    sprite.advance(0.9);
    assert_eq!((sprite.cell(), sprite.is_finished()), (2, false));
    sprite.advance(9.0);
    assert_eq!((sprite.cell(), sprite.is_finished()), (2, true));
    let refusal = sprite.cells(3..5).check().unwrap_err().to_string();
    assert_eq!(refusal, "bad effect: the cells of a sprite are 3..5; use some of 0..4");
}

#[test]
fn a_sprite_hangs_from_its_anchor_and_can_be_flipped() {
    for facing in [Facing::Camera, Facing::Upright, Facing::Fixed] {
        let sprite =
            WorldSprite::new(quarters(32)).height(2.0).anchor(vec2(0.0, 1.0)).facing(facing);
        for (sprite, way) in [(sprite.clone(), 1.0_f32), (sprite.flipped(), -1.0)] {
            let mut scene =
                with(flat_scene(), |it| it.sprite(&sprite, pos(0.0, 0.0, 0.0).scaled(2.0)));
            let picture = shoot(&mut scene);
            assert_spans(&picture, [(4.0 * way).min(0.0), 0.0, (4.0 * way).max(0.0), 4.0]);
            assert_eq!(seen(&picture, &scene, vec3(way, 3.0, 0.0)), RED);
        }
    }
}

#[test]
fn each_facing_turns_as_it_says() {
    for (facing, size) in
        [(Facing::Camera, [2.0, 2.0]), (Facing::Upright, [2.0, 1.41]), (Facing::Fixed, [1.2, 2.55])]
    {
        let mut scene = flat_scene();
        scene.set_camera(Camera::orthographic(9.6), &pos(4.0, 5.0, 3.0).looking_at(ORIGIN));
        let sprite = WorldSprite::new(quarters(32)).height(4.0).facing(facing);
        let picture = agreed(&mut with(scene, |it| it.sprite(&sprite, ORIGIN)));
        assert_spans(&picture, [-size[0], -size[1], size[0], size[1]]);
    }
}

#[test]
fn text_has_its_height_and_alignment_and_is_hidden_by_walls() {
    let label = WorldText::from(Text::new("HHH").bold().align(TextAlign::Left)).height(2.0);
    let [min, max] = extent(&agreed(&mut with(flat_scene(), |it| it.text(&label, ORIGIN))));
    assert!((0.0..0.3).contains(&min.x) && (4.6..5.2).contains(&max.x), "{min} {max}");
    assert!((1.4..1.8).contains(&(max.y - min.y)) && min.y < -0.3 && max.y > 0.3, "{min} {max}");

    let mut scene = flat_scene();
    scene.add(
        &Mesh::cuboid(6.0, 4.0, 0.1).unlit().color(Color::BLACK),
        RIGHT * 2.5 + vec3(0.0, 0.0, 1.0),
    );
    assert_eq!(covered(&shoot(&mut with(scene, |it| it.text(&label, ORIGIN)))), 0);

    let huge = WorldText::new("wide ".repeat(400));
    assert!(covered(&shoot(&mut with(flat_scene(), |it| it.text(&huge, UP)))) > 0);
    assert_eq!(covered(&shoot(&mut with(flat_scene(), |it| it.text(&WorldText::new(""), UP)))), 0);
}
