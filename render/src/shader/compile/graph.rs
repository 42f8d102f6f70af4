//! Scalar values in the order of their computation, with constants folded and repeats shared.

use rustc_hash::FxHashMap;

use crate::shader::operation::{Kind, Operation};

/// A node's place in its graph.
pub(super) type Id = usize;

pub(super) const FALSE: Id = 0;
pub(super) const TRUE: Id = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Constant(Kind, u32),
    /// One of the draw's words.
    Word(Kind, usize),
    /// One of the lane's floats.
    Input(usize),
    /// Operands that the operation lacks are [`FALSE`].
    Compute(Operation, [Id; 3]),
    /// Reads a texture. Its four channels follow it.
    Sample(usize, [Id; 6]),
    Channel(Id, usize),
    /// How a value changes from one pixel to the next along an axis.
    Slope(usize, Id),
    /// A variable of the loop that follows: `first` before it, and `next` after each turn.
    Carry {
        first: Id,
        next: Id,
    },
    /// Up to its `End`, repeated for as long as this carried flag is set in any lane.
    Loop(Id),
    /// Up to its `End`, needed only by the lanes that have this flag. In others it may give zeros.
    Branch(Id),
    End,
}

impl Node {
    /// Whether it has no operand, and so can be computed before everything else.
    pub fn is_leaf(self) -> bool {
        matches!(self, Self::Constant(..) | Self::Word(..) | Self::Input(_))
    }

    /// What must be computed before it.
    pub fn operands(&self) -> &[Id] {
        match self {
            Self::Compute(operation, operands) => &operands[..operation.definition().0.len()],
            Self::Sample(_, operands) => operands,
            Self::Channel(id, _)
            | Self::Slope(_, id)
            | Self::Carry { first: id, .. }
            | Self::Loop(id)
            | Self::Branch(id) => std::slice::from_ref(id),
            Self::Constant(..) | Self::Word(..) | Self::Input(_) | Self::End => &[],
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    /// `Float`, `Uint` or `Flag`: signed integers are held as their bits.
    pub kinds: Vec<Kind>,
    known: FxHashMap<Node, Id>,
    /// What `known` holds besides leaves, oldest first.
    history: Vec<Node>,
}

/// A point that [`Graph::forget`] can go back to.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

fn stored(kind: Kind) -> Kind {
    if kind == Kind::Int { Kind::Uint } else { kind }
}

impl Graph {
    pub fn new() -> Self {
        let mut graph = Self::default();
        graph.constant(Kind::Flag, 0);
        graph.constant(Kind::Flag, u32::MAX);
        graph
    }

    pub fn push(&mut self, node: Node, kind: Kind) -> Id {
        self.nodes.push(node);
        self.kinds.push(kind);
        self.nodes.len() - 1
    }

    /// The node that is the same as this, which is added if there is none.
    pub fn share(&mut self, node: Node, kind: Kind) -> Id {
        if let Some(&id) = self.known.get(&node) {
            return id;
        }
        let id = self.push(node, kind);
        self.known.insert(node, id);
        self.history.extend((!node.is_leaf()).then_some(node));
        id
    }

    pub fn mark(&self) -> Mark {
        Mark(self.history.len())
    }

    /// Stops sharing what was added after `mark`.
    pub fn forget(&mut self, mark: Mark) {
        for node in self.history.drain(mark.0..) {
            self.known.remove(&node);
        }
    }

    /// Starts a loop or a branch.
    pub fn open(&mut self, node: Node) -> Mark {
        self.push(node, Kind::Flag);
        self.mark()
    }

    pub fn close(&mut self, mark: Mark) {
        self.forget(mark);
        self.push(Node::End, Kind::Flag);
    }

    pub fn constant(&mut self, kind: Kind, bits: u32) -> Id {
        self.share(Node::Constant(stored(kind), bits), stored(kind))
    }

    pub fn float(&mut self, value: f32) -> Id {
        self.constant(Kind::Float, value.to_bits())
    }

    pub fn uint(&mut self, value: u32) -> Id {
        self.constant(Kind::Uint, value)
    }

    pub fn word(&mut self, kind: Kind, at: usize) -> Id {
        self.share(Node::Word(stored(kind), at), stored(kind))
    }

    pub fn input(&mut self, slot: usize) -> Id {
        self.share(Node::Input(slot), Kind::Float)
    }

    pub fn carry(&mut self, first: Id) -> Id {
        self.push(Node::Carry { first, next: self.nodes.len() }, self.kinds[first])
    }

    pub fn set_next(&mut self, carry: Id, value: Id) {
        if let Node::Carry { next, .. } = &mut self.nodes[carry] {
            *next = value;
        }
    }

    pub fn sample(&mut self, texture: usize, coordinates: [Id; 6]) -> [Id; 4] {
        let sample = self.share(Node::Sample(texture, coordinates), Kind::Float);
        [0, 1, 2, 3].map(|channel| self.share(Node::Channel(sample, channel), Kind::Float))
    }

    /// The bits of a constant.
    pub fn bits(&self, id: Id) -> Option<u32> {
        if let Node::Constant(_, bits) = self.nodes[id] { Some(bits) } else { None }
    }

    pub fn compute(&mut self, operation: Operation, given: &[Id]) -> Id {
        let operands = std::array::from_fn(|at| given.get(at).copied().unwrap_or(FALSE));
        let kind = match operation.definition().1 {
            Kind::Any => self.kinds[operands[1]],
            kind => stored(kind),
        };
        if let [Some(a), Some(b), Some(c)] = operands.map(|id| self.bits(id)) {
            let bits = operation.evaluate([a, b, c]);
            // WGSL has no way to write NaN or infinity.
            if kind != Kind::Float || f32::from_bits(bits).is_finite() {
                return self.constant(kind, bits);
            }
        }
        self.shortcut(operation, operands)
            .unwrap_or_else(|| self.share(Node::Compute(operation, operands), kind))
    }

    /// The operand that is the result, whatever the others hold.
    fn shortcut(&self, operation: Operation, [a, b, c]: [Id; 3]) -> Option<Id> {
        use Operation::*;
        let is = |id: Id, value: f32| self.bits(id) == Some(value.to_bits());
        match operation {
            Add if is(a, 0.0) => Some(b),
            Add | Subtract if is(b, 0.0) => Some(a),
            Multiply if is(a, 1.0) => Some(b),
            Multiply | Divide if is(b, 1.0) => Some(a),
            UintDivide | IntDivide if self.bits(b) == Some(0) => Some(a),
            And if a == TRUE || b == FALSE => Some(b),
            And if b == TRUE || a == FALSE || a == b => Some(a),
            Or if a == FALSE || b == TRUE => Some(b),
            Or if b == FALSE || a == TRUE || a == b => Some(a),
            Select | Merge if a == TRUE || b == c => Some(b),
            Select | Merge if a == FALSE => Some(c),
            _ => None,
        }
    }
}

macro_rules! shorthands {
    ($($name:ident($($operand:ident),+) $operation:ident)*) => {
        impl Graph {$(
            pub fn $name(&mut self, $($operand: Id),+) -> Id {
                self.compute(Operation::$operation, &[$($operand),+])
            }
        )*}
    };
}

shorthands! {
    add(a, b) Add
    subtract(a, b) Subtract
    multiply(a, b) Multiply
    divide(a, b) Divide
    min(a, b) Min
    max(a, b) Max
    sqrt(a) Sqrt
    less(a, b) Less
    and(a, b) And
    or(a, b) Or
    not(a) Not
    select(condition, yes, no) Select
    merge(condition, yes, no) Merge
}
