//! Lowers the texture functions. Each read becomes a sample with explicit slopes.

use naga::{Expression, Handle, ImageQuery, SampleLevel};

use super::graph::{Id, Node};
use super::lowering::{Call, Lowering, Value};
use crate::shader::code::Fault;
use crate::shader::fields::{SCREEN, words};
use crate::shader::operation::{Kind, Operation};

type Given = Handle<Expression>;

impl<'m> Lowering<'m> {
    pub fn texture_call(&mut self, call: &Call<'m>, handle: Given) -> Result<Vec<Id>, Fault> {
        match call.function.expressions[handle] {
            Expression::ImageSample { gather: Some(_), .. } => {
                Err(self.unsupported("`textureGather`"))
            }
            Expression::ImageSample { clamp_to_edge: true, .. } => {
                Err(self.unsupported("`textureSampleBaseClampToEdge`"))
            }
            Expression::ImageSample { image, coordinate, offset, level, .. } => {
                self.sample(call, image, coordinate, offset, level)
            }
            Expression::ImageLoad { image, coordinate, level, .. } => {
                let (texture, level) = (self.texture(call, image)?, self.floats(call, level)?[0]);
                let (texel, size) =
                    (self.floats(call, Some(coordinate))?, self.size(texture, level));
                let [u, v] = [0, 1].map(|axis| {
                    let middle = self.graph.with(Operation::Add, texel[axis], 0.5);
                    self.graph.divide(middle, size[axis])
                });
                let [a, b, c, d] = self.slopes_of_level(texture, level);
                Ok(self.graph.sample(texture, [u, v, a, b, c, d]).into())
            }
            Expression::ImageQuery { image, query: ImageQuery::Size { level } } => {
                let (texture, level) = (self.texture(call, image)?, self.floats(call, level)?[0]);
                let size = self.size(texture, level);
                Ok(size.map(|side| self.graph.convert(side, Kind::Float, Kind::Uint)).into())
            }
            _ => Err(self.unsupported("`textureNumLevels`")),
        }
    }

    fn sample(
        &mut self,
        call: &Call<'m>,
        image: Given,
        coordinate: Given,
        offset: Option<Given>,
        level: SampleLevel,
    ) -> Result<Vec<Id>, Fault> {
        let (texture, given) = (self.texture(call, image)?, self.numbers(call, coordinate)?);
        let zero = self.graph.float(0.0);
        if texture == SCREEN {
            let coordinates = [given[0], given[1], zero, zero, zero, zero];
            return Ok(self.graph.sample(SCREEN, coordinates).into());
        }
        let mut place = self.transformed(texture, &given, true);
        if offset.is_some() {
            let (texels, size) = (self.floats(call, offset)?, self.size(texture, zero));
            for axis in 0..2 {
                let shift = self.graph.divide(texels[axis], size[axis]);
                place[axis] = self.graph.add(place[axis], shift);
            }
        }
        let slopes = match level {
            SampleLevel::Zero => [zero; 4],
            SampleLevel::Exact(level) => {
                let level = self.floats(call, Some(level))?[0];
                self.slopes_of_level(texture, level)
            }
            SampleLevel::Gradient { x, y } => {
                let (x, y) = (self.numbers(call, x)?, self.numbers(call, y)?);
                let [[a, b], [c, d]] = [x, y].map(|slope| self.transformed(texture, &slope, false));
                [a, b, c, d]
            }
            SampleLevel::Auto | SampleLevel::Bias(_) => {
                let bias = if let SampleLevel::Bias(bias) = level { Some(bias) } else { None };
                let bias = self.floats(call, bias)?[0];
                let factor = self.graph.compute(Operation::Exp2, &[bias]);
                let [[a, b], [c, d]] = [0, 1].map(|axis| {
                    let slope = [given[0], given[1]]
                        .map(|value| self.graph.share(Node::Slope(axis, value), Kind::Float));
                    self.transformed(texture, &slope, false)
                });
                [a, b, c, d].map(|slope| self.graph.multiply(slope, factor))
            }
        };
        let [a, b, c, d] = slopes;
        Ok(self.graph.sample(texture, [place[0], place[1], a, b, c, d]).into())
    }

    fn texture(&mut self, call: &Call<'m>, image: Given) -> Result<usize, Fault> {
        match self.value(call, image)? {
            Value::Texture(texture) => Ok(texture),
            _ => Err(self.unsupported("this texture")),
        }
    }

    /// An argument of any kind as floats; zero if it was left out.
    fn floats(&mut self, call: &Call<'m>, given: Option<Given>) -> Result<Vec<Id>, Fault> {
        let Some(given) = given else { return Ok(vec![self.graph.float(0.0)]) };
        let (kind, numbers) = (self.kind(call, given), self.numbers(call, given)?);
        Ok(self.graph.each([&numbers], |graph, [a]| graph.convert(a, kind, Kind::Float)))
    }

    fn texture_word(&mut self, texture: usize, at: usize) -> Id {
        self.graph.word(Kind::Float, words::TEXTURES + texture * words::PER_TEXTURE + at)
    }

    /// A point, or else a direction, after the texture's own scale, rotation and offset.
    fn transformed(&mut self, texture: usize, given: &[Id], is_point: bool) -> [Id; 2] {
        [0, 3].map(|row| {
            let [u, v, offset] = [0, 1, 2].map(|column| self.texture_word(texture, row + column));
            let turned = self.graph.dot(Kind::Float, given, &[u, v]);
            if is_point { self.graph.add(turned, offset) } else { turned }
        })
    }

    /// The width and height of a mip level.
    fn size(&mut self, texture: usize, level: Id) -> [Id; 2] {
        let shrink = self.graph.compute(Operation::Exp2, &[level]);
        [6, 7].map(|at| {
            let full = self.texture_word(texture, at);
            let side = self.graph.divide(full, shrink);
            let side = self.graph.compute(Operation::Floor, &[side]);
            self.graph.with(Operation::Max, side, 1.0)
        })
    }

    /// The slopes at which a mip level is read.
    fn slopes_of_level(&mut self, texture: usize, level: Id) -> [Id; 4] {
        let zero = self.graph.float(0.0);
        if level == zero {
            return [zero; 4];
        }
        let texels = self.graph.compute(Operation::Exp2, &[level]);
        let [across, down] = self.size(texture, zero).map(|side| self.graph.divide(texels, side));
        [across, zero, zero, down]
    }
}
