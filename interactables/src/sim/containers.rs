//! Taking, putting and reading items.

use playhouse_math::Vec3;

use super::{Interactables, Key};
use crate::error::{Result, within};
use crate::format::MAX_MAGNITUDE;
use crate::*;

impl Interactables {
    /// What a container holds, slot by slot.
    pub fn contents(
        &self,
        container: impl MemberKey<ContainerSpec>,
    ) -> Result<&[Option<ItemStack>]> {
        Ok(self.slots(self.key(container)?))
    }

    /// Whether a container's access part is open, or it has none.
    pub fn is_accessible(&self, container: impl MemberKey<ContainerSpec>) -> Result<bool> {
        Ok(self.can_reach(self.key(container)?))
    }

    /// Where the base of a slot is in the world, with the part that it rides on.
    pub fn slot_position(
        &self,
        container: impl MemberKey<ContainerSpec>,
        slot: usize,
    ) -> Result<Vec3> {
        let key = self.slot_key(container, slot)?;
        let slot = &self.spec::<ContainerSpec>(key).slots[slot];
        Ok(self.objects[key].locate(slot.pos, &slot.part))
    }

    /// The player takes the stack in a slot.
    ///
    /// # Errors
    /// It is [refused](InteractError::Refused) if the container is shut, the slot is empty or the
    /// item is not pickable.
    pub fn take(
        &mut self,
        container: impl MemberKey<ContainerSpec>,
        slot: usize,
    ) -> Result<ItemStack> {
        self.take_as(container, slot, Self::PLAYER)
    }

    /// [`take`](Self::take) for any actor.
    pub fn take_as(
        &mut self,
        container: impl MemberKey<ContainerSpec>,
        slot: usize,
        actor: &str,
    ) -> Result<ItemStack> {
        self.pick_up(self.slot_key(container, slot)?, Some(slot), actor, &())
    }

    /// Puts a stack in a container, open or not, and returns its slot: on an equal stack with room
    /// for all of it, or else in the first empty slot that the item fits.
    ///
    /// # Errors
    /// It is refused as [`Full`](Refusal::Full) if there is no such slot. The quantity must be
    /// from 1 to the item's stack size.
    pub fn put(
        &mut self,
        container: impl MemberKey<ContainerSpec>,
        stack: &ItemStack,
    ) -> Result<usize> {
        let key = self.key(container)?;
        let item = self.items().get(&stack.item);
        let most = item.map_or(MAX_MAGNITUDE, |item| item.stack.into());
        within(stack.qty.into(), 1.0, most, || format!("the quantity of {:?}", stack.item))?;
        let room = item.map_or(1, |item| item.stack).saturating_sub(stack.qty);
        let merges = |held: &ItemStack| {
            held.item == stack.item && held.data == stack.data && held.qty <= room
        };
        let (held, specs) = (self.slots(key), &self.spec::<ContainerSpec>(key).slots);
        let empty =
            || held.iter().zip(specs).position(|(held, slot)| held.is_none() && slot.fits(item));
        let Some(slot) =
            held.iter().position(|held| held.as_ref().is_some_and(merges)).or_else(empty)
        else {
            return Err(self.refuse::<ContainerSpec>(key, Refusal::Full));
        };
        match &mut self.edit(key).containers[key.index()][slot] {
            Some(held) => held.qty += stack.qty,
            empty => *empty = Some(stack.clone()),
        }
        Ok(slot)
    }

    /// Reads the item in a slot, and returns the text that it also queues as a message: that of
    /// the stack's `text` datum, or else of the item's `text`, or else the item's name.
    ///
    /// # Errors
    /// It is refused if the container is shut or the slot is empty.
    pub fn read(
        &mut self,
        container: impl MemberKey<ContainerSpec>,
        slot: usize,
    ) -> Result<String> {
        self.read_slot(self.slot_key(container, slot)?, Some(slot), Self::PLAYER)
    }

    /// What reading a stack would say, if it or its item has a `text`.
    pub fn stack_text(&self, stack: &ItemStack) -> Option<String> {
        self.text_key(stack).map(|key| self.text(key).to_owned())
    }

    /// An actor reads a stack that it carries: [`stack_text`](Self::stack_text), which also sets
    /// off the rules that wait for that item to be read.
    pub fn read_stack(&mut self, stack: &ItemStack, actor: &str) -> Option<String> {
        let text = self.stack_text(stack)?;
        self.happen(Moment::Read, stack.item.clone(), actor);
        Some(text)
    }

    /// Sets off the rules that wait for an item to be picked, for an actor who found it outside
    /// any container.
    pub fn report_pickup(&mut self, item: &str, actor: &str) {
        self.happen(Moment::Picked, item.to_owned(), actor);
    }

    fn text_key<'a>(&'a self, stack: &'a ItemStack) -> Option<&'a str> {
        let of_item = || self.items().get(&stack.item)?.text.as_deref();
        stack.data.get("text").and_then(|key| key.as_str()).or_else(of_item)
    }

    fn slot_key(&self, container: impl MemberKey<ContainerSpec>, slot: usize) -> Result<Key> {
        let key = self.key(container)?;
        let count = self.slots(key).len();
        if slot < count {
            return Ok(key);
        }
        let id = format!("{}[{slot}]", self.path::<ContainerSpec>(key));
        let advice = format!("the container has {count}; count from 0");
        Err(InteractError::NotFound { kind: "slot", id, advice })
    }

    pub(crate) fn slots(&self, key: Key) -> &[Option<ItemStack>] {
        &self.state(key).containers[key.index()]
    }

    pub(crate) fn access_part(&self, key: Key) -> Option<Key> {
        self.objects[key].named::<PartSpec>(&self.spec::<ContainerSpec>(key).access)
    }

    fn can_reach(&self, key: Key) -> bool {
        self.access_part(key).is_none_or(|part| self.part(part).is_open())
    }

    pub(crate) fn is_pickable(&self, stack: &ItemStack) -> bool {
        self.items().get(&stack.item).is_none_or(|item| item.pickable)
    }

    /// The given slot or else the first that `action` suits, with its stack.
    pub(super) fn chosen(
        &self,
        key: Key,
        slot: Option<usize>,
        action: ActionKind,
    ) -> std::result::Result<(usize, &ItemStack), Refusal> {
        if !self.can_reach(key) {
            return Err(Refusal::RequiresOpen);
        }
        let filled = self.slots(key).iter().enumerate().filter_map(|(i, s)| Some((i, s.as_ref()?)));
        let mut filled = filled.filter(|(i, _)| slot.is_none_or(|slot| slot == *i)).peekable();
        let refusal = if filled.peek().is_some() { Refusal::NotPickable } else { Refusal::Empty };
        filled
            .find(|(_, stack)| action == ActionKind::Read || self.is_pickable(stack))
            .ok_or(refusal)
    }

    pub(super) fn pick_up(
        &mut self,
        key: Key,
        slot: Option<usize>,
        actor: &str,
        host: &(impl Host + ?Sized),
    ) -> Result<ItemStack> {
        let (slot, taken) = match self.chosen(key, slot, ActionKind::Take) {
            Ok((slot, stack)) => (slot, stack.clone()),
            Err(reason) => return Err(self.refuse::<ContainerSpec>(key, reason)),
        };
        self.edit(key).containers[key.index()][slot] = None;
        if self.has_version_2() {
            self.pocket(actor, &taken.item, taken.qty.into(), host);
            self.happen(Moment::Picked, taken.item.clone(), actor);
        }
        let (object, container) = self.ids::<ContainerSpec>(key);
        let (stack, actor) = (taken.clone(), actor.to_owned());
        self.events.push(InteractEvent::Pickup { object, container, slot, stack, actor });
        Ok(taken)
    }

    pub(super) fn read_slot(
        &mut self,
        key: Key,
        slot: Option<usize>,
        actor: &str,
    ) -> Result<String> {
        let stack = match self.chosen(key, slot, ActionKind::Read) {
            Ok((_, stack)) => stack,
            Err(reason) => return Err(self.refuse::<ContainerSpec>(key, reason)),
        };
        let (key, text) = match self.text_key(stack) {
            Some(key) => (key.to_owned(), self.text(key).to_owned()),
            None => (format!("item.{}", stack.item), self.item_text(&stack.item)),
        };
        self.happen(Moment::Read, stack.item.clone(), actor);
        self.events
            .push(InteractEvent::Message { key: InteractMessage::Read(key), text: text.clone() });
        Ok(text)
    }

    pub(super) fn open_container(&mut self, key: Key) -> Result {
        let access = self.access_part(key);
        access.map_or(Ok(()), |part| self.flip_part(part))?;
        let (object, container) = self.ids::<ContainerSpec>(key);
        let open = access.is_none_or(|part| self.part(part).will_be_open());
        self.events.push(InteractEvent::Container { object, container, open });
        Ok(())
    }
}
