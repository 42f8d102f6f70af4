//! `menu`: 200 widgets at 1920x1080, listed and drawn again unchanged.

use playhouse_math::vec2;
use playhouse_render::{RenderMode, ScreenPass, Viewport};
use playhouse_ui::{Interface, Ui};

use crate::harness::{Outcome, Result, agree, race, time};

const WIDGETS: usize = 200;

struct Menu {
    interface: Interface,
    pass: ScreenPass,
    score: u32,
}

impl Menu {
    fn new() -> Result<Self> {
        let pass = ScreenPass::new();
        let mut interface = Interface::new(pass.fonts().clone());
        interface.set_scale(0.7)?;
        Ok(Self { interface, pass, score: 0 })
    }

    fn frame(&mut self) -> f64 {
        let (size, score) = (vec2(1920.0, 1080.0), self.score);
        time(|| {
            let listed = self.interface.frame(size, 1.0, &[], |ui| widgets(ui, score));
            listed.expect("the size and the length are in range");
            let mut frame = self.pass.begin(&Viewport::unscaled(1920, 1080), RenderMode::Shaded);
            self.interface.draw(&mut frame.canvas(0));
            frame.finish();
        })
    }
}

fn widgets(ui: &mut Ui, score: u32) {
    ui.panel("Everything", |ui| {
        ui.grid(7, |ui| {
            for index in 0..WIDGETS {
                let label = format!("Item {}", if index == 0 { score as usize } else { index });
                match index % 5 {
                    0 => ui.label(label),
                    1 => ui.button(label),
                    2 => ui.toggle(label, &mut true),
                    3 => ui.slider(label, &mut 0.4, 0.0..=1.0, 0.1),
                    _ => ui.choice(label, &mut 1, ["Low", "High"]),
                };
            }
        });
    });
}

pub fn run() -> Result {
    let (mut still, mut counting) = (Menu::new()?, Menu::new()?);
    let mut count = || {
        counting.score += 1;
        counting.frame()
    };
    let [unchanged, one_label] = race(101, [&mut || still.frame(), &mut count]);
    let (drawing, laid_out) = (still.pass.stats(), still.interface.stats().laid_out);
    let work = (laid_out, drawing.shaped, drawing.rasterized, drawing.repainted);
    agree("what an unchanged frame lays out, shapes, rasterises and repaints", work, (0, 0, 0, 0))?;
    let shown = still.interface.visible_text().iter().filter(|it| it.starts_with("Item")).count();
    agree("the widgets in view", shown, WIDGETS)?;
    Ok(Outcome::new(unchanged)
        .note("nothing laid out, shaped, rasterised or repainted")
        .note(format!("one label changing {one_label:.3} ms")))
}
