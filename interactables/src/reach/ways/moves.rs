//! The ways that the player or the game chooses.

use super::super::facts::{Fact, Need, Var};
use super::{Lister, Move, Way, both};
use crate::sim::Key;
use crate::sim::conditions::Machine;
use crate::*;

impl Move {
    fn new(step: PlanStep) -> Self {
        Self { step, conditions: Vec::new(), from: None, guesses: false }
    }
}

impl Lister<'_> {
    fn by_move(&mut self, by: Move, mut needs: Vec<Need>, gives: Vec<Fact>) {
        needs.extend(by.conditions.iter().map(|(owner, it)| self.condition(*owner, it, true)));
        let name = match &by.step {
            PlanStep::Use(interaction) => format!("using {interaction}"),
            PlanStep::EnterCode { keypad, .. } => format!("entering a code at {keypad}"),
            PlanStep::Read(item) => format!("reading the held {item:?}"),
            PlanStep::Destroy(target) => format!("destroying {target}"),
            _ => "the game".to_owned(),
        };
        self.ways.push(Way { name, needs: Need::All(needs), gives, by: Some(by) });
    }

    /// A move at an object, which needs its room.
    fn at(&self, object: Key, step: PlanStep) -> Move {
        let room = self.rooms.get(self.sim.objects[object].id());
        Move {
            conditions: room.map(|&room| (None, room.clone())).into_iter().collect(),
            ..Move::new(step)
        }
    }

    fn is_awaited(&self, moment: Moment, subject: String) -> bool {
        self.awaited.contains(&(moment, subject))
    }

    pub(super) fn uses(&mut self, object: &PlacedObject) {
        object.each::<InteractionSpec>().for_each(|(key, _)| self.interaction(key));
        object.each::<KeypadSpec>().for_each(|(key, _)| self.codes(key));
    }

    /// What an interaction needs whatever it does.
    fn access(&mut self, key: Key) -> Vec<Need> {
        let (sim, spec) = (self.sim, self.sim.spec::<InteractionSpec>(key));
        let gate = spec.requires.as_ref().and_then(|gate| {
            let owner = gate.object.as_ref().map_or(Some(&sim.objects[key]), |id| sim.get(id));
            owner?.find::<PartSpec>(&gate.part)
        });
        let handled = sim.handled_part(sim.subject(key), &spec.action);
        let gates = gate.into_iter().chain(handled.and_then(|part| self.gate(part)));
        let mut needs: Vec<_> = gates.map(|gate| Need::Is(Var::Open(gate), true)).collect();
        needs.extend(sim.own_conditions(key).map(|it| self.condition(Some(key), it, true)));
        needs
    }

    /// Getting past the conditions and locks of a part and its group.
    fn unlocking(&mut self, part: Key, needs: &mut Vec<Need>, gives: &mut Vec<Fact>) {
        let sim = self.sim;
        for part in sim.group_of(part) {
            let spec = sim.spec::<PartSpec>(part);
            needs.extend(spec.condition.iter().map(|it| self.condition(Some(part), it, true)));
            let Some(lock) = &spec.lock else { continue };
            let key = lock.key.clone().map(Var::Holds);
            let held = key.clone().map(|key| Need::Is(key, true));
            needs.push(Need::Any(
                held.into_iter().chain([Need::Is(Var::Locked(part), false)]).collect(),
            ));
            gives.push((Var::Locked(part), false));
            gives.extend(key.filter(|_| lock.consume).map(|key| (key, false)));
        }
    }

    fn interaction(&mut self, key: Key) {
        let (sim, path) = (self.sim, self.sim.path::<InteractionSpec>(key));
        let (action, subject) = (&sim.spec::<InteractionSpec>(key).action, sim.subject(key));
        let (mut by, mut needs) = (self.at(key, PlanStep::Use(path.clone())), self.access(key));
        let mut gives = vec![(Var::Happened(Moment::Used, path.clone()), true)];
        if let Some(part) = sim.flipped_part(key) {
            let is_awaited = self.is_awaited(Moment::Used, path);
            return self.flipping(part, is_awaited, &by, &needs, &gives);
        }
        if let Some(part) = sim.handled_part(subject, action) {
            self.unlocking(part, &mut needs, &mut gives);
        }
        let mut toggled = Vec::new();
        match action {
            ActionSpec::Take { slot, .. } => {
                self.handling(subject, *slot, Moment::Picked, &mut needs, &mut gives)
            }
            ActionSpec::Read { slot, .. } => {
                self.handling(subject, *slot, Moment::Read, &mut needs, &mut gives)
            }
            ActionSpec::ToggleDevice { .. } => toggled.push(Var::On(Machine::Device(subject))),
            ActionSpec::ToggleFixture { .. } => toggled.push(Var::On(Machine::Fixture(subject))),
            ActionSpec::ToggleBurner { .. } => toggled.push(Var::On(Machine::Burner(subject))),
            ActionSpec::ToggleBreaker { circuit, .. } => {
                toggled.push(Var::Breaker(circuit.clone()))
            }
            ActionSpec::ToggleSwitch { .. } => {
                toggled
                    .extend(sim.controlled(subject).map(|device| Var::On(Machine::Device(device))));
                toggled.push(Var::Switch(subject));
            }
            ActionSpec::CycleDevice { .. } => {
                needs.push(Need::Is(Var::Running(subject), true));
                toggled.push(Var::Channel(subject));
            }
            ActionSpec::Ignite { .. } => {
                let on = Var::On(Machine::Burner(subject));
                needs.extend((!sim.burns_solids(subject)).then(|| Need::Is(on.clone(), true)));
                needs.push(Need::Reads(Var::Lit(subject)));
                gives.extend([(on, true), (Var::Sparked(subject), true)]);
            }
            ActionSpec::Emit { signal } => {
                gives.push((Var::Happened(Moment::Signal, signal.clone()), true))
            }
            ActionSpec::PressKey { .. } if self.is_typed_by_hand(subject) => {
                by.conditions.extend(
                    sim.spec::<KeypadSpec>(subject).clue.clone().map(|clue| (Some(key), clue)),
                );
                gives.extend(
                    [false, true].into_iter().flat_map(|right| self.verdict(subject, right)),
                );
                toggled.push(Var::Entry(subject));
            }
            _ => {}
        }
        needs.extend(toggled.iter().cloned().map(Need::Reads));
        gives.extend(toggled.into_iter().flat_map(both));
        self.by_move(by, needs, gives);
    }

    /// Opening and closing are two ways, since only one of them may be of use.
    fn flipping(&mut self, part: Key, is_awaited: bool, by: &Move, needs: &[Need], gives: &[Fact]) {
        let (sim, spec) = (self.sim, self.sim.spec::<PartSpec>(part));
        for open in [true, false] {
            let (mut needs, mut gives) = (needs.to_vec(), gives.to_vec());
            sim.group_of(part).for_each(|member| self.moving(member, open, &mut needs, &mut gives));
            // Closing it first can be worth while if opening it does more than open it.
            let may_be_open_and_locked =
                spec.lock.is_some() && (spec.t0 > 0.0 || self.ruled.contains(&part));
            if is_awaited || spec.group.is_some() || may_be_open_and_locked || !open {
                needs.push(Need::Reads(Var::Open(part)));
            }
            if open {
                needs.push(Need::Notes(Var::Open(part)));
                self.unlocking(part, &mut needs, &mut gives);
            }
            self.by_move(Move { from: Some((part, !open)), ..by.clone() }, needs, gives);
        }
    }

    /// Taking or reading what is in one slot, or in any.
    fn handling(
        &self,
        container: Key,
        only: Option<usize>,
        moment: Moment,
        needs: &mut Vec<Need>,
        gives: &mut Vec<Fact>,
    ) {
        let sim = self.sim;
        needs.extend(sim.access_part(container).map(|part| Need::Is(Var::Open(part), true)));
        let takes = moment == Moment::Picked;
        let stacks =
            sim.slots(container).iter().enumerate().filter_map(|(i, it)| Some((i, it.as_ref()?)));
        let mut stacks = stacks
            .filter(|(slot, stack)| {
                only.is_none_or(|only| only == *slot) && (!takes || sim.is_pickable(stack))
            })
            .peekable();
        if stacks.peek().is_none() {
            needs.push(Need::Never(format!(
                "something in {}",
                sim.path::<ContainerSpec>(container)
            )));
        }
        for (slot, stack) in stacks {
            needs.push(Need::Reads(Var::Slot(container, slot)));
            gives.push((Var::Happened(moment, stack.item.clone()), true));
            if takes {
                gives.extend([
                    (Var::Holds(stack.item.clone()), true),
                    (Var::Slot(container, slot), false),
                ]);
            }
        }
    }

    /// Whether rules answer single buttons of a keypad, so that a code is more than one move.
    fn is_typed_by_hand(&self, keypad: Key) -> bool {
        self.sim.keypad_interactions(keypad).any(|key| {
            self.sim.spec::<InteractionSpec>(key).action.kind() == ActionKind::PressKey
                && self.is_awaited(Moment::Used, self.sim.path::<InteractionSpec>(key))
        })
    }

    /// What comes of a right code, or of a wrong one.
    fn verdict(&self, keypad: Key, right: bool) -> Vec<Fact> {
        let (sim, spec) = (self.sim, self.sim.spec::<KeypadSpec>(keypad));
        let moment = if right { Moment::Accepted } else { Moment::Rejected };
        let parts =
            spec.unlocks.iter().filter_map(|link| sim.linked::<PartSpec>(Some(keypad), link));
        let opened = parts.map(|part| (Var::Locked(part), false));
        let rewards =
            opened.chain(spec.sets.clone().map(|flag| (Var::Flag(flag), true))).filter(|_| right);
        rewards.chain([(Var::Happened(moment, sim.path::<KeypadSpec>(keypad)), true)]).collect()
    }

    fn codes(&mut self, key: Key) {
        let (sim, spec) = (self.sim, self.sim.spec::<KeypadSpec>(key));
        if self.is_typed_by_hand(key) {
            return;
        }
        let buttons = spec.buttons.keys().map(String::as_str).filter(|it| *it != KeypadSpec::CLEAR);
        let keys = buttons.chain(["0", "1"].into_iter().filter(|_| spec.buttons.is_empty()));
        let wrong =
            keys.map(|key| key.repeat(spec.code.chars().count())).find(|it| *it != spec.code);
        for code in [spec.code.clone()].into_iter().chain(wrong) {
            let right = code == spec.code;
            let mut by =
                self.at(key, PlanStep::EnterCode { keypad: sim.path::<KeypadSpec>(key), code });
            by.conditions.extend(spec.clue.clone().filter(|_| right).map(|clue| (Some(key), clue)));
            by.guesses = right && spec.clue.is_none();
            let any = sim.keypad_interactions(key).map(|it| Need::All(self.access(it))).collect();
            self.by_move(by, vec![Need::Any(any)], self.verdict(key, right));
        }
    }

    /// What the pack says that the game does, and the reading of held items.
    pub(super) fn by_game(&mut self, pack: &Pack) {
        let when = |step, condition: &Condition| Move {
            conditions: vec![(None, condition.clone())],
            ..Move::new(step)
        };
        for (flag, condition) in
            pack.flags.iter().filter_map(|(flag, it)| Some((flag, it.by_game.as_ref()?)))
        {
            let by = when(PlanStep::SetFlag(flag.clone()), condition);
            self.by_move(by, Vec::new(), vec![(Var::Flag(flag.clone()), true)]);
        }
        let sim = self.sim;
        let containers = sim.objects().flat_map(PlacedObject::each::<ContainerSpec>);
        let stacks = containers.flat_map(|(key, _)| sim.slots(key)).flatten();
        let notes: Vec<_> = stacks.filter(|stack| stack.data.contains_key("text")).collect();
        for (id, item) in &pack.items {
            let held = Var::Holds(id.clone());
            if item.text.is_some() || notes.iter().any(|note| note.item == *id) {
                let gives = vec![(Var::Happened(Moment::Read, id.clone()), true)];
                self.by_move(
                    Move::new(PlanStep::Read(id.clone())),
                    vec![Need::Is(held.clone(), true)],
                    gives,
                );
            }
            if let Some(condition) = &item.by_game {
                self.by_move(
                    when(PlanStep::Receive(id.clone()), condition),
                    Vec::new(),
                    vec![(held, true)],
                );
            }
        }
    }

    /// Only what a condition tests is broken, or any tank could be drained by smashing it.
    pub(super) fn breaking(&mut self) {
        let mut done = std::collections::BTreeSet::new();
        // The room of one target may wait for another.
        while let Some(&target) = self.breakable.difference(&done).next() {
            done.insert(target);
            let by = self.at(target, PlanStep::Destroy(self.sim.path::<DamageSpec>(target)));
            self.by_move(by, Vec::new(), vec![(Var::Destroyed(target), true)]);
            self.spilling(target);
        }
    }
}
