//! `hud`: 100 labels and 100 sprites at 1280x720, drawn again unchanged.

use playhouse_math::{pos, vec2};
use playhouse_render::{Color, Image, RenderMode, ScreenPass, Sprite, Text, Viewport};

use crate::harness::{Outcome, Result, agree, race, time};

const PAIRS: usize = 100;

#[derive(Clone)]
struct Hud {
    labels: Vec<Text>,
    icon: Sprite,
    shift: f32,
}

impl Hud {
    fn new(pairs: usize) -> Result<Self> {
        let coin =
            Image::paint(32, 32, |canvas| canvas.fill_circle([16.0, 16.0], 15.0, Color::GOLD))?;
        let labels = (0..pairs).map(|index| Text::new(format!("Item {index}")).size(8.0)).collect();
        Ok(Self { labels, icon: Sprite::new(coin).size(12.0, 12.0), shift: 0.0 })
    }

    fn draw(&self, pass: &mut ScreenPass) {
        let viewport = Viewport::new(vec2(640.0, 360.0), 1280, 720);
        let mut frame = pass.begin(&viewport, RenderMode::Shaded);
        for (index, label) in self.labels.iter().enumerate() {
            let x = 25.0 + (index % 10) as f32 * 62.0 + self.shift;
            let y = 15.0 + (index / 10) as f32 * 3300.0 / self.labels.len() as f32;
            frame.text(label, &pos(x, y, 0.0));
            frame.sprite(&self.icon, &pos(x + 26.0, y, 0.0));
        }
        frame.finish();
    }
}

pub fn run() -> Result {
    let (still, tenfold) = (Hud::new(PAIRS)?, Hud::new(PAIRS * 10)?);
    let (mut counting, mut sliding, mut score) = (still.clone(), still.clone(), 0);
    let [mut a, mut b, mut c, mut d] = std::array::from_fn(|_| ScreenPass::new());
    let [unchanged, unchanged_tenfold, one_label, all_moving, first] = race(
        101,
        [
            &mut || time(|| still.draw(&mut a)),
            &mut || time(|| tenfold.draw(&mut b)),
            &mut || {
                score += 1;
                counting.labels[0].text = format!("Score {score}");
                time(|| counting.draw(&mut c))
            },
            &mut || {
                sliding.shift = (sliding.shift + 0.5) % 10.0;
                time(|| sliding.draw(&mut d))
            },
            &mut || time(|| still.draw(&mut ScreenPass::new())),
        ],
    );

    let stats = a.stats();
    let work = (stats.drawn, stats.shaped, stats.rasterized, stats.repainted);
    agree(
        "what an unchanged frame draws, shapes, rasterises and repaints",
        work,
        (2 * PAIRS, 0, 0, 0),
    )?;
    for (hud, cached) in [(&still, &a), (&counting, &c), (&sliding, &d)] {
        let mut fresh = ScreenPass::new();
        hud.draw(&mut fresh);
        agree("the picture", cached.layer().to_image(), fresh.layer().to_image())?;
    }
    Ok(Outcome::new(unchanged)
        .growth(unchanged_tenfold)
        .note("nothing shaped, rasterised or repainted")
        .note(format!("one label changing {one_label:.4} ms"))
        .note(format!("everything moving {all_moving:.4} ms"))
        .note(format!("a first frame {first:.4} ms")))
}
