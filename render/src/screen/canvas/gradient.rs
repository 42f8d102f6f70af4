//! Colours that change from place to place.

use std::f32::consts::TAU;

use playhouse_math::{Vec2, float};

use crate::Color;
use crate::color::unit;
use crate::screen::raster::Fingerprint;

const SHADES: i32 = 512;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Linear { to: Vec2 },
    Radial { radius: f32 },
    Conic { start: f32 },
}

/// A paint that passes through several colours.
///
/// They mix in premultiplied sRGB, as in CSS, so a fade to [`Color::TRANSPARENT`] does not darken.
///
/// ```
/// use playhouse_render::{Color, Gradient, Image};
///
/// let heat = Gradient::linear([0.0, 0.0], [101.0, 0.0], [Color::RED, Color::LIME]);
/// let bar = Image::paint(101, 8, |canvas| canvas.fill(&heat.stop(0.5, Color::YELLOW)))?;
/// assert_eq!(bar.pixel(50, 0), Some(Color::YELLOW));
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Gradient {
    origin: Vec2,
    form: Form,
    /// In order of position.
    stops: Vec<(f32, Color)>,
    repeating: bool,
}

impl Gradient {
    /// Colours spread evenly along the line from `from` to `to`.
    pub fn linear(
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
        colors: impl IntoIterator<Item = Color>,
    ) -> Self {
        Self::new(from.into(), Form::Linear { to: to.into() }, colors)
    }

    /// Colours spread evenly from `center` out to `radius`.
    pub fn radial(
        center: impl Into<Vec2>,
        radius: f32,
        colors: impl IntoIterator<Item = Color>,
    ) -> Self {
        Self::new(center.into(), Form::Radial { radius }, colors)
    }

    /// Colours spread evenly clockwise round `center`, from `start` radians past the x axis.
    pub fn conic(
        center: impl Into<Vec2>,
        start: f32,
        colors: impl IntoIterator<Item = Color>,
    ) -> Self {
        Self::new(center.into(), Form::Conic { start }, colors)
    }

    fn new(origin: Vec2, form: Form, colors: impl IntoIterator<Item = Color>) -> Self {
        let mut stops: Vec<_> = colors.into_iter().map(|color| (0.0, color)).collect();
        let last = (stops.len().max(2) - 1) as f32;
        stops.iter_mut().enumerate().for_each(|(index, stop)| stop.0 = index as f32 / last);
        Self { origin, form, stops, repeating: false }
    }

    /// Adds a colour at a position from 0 to 1. Two at one position make a hard edge.
    #[must_use]
    pub fn stop(mut self, position: f32, color: Color) -> Self {
        let position = unit(position);
        self.stops.insert(self.stops.partition_point(|stop| stop.0 <= position), (position, color));
        self
    }

    /// Repeats the colours beyond both ends, where the first and last would otherwise go on.
    #[must_use]
    pub fn repeating(self) -> Self {
        Self { repeating: true, ..self }
    }

    fn numbers(&self) -> [f32; 5] {
        let (kind, a, b) = match self.form {
            Form::Linear { to } => (0.0, to.x, to.y),
            Form::Radial { radius } => (1.0, radius, 0.0),
            Form::Conic { start } => (2.0, start, 0.0),
        };
        [kind, a, b, self.origin.x, self.origin.y]
    }

    pub(super) fn fingerprint(&self) -> Fingerprint {
        let start = Fingerprint::of(b'G').pair(self.repeating.into(), self.stops.len() as i32);
        self.stops.iter().fold(start.floats(&self.numbers()), |hash, (position, color)| {
            hash.floats(&[*position, color.r, color.g, color.b, color.a])
        })
    }

    /// A function from a point to its premultiplied colour.
    pub(super) fn shader(&self) -> Option<impl Fn(Vec2) -> u32> {
        if self.stops.is_empty() || !self.numbers().iter().all(|number| number.is_finite()) {
            return None;
        }
        // The first shade is for all that lies before the start.
        let shades: Vec<u32> =
            (-1..=SHADES).map(|index| self.shade(index as f32 / SHADES as f32)).collect();
        Some(move |point: Vec2| {
            let offset = point - self.origin;
            let t = match self.form {
                Form::Linear { to } => {
                    offset.dot(&(to - self.origin)) / (to - self.origin).norm_squared()
                }
                Form::Radial { radius } => offset.norm() / radius,
                Form::Conic { start } => {
                    ((float::atan2(offset.y, offset.x) - start) / TAU).rem_euclid(1.0)
                }
            };
            let t = if self.repeating { t.rem_euclid(1.0) } else { t };
            if t < 0.0 { shades[0] } else { shades[(unit(t) * SHADES as f32 + 1.5) as usize] }
        })
    }

    fn shade(&self, t: f32) -> u32 {
        let next = self.stops.partition_point(|stop| stop.0 <= t);
        let (from, to) =
            (self.stops[next.saturating_sub(1)], self.stops[next.min(self.stops.len() - 1)]);
        let premultiplied = |color: Color| {
            let [r, g, b, a] = color.to_array().map(unit);
            Color::rgba(r * a, g * a, b * a, a)
        };
        let share = unit((t - from.0) / (to.0 - from.0));
        u32::from_ne_bytes(premultiplied(from.1).lerp(premultiplied(to.1), share).to_rgba8())
    }
}
