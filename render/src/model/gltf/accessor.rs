//! Typed, bounds-checked reading of buffers.

use gltf::json::accessor::{self as json, ComponentType, Type};
use gltf::json::validation::Checked;

use super::buffers::Buffers;
use super::document::{item, known, quote};

impl Buffers<'_> {
    /// Opens an accessor whose type must be one of `shapes`.
    pub fn accessor(&self, index: usize, shapes: &[Shape]) -> Result<Accessor<'_>, String> {
        let json = item(&self.document.accessors, index, "accessor")?;
        self.open(index, json, shapes).map_err(|cause| format!("accessor {index}: {cause}"))
    }

    /// How the numbers of an accessor are stored.
    pub fn component(&self, index: usize) -> Result<Component, String> {
        let json = item(&self.document.accessors, index, "accessor")?;
        let written = &self.document.written["accessors"][index]["componentType"];
        Ok(known(&json.component_type, written, "a component type")?.0.into())
    }

    fn open(
        &self,
        index: usize,
        json: &json::Accessor,
        shapes: &[Shape],
    ) -> Result<Accessor<'_>, String> {
        let shape = shapes.iter().find(|shape| json.type_ == Checked::Valid(shape.kind));
        let shape = *shape.ok_or_else(|| {
            let written = quote(&self.document.written["accessors"][index]["type"]);
            format!("its type is {written} where {} is needed", shapes[0].name)
        })?;
        let component = self.component(index)?;
        let (count, size) = (json.count.0 as usize, shape.width * component.size());
        let offset = json.byte_offset.map_or(0, |offset| offset.0);
        let dense = json.buffer_view.map(|view| self.elements(view.value(), offset, count, size));
        let sparse = json.sparse.as_ref().map(|sparse| self.sparse(sparse, count, size));
        Ok(Accessor {
            index,
            count,
            width: shape.width,
            component,
            normalized: json.normalized,
            dense: dense.transpose()?,
            sparse: sparse.transpose()?,
        })
    }

    fn elements(
        &self,
        view: usize,
        offset: u64,
        count: usize,
        size: usize,
    ) -> Result<Elements<'_>, String> {
        let (bytes, stride) = self.view(view)?;
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(format!("its {size}-byte elements overlap at a stride of {stride}"));
        }
        let needed =
            count.checked_sub(1).map_or(0, |last| last as u64 * stride as u64 + size as u64);
        match bytes.get(offset as usize..) {
            Some(bytes) if bytes.len() as u64 >= needed => Ok(Elements { bytes, stride, size }),
            _ => Err(format!(
                "its {count} elements need {needed} bytes from offset {offset}, but buffer view \
                 {view} has {}",
                bytes.len()
            )),
        }
    }

    fn sparse(
        &self,
        json: &json::sparse::Sparse,
        total: usize,
        size: usize,
    ) -> Result<Sparse<'_>, String> {
        let (count, indices, values) = (json.count.0 as usize, &json.indices, &json.values);
        let Checked::Valid(json::IndexComponentType(component)) = indices.component_type else {
            return Err("its sparse indices are not unsigned integers".into());
        };
        let component = Component::from(component);
        let (view, offset) = (indices.buffer_view.value(), indices.byte_offset.0);
        let indices = self.elements(view, offset, count, component.size())?;
        let values =
            self.elements(values.buffer_view.value(), values.byte_offset.0, count, size)?;
        self.spend(count, size_of::<(u32, u32)>())?;
        let mut slots: Vec<_> =
            (0..count).map(|slot| (component.unsigned(indices.get(slot)), slot as u32)).collect();
        slots.sort_unstable();
        match slots.last() {
            Some(&(last, _)) if last as usize >= total => {
                Err(format!("sparse index {last} is out of range (it has {total} elements)"))
            }
            _ => Ok(Sparse { slots, values }),
        }
    }
}

/// The type of an accessor's elements.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    kind: Type,
    name: &'static str,
    pub width: usize,
}

impl Shape {
    pub const SCALAR: Self = Self { kind: Type::Scalar, name: "SCALAR", width: 1 };
    pub const VEC2: Self = Self { kind: Type::Vec2, name: "VEC2", width: 2 };
    pub const VEC3: Self = Self { kind: Type::Vec3, name: "VEC3", width: 3 };
    pub const VEC4: Self = Self { kind: Type::Vec4, name: "VEC4", width: 4 };
    pub const MAT4: Self = Self { kind: Type::Mat4, name: "MAT4", width: 16 };
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl From<ComponentType> for Component {
    fn from(kind: ComponentType) -> Self {
        match kind {
            ComponentType::I8 => Self::I8,
            ComponentType::U8 => Self::U8,
            ComponentType::I16 => Self::I16,
            ComponentType::U16 => Self::U16,
            ComponentType::U32 => Self::U32,
            ComponentType::F32 => Self::F32,
        }
    }
}

impl Component {
    /// Numbers as a buffer of this type would hold them.
    pub fn encode(self, values: &[f32]) -> Vec<u8> {
        let bits =
            |&value: &f32| if self == Self::F32 { value.to_bits() } else { value as i64 as u32 };
        values
            .iter()
            .flat_map(|value| bits(value).to_le_bytes().into_iter().take(self.size()))
            .collect()
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32)
    }

    fn unsigned(self, bytes: &[u8]) -> u32 {
        match self.size() {
            1 => bytes[0].into(),
            2 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            _ => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }

    fn float(self, bytes: &[u8], normalized: bool) -> f32 {
        let bits = self.unsigned(bytes);
        let (value, full) = match self {
            Self::F32 => return f32::from_bits(bits),
            Self::I8 => (f32::from(bits as i8), 127.0),
            Self::U8 => (bits as f32, 255.0),
            Self::I16 => (f32::from(bits as i16), 32767.0),
            Self::U16 => (bits as f32, 65535.0),
            Self::U32 => (bits as f32, u32::MAX as f32),
        };
        if normalized { (value / full).max(-1.0) } else { value }
    }
}

struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    size: usize,
}

impl<'a> Elements<'a> {
    fn get(&self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride..][..self.size]
    }
}

struct Sparse<'a> {
    /// Which element each of `values` replaces, sorted by element.
    slots: Vec<(u32, u32)>,
    values: Elements<'a>,
}

/// An accessor whose elements `0..count` are all known to be readable.
pub(super) struct Accessor<'a> {
    index: usize,
    pub count: usize,
    width: usize,
    component: Component,
    normalized: bool,
    dense: Option<Elements<'a>>,
    sparse: Option<Sparse<'a>>,
}

impl<'a> Accessor<'a> {
    /// Over exactly `count` elements that lie end to end.
    pub fn tight(
        index: usize,
        count: usize,
        width: usize,
        component: Component,
        normalized: bool,
        bytes: &'a [u8],
    ) -> Self {
        let size = width * component.size();
        let dense = Some(Elements { bytes, stride: size, size });
        Self { index, count, width, component, normalized, dense, sparse: None }
    }

    /// The bytes of each component of an element.
    fn components(&self, element: usize) -> impl Iterator<Item = &'a [u8]> {
        let replaced = self.sparse.as_ref().and_then(|Sparse { slots, values }| {
            let found = slots.binary_search_by_key(&(element as u32), |slot| slot.0).ok()?;
            Some(values.get(slots[found].1 as usize))
        });
        let bytes = replaced.or_else(|| Some(self.dense.as_ref()?.get(element)));
        bytes.unwrap_or(&[0; 64]).chunks_exact(self.component.size()).take(self.width)
    }

    /// The chosen elements as numbers, which may be NaN. Components that the accessor lacks (the
    /// alpha of an RGB colour) are 1.
    pub fn unchecked_floats<const N: usize>(
        &self,
        elements: impl ExactSizeIterator<Item = usize>,
        buffers: &Buffers,
    ) -> Result<Vec<[f32; N]>, String> {
        buffers.spend(elements.len(), N * 4).map_err(|cause| self.fault(&cause))?;
        let read = |element| {
            let mut values = [1.0; N];
            for (value, bytes) in values.iter_mut().zip(self.components(element)) {
                *value = self.component.float(bytes, self.normalized);
            }
            values
        };
        Ok(elements.map(read).collect())
    }

    /// The chosen elements as finite numbers.
    pub fn floats<const N: usize>(
        &self,
        elements: impl ExactSizeIterator<Item = usize>,
        buffers: &Buffers,
    ) -> Result<Vec<[f32; N]>, String> {
        let values = self.unchecked_floats(elements, buffers)?;
        if values.as_flattened().iter().all(|value| value.is_finite()) {
            Ok(values)
        } else {
            Err(self.fault("it holds NaN or infinity"))
        }
    }

    /// The chosen elements as unsigned integers.
    pub fn integers<const N: usize>(
        &self,
        elements: impl ExactSizeIterator<Item = usize>,
        buffers: &Buffers,
    ) -> Result<Vec<[u32; N]>, String> {
        if !self.component.is_unsigned() {
            return Err(self.fault("its components are not unsigned integers"));
        }
        buffers.spend(elements.len(), N * 4).map_err(|cause| self.fault(&cause))?;
        let read = |element| {
            let mut values = [0; N];
            for (value, bytes) in values.iter_mut().zip(self.components(element)) {
                *value = self.component.unsigned(bytes);
            }
            values
        };
        Ok(elements.map(read).collect())
    }

    fn fault(&self, cause: &str) -> String {
        format!("accessor {}: {cause}", self.index)
    }
}
