//! `scroll`: a sprite that fills a 1920x1080 screen and moves in every frame, under a label.

use playhouse_math::{pos, vec2};
use playhouse_render::{
    BackendChoice, Color, Image, RenderMode, Renderer, Scene, ScreenPass, Sprite, Text, Viewport,
};

use crate::harness::{Outcome, Result, race, time};

struct Scroller {
    renderer: Renderer,
    pass: ScreenPass,
    scene: Scene,
    sprite: Sprite,
    shift: f32,
}

impl Scroller {
    fn new(backend: BackendChoice) -> Result<Self> {
        let picture = Image::paint(1280, 720, |canvas| {
            canvas.fill(Color::SKY_BLUE);
            for index in 0..400 {
                let place = vec2((index * 137 % 1280) as f32, (index * 71 % 720) as f32);
                canvas.fill_circle(place, 24.0, Color::hex(index * 40_503).with_alpha(0.7));
            }
        })?;
        let viewport = Viewport::new(vec2(960.0, 540.0), 1920, 1080);
        let renderer = Renderer::builder().viewport(viewport).backend(backend).build()?;
        let mut pass = ScreenPass::new();
        pass.leave_images_to_backend(renderer.draws_screen_images());
        let sprite = Sprite::new(picture).size(1100.0, 620.0);
        Ok(Self { renderer, pass, scene: Scene::new(), sprite, shift: 0.0 })
    }

    fn frame(&mut self) -> f64 {
        self.shift += 0.7;
        time(|| {
            let mut frame = self.pass.begin(&self.renderer.viewport(), RenderMode::Shaded);
            frame.sprite(&self.sprite, &pos(450.0 + self.shift, 270.0, 0.0));
            frame.text(&Text::new("Score 120").size(20.0), &pos(80.0, 30.0, 0.0));
            let drawn = self.renderer.draw_with_screen(&mut self.scene, frame.finish());
            drawn.and_then(|()| self.renderer.finish()).expect("the back end draws");
        })
    }
}

pub fn run() -> Result {
    let mut cpu = Scroller::new(BackendChoice::Cpu)?;
    let [cpu_ms] = race(41, [&mut || cpu.frame()]);
    let outcome = Outcome::new(cpu_ms);
    #[cfg(feature = "gpu")]
    let outcome = {
        let mut gpu = Scroller::new(BackendChoice::Gpu)?;
        let [gpu_ms] = race(41, [&mut || gpu.frame()]);
        let stats = gpu.pass.stats();
        crate::harness::agree("the pixels to upload", (stats.repainted, stats.rasterized), (0, 0))?;
        let (ours, theirs) = (cpu.renderer.screenshot()?, gpu.renderer.screenshot()?);
        super::frames::look_alike(&ours, &theirs, Default::default())?;
        outcome.note(format!("on the gpu back end {gpu_ms:.1} ms, with no pixels uploaded"))
    };
    Ok(outcome)
}
