//! WGSL's operators and conversions, in terms of scalar operations.

use naga::{BinaryOperator, TypeInner, UnaryOperator};

use super::graph::{Graph, Id};
use super::lowering::kind_of;
use crate::shader::operation::Kind;
use crate::shader::operation::Operation::{self, *};

impl Graph {
    /// Applies `function` to each component. A scalar operand stands for all of them.
    pub fn each<const N: usize>(
        &mut self,
        operands: [&[Id]; N],
        mut function: impl FnMut(&mut Self, [Id; N]) -> Id,
    ) -> Vec<Id> {
        let len = operands.iter().map(|operand| operand.len()).max().unwrap_or(0);
        (0..len).map(|at| function(self, operands.map(|all| all[at % all.len()]))).collect()
    }

    /// An operation whose second operand is a float constant.
    pub fn with(&mut self, operation: Operation, a: Id, b: f32) -> Id {
        let b = self.float(b);
        self.compute(operation, &[a, b])
    }

    pub fn unary(&mut self, operator: UnaryOperator, kind: Kind, a: Id) -> Id {
        let (zero, ones) = (self.uint(0), self.uint(u32::MAX));
        match (operator, kind) {
            (UnaryOperator::Negate, Kind::Float) => self.compute(Negate, &[a]),
            (UnaryOperator::Negate, _) => self.compute(WordSubtract, &[zero, a]),
            (UnaryOperator::LogicalNot, _) => self.not(a),
            (UnaryOperator::BitwiseNot, _) => self.compute(WordXor, &[a, ones]),
        }
    }

    pub fn binary(
        &mut self,
        operator: BinaryOperator,
        types: [&TypeInner; 2],
        a: &[Id],
        b: &[Id],
    ) -> Vec<Id> {
        use TypeInner::{Matrix, Vector};
        let kind = types[0].scalar_kind().map_or(Kind::Float, kind_of);
        match (operator, types) {
            (
                BinaryOperator::Multiply,
                [&Matrix { columns, rows, .. }, Matrix { .. } | Vector { .. }],
            ) => {
                let rows = transposed(a, rows as usize);
                let pairs = b
                    .chunks(columns as usize)
                    .flat_map(|column| rows.chunks(columns as usize).map(move |row| (row, column)));
                pairs.map(|(row, column)| self.dot(kind, row, column)).collect()
            }
            (BinaryOperator::Multiply, [Vector { .. }, Matrix { .. }]) => {
                b.chunks(a.len()).map(|column| self.dot(kind, a, column)).collect()
            }
            _ => self.each([a, b], |graph, [a, b]| graph.scalar(operator, kind, a, b)),
        }
    }

    pub fn scalar(&mut self, operator: BinaryOperator, kind: Kind, a: Id, b: Id) -> Id {
        use BinaryOperator as Is;
        let float = kind == Kind::Float;
        let operation = match (operator, kind) {
            (Is::Add, _) => {
                if float {
                    Add
                } else {
                    WordAdd
                }
            }
            (Is::Subtract, _) => {
                if float {
                    Subtract
                } else {
                    WordSubtract
                }
            }
            (Is::Multiply, _) => {
                if float {
                    Multiply
                } else {
                    WordMultiply
                }
            }
            (Is::Divide, Kind::Float) => Divide,
            (Is::Divide, Kind::Int) => IntDivide,
            (Is::Divide, _) => UintDivide,
            (Is::Modulo, _) => return self.remainder(kind, a, b),
            (Is::Less, Kind::Float) => Less,
            (Is::Less, Kind::Int) => IntLess,
            (Is::Less, _) => UintLess,
            (Is::Greater, _) => return self.scalar(Is::Less, kind, b, a),
            (Is::GreaterEqual, _) => return self.scalar(Is::LessEqual, kind, b, a),
            (Is::LessEqual, Kind::Float) => AtMost,
            (Is::LessEqual, _) => return self.negated(Is::Greater, kind, a, b),
            (Is::Equal, Kind::Flag) => return self.negated(Is::NotEqual, kind, a, b),
            (Is::Equal, _) => {
                if float {
                    Equal
                } else {
                    WordEqual
                }
            }
            (Is::NotEqual | Is::ExclusiveOr, Kind::Flag) => Differ,
            (Is::NotEqual, _) => return self.negated(Is::Equal, kind, a, b),
            (Is::LogicalAnd, _) | (Is::And, Kind::Flag) => And,
            (Is::LogicalOr, _) | (Is::InclusiveOr, Kind::Flag) => Or,
            (Is::And, _) => WordAnd,
            (Is::InclusiveOr, _) => WordOr,
            (Is::ExclusiveOr, _) => WordXor,
            (Is::ShiftLeft, _) => ShiftLeft,
            (Is::ShiftRight, Kind::Int) => IntShiftRight,
            (Is::ShiftRight, _) => UintShiftRight,
        };
        self.compute(operation, &[a, b])
    }

    fn negated(&mut self, operator: BinaryOperator, kind: Kind, a: Id, b: Id) -> Id {
        let holds = self.scalar(operator, kind, a, b);
        self.not(holds)
    }

    fn remainder(&mut self, kind: Kind, a: Id, b: Id) -> Id {
        let mut times = self.scalar(BinaryOperator::Divide, kind, a, b);
        if kind == Kind::Float {
            times = self.compute(Trunc, &[times]);
        }
        let whole = self.scalar(BinaryOperator::Multiply, kind, times, b);
        let rest = self.scalar(BinaryOperator::Subtract, kind, a, whole);
        if kind == Kind::Float {
            return rest;
        }
        let zero = self.uint(0);
        let by_zero = self.compute(WordEqual, &[b, zero]);
        self.select(by_zero, zero, rest)
    }

    pub fn convert(&mut self, a: Id, from: Kind, to: Kind) -> Id {
        match (from, to) {
            (Kind::Float, Kind::Int) => self.compute(FloatToInt, &[a]),
            (Kind::Float, Kind::Uint) => self.compute(FloatToUint, &[a]),
            (Kind::Int, Kind::Float) => self.compute(IntToFloat, &[a]),
            (Kind::Uint, Kind::Float) => self.compute(UintToFloat, &[a]),
            (Kind::Flag, Kind::Flag) => a,
            (Kind::Flag, _) => {
                let one = if to == Kind::Float { self.float(1.0) } else { self.uint(1) };
                let zero = self.constant(to, 0);
                self.select(a, one, zero)
            }
            (_, Kind::Flag) => {
                let zero = self.constant(from, 0);
                self.scalar(BinaryOperator::NotEqual, from, a, zero)
            }
            _ => a,
        }
    }

    pub fn dot(&mut self, kind: Kind, a: &[Id], b: &[Id]) -> Id {
        let zero = self.constant(kind, 0);
        a.iter().zip(b).fold(zero, |sum, (&a, &b)| {
            let product = self.scalar(BinaryOperator::Multiply, kind, a, b);
            self.scalar(BinaryOperator::Add, kind, sum, product)
        })
    }

    pub fn least(&mut self, kind: Kind, a: Id, b: Id) -> Id {
        if kind == Kind::Float {
            return self.min(a, b);
        }
        let less = self.scalar(BinaryOperator::Less, kind, a, b);
        self.select(less, a, b)
    }

    pub fn greatest(&mut self, kind: Kind, a: Id, b: Id) -> Id {
        if kind == Kind::Float {
            return self.max(a, b);
        }
        let less = self.scalar(BinaryOperator::Less, kind, a, b);
        self.select(less, b, a)
    }

    /// NaN becomes `low`.
    pub fn clamp(&mut self, kind: Kind, a: Id, low: Id, high: Id) -> Id {
        let raised = self.greatest(kind, a, low);
        self.least(kind, raised, high)
    }

    pub fn within(&mut self, a: Id, low: f32, high: f32) -> Id {
        let (low, high) = (self.float(low), self.float(high));
        self.clamp(Kind::Float, a, low, high)
    }
}

/// The rows of a matrix, given its columns of `rows` numbers each.
pub(super) fn transposed(matrix: &[Id], rows: usize) -> Vec<Id> {
    (0..rows).flat_map(|row| matrix[row..].iter().step_by(rows).copied()).collect()
}
