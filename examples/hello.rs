//! A lit, spinning cube.

use playhouse::prelude::*;

fn stage(world: &mut World) -> Result {
    world.spawn(Light::hemisphere())?;
    world.spawn((Light::directional().intensity(2.5), pos(3.0, 5.0, 4.0).looking_at(ORIGIN)))?;
    world.spawn((Camera::default(), pos(0.0, 2.0, 4.0).looking_at(ORIGIN)))?;
    world.spawn((Text::new("Hello, Playhouse").size(32.0), pos(480.0, 60.0, 0.0)))?;
    world.spawn(Mesh::cube(1.5).color(Color::CRIMSON))?.on_tick(|me, dt| {
        me.transform_mut()?.rotate_y(dt);
        Ok(())
    });
    Ok(())
}

fn main() -> Result {
    let game = Engine::builder().background(Color::MIDNIGHT_BLUE).level("stage", stage);
    game.run_or_screenshot("hello.png")
}
