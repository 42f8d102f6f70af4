//! A fade of the screen that runs by itself.

use playhouse_components::{Result, World};
use playhouse_kernel::KernelExt;
use playhouse_render::Color;
use serde::{Deserialize, Serialize};

/// It is there only while it covers something, or is on its way.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct ScreenFade {
    from: Color,
    to: Color,
    seconds: f32,
    elapsed: f32,
}

impl ScreenFade {
    pub fn is_moving(&self) -> bool {
        self.elapsed < self.seconds
    }

    pub fn color(&self) -> Color {
        if self.is_moving() {
            self.from.lerp(self.to, self.elapsed / self.seconds)
        } else {
            self.to
        }
    }
}

/// Sets off towards a colour, or towards none.
pub(super) fn start(world: &mut World, to: Option<Color>, seconds: f32) -> Result {
    if !(seconds.is_finite() && seconds >= 0.0) {
        return Err(format!("a fade of the screen takes {seconds} seconds; give 0 or more").into());
    }
    if to.is_some_and(|color| !color.to_array().iter().all(|channel| channel.is_finite())) {
        return Err("the colour that the screen fades to is not finite; give a real one".into());
    }
    let now = world.try_resource::<ScreenFade>().map(ScreenFade::color).filter(|now| now.a > 0.0);
    // Where one end is clear it has the other's colour, so that only the alpha changes.
    if let Some(clear) = now.or(to).map(|color| color.with_alpha(0.0)) {
        let (from, to) = (now.unwrap_or(clear), to.unwrap_or(clear));
        world.insert_resource(ScreenFade { from, to, seconds, elapsed: 0.0 });
    } else {
        world.remove_resource::<ScreenFade>();
    }
    Ok(())
}

pub(super) fn advance(world: &mut World, _: f32) -> Result {
    let dt = world.time().unscaled_dt();
    match world.try_resource::<ScreenFade>() {
        Some(fade) if fade.is_moving() => world.resource_mut::<ScreenFade>()?.elapsed += dt,
        Some(fade) if fade.to.a <= 0.0 => drop(world.remove_resource::<ScreenFade>()),
        _ => {}
    }
    Ok(())
}
