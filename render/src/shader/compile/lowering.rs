//! What is known while naga's functions are turned into one graph.
//!
//! Every call is inlined and every value is split into scalars. A variable is a run of *cells*,
//! each of which names the node that it holds just now.

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{Expression, Function, Handle, Literal, Module, ScalarKind, Span, Type, TypeInner};

use super::graph::{FALSE, Graph, Id, TRUE};
use crate::shader::code::Fault;
use crate::shader::operation::Kind;

/// The most numbers in one value.
pub(super) const LARGEST_VALUE: usize = 1024;

/// How much may be done to lower one stage. It keeps a refusal under a second.
const MOST_WORK: usize = 1_000_000;

/// The cell that is set once a lane has met `discard`.
pub(super) const DISCARDED: usize = 0;
/// The cell that holds how many more turns a lane's loops may take.
pub(super) const TURNS_LEFT: usize = 1;

/// The lanes that have come one way through the code, and their variables.
#[derive(Clone, Debug)]
pub(super) struct Path {
    pub active: Id,
    pub cells: Vec<Id>,
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Numbers(Vec<Id>),
    /// The first cell that it may point to, with the flag of the lanes in which it does.
    Pointer(Vec<(Id, usize)>),
    Texture(usize),
    Sampler,
}

/// One inlined call.
pub(super) struct Call<'m> {
    pub function: &'m Function,
    pub info: &'m FunctionInfo,
    pub arguments: Vec<Value>,
    /// By expression.
    pub values: Vec<Option<Value>>,
    /// The first cell of each local variable, and of the result.
    pub locals: Vec<usize>,
    pub result: usize,
    /// The paths that wait for the end of a loop or switch, of a turn, and of the call.
    pub breaks: Vec<Path>,
    pub continues: Vec<Path>,
    pub returns: Vec<Path>,
}

pub(super) struct Lowering<'m> {
    pub module: &'m Module,
    pub info: &'m ModuleInfo,
    pub graph: Graph,
    /// By global variable.
    pub globals: Vec<Value>,
    /// The cells of the parameters, which cannot be assigned to.
    pub read_only: std::ops::Range<usize>,
    /// Whether there are pixels to take derivatives across.
    pub has_pixels: bool,
    /// The loops that have turned out not to unroll, by the address of their bodies.
    pub rolled: Vec<usize>,
    pub depth: usize,
    /// The length of the user's text, and the last place in it that was reached.
    pub text_len: usize,
    pub at: Option<usize>,
    pub work: usize,
}

pub(super) fn kind_of(kind: ScalarKind) -> Kind {
    match kind {
        ScalarKind::Float | ScalarKind::AbstractFloat => Kind::Float,
        ScalarKind::Sint | ScalarKind::AbstractInt => Kind::Int,
        ScalarKind::Uint => Kind::Uint,
        ScalarKind::Bool => Kind::Flag,
    }
}

/// How many numbers a type holds, or `usize::MAX` for one that is not made of a fixed number.
pub(super) fn size_of(module: &Module, inner: &TypeInner) -> usize {
    let of = |ty: Handle<Type>| size_of(module, &module.types[ty].inner);
    match *inner {
        TypeInner::Scalar(_) => 1,
        TypeInner::Vector { size, .. } => size as usize,
        TypeInner::Matrix { columns, rows, .. } => columns as usize * rows as usize,
        TypeInner::Array { base, size: naga::ArraySize::Constant(count), .. } => {
            of(base).saturating_mul(count.get() as usize)
        }
        TypeInner::Struct { ref members, .. } => {
            let mut sum = 0_usize;
            // Stopping early keeps the walk short for structs that double at every level.
            for member in members {
                sum = sum.saturating_add(if sum > LARGEST_VALUE { 0 } else { of(member.ty) });
            }
            sum
        }
        _ => usize::MAX,
    }
}

/// Appends the kind of each number of a type whose size is known to be small.
pub(super) fn list_kinds(module: &Module, ty: Handle<Type>, kinds: &mut Vec<Kind>) {
    match &module.types[ty].inner {
        &TypeInner::Array { base, size: naga::ArraySize::Constant(count), .. } => {
            (0..count.get()).for_each(|_| list_kinds(module, base, kinds));
        }
        TypeInner::Struct { members, .. } => {
            members.iter().for_each(|member| list_kinds(module, member.ty, kinds));
        }
        inner => {
            let kind = inner.scalar_kind().map_or(Kind::Float, kind_of);
            kinds.extend(std::iter::repeat_n(kind, size_of(module, inner)));
        }
    }
}

impl Lowering<'_> {
    /// Notes the place that errors will name, unless it is in the engine's own text.
    pub fn reach(&mut self, span: Span) {
        let start = span.to_range().map(|range| range.start);
        self.at = start.filter(|&start| start < self.text_len).or(self.at);
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        Fault::new(self.at, cause)
    }

    pub fn unsupported(&self, what: impl std::fmt::Display) -> Fault {
        self.fault(format_args!("{what} is not in the subset of WGSL that both back ends run"))
    }

    pub fn spend(&mut self, work: usize) -> Result<(), Fault> {
        self.work += work;
        if self.work + self.graph.nodes.len() > MOST_WORK {
            return Err(self.fault(super::TOO_LONG));
        }
        Ok(())
    }

    pub fn checked_size(&self, inner: &TypeInner) -> Result<usize, Fault> {
        match size_of(self.module, inner) {
            usize::MAX => Err(self.unsupported("an atomic, or an array with no fixed length,")),
            size if size > LARGEST_VALUE => Err(self.fault(format_args!(
                "this value has more than {LARGEST_VALUE} numbers; keep a large table in a texture"
            ))),
            size => Ok(size),
        }
    }

    pub fn zero(&mut self, ty: Handle<Type>) -> Result<Vec<Id>, Fault> {
        let mut kinds = Vec::with_capacity(self.checked_size(&self.module.types[ty].inner)?);
        list_kinds(self.module, ty, &mut kinds);
        Ok(kinds.into_iter().map(|kind| self.graph.constant(kind, 0)).collect())
    }

    pub fn literal(&mut self, literal: Literal) -> Result<Id, Fault> {
        Ok(match literal {
            Literal::F32(value) => self.graph.float(value),
            Literal::U32(value) => self.graph.uint(value),
            Literal::I32(value) => self.graph.uint(value.cast_unsigned()),
            Literal::Bool(value) => [FALSE, TRUE][usize::from(value)],
            _ => return Err(self.unsupported("a number that is not 32 bits wide")),
        })
    }

    /// The numbers of an expression that naga has already evaluated.
    pub fn constant(
        &mut self,
        arena: &naga::Arena<Expression>,
        handle: Handle<Expression>,
    ) -> Result<Vec<Id>, Fault> {
        let module = self.module;
        match arena[handle] {
            Expression::Literal(literal) => Ok(vec![self.literal(literal)?]),
            Expression::ZeroValue(ty) => self.zero(ty),
            Expression::Constant(constant) => {
                self.constant(&module.global_expressions, module.constants[constant].init)
            }
            Expression::Splat { size, value } => {
                Ok(self.constant(arena, value)?.repeat(size as usize))
            }
            Expression::Compose { ty, ref components } => {
                let mut numbers = Vec::with_capacity(self.checked_size(&module.types[ty].inner)?);
                for &component in components {
                    numbers.extend(self.constant(arena, component)?);
                }
                Ok(numbers)
            }
            _ => Err(self.unsupported("this constant")),
        }
    }
}
