//! The tree of objects, and the search in it.

use std::collections::BTreeSet;

use playhouse_components::{Entity, Pinned, World};
use playhouse_ui::{Align, Phrase, Role, Ui};

use super::fields::clipped;

/// The most rows that are listed. A search finds the rest.
const MOST_ROWS: usize = 200;
/// Looking through a large world takes long, so it is done once in this many listings.
const REFRESH: u32 = 60;

#[derive(Default)]
pub(super) struct Tree {
    /// Pinned, so that it is never taken for another object after a rewind.
    pub chosen: Option<Pinned>,
    search: String,
    unfolded: BTreeSet<Entity>,
    /// The roots, or what the search has found.
    found: Vec<Entity>,
    /// How many objects there were then, and the listings until they are looked through again.
    looked: (usize, u32),
}

impl Tree {
    /// Lists the objects, and says whether one was clicked.
    pub fn show(&mut self, ui: &mut Ui, world: &World) -> bool {
        let changed = ui.text_field("Search", &mut self.search).changed();
        let is_small = world.len() <= 10 * MOST_ROWS && world.len() != self.looked.0;
        if changed || is_small || self.looked.1 == 0 {
            self.look(world);
        }
        self.looked.1 -= 1;

        let mut clicked = None;
        let list = ui.scroll(|ui| {
            let mut waiting: Vec<_> =
                self.found.iter().take(MOST_ROWS).rev().map(|&it| (it, 0)).collect();
            for _ in 0..MOST_ROWS {
                let Some((object, depth)) = waiting.pop() else { break };
                if world.is_alive(object) {
                    ui.keyed(object, |ui| {
                        clicked = clicked.or(self.row(ui, world, object, depth).then_some(object))
                    });
                }
                if self.unfolded.contains(&object) {
                    let under: Vec<_> = under(world, object).take(MOST_ROWS).collect();
                    waiting.extend(under.into_iter().rev().map(|it| (it, depth + 1)));
                }
            }
            if !waiting.is_empty() || self.found.len() > MOST_ROWS {
                ui.label("Search to see the rest").skin("muted");
            }
        });
        list.gap(0.0).padding(2.0, 2.0);
        self.chosen = clicked.map(|object| world.pin(object)).or(self.chosen);
        clicked.is_some()
    }

    fn look(&mut self, world: &World) {
        let search = self.search.to_lowercase();
        let words: Vec<_> = search.split_whitespace().collect();
        self.found = world.entities();
        self.found.retain(|&object| {
            if words.is_empty() {
                return crate::objects::lineage(world, object).nth(1).is_none();
            }
            let name = name(world, object).to_lowercase();
            words.iter().all(|word| name.contains(word))
        });
        self.unfolded.retain(|&object| world.is_alive(object));
        self.looked = (world.len(), REFRESH);
    }

    fn row(&mut self, ui: &mut Ui, world: &World, object: Entity, depth: u16) -> bool {
        let mut clicked = false;
        let row = ui.row(|ui| {
            ui.column(|_| {}).width(10.0 * f32::from(depth.min(12)));
            if under(world, object).next().is_some() {
                let sign = if self.unfolded.contains(&object) { "▾" } else { "▸" };
                let fold = ui
                    .widget(Role::Button, format!("Fold {object}"))
                    .skin("entry")
                    .width(16.0)
                    .align(Align::Center);
                if fold.contents(|ui| _ = ui.label(Phrase::literal(sign))).clicked()
                    && !self.unfolded.remove(&object)
                {
                    self.unfolded.insert(object);
                }
            } else {
                ui.column(|_| {}).width(16.0);
            }
            let line = ui
                .button(clipped(name(world, object)))
                .skin("row")
                .justify(Align::Start)
                .padding(4.0, 1.0);
            clicked = line
                .grow()
                .selected(self.chosen.and_then(|it| it.get(world)) == Some(object))
                .clicked();
        });
        row.gap(0.0);
        clicked
    }
}

fn under(world: &World, object: Entity) -> impl Iterator<Item = Entity> {
    world.attachments(object).chain(world.children(object))
}

/// Its handle, components and tags.
fn name(world: &World, object: Entity) -> String {
    let described = world.describe(object);
    described
        .strip_prefix("object ")
        .unwrap_or(&described)
        .replace("Transform, ", "")
        .replace(", Transform", "")
}
