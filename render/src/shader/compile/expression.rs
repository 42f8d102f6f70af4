//! Lowers expressions.

use naga::{DerivativeAxis, Expression, Handle, RelationalFunction, TypeInner};

use super::graph::{FALSE, Id, Node, TRUE};
use super::lowering::{Call, Lowering, Path, Value, kind_of, size_of};
use crate::shader::code::Fault;
use crate::shader::operation::{Kind, Operation};

impl<'m> Lowering<'m> {
    pub fn type_of(&self, call: &Call<'m>, handle: Handle<Expression>) -> &'m TypeInner {
        call.info[handle].ty.inner_with(&self.module.types)
    }

    pub fn kind(&self, call: &Call<'m>, handle: Handle<Expression>) -> Kind {
        self.type_of(call, handle).scalar_kind().map_or(Kind::Float, kind_of)
    }

    /// The value of an expression that has been emitted, or that needs no emitting.
    pub fn value(&mut self, call: &Call<'m>, handle: Handle<Expression>) -> Result<Value, Fault> {
        let value = match (&call.values[handle.index()], &call.function.expressions[handle]) {
            (Some(value), _) => value.clone(),
            (_, &Expression::FunctionArgument(index)) => call.arguments[index as usize].clone(),
            (_, &Expression::GlobalVariable(global)) => self.globals[global.index()].clone(),
            (_, &Expression::LocalVariable(local)) => {
                Value::Pointer(vec![(TRUE, call.locals[local.index()])])
            }
            _ => Value::Numbers(self.constant(&call.function.expressions, handle)?),
        };
        if let Value::Numbers(numbers) = &value {
            self.spend(numbers.len() / 16)?;
        }
        Ok(value)
    }

    pub fn numbers(
        &mut self,
        call: &Call<'m>,
        handle: Handle<Expression>,
    ) -> Result<Vec<Id>, Fault> {
        match self.value(call, handle)? {
            Value::Numbers(numbers) => Ok(numbers),
            _ => Err(self.unsupported("this use of a pointer, a texture or a sampler")),
        }
    }

    pub fn pointer(
        &mut self,
        call: &Call<'m>,
        handle: Handle<Expression>,
    ) -> Result<Vec<(Id, usize)>, Fault> {
        match self.value(call, handle)? {
            Value::Pointer(targets) => Ok(targets),
            _ => Err(self.unsupported("this pointer")),
        }
    }

    pub fn expression(
        &mut self,
        call: &Call<'m>,
        path: &Path,
        handle: Handle<Expression>,
    ) -> Result<Value, Fault> {
        self.spend(1)?;
        let numbers = match call.function.expressions[handle] {
            Expression::AccessIndex { base, index } => {
                let index = self.graph.uint(index);
                return self.element(call, base, index, Kind::Uint);
            }
            Expression::Access { base, index } => {
                let (kind, index) = (self.kind(call, index), self.numbers(call, index)?[0]);
                return self.element(call, base, index, kind);
            }
            Expression::Load { pointer } => {
                let size = self.checked_size(self.type_of(call, handle))?;
                let targets = self.pointer(call, pointer)?;
                self.choose(&targets, &path.cells, size)?
            }
            Expression::Compose { ref components, .. } => {
                let mut numbers =
                    Vec::with_capacity(self.checked_size(self.type_of(call, handle))?);
                for &component in components {
                    numbers.extend(self.numbers(call, component)?);
                }
                numbers
            }
            Expression::Splat { size, value } => self.numbers(call, value)?.repeat(size as usize),
            Expression::Swizzle { size, vector, pattern } => {
                let vector = self.numbers(call, vector)?;
                pattern[..size as usize].iter().map(|&lane| vector[lane as usize]).collect()
            }
            Expression::Unary { op, expr } => {
                let (kind, operand) = (self.kind(call, expr), self.numbers(call, expr)?);
                self.graph.each([&operand], |graph, [a]| graph.unary(op, kind, a))
            }
            Expression::Binary { op, left, right } => {
                let types = [left, right].map(|operand| self.type_of(call, operand));
                let (a, b) = (self.numbers(call, left)?, self.numbers(call, right)?);
                self.graph.binary(op, types, &a, &b)
            }
            Expression::Select { condition, accept, reject } => {
                let condition = self.numbers(call, condition)?;
                let (yes, no) = (self.numbers(call, accept)?, self.numbers(call, reject)?);
                self.graph.each([&condition, &yes, &no], |graph, [a, b, c]| graph.select(a, b, c))
            }
            Expression::Relational { fun, argument } => {
                let (operation, first) = match fun {
                    RelationalFunction::All => (Operation::And, TRUE),
                    RelationalFunction::Any => (Operation::Or, FALSE),
                    _ => return Err(self.unsupported("a test for NaN or infinity")),
                };
                let flags = self.numbers(call, argument)?.into_iter();
                vec![flags.fold(first, |all, flag| self.graph.compute(operation, &[all, flag]))]
            }
            Expression::As { expr, target } => {
                let (from, operand) = (self.kind(call, expr), self.numbers(call, expr)?);
                self.graph
                    .each([&operand], |graph, [a]| graph.convert(a, from, kind_of(target.kind)))
            }
            Expression::Bitcast { expr, .. } => {
                let floats = [expr, handle].map(|side| self.kind(call, side) == Kind::Float);
                let operand = self.numbers(call, expr)?;
                self.graph.each([&operand], |graph, [a]| match floats {
                    [true, false] => graph.compute(Operation::FloatBits, &[a]),
                    [false, true] => graph.compute(Operation::FloatFromBits, &[a]),
                    _ => a,
                })
            }
            Expression::Derivative { .. } if !self.has_pixels => {
                return Err(self.fault("dpdx, dpdy and fwidth work on pixels, not on vertices"));
            }
            Expression::Derivative { axis, expr, .. } => {
                let operand = self.numbers(call, expr)?;
                self.graph.each([&operand], |graph, [a]| {
                    let [x, y] = [0, 1].map(|axis| graph.share(Node::Slope(axis, a), Kind::Float));
                    match axis {
                        DerivativeAxis::X => x,
                        DerivativeAxis::Y => y,
                        DerivativeAxis::Width => {
                            let sizes = [x, y].map(|slope| graph.compute(Operation::Abs, &[slope]));
                            graph.add(sizes[0], sizes[1])
                        }
                    }
                })
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let mut operands: [Vec<Id>; 4] = Default::default();
                for (operand, given) in operands.iter_mut().zip([Some(arg), arg1, arg2, arg3]) {
                    *operand = given.map_or(Ok(Vec::new()), |given| self.numbers(call, given))?;
                }
                let first = self.type_of(call, arg);
                self.graph.built_in(fun, first, &operands).ok_or_else(|| {
                    let name = naga::common::wgsl::TryToWgsl::try_to_wgsl(fun);
                    self.unsupported(format_args!("`{}`", name.unwrap_or("this function")))
                })?
            }
            Expression::ImageSample { .. }
            | Expression::ImageLoad { .. }
            | Expression::ImageQuery { .. } => self.texture_call(call, handle)?,
            _ => return Err(self.unsupported("this expression")),
        };
        Ok(Value::Numbers(numbers))
    }

    /// A member, element, column or component. An index out of range is brought into it.
    fn element(
        &mut self,
        call: &Call<'m>,
        base: Handle<Expression>,
        index: Id,
        kind: Kind,
    ) -> Result<Value, Fault> {
        let module = self.module;
        let size = |ty: Handle<naga::Type>| size_of(module, &module.types[ty].inner);
        let whole = match self.type_of(call, base) {
            &TypeInner::Pointer { base, .. } => &module.types[base].inner,
            whole => whole,
        };
        let (choices, len) = match *whole {
            TypeInner::Struct { ref members, .. } => {
                let index = self.graph.bits(index).unwrap_or(0) as usize;
                let offset = members[..index].iter().map(|member| size(member.ty)).sum();
                (vec![(TRUE, offset)], size(members[index].ty))
            }
            TypeInner::Vector { size, .. } | TypeInner::ValuePointer { size: Some(size), .. } => {
                (self.choices(index, kind, size as usize, 1), 1)
            }
            TypeInner::Matrix { columns, rows, .. } => {
                (self.choices(index, kind, columns as usize, rows as usize), rows as usize)
            }
            TypeInner::Array { base, .. } => {
                let (all, one) = (self.checked_size(whole)?, size(base));
                (self.choices(index, kind, all / one, one), one)
            }
            _ => return Err(self.unsupported("this index")),
        };
        match self.value(call, base)? {
            Value::Numbers(numbers) => self.choose(&choices, &numbers, len).map(Value::Numbers),
            Value::Pointer(outer) => {
                let pairs = outer.iter().flat_map(|a| choices.iter().map(move |b| (a, b)));
                let targets = pairs.map(|(a, b)| (self.graph.and(a.0, b.0), a.1 + b.1)).collect();
                Ok(Value::Pointer(targets))
            }
            _ => Err(self.unsupported("an array of textures or samplers")),
        }
    }

    /// Where each of `count` elements starts, with the flag of the lanes whose index names it.
    fn choices(&mut self, index: Id, kind: Kind, count: usize, stride: usize) -> Vec<(Id, usize)> {
        let graph = &mut self.graph;
        let (first, last) = (graph.uint(0), graph.uint(count as u32 - 1));
        let index = graph.clamp(kind, index, first, last);
        if let Some(index) = graph.bits(index) {
            return vec![(TRUE, index as usize * stride)];
        }
        let choice = |at: usize| {
            let number = graph.uint(at as u32);
            (graph.compute(Operation::WordEqual, &[index, number]), at * stride)
        };
        (0..count).map(choice).collect()
    }

    /// The `len` numbers that start at each lane's choice.
    fn choose(
        &mut self,
        choices: &[(Id, usize)],
        all: &[Id],
        len: usize,
    ) -> Result<Vec<Id>, Fault> {
        self.spend(choices.len() * len / 8)?;
        let mut numbers = all[choices[0].1..][..len].to_vec();
        for &(chosen, first) in &choices[1..] {
            for (number, &other) in numbers.iter_mut().zip(&all[first..]) {
                *number = self.graph.select(chosen, other, *number);
            }
        }
        Ok(numbers)
    }
}
