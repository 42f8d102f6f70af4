//! What one frame is of, when a picture is made of several.

use playhouse_math::Vec2;

use crate::backend::Portion;
use crate::{Pane, PixelRect, Viewport};

#[derive(Clone, Copy, Debug)]
pub(super) struct Shot {
    pub portion: Portion,
    /// The size of what is drawn into, and the part of that which the camera fills.
    pub size: [u32; 2],
    pub field: PixelRect,
    /// The field's size in logical units.
    pub logical_size: Vec2,
    pub mask: u32,
    /// Whether it leaves out screen effects and the fade.
    pub is_bare: bool,
}

impl Shot {
    pub fn whole(viewport: &Viewport) -> Self {
        Self {
            portion: Portion::Whole,
            size: [viewport.width(), viewport.height()],
            field: viewport.field(),
            logical_size: viewport.logical_size(),
            mask: 1,
            is_bare: false,
        }
    }

    /// The first pane is drawn in place, and each other one apart. Panes that meet share an edge.
    pub fn of_pane(self, pane: &Pane, is_first: bool) -> Self {
        let area = pane.area(Vec2::new(self.field.width as f32, self.field.height as f32));
        let pixel = |at: f32| (at + 0.5) as u32;
        let ([x, y], end) = ([area.x, area.y].map(pixel), area.max());
        let [width, height] =
            [pixel(end.x).min(self.field.width), pixel(end.y).min(self.field.height)];
        let size @ [width, height] = [width.saturating_sub(x), height.saturating_sub(y)];
        let place = PixelRect::new(self.field.x + x, self.field.y + y, width, height);
        let logical_size = pane.area(self.logical_size).size();
        let first = Self {
            portion: Portion::First,
            field: place,
            logical_size,
            mask: pane.mask,
            is_bare: true,
            ..self
        };
        if is_first {
            return first;
        }
        let portion = Portion::Next { place, see_through: pane.see_through };
        Self { portion, size, field: PixelRect::new(0, 0, width, height), ..first }
    }

    pub fn is_see_through(&self) -> bool {
        matches!(self.portion, Portion::Next { see_through: true, .. })
    }
}

impl Default for Shot {
    fn default() -> Self {
        Self::whole(&Viewport::unscaled(1, 1))
    }
}
