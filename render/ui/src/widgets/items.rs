//! An inventory's squares.

use playhouse_render::Image;

use crate::tree::Content;
use crate::{Align, Dragged, Phrase, Role, Ui};

const SIDE: f32 = 56.0;
const GAP: f32 = 4.0;

/// What is in one square of an [item grid](Ui::item_grid).
#[derive(Clone, Debug)]
pub struct GridItem {
    name: Phrase,
    icon: Option<Image>,
    count: u32,
}

impl GridItem {
    /// One of a thing. With no icon, its name is shown.
    pub fn new(name: impl Into<Phrase>) -> Self {
        Self { name: name.into(), icon: None, count: 1 }
    }

    /// Gives it a picture.
    #[must_use]
    pub fn icon(self, icon: &Image) -> Self {
        Self { icon: Some(icon.clone()), ..self }
    }

    /// Says how many there are.
    #[must_use]
    pub fn count(self, count: u32) -> Self {
        Self { count, ..self }
    }
}

/// What the player did in an [item grid](Ui::item_grid). The game moves the items.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ItemMove {
    /// The item in this square was clicked, or picked up and put back.
    Used(usize),
    /// An item of this grid or another was dropped on the square `to`.
    #[non_exhaustive]
    Dropped {
        /// Its grid's name and its square.
        from: Dragged,
        /// The square of this grid.
        to: usize,
    },
}

/// Item grids.
impl Ui {
    /// Squares that items are dragged between, within a grid or from one to another. With keys, Accept
    /// picks one up and puts it down. Tests find an empty square as `"{name} {index}"`.
    pub fn item_grid(
        &mut self,
        name: &str,
        columns: usize,
        items: impl IntoIterator<Item = Option<GridItem>>,
    ) -> Option<ItemMove> {
        let mut done = None;
        let grid = self.widget(Role::Panel, Phrase::literal(name)).gap(GAP).columns(columns);
        let grid = grid.width(columns.min(1000) as f32 * (SIDE + GAP) - GAP);
        grid.contents(|ui| {
            for (index, item) in items.into_iter().enumerate() {
                // Its id comes from its place, so that the focus stays there when items move.
                let slot = ui.widget(Role::Slot, format!("{name} {index}")).skin("slot");
                let mut slot = slot.size(SIDE, SIDE).padding(4.0, 4.0).justify(Align::Center);
                if let Some(from) = slot.dropped() {
                    done = Some(ItemMove::Dropped { from, to: index });
                }
                let Some(GridItem { name: title, icon, count }) = item else { continue };
                if slot.clicked() {
                    done = Some(ItemMove::Used(index));
                }
                let spans = slot.ui.spans(title.clone());
                slot.node().label = crate::phrase::plain_text(&spans);
                let small = slot.ui.theme.font.clone().size(11.0);
                let slot = slot.value(count).tooltip(title).draggable(Dragged::new(name, index));
                let mut slot = slot.align(Align::Stretch).contents(|ui| {
                    match icon {
                        Some(_) => _ = ui.spacer(),
                        None => _ = ui.text(spans).font(small.clone()).align(Align::Center),
                    }
                    if count != 1 {
                        let count = ui.spans(count.to_string());
                        ui.text(count).font(small.size(12.0).bold()).align(Align::End);
                    }
                });
                slot.node().content = icon.map_or(Content::None, Content::Image);
            }
        });
        done
    }
}
