//! Where a keypad's keys are on the screen.

use playhouse_math::{Rect, Vec2, vec2};

/// The side of a key, and the distance from one to the next.
const KEY: (f32, f32) = (52.0, 58.0);
const MARGIN: f32 = 16.0;
const DISPLAY_HEIGHT: f32 = 46.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::interact) enum Button {
    Character(char),
    Clear,
    Close,
}

pub(in crate::interact) struct Layout {
    pub buttons: Vec<Button>,
    pub(super) columns: usize,
    pub panel: Rect,
    /// How much smaller than usual it is, to fit its area.
    pub scale: f32,
}

impl Layout {
    /// A telephone's keys for a code of digits. Another code gets the whole alphabet too, so that
    /// the keys do not give it away.
    pub fn new(code: &str, area: Rect) -> Self {
        let (keys, columns): (Vec<char>, _) = if code.chars().all(|it| it.is_ascii_digit()) {
            (('1'..='9').chain(['0']).collect(), 3)
        } else {
            let is_lower = code.chars().any(|it| it.is_ascii_lowercase());
            let mut keys: Vec<_> =
                ('0'..='9').chain(if is_lower { 'a'..='z' } else { 'A'..='Z' }).collect();
            let mut others: Vec<_> = code.chars().filter(|it| !keys.contains(it)).collect();
            others.sort_unstable();
            others.dedup();
            keys.extend(others);
            (keys, 10)
        };
        let mut buttons: Vec<_> = keys.into_iter().map(Button::Character).collect();
        buttons.insert(buttons.len() - usize::from(columns == 3), Button::Clear);
        buttons.push(Button::Close);

        let cells = vec2(columns as f32, buttons.len().div_ceil(columns) as f32);
        let size = (cells * KEY.1).add_scalar(KEY.0 - KEY.1 + 2.0 * MARGIN)
            + vec2(0.0, DISPLAY_HEIGHT + MARGIN);
        let scale = (area.width / size.x).min(0.7 * area.height / size.y).min(1.0);
        let size = size * scale;
        let corner = vec2(area.x + area.width / 2.0, area.y + 0.38 * area.height) - size / 2.0;
        Self { buttons, columns, panel: Rect::new(corner.x, corner.y, size.x, size.y), scale }
    }

    fn inside(&self, corner: Vec2, size: Vec2) -> Rect {
        let (corner, size) = (corner.add_scalar(MARGIN) * self.scale, size * self.scale);
        Rect::new(self.panel.x + corner.x, self.panel.y + corner.y, size.x, size.y)
    }

    pub fn display(&self) -> Rect {
        self.inside(
            Vec2::zeros(),
            vec2(self.panel.width / self.scale - 2.0 * MARGIN, DISPLAY_HEIGHT),
        )
    }

    pub fn place_of(&self, index: usize) -> Rect {
        let cell = vec2((index % self.columns) as f32, (index / self.columns) as f32);
        self.inside(cell * KEY.1 + vec2(0.0, DISPLAY_HEIGHT + MARGIN), Vec2::repeat(KEY.0))
    }

    pub(super) fn index_at(&self, point: Vec2) -> Option<usize> {
        (0..self.buttons.len()).find(|&index| self.place_of(index).contains(point))
    }

    /// The key that a step to the right and down leads to. At an edge it stays.
    pub(super) fn step(&self, from: usize, (right, down): (isize, isize)) -> usize {
        let (last, columns) = (self.buttons.len() - 1, self.columns);
        let column = (from % columns).saturating_add_signed(right).min(columns - 1);
        let row = (from / columns).saturating_add_signed(down).min(last / columns);
        (row * columns + column).min(last)
    }
}
