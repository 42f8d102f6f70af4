//! WGSL's built-in functions, in terms of scalar operations.

use std::f32::consts::{LN_2, LOG2_E, PI};

use naga::{BinaryOperator, MathFunction as Is, TypeInner, UnaryOperator};

use super::graph::{Graph, Id};
use super::lowering::kind_of;
use super::operators::transposed;
use crate::shader::operation::Kind;
use crate::shader::operation::Operation::*;

impl Graph {
    /// The result of a call whose first argument has the type `first`, if the function is supported.
    pub fn built_in(
        &mut self,
        function: Is,
        first: &TypeInner,
        operands: &[Vec<Id>; 4],
    ) -> Option<Vec<Id>> {
        let (kind, [a, b, c, _]) = (first.scalar_kind().map_or(Kind::Float, kind_of), operands);
        let rows = if let &TypeInner::Matrix { rows, .. } = first { rows as usize } else { 1 };
        let (zero, one) = (self.float(0.0), self.float(1.0));
        Some(match function {
            Is::Dot => vec![self.dot(kind, a, b)],
            Is::Length => vec![self.length(a)],
            Is::Distance => {
                let between = self.difference(a, b);
                vec![self.length(&between)]
            }
            Is::Normalize => {
                let length = self.length(a);
                let inverse = self.divide(one, length);
                self.scaled(a, inverse)
            }
            Is::Cross => [(1, 2), (2, 0), (0, 1)]
                .map(|(i, j)| self.determinant(&[a[i], a[j], b[i], b[j]], 2))
                .into(),
            Is::Reflect => {
                let along = self.dot(kind, a, b);
                let twice = self.add(along, along);
                let bounce = self.scaled(b, twice);
                self.difference(a, &bounce)
            }
            Is::Refract => self.refract(a, b, c[0]),
            Is::FaceForward => {
                let along = self.dot(kind, b, c);
                let (faces, minus_one) = (self.less(along, zero), self.float(-1.0));
                let sign = self.select(faces, one, minus_one);
                self.scaled(a, sign)
            }
            Is::Transpose => transposed(a, rows),
            Is::Determinant => vec![self.determinant(a, rows)],
            Is::Modf => {
                let whole = self.each([a], |graph, [a]| graph.compute(Trunc, &[a]));
                [self.difference(a, &whole), whole].concat()
            }
            _ => {
                let component = |at: usize| {
                    let own = |all: &Vec<Id>| all.get(at).or(all.first()).copied().unwrap_or(zero);
                    match kind {
                        Kind::Float => self.of_floats(function, [a, b, c].map(own)),
                        _ => self.of_integers(function, kind, [a, b, c].map(own)),
                    }
                };
                return (0..a.len()).map(component).collect();
            }
        })
    }

    fn of_floats(&mut self, function: Is, [a, b, c]: [Id; 3]) -> Option<Id> {
        let (zero, one) = (self.float(0.0), self.float(1.0));
        Some(match function {
            Is::Abs => self.compute(Abs, &[a]),
            Is::Floor => self.compute(Floor, &[a]),
            Is::Ceil => self.compute(Ceil, &[a]),
            Is::Round => self.compute(Round, &[a]),
            Is::Trunc => self.compute(Trunc, &[a]),
            Is::Sin => self.compute(Sin, &[a]),
            Is::Cos => self.compute(Cos, &[a]),
            Is::Exp2 => self.compute(Exp2, &[a]),
            Is::Log2 => self.compute(Log2, &[a]),
            Is::Atan2 => self.compute(Atan2, &[a, b]),
            Is::Atan => self.compute(Atan2, &[a, one]),
            Is::Sqrt => self.sqrt(a),
            Is::Min => self.min(a, b),
            Is::Max => self.max(a, b),
            Is::Clamp => self.clamp(Kind::Float, a, b, c),
            Is::Saturate => self.within(a, 0.0, 1.0),
            Is::Radians => self.with(Multiply, a, PI / 180.0),
            Is::Degrees => self.with(Multiply, a, 180.0 / PI),
            Is::Fma => self.compute(MultiplyAdd, &[a, b, c]),
            Is::Pow => self.power(a, b),
            Is::Exp => self.exp(a),
            Is::Log => self.log(a),
            Is::InverseSqrt => {
                let root = self.sqrt(a);
                self.divide(one, root)
            }
            Is::Fract => {
                let whole = self.compute(Floor, &[a]);
                self.subtract(a, whole)
            }
            Is::Sign => self.sign(Kind::Float, a),
            Is::Step => {
                let reached = self.compute(AtMost, &[a, b]);
                self.select(reached, one, zero)
            }
            Is::Mix => {
                let change = self.subtract(b, a);
                self.compute(MultiplyAdd, &[change, c, a])
            }
            Is::SmoothStep => {
                let (past, width) = (self.subtract(c, a), self.subtract(b, a));
                let share = self.divide(past, width);
                let (t, factors) =
                    (self.within(share, 0.0, 1.0), [-2.0, 3.0].map(|x| self.float(x)));
                let rest = self.compute(MultiplyAdd, &[t, factors[0], factors[1]]);
                let square = self.multiply(t, t);
                self.multiply(square, rest)
            }
            Is::Ldexp => {
                let exponent = self.compute(IntToFloat, &[b]);
                let factor = self.compute(Exp2, &[exponent]);
                self.multiply(a, factor)
            }
            Is::Tan => {
                let (sin, cos) = (self.compute(Sin, &[a]), self.compute(Cos, &[a]));
                self.divide(sin, cos)
            }
            Is::Asin | Is::Acos => {
                let (below, above) = (self.subtract(one, a), self.add(one, a));
                let square = self.multiply(below, above);
                let square = self.max(square, zero);
                let other = self.sqrt(square);
                self.compute(Atan2, &if function == Is::Asin { [a, other] } else { [other, a] })
            }
            Is::Sinh | Is::Cosh => {
                let rising = self.exp(a);
                let falling = self.divide(one, rising);
                let operation = if function == Is::Sinh { Subtract } else { Add };
                let twice = self.compute(operation, &[rising, falling]);
                self.with(Multiply, twice, 0.5)
            }
            Is::Tanh => {
                let held = self.within(a, -20.0, 20.0);
                let twice = self.add(held, held);
                let rising = self.exp(twice);
                let (below, above) = (self.subtract(rising, one), self.add(rising, one));
                self.divide(below, above)
            }
            Is::Asinh | Is::Acosh => {
                let (size, sign) = (self.compute(Abs, &[a]), self.sign(Kind::Float, a));
                let shift = self.float(if function == Is::Asinh { 1.0 } else { -1.0 });
                let square = self.compute(MultiplyAdd, &[a, a, shift]);
                let root = self.sqrt(square);
                let sum = self.add(size, root);
                let log = self.log(sum);
                self.multiply(log, sign)
            }
            Is::Atanh => {
                let (above, below) = (self.add(one, a), self.subtract(one, a));
                let ratio = self.divide(above, below);
                let log = self.log(ratio);
                self.with(Multiply, log, 0.5)
            }
            _ => return None,
        })
    }

    fn of_integers(&mut self, function: Is, kind: Kind, [a, b, c]: [Id; 3]) -> Option<Id> {
        Some(match function {
            Is::Min => self.least(kind, a, b),
            Is::Max => self.greatest(kind, a, b),
            Is::Clamp => self.clamp(kind, a, b, c),
            Is::Sign => self.sign(kind, a),
            Is::Abs if kind == Kind::Uint => a,
            Is::Abs => {
                let negated = self.unary(UnaryOperator::Negate, kind, a);
                self.greatest(kind, a, negated)
            }
            Is::CountOneBits => self.compute(CountOnes, &[a]),
            Is::ReverseBits => self.compute(ReverseBits, &[a]),
            Is::CountLeadingZeros => self.compute(LeadingZeros, &[a]),
            Is::CountTrailingZeros => {
                let reversed = self.compute(ReverseBits, &[a]);
                self.compute(LeadingZeros, &[reversed])
            }
            _ => return None,
        })
    }

    fn sign(&mut self, kind: Kind, a: Id) -> Id {
        let zero = self.constant(kind, 0);
        let [above, below] = [BinaryOperator::Greater, BinaryOperator::Less].map(|side| {
            let is_there = self.scalar(side, kind, a, zero);
            self.convert(is_there, Kind::Flag, kind)
        });
        self.scalar(BinaryOperator::Subtract, kind, above, below)
    }

    fn exp(&mut self, a: Id) -> Id {
        let exponent = self.with(Multiply, a, LOG2_E);
        self.compute(Exp2, &[exponent])
    }

    fn log(&mut self, a: Id) -> Id {
        let log = self.compute(Log2, &[a]);
        self.with(Multiply, log, LN_2)
    }

    /// WGSL leaves a negative base to the driver. Here it counts as zero, unless the exponent is a
    /// small whole constant.
    fn power(&mut self, base: Id, exponent: Id) -> Id {
        let known = self.bits(exponent).map(f32::from_bits);
        if let Some(times) = (1..=8).find(|&times| known == Some(times as f32)) {
            return (1..times).fold(base, |product, _| self.multiply(product, base));
        }
        let base = self.with(Max, base, 1e-37);
        let log = self.compute(Log2, &[base]);
        let exponent = self.multiply(log, exponent);
        self.compute(Exp2, &[exponent])
    }

    pub fn length(&mut self, vector: &[Id]) -> Id {
        let square = self.dot(Kind::Float, vector, vector);
        self.sqrt(square)
    }

    pub fn scaled(&mut self, vector: &[Id], factor: Id) -> Vec<Id> {
        vector.iter().map(|&component| self.multiply(component, factor)).collect()
    }

    pub fn difference(&mut self, a: &[Id], b: &[Id]) -> Vec<Id> {
        self.each([a, b], |graph, [a, b]| graph.subtract(a, b))
    }

    fn refract(&mut self, incident: &[Id], normal: &[Id], ratio: Id) -> Vec<Id> {
        let (zero, one) = (self.float(0.0), self.float(1.0));
        let cos = self.dot(Kind::Float, normal, incident);
        let (cos_square, ratio_square) = (self.multiply(cos, cos), self.multiply(ratio, ratio));
        let sin_square = self.subtract(one, cos_square);
        let bent_sin_square = self.multiply(ratio_square, sin_square);
        let bent_cos_square = self.subtract(one, bent_sin_square);
        let (bent_cos, reflected) = (self.sqrt(bent_cos_square), self.less(bent_cos_square, zero));
        let inwards = self.compute(MultiplyAdd, &[ratio, cos, bent_cos]);
        let (along, inwards) = (self.scaled(incident, ratio), self.scaled(normal, inwards));
        let bent = self.difference(&along, &inwards);
        self.each([&bent], |graph, [bent]| graph.select(reflected, zero, bent))
    }

    fn determinant(&mut self, matrix: &[Id], side: usize) -> Id {
        if side == 1 {
            return matrix[0];
        }
        let zero = self.float(0.0);
        (0..side).fold(zero, |sum, row| {
            let rest = (side..matrix.len()).filter(|at| at % side != row).map(|at| matrix[at]);
            let minor = self.determinant(&rest.collect::<Vec<_>>(), side - 1);
            let term = self.multiply(matrix[row], minor);
            self.compute([Add, Subtract][row % 2], &[sum, term])
        })
    }
}
