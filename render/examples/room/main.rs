//! Draws a furnished room with this crate alone, and writes it as `room.png`.
//!
//! Set `PLAYHOUSE_BACKEND` to `gpu` or `cpu` to choose what draws it.

mod furnish;

use playhouse_math::{pos, vec3};
use playhouse_render::{Camera, RenderError, Renderer};

fn main() -> Result<(), RenderError> {
    let mut scene = furnish::room()?;
    let eye = pos(2.6, 1.6, 2.6).looking_at(vec3(-1.0, 1.0, -1.5));
    scene.set_camera(Camera::perspective(60.0), &eye);

    let mut renderer = Renderer::new(1280, 720)?;
    renderer.draw(&mut scene)?;
    renderer.screenshot()?.save_png("room.png")?;
    println!(
        "wrote room.png with the {} back end: {:?}",
        renderer.backend_name(),
        renderer.stats()
    );
    Ok(())
}
