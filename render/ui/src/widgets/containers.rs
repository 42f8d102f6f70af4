//! Widgets that hold others.

use crate::layout::{Flow, SCROLL_BAR};
use crate::state::Action;
use crate::tree::lineage;
use crate::{Align, Anchor, Phrase, Role, Ui, UiOutcome, Widget};

const MOST_COLUMNS: usize = 1000;

/// Containers.
impl Ui {
    /// Lays widgets out from left to right.
    pub fn row<R: UiOutcome>(&mut self, add: impl FnOnce(&mut Self) -> R) -> Widget<'_> {
        self.column(add).horizontal()
    }

    /// Lays widgets out from top to bottom, all as wide as the widest.
    pub fn column<R: UiOutcome>(&mut self, add: impl FnOnce(&mut Self) -> R) -> Widget<'_> {
        let gap = self.theme.spacing;
        self.part().gap(gap).align(Align::Stretch).contents(add)
    }

    /// Lays widgets out in 1 to 1,000 columns of one width, row by row.
    pub fn grid<R: UiOutcome>(
        &mut self,
        columns: usize,
        add: impl FnOnce(&mut Self) -> R,
    ) -> Widget<'_> {
        self.column(add).columns(columns)
    }

    /// Empty room, which pushes apart what is on either side of it.
    pub fn spacer(&mut self) -> Widget<'_> {
        self.part().grow()
    }

    /// A column on a plate, under a title unless that is empty.
    pub fn panel<R: UiOutcome>(
        &mut self,
        title: impl Into<Phrase>,
        add: impl FnOnce(&mut Self) -> R,
    ) -> Widget<'_> {
        self.plate(Role::Panel, &title.into(), add)
    }

    /// A panel in front of all else. While it is there it takes all input, and the focus stays in it.
    pub fn dialog<R: UiOutcome>(
        &mut self,
        title: impl Into<Phrase>,
        add: impl FnOnce(&mut Self) -> R,
    ) -> Widget<'_> {
        self.plate(Role::Dialog, &title.into(), add).anchor(Anchor::Center)
    }

    /// A column that scrolls when it has too little room: by the wheel, its bar, a finger or the focus.
    pub fn scroll<R: UiOutcome>(&mut self, add: impl FnOnce(&mut Self) -> R) -> Widget<'_> {
        let gap = self.theme.spacing;
        // The padding leaves room for the bar, and for the focus's ring.
        let area =
            self.widget(Role::ScrollArea, Phrase::literal("")).padding(SCROLL_BAR + 2.0, 4.0);
        let mut area = area.gap(gap).align(Align::Stretch).contents(add);
        area.node().style.scrolls = true;
        let nodes = &mut area.ui.nodes;
        for at in lineage(nodes, area.at).collect::<Vec<_>>() {
            nodes[at].style.gives_way = true;
        }
        area
    }

    /// A row of tabs, of which the one at `chosen` is open. Show its page after it.
    pub fn tabs(
        &mut self,
        chosen: &mut usize,
        labels: impl IntoIterator<Item: Into<Phrase>>,
    ) -> Widget<'_> {
        let labels: Vec<Phrase> = labels.into_iter().map(Into::into).collect();
        let height = self.theme.control_height - 6.0;
        let mut bar = self.part().skin("tabs").horizontal().padding(3.0, 3.0).gap(3.0);
        bar.node().senses.tab = true;
        let step = |action: &Action| if let &Action::Tab(by) = action { by.into() } else { 0 };
        let steps = bar.actions().map(step).sum();
        let mut now = bar.step_among(*chosen, labels.len(), steps);
        let mut tabs = Vec::new();
        let mut bar = bar.contents(|ui| {
            for (index, label) in labels.iter().enumerate() {
                let mut tab = ui.captioned(Role::Tab, label).skin("tab").grow();
                tab.node().style.min_height = height;
                now = if tab.clicked() { index } else { now };
                tabs.push(tab.at);
            }
        });
        if let Some(&open) = tabs.get(now) {
            bar.ui.nodes[open].selected = true;
        }
        bar.assign(chosen, now);
        bar
    }

    fn plate<R: UiOutcome>(
        &mut self,
        role: Role,
        title: &Phrase,
        add: impl FnOnce(&mut Self) -> R,
    ) -> Widget<'_> {
        let (gap, padding) = (self.theme.spacing, self.theme.padding);
        let font = self.theme.heading_font.clone();
        let (plate, title) = self.labelled(role, title);
        plate.skin("panel").padding(padding, padding).gap(gap).align(Align::Stretch).contents(
            |ui| {
                if !title.is_empty() {
                    ui.text(title).font(font).padding(0.0, gap / 2.0);
                }
                add(ui)
            },
        )
    }
}

impl Widget<'_> {
    pub(super) fn columns(mut self, columns: usize) -> Self {
        if !(1..=MOST_COLUMNS).contains(&columns) {
            self.warn(format_args!("its grid has {columns} columns; use 1 to {MOST_COLUMNS}"));
        }
        self.node().style.flow = Flow::Grid(columns.clamp(1, MOST_COLUMNS) as u16);
        self
    }

    /// The choice that is `steps` on from `chosen`, going round. With no steps it is left as it is.
    pub(super) fn step_among(&mut self, chosen: usize, count: usize, steps: i32) -> usize {
        if chosen >= count {
            self.warn(format_args!("choice {chosen} is not among its {count}; count from 0"));
        }
        if steps == 0 || count == 0 {
            return chosen;
        }
        (chosen.min(count - 1) as i64 + i64::from(steps)).rem_euclid(count as i64) as usize
    }
}
