//! Which finger is on which control.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_kernel::{InputEvent, PadButton, PadEvent, PadId, Stick};
use playhouse_math::{Vec2, vec2};

use super::layout::{DPAD, Part, Placed, TouchLayout};

/// A finger is blunt, so each control takes touches this much beyond what is drawn.
const REACH: f32 = 1.25;
const MOST_FINGERS: usize = 64;

#[derive(Debug)]
struct Contact {
    id: u64,
    position: Vec2,
    grip: Grip,
}

/// What a finger came down on, which it keeps to until it is lifted.
#[derive(Clone, Copy, Debug)]
enum Grip {
    /// Nothing: it is the game's.
    Screen,
    Control(Part),
    /// A control of a layout that has gone.
    Lost,
}

/// The service that turns fingers into a pad's events.
#[derive(Debug, Default)]
pub struct TouchControls {
    layout: Option<TouchLayout>,
    /// Whether the player has turned to the keyboard, the mouse or a real pad.
    pub(super) hidden: bool,
    /// In the order that they came down.
    contacts: Vec<Contact>,
    pressed: BTreeSet<PadButton>,
    tilts: BTreeMap<Stick, Vec2>,
}

impl TouchControls {
    /// Returns the events that let go of the old layout, if this is another.
    pub fn set_layout(&mut self, layout: Option<TouchLayout>) -> Vec<PadEvent> {
        let mut changes = Vec::new();
        if std::mem::replace(&mut self.layout, layout) != layout {
            let held = self.contacts.iter_mut().filter(|it| !matches!(it.grip, Grip::Screen));
            held.for_each(|contact| contact.grip = Grip::Lost);
            self.update(&[], &mut changes);
        }
        changes
    }

    /// Says whether the event is a finger on a control, and adds what it does to `changes`.
    pub fn take(&mut self, event: &InputEvent, field: Vec2, changes: &mut Vec<PadEvent>) -> bool {
        let placed = || self.layout.map(|layout| layout.place(field)).unwrap_or_default();
        let (placed, grip) = match *event {
            InputEvent::Touch(id, position) | InputEvent::Pen(id, position) => {
                let placed = placed();
                self.hidden = false;
                let grip = self.touch(id, position, &placed);
                (placed, grip)
            }
            InputEvent::TouchEnded(id) => {
                let (placed, at) = (placed(), self.contacts.iter().position(|it| it.id == id));
                (placed, at.map_or(Grip::Screen, |at| self.contacts.remove(at).grip))
            }
            InputEvent::FocusLost => {
                self.contacts.clear();
                (Vec::new(), Grip::Screen)
            }
            _ => {
                self.hidden |= is_another_device(event);
                return false;
            }
        };
        self.update(&placed, changes);
        !matches!(grip, Grip::Screen)
    }

    fn touch(&mut self, id: u64, position: Vec2, placed: &[Placed]) -> Grip {
        if let Some(contact) = self.contacts.iter_mut().find(|contact| contact.id == id) {
            contact.position = position;
            return contact.grip;
        }
        if self.contacts.len() == MOST_FINGERS {
            return Grip::Screen;
        }
        let grip = part_at(position, placed).map_or(Grip::Screen, Grip::Control);
        self.contacts.push(Contact { id, position, grip });
        grip
    }

    /// Works out all that the fingers hold, and reports what differs from before.
    fn update(&mut self, placed: &[Placed], changes: &mut Vec<PadEvent>) {
        let (mut pressed, mut tilts) = (BTreeSet::new(), BTreeMap::new());
        for contact in &self.contacts {
            let Grip::Control(part) = contact.grip else { continue };
            let Some(control) = placed.iter().find(|it| it.part == part) else { continue };
            let offset = (contact.position - control.center) / control.radius;
            let tilt = vec2(offset.x, -offset.y).cap_magnitude(1.0);
            match part {
                Part::Stick(stick) => drop(tilts.entry(stick).or_insert(tilt)),
                Part::Dpad => pressed.extend(dpad_at(tilt)),
                // A thumb may roll from one button on to another.
                Part::Face(_) | Part::Small(_) => {
                    if let Some(Part::Face(button) | Part::Small(button)) =
                        part_at(contact.position, placed)
                    {
                        pressed.insert(button);
                    }
                }
            }
        }
        let set = |value| move |&button: &PadButton| PadEvent::Button(button, value);
        changes.extend(self.pressed.difference(&pressed).map(set(0.0)));
        changes.extend(pressed.difference(&self.pressed).map(set(1.0)));
        for stick in [Stick::Left, Stick::Right] {
            if tilts.get(&stick) != self.tilts.get(&stick) {
                changes
                    .push(PadEvent::Stick(stick, tilts.get(&stick).copied().unwrap_or_default()));
            }
        }
        (self.pressed, self.tilts) = (pressed, tilts);
    }
}

fn is_another_device(event: &InputEvent) -> bool {
    match *event {
        InputEvent::Press(_) => true,
        InputEvent::Pad(PadId::ON_SCREEN, _) => false,
        InputEvent::Pad(_, PadEvent::Button(_, value)) => value > 0.5,
        InputEvent::Pad(_, PadEvent::Stick(_, tilt)) => tilt.norm() > 0.5,
        _ => false,
    }
}

fn part_at(position: Vec2, placed: &[Placed]) -> Option<Part> {
    let distances = placed.iter().map(|it| (it.part, (position - it.center).norm() / it.radius));
    distances.filter(|it| it.1 <= REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
}

/// One button, or two on a diagonal. The diagonals are the narrower, as they are the rarer.
fn dpad_at(tilt: Vec2) -> impl Iterator<Item = PadButton> {
    let least = if tilt.norm() < 0.2 { f32::INFINITY } else { 0.5 * tilt.norm() };
    let along = DPAD.into_iter().zip([-tilt.x, tilt.x, -tilt.y, tilt.y]);
    along.filter(move |it| it.1 > least).map(|it| it.0)
}
