//! Choosing a number.

use std::ops::RangeInclusive;

use playhouse_math::{Rect, vec2};

use super::display::track;
use crate::{Align, Phrase, Role, Ui, Widget};

const KNOB: f32 = 9.0;

/// Sliders.
impl Ui {
    /// A slider that moves `value` within `range`, by multiples of `step` from its start. A range of
    /// 0 to 1 is shown as a percentage.
    pub fn slider(
        &mut self,
        label: impl Into<Phrase>,
        value: &mut f32,
        range: RangeInclusive<f32>,
        step: f32,
    ) -> Widget<'_> {
        let (width, gap) = (self.theme.control_width, self.theme.spacing);
        let mut row = self.setting(Role::Slider, &label.into());
        let (low, high) = range.into_inner();
        let scale = Scale { low: low.into(), high: high.into(), step: step.into() };
        if !(low < high && step > 0.0 && [low, high, step].iter().all(|it| it.is_finite())) {
            row.warn(format_args!(
                "it goes from {low} to {high} by {step}; give a finite range that rises, and a step above 0"
            ));
            return row.enabled(false);
        }
        let steps = row.nudged();
        let before = if value.is_nan() { low } else { value.clamp(low, high) };
        let mut now =
            (steps != 0).then(|| scale.snap(f64::from(before) + f64::from(steps) * scale.step));
        let (mut shown, groove_width) = (String::new(), (width - 56.0).max(4.0 * KNOB));
        let mut row = row.contents(|ui| {
            let control = ui.part().horizontal().gap(gap).width(groove_width + 56.0);
            control.contents(|ui| {
                let mut groove = ui.part().size(groove_width, 28.0);
                if let Some(at) = groove.dragged() {
                    let share = (at.x * groove_width - KNOB) / (groove_width - 2.0 * KNOB);
                    now = Some(scale.snap(scale.low + f64::from(share) * (scale.high - scale.low)));
                }
                let share = scale.share(now.unwrap_or(before));
                groove.paint(move |canvas, look| {
                    let (left, middle) = (look.rect.x + KNOB, look.rect.center().y);
                    let rail = Rect::new(left, middle - 3.0, look.rect.width - 2.0 * KNOB, 6.0);
                    track(canvas, look, rail, share);
                    canvas.fill_circle(
                        vec2(left + rail.width * share, middle),
                        KNOB,
                        look.theme.colors.text,
                    );
                });
                shown = scale.write(now.unwrap_or(before));
                let spans = ui.spans(&shown);
                ui.text(spans).skin("muted").grow().align(Align::End);
            });
        });
        now.into_iter().for_each(|now| row.assign(value, now));
        row.value(shown)
    }
}

struct Scale {
    low: f64,
    high: f64,
    step: f64,
}

impl Scale {
    /// The nearest step or end, as the number that its written form reads as.
    fn snap(&self, value: f64) -> f32 {
        let stepped = self.low + ((value - self.low) / self.step).round() * self.step;
        let nearest = if self.high - value < (value - stepped).abs() { self.high } else { stepped };
        let written = format!("{nearest:.*}", self.decimals().max(decimals(self.high)));
        written.parse().unwrap_or(nearest as f32).clamp(self.low as f32, self.high as f32) + 0.0
    }

    fn share(&self, value: f32) -> f32 {
        ((f64::from(value) - self.low) / (self.high - self.low)) as f32
    }

    fn decimals(&self) -> usize {
        decimals(self.step).max(decimals(self.low))
    }

    fn write(&self, value: f32) -> String {
        match (self.low, self.high) == (0.0, 1.0) {
            true => format!("{:.*}%", self.decimals().saturating_sub(2), value * 100.0),
            false => format!("{value:.*}", self.decimals().min(4)),
        }
    }
}

/// How many digits follow the point, when the number is written as the `f32` that it came from.
fn decimals(number: f64) -> usize {
    (number as f32).to_string().split_once('.').map_or(0, |(_, digits)| digits.len())
}
