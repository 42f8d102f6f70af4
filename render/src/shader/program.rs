//! A shader's function as steps over registers, and the machine that runs them on many lanes.

use std::cell::Cell;
use std::mem::take;

use super::fields::{SLOTS, Slots};
use super::operation::{Apply, Operation};

/// Eight lanes of one value.
pub(crate) type Packet = [u32; 8];

/// How many packets a run has at most. Deciding what to do next is paid once for them all.
pub(crate) const PACKETS: usize = 8;

/// Its first packet's place times eight; plus seven if it has a packet for each of the run's, and
/// not just one because every lane holds the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Register(u32);

impl Register {
    pub fn new(at: usize, varies: bool) -> Self {
        Self((at * PACKETS) as u32 | if varies { PACKETS as u32 - 1 } else { 0 })
    }

    #[inline(always)]
    pub fn varies(self) -> bool {
        self.0 & 1 == 1
    }
}

#[derive(Clone, Debug)]
pub(super) enum Step {
    Constant {
        to: Register,
        bits: u32,
    },
    Word {
        to: Register,
        at: u16,
    },
    Input {
        to: Register,
        slot: u8,
    },
    Output {
        from: Register,
        slot: u8,
    },
    Copy {
        to: Register,
        from: Register,
    },
    Compute {
        operation: Operation,
        to: Register,
        from: [Register; 3],
    },
    /// From U and V, their slopes in X and their slopes in Y, to red, green, blue and alpha.
    Sample {
        texture: u8,
        registers: Box<([Register; 6], [Register; 4])>,
    },
    Jump {
        to: u32,
    },
    /// Jumps if no lane is set.
    JumpUnless {
        any: Register,
        to: u32,
    },
}

/// One stage of a shader, for either back end.
#[derive(Debug, Default)]
pub(crate) struct Program {
    pub(super) steps: Vec<Step>,
    /// How many packets its registers take.
    pub(super) packets: usize,
    pub reads: Slots,
    /// The outputs that differ from the inputs.
    pub writes: Slots,
    /// Whether it reads the time, the eye or the size of the picture.
    pub follows_frame: bool,
    /// A bit for each texture that it samples.
    pub textures: u8,
    /// The statements of a WGSL function from the fields `i` to the fields `o`.
    #[cfg_attr(not(feature = "gpu"), allow(dead_code))]
    pub wgsl: String,
}

/// One float for each lane of a run.
pub(crate) type Row = [[f32; 8]; PACKETS];

/// Reads a texture, from U and V, their slopes in X and their slopes in Y.
pub(crate) type Sampling<'a> = &'a dyn Fn(usize, &[[f32; 8]; 6]) -> [[f32; 8]; 4];

/// The memory that programs run in. A thread keeps it from one use to the next.
pub(crate) struct Machine {
    /// By slot. A run changes none of them.
    pub inputs: Vec<Row>,
    /// By slot. Only those that the program writes mean anything.
    pub outputs: Vec<Row>,
    registers: Vec<Packet>,
}

thread_local! {
    static SPARE: Cell<(Vec<Row>, Vec<Row>, Vec<Packet>)> = Cell::default();
}

impl Drop for Machine {
    fn drop(&mut self) {
        SPARE.set((take(&mut self.inputs), take(&mut self.outputs), take(&mut self.registers)));
    }
}

/// A register's packets.
#[derive(Clone, Copy)]
struct Operand<'a>(&'a [Cell<Packet>; PACKETS], usize);

impl<'a> Operand<'a> {
    #[inline(always)]
    fn new(memory: &'a [Cell<Packet>], Register(code): Register) -> Self {
        let packets = memory[code as usize / PACKETS..].first_chunk();
        Self(packets.expect("the memory has packets to spare"), code as usize % PACKETS)
    }

    #[inline(always)]
    fn at(self, packet: usize) -> &'a Cell<Packet> {
        &self.0[packet & self.1]
    }
}

struct Each<'a> {
    to: Operand<'a>,
    from: [Operand<'a>; 3],
    packets: usize,
}

impl Apply for Each<'_> {
    #[inline(always)]
    fn apply(self, function: impl Fn(u32, u32, u32) -> u32) {
        let [a, b, c] = self.from;
        for packet in 0..self.packets {
            let (a, b, c) = (a.at(packet).get(), b.at(packet).get(), c.at(packet).get());
            // A loop over the lanes is left scalar in a build with debug assertions.
            macro_rules! lanes {
                ($($lane:literal)*) => { [$(function(a[$lane], b[$lane], c[$lane])),*] };
            }
            self.to.at(packet).set(lanes!(0 1 2 3 4 5 6 7));
        }
    }
}

impl Machine {
    pub fn new() -> Self {
        let (mut inputs, mut outputs, registers) = SPARE.take();
        inputs.resize(SLOTS, Row::default());
        outputs.resize(SLOTS, Row::default());
        Self { inputs, outputs, registers }
    }

    /// Runs a program on up to [`PACKETS`] packets. No lane's outputs depend on another lane.
    ///
    /// It is inlined so that it takes on the instruction set of its caller.
    #[inline(always)]
    pub fn run(&mut self, program: &Program, words: &[u32], packets: usize, sample: Sampling<'_>) {
        if self.registers.len() < program.packets + PACKETS {
            self.registers.resize(program.packets + PACKETS, [0; 8]);
        }
        let memory = Cell::from_mut(self.registers.as_mut_slice()).as_slice_of_cells();
        let count = |register: Register| if register.varies() { packets } else { 1 };
        let mut next = 0;
        while let Some(step) = program.steps.get(next) {
            next += 1;
            match *step {
                Step::Compute { operation, to, from: [a, b, c] } => operation.dispatch(Each {
                    to: Operand::new(memory, to),
                    from: [
                        Operand::new(memory, a),
                        Operand::new(memory, b),
                        Operand::new(memory, c),
                    ],
                    packets: count(to),
                }),
                Step::Constant { to, bits } => {
                    for packet in 0..count(to) {
                        Operand::new(memory, to).at(packet).set([bits; 8]);
                    }
                }
                Step::Word { to, at } => {
                    Operand::new(memory, to).at(0).set([words[at as usize]; 8])
                }
                Step::Input { to, slot } => {
                    let (to, row) = (Operand::new(memory, to), &self.inputs[slot as usize]);
                    for (packet, &values) in row[..packets].iter().enumerate() {
                        to.at(packet).set(bytemuck::cast(values));
                    }
                }
                Step::Output { from, slot } => {
                    let (from, row) =
                        (Operand::new(memory, from), &mut self.outputs[slot as usize]);
                    for (packet, values) in row[..packets].iter_mut().enumerate() {
                        *values = bytemuck::cast(from.at(packet).get());
                    }
                }
                Step::Copy { to, from } => {
                    let (to, from) = (Operand::new(memory, to), Operand::new(memory, from));
                    for packet in 0..packets {
                        to.at(packet).set(from.at(packet).get());
                    }
                }
                Step::Sample { texture, ref registers } => {
                    for packet in 0..packets {
                        let mut coordinates = [[0; 8]; 6];
                        for (values, &from) in coordinates.iter_mut().zip(&registers.0) {
                            *values = Operand::new(memory, from).at(packet).get();
                        }
                        let texel = sample(texture.into(), bytemuck::cast_ref(&coordinates));
                        for (values, &to) in texel.into_iter().zip(&registers.1) {
                            Operand::new(memory, to).at(packet).set(bytemuck::cast(values));
                        }
                    }
                }
                Step::Jump { to } => next = to as usize,
                Step::JumpUnless { any, to } => {
                    let mask = Operand::new(memory, any);
                    if (0..count(any)).all(|packet| mask.at(packet).get() == [0; 8]) {
                        next = to as usize;
                    }
                }
            }
        }
    }
}
