//! Gives a schedule's values registers, and lists its steps for the cpu back end.

use std::collections::BTreeMap;

use super::graph::{Id, Node};
use super::schedule::Schedule;
use crate::shader::fields::words;
use crate::shader::program::{PACKETS, Program, Register, Step};

#[derive(Default)]
struct Assembler {
    program: Program,
    registers: Vec<Register>,
    /// Those that have a packet for each of the run's, and that nothing holds.
    free: Vec<Register>,
    /// Those in use, by the last node that needs them.
    held: BTreeMap<Id, Vec<Register>>,
}

impl Assembler {
    fn allocate(&mut self, varies: bool, last_use: Id) -> Register {
        let register = varies.then(|| self.free.pop()).flatten().unwrap_or_else(|| {
            let at = self.program.packets;
            self.program.packets += if varies { PACKETS } else { 1 };
            Register::new(at, varies)
        });
        if varies {
            self.held.entry(last_use).or_default().push(register);
        }
        register
    }

    /// Frees what no node after `id` needs.
    fn release(&mut self, id: Id) {
        while let Some(entry) = self.held.first_entry().filter(|entry| *entry.key() <= id) {
            self.free.extend(entry.remove());
        }
    }

    /// Points the jump at `step` to the next step.
    fn land(&mut self, step: usize) {
        let here = self.program.steps.len() as u32;
        if let Step::Jump { to } | Step::JumpUnless { to, .. } = &mut self.program.steps[step] {
            *to = here;
        }
    }

    fn value(&mut self, schedule: &Schedule, id: Id, varies: bool) -> Register {
        self.registers[id] = self.allocate(varies, schedule.last_uses[id]);
        self.registers[id]
    }

    /// Ends the loop or branch at node `start`, whose test is the step `test`.
    fn end(&mut self, schedule: &Schedule, start: Id, test: usize, escaping: &[Id]) {
        let (steps, registers) = (&mut self.program.steps, &self.registers);
        if let Node::Loop(_) = schedule.graph.nodes[start] {
            let copy =
                |(to, from): (Id, Id)| Step::Copy { to: registers[to], from: registers[from] };
            steps.extend(schedule.carries(start).map(copy));
            steps.push(Step::Jump { to: test as u32 });
            return self.land(test);
        }
        let over = steps.len();
        steps.push(Step::Jump { to: 0 });
        self.land(test);
        let zeros = escaping.iter().map(|&id| Step::Constant { to: self.registers[id], bits: 0 });
        self.program.steps.extend(zeros);
        self.land(over);
    }
}

pub(super) fn assemble(schedule: &Schedule) -> Program {
    let nodes = &schedule.graph.nodes;
    let mut it =
        Assembler { registers: vec![Register::default(); nodes.len()], ..Default::default() };
    let (mut tests, mut escaping) = (Vec::new(), BTreeMap::<Id, Vec<Id>>::new());
    for &id in &schedule.order {
        let node = nodes[id];
        if !node.is_leaf() {
            it.release(id);
        }
        if !matches!(node, Node::Sample(..) | Node::Loop(_) | Node::Branch(_) | Node::End) {
            schedule.escaped(id).for_each(|scope| escaping.entry(scope).or_default().push(id));
        }
        let step = match node {
            Node::Constant(_, bits) => Step::Constant { to: it.value(schedule, id, false), bits },
            Node::Word(_, at) => {
                it.program.follows_frame |= at < words::TEXTURES;
                Step::Word { to: it.value(schedule, id, false), at: at as u16 }
            }
            Node::Input(slot) => {
                it.program.reads.0 |= 1 << slot;
                Step::Input { to: it.value(schedule, id, true), slot: slot as u8 }
            }
            Node::Compute(operation, operands) => {
                let varies = node.operands().iter().any(|&id| it.registers[id].varies());
                let from = operands.map(|id| it.registers[id]);
                Step::Compute { operation, from, to: it.value(schedule, id, varies) }
            }
            Node::Sample(texture, operands) => {
                it.program.textures |= 1 << texture;
                let from = operands.map(|id| it.registers[id]);
                let to = [1, 2, 3, 4].map(|after| it.value(schedule, id + after, true));
                Step::Sample { texture: texture as u8, registers: Box::new((from, to)) }
            }
            Node::Carry { first, .. } => {
                Step::Copy { from: it.registers[first], to: it.value(schedule, id, true) }
            }
            Node::Loop(flag) | Node::Branch(flag) => {
                tests.push((id, it.program.steps.len()));
                Step::JumpUnless { any: it.registers[flag], to: 0 }
            }
            Node::End => {
                if let Some((start, test)) = tests.pop() {
                    it.end(schedule, start, test, &escaping.remove(&start).unwrap_or_default());
                }
                continue;
            }
            Node::Channel(..) | Node::Slope(..) => continue,
        };
        it.program.steps.push(step);
    }
    for &(slot, id) in &schedule.outputs {
        it.program.writes.0 |= 1 << slot;
        it.program.steps.push(Step::Output { from: it.registers[id], slot: slot as u8 });
    }
    it.program
}
