//! What is drawn on the screen: sprites, shapes, text and the canvas.

use playhouse::prelude::*;

/// A name at the foot of an exhibit.
#[derive(Component)]
pub struct Caption(pub &'static str);

impl Draw for Caption {
    fn draw(&self, me: Entity, world: &World, canvas: &mut Canvas) -> Result {
        let foot = world.world_transform(me)?.position + vec3(0.0, -0.7, 1.0);
        let spot = world.view().world_to_logical(foot);
        if spot.visible {
            canvas.text(&Text::new(self.0).size(15.0).outline(3.0, Color::BLACK), spot.position);
        }
        Ok(())
    }
}

pub fn spawn(world: &mut World) -> Result {
    // Two cells of 12 by 12 pixels: a ring and a disc.
    let sheet = Image::paint(24, 12, |canvas| {
        canvas.stroke_circle([6.0, 6.0], 4.0, 2.0, Color::WHITE);
        canvas.fill_circle([18.0, 6.0], 5.0, Color::WHITE);
    })?;
    let cell = |index| Sprite::new(sheet.clone()).cell(2, 1, index).size(56.0, 56.0);
    world.spawn((cell(0).tint(Color::GOLD), pos(60.0, 60.0, 0.0)))?;
    world.spawn((cell(1).sampling(Sampling::Nearest), pos(130.0, 60.0, 0.0)))?;

    world.spawn((Shape::circle(26.0).stroke(4.0, Color::AQUA), pos(210.0, 60.0, 0.0)))?;
    world.spawn((
        Shape::polygon([[0.0, -28.0], [28.0, 24.0], [-28.0, 24.0]]).fill(Color::ORCHID),
        pos(280.0, 60.0, 0.0),
    ))?;
    let square = Shape::rect(40.0, 40.0).fill(Color::TOMATO).stroke(2.0, Color::WHITE);
    world
        .spawn((square, pos(355.0, 60.0, 0.0)))?
        .on_tick(|me, dt| me.transform_mut().map(|it| it.rotate_z(dt)));

    world.spawn((
        Text::new("Playhouse").font(Font::parse("bold 40px serif")?),
        pos(640.0, 46.0, 0.0),
    ))?;
    let greetings = Text::new("Olá · Привет · שלום · مرحبا").size(18.0).fill(Color::LIGHT_GRAY);
    world.spawn((greetings, pos(640.0, 88.0, 0.0)))?;
    Ok(())
}

pub fn overlay(world: &World, canvas: &mut Canvas) -> Result {
    canvas.scoped(|canvas| {
        canvas.translate([940.0, 28.0]);
        let plate = [0.0, 0.0, 300.0, 64.0];
        canvas.clip_path(&Path2d::new().rounded_rect(plate, 20.0));
        canvas.fill_rect(
            plate,
            &Gradient::linear([0.0, 0.0], [300.0, 0.0], [Color::INDIGO, Color::CORAL]),
        );
        let wave = Path2d::new().move_to([0.0, 50.0]).cubic_to(
            [110.0, -70.0],
            [190.0, 134.0],
            [300.0, 14.0],
        );
        canvas.stroke_path(&wave, Stroke::new(4.0).round().dashes([10.0, 9.0]), Color::WHITE);
    });

    let (environment, lens) = (world.environment(), world.view().camera.projection);
    let fog = if environment.fog.is_some() { "on" } else { "off" };
    let keys = format!(
        "M mode: {:?}    C camera: {lens:?}    F fog: {fog}    T tone mapping: {:?}    L looks    P particles",
        environment.mode, environment.tone_mapping
    );
    canvas.text(&Text::new(keys).family("monospace"), [640.0, 696.0]);
    Ok(())
}
