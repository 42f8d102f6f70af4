//! Stock panels, and widgets that follow objects.

use playhouse_components::{Entity, Result, World};
use playhouse_interactables::{
    ContainerSpec, Interactables, ItemStack, MemberHandle, MemberKey, Refusal,
};
use playhouse_math::Vec3;
use playhouse_ui::{Align, Anchor, GridItem, ItemMove, Phrase, Ui, UiOutcome};

use super::texts;
use crate::interact::{Icons, UseExt};
use crate::{GameExt, Interactor, Inventory};

const COLUMNS: usize = 5;
/// The names of the two grids, as a test finds their empty squares: `"inventory 3"`.
const BAG: &str = "inventory";
const BOX: &str = "container";

/// What the player did with a stock panel in this frame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use = "a panel stays until the game stops showing it"]
pub enum Reply {
    /// Nothing that the game need act on.
    Open,
    /// They closed it.
    Closed,
    /// They used the item with this id.
    Item(String),
    /// They gave the answer at this place in the list.
    Choice(usize),
}

/// Ready-made widgets on a [`Ui`]. The panels are dialogs; show one for as long as it should be open.
pub trait UiPanels: sealed::Sealed {
    /// Widgets that stand on the point `offset` from an object, while it is alive and in view.
    fn over<R: UiOutcome>(
        &mut self,
        world: &World,
        object: Entity,
        offset: Vec3,
        add: impl FnOnce(&mut Ui) -> R,
    );

    /// What an object's [`Inventory`] holds. The player can reorder it, and use an item.
    ///
    /// # Errors
    /// If `holder` has no inventory, or an icon cannot be loaded.
    fn inventory(&mut self, world: &mut World, holder: Entity) -> Result<Reply>;

    /// A container beside an inventory. Items that are clicked or dragged go from one to the other,
    /// under the rules that hold for taking and putting them by hand.
    ///
    /// # Errors
    /// If there is no such container, or `holder` lacks an [`Inventory`] or an [`Interactor`].
    fn container(
        &mut self,
        world: &mut World,
        holder: Entity,
        container: impl MemberKey<ContainerSpec>,
    ) -> Result<Reply>;

    /// A page to read.
    fn note(&mut self, title: impl Into<Phrase>, text: impl Into<Phrase>) -> Reply;

    /// What someone says, and the answers to choose from. With none, the player can only go on, which
    /// is [`Reply::Closed`].
    fn dialogue(
        &mut self,
        speaker: impl Into<Phrase>,
        text: impl Into<Phrase>,
        answers: &[&str],
    ) -> Reply;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::Ui {}
}

impl UiPanels for Ui {
    fn over<R: UiOutcome>(
        &mut self,
        world: &World,
        object: Entity,
        offset: Vec3,
        add: impl FnOnce(&mut Ui) -> R,
    ) {
        let place = world.world_transform(object).ok().filter(|_| world.is_shown(object));
        let spot = place.map(|place| world.view().world_to_logical(place.position + offset));
        if let Some(spot) = spot.filter(|spot| spot.visible) {
            self.keyed(object, |ui| {
                ui.column(add)
                    .align(Align::Center)
                    .at(spot.position, Anchor::Bottom)
                    .pointer_only();
            });
        }
    }

    fn inventory(&mut self, world: &mut World, holder: Entity) -> Result<Reply> {
        let (items, mut moved) = (bag(world, holder)?, None);
        let reply =
            closable(self, "ui.inventory".into(), |ui| moved = grid(ui, BAG, items), |_| {});
        let stacks = world.get::<Inventory>(holder)?.stacks();
        match moved {
            Some(ItemMove::Used(at)) if at < stacks.len() => {
                Ok(Reply::Item(stacks[at].item.clone()))
            }
            Some(ItemMove::Dropped { from, to, .. }) if from.source == BAG => {
                reorder(world, holder, from.index, to).map(|()| reply)
            }
            _ => Ok(reply),
        }
    }

    fn container(
        &mut self,
        world: &mut World,
        holder: Entity,
        container: impl MemberKey<ContainerSpec>,
    ) -> Result<Reply> {
        let sim = world.resource::<Interactables>()?;
        let container = sim.find(container)?;
        let title = sim.type_text(sim.object(container.object())?.spec().type_name.as_str());
        let is_open = sim.is_accessible(container)?;
        let stacks = if is_open { sim.contents(container)?.to_vec() } else { Vec::new() };
        let inside =
            stacks.iter().map(|it| it.as_ref().map(|stack| item(world, stack)).transpose());
        let (inside, carried) = (inside.collect::<Result<Vec<_>>>()?, bag(world, holder)?);
        let message = world.get::<Interactor>(holder)?.message().unwrap_or_default().to_owned();

        let (mut in_box, mut in_bag, mut all) = (None, None, false);
        let grids = |ui: &mut Ui| {
            let both = ui.row(|ui| {
                ui.column(|ui| {
                    ui.label("ui.contents").skin("muted").padding(12.0, 0.0);
                    in_box = grid(ui, BOX, inside);
                });
                ui.column(|ui| {
                    ui.label("ui.inventory").skin("muted").padding(12.0, 0.0);
                    in_bag = grid(ui, BAG, carried);
                });
            });
            both.align(Align::Start);
        };
        let reply = closable(self, texts::as_words(&title).into(), grids, |ui| {
            ui.label(message).skin("accent").grow();
            all = ui.button("ui.take_all").enabled(stacks.iter().any(Option::is_some)).clicked();
        });

        let filled = (0..stacks.len()).filter(|&slot| stacks[slot].is_some());
        match (in_box, in_bag) {
            _ if all => {
                filled.into_iter().try_for_each(|slot| take(world, holder, container, slot))?
            }
            (Some(ItemMove::Used(slot)), _) => take(world, holder, container, slot)?,
            (_, Some(ItemMove::Used(at))) if is_open => put(world, holder, container, at)?,
            (Some(ItemMove::Dropped { from, .. }), _) if from.source == BAG => {
                put(world, holder, container, from.index)?
            }
            (_, Some(ItemMove::Dropped { from, .. })) if from.source == BOX => {
                take(world, holder, container, from.index)?
            }
            (_, Some(ItemMove::Dropped { from, to, .. })) => {
                reorder(world, holder, from.index, to)?
            }
            _ => {}
        }
        Ok(reply)
    }

    fn note(&mut self, title: impl Into<Phrase>, text: impl Into<Phrase>) -> Reply {
        let font = self.theme().font.clone().family("serif").size(self.theme().font.size * 1.15);
        let page = |ui: &mut Ui| {
            let page = ui.scroll(|ui| _ = ui.label(text).font(font)).skin("paper");
            page.padding(24.0, 20.0).width(480.0);
        };
        closable(self, title.into(), page, |_| {})
    }

    fn dialogue(
        &mut self,
        speaker: impl Into<Phrase>,
        text: impl Into<Phrase>,
        answers: &[&str],
    ) -> Reply {
        let (mut reply, text, speaker) = (Reply::Open, text.into(), speaker.into());
        let (font, padding) = (self.theme().font.clone().bold(), self.theme().padding);
        // It has no skin of its own, so that whoever speaks is not dimmed.
        let dialog =
            self.widget(playhouse_ui::Role::Dialog, speaker.clone()).anchor(Anchor::Bottom);
        dialog.width(640.0).align(Align::Stretch).contents(|ui| {
            let plate = ui.column(|ui| {
                ui.label(speaker).skin("accent").font(font);
                ui.label(text);
                let list = ui.scroll(|ui| {
                    for (at, &answer) in answers.iter().enumerate() {
                        if ui.button(answer).justify(Align::Start).clicked() {
                            reply = Reply::Choice(at);
                        }
                    }
                    if answers.is_empty()
                        && ui.button("ui.continue").skin("entry").justify(Align::End).clicked()
                    {
                        reply = Reply::Closed;
                    }
                });
                list.gap(4.0).padding(4.0, 4.0);
            });
            plate.skin("panel").padding(padding, padding * 0.75);
        });
        reply
    }
}

/// A dialog that Back or its button closes. `buttons` adds to that button's row.
fn closable(
    ui: &mut Ui,
    title: Phrase,
    body: impl FnOnce(&mut Ui),
    buttons: impl FnOnce(&mut Ui),
) -> Reply {
    let mut closed = false;
    let mut dialog = ui.dialog(title, |ui| {
        body(ui);
        let row = ui.row(|ui| {
            buttons(ui);
            closed = ui.button("ui.close").clicked();
        });
        row.justify(Align::End);
    });
    if dialog.dismissed() || closed { Reply::Closed } else { Reply::Open }
}

fn grid(ui: &mut Ui, name: &str, items: Vec<Option<GridItem>>) -> Option<ItemMove> {
    let mut moved = None;
    ui.scroll(|ui| moved = ui.item_grid(name, COLUMNS, items)).max_height(320.0);
    moved
}

fn item(world: &mut World, stack: &ItemStack) -> Result<GridItem> {
    let mut icons = world.remove_resource::<Icons>().unwrap_or_default();
    let icon = icons.of(world, &stack.item);
    world.insert_resource(icons);
    let name = world.try_resource::<Interactables>().map(|sim| sim.item_text(&stack.item));
    Ok(GridItem::new(texts::as_words(name.as_ref().unwrap_or(&stack.item)))
        .icon(&icon?)
        .count(stack.qty))
}

/// An inventory's squares: whole rows, with room for more.
fn bag(world: &mut World, holder: Entity) -> Result<Vec<Option<GridItem>>> {
    let stacks = world.get::<Inventory>(holder)?.stacks().to_vec();
    let mut items =
        stacks.iter().map(|stack| item(world, stack).map(Some)).collect::<Result<Vec<_>>>()?;
    items.resize((items.len() + 1).next_multiple_of(COLUMNS).max(3 * COLUMNS), None);
    Ok(items)
}

fn reorder(world: &mut World, holder: Entity, from: usize, to: usize) -> Result {
    world.get_mut::<Inventory>(holder)?.reorder(from, to);
    Ok(())
}

fn refuse(world: &mut World, holder: Entity, refusal: Refusal) -> Result {
    let text = world.resource::<Interactables>()?.text(refusal.key()).to_owned();
    world.get_mut::<Interactor>(holder)?.say(text);
    Ok(())
}

fn take(
    world: &mut World,
    holder: Entity,
    container: MemberHandle<ContainerSpec>,
    slot: usize,
) -> Result {
    world
        .take_item(holder, container, slot)?
        .map_or(Ok(()), |refusal| refuse(world, holder, refusal))
}

/// Moves as much of a stack as there is room for.
fn put(
    world: &mut World,
    holder: Entity,
    container: MemberHandle<ContainerSpec>,
    at: usize,
) -> Result {
    let Some(stack) = world.get::<Inventory>(holder)?.stacks().get(at).cloned() else {
        return Ok(());
    };
    for moved in 0..stack.qty {
        match world.resource_mut::<Interactables>()?.put(container, &stack.clone().qty(1)) {
            Ok(_) => world.get_mut::<Inventory>(holder)?.remove_one_at(at),
            Err(_) if moved > 0 => break,
            Err(error) => return refuse(world, holder, error.refusal().ok_or(error)?),
        }
    }
    Ok(())
}
