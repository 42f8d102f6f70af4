//! Typed, bounds-checked reading of buffers.

use std::cell::Cell;

use super::json::{self, Document, Whole, item};

/// What any file may decode to, in bytes, however small it is.
const BASE_ALLOWANCE: usize = 32 << 20;
/// What each byte of a file and its buffers may add to that. Sparse morph targets, the densest
/// honest encoding, stay well below it.
const ALLOWANCE_PER_BYTE: usize = 128;

/// The buffers of a file, and how much more may be decoded from them.
pub(super) struct Buffers<'a> {
    document: &'a Document,
    bytes: Vec<&'a [u8]>,
    allowance: Cell<usize>,
}

impl<'a> Buffers<'a> {
    /// `file_size` counts every distinct byte that was read for the model.
    pub fn new(document: &'a Document, bytes: Vec<&'a [u8]>, file_size: usize) -> Self {
        let allowance = file_size.saturating_mul(ALLOWANCE_PER_BYTE).saturating_add(BASE_ALLOWANCE);
        Self { document, bytes, allowance: Cell::new(allowance) }
    }

    /// Takes `count` items of `size` bytes from the allowance. Call it before allocating them.
    pub fn spend(&self, count: usize, size: usize) -> Result<(), String> {
        let left = count.checked_mul(size).and_then(|cost| self.allowance.get().checked_sub(cost));
        self.allowance.set(left.ok_or_else(|| {
            format!("{count} more elements are more than a file of this size can back")
        })?);
        Ok(())
    }

    /// The bytes of a buffer view, and its stride.
    pub fn view(&self, index: Whole) -> Result<(&'a [u8], Option<usize>), String> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let buffer = *item(&self.bytes, view.buffer, "buffer")?;
        let (start, length) = (view.byte_offset.0, view.byte_length.0);
        let bytes = buffer.get(start..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            format!(
                "buffer view {} needs {length} bytes from offset {start}, but buffer {} has {}",
                index.0,
                view.buffer.0,
                buffer.len()
            )
        })?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride != 0)))
    }

    /// Opens an accessor whose type must be one of `shapes`.
    pub fn accessor(&self, index: Whole, shapes: &[Shape]) -> Result<Accessor<'a>, String> {
        let json = item(&self.document.accessors, index, "accessor")?;
        self.open(index.0, json, shapes).map_err(|cause| format!("accessor {}: {cause}", index.0))
    }

    fn open(
        &self,
        index: usize,
        json: &json::Accessor,
        shapes: &[Shape],
    ) -> Result<Accessor<'a>, String> {
        let shape = *shapes.iter().find(|shape| shape.name == json.shape).ok_or_else(|| {
            format!("its type is {:?} where {} is needed", json.shape, shapes[0].name)
        })?;
        let component = Component::from_code(json.component_type)?;
        let (count, size) = (json.count.0, shape.width * component.size());
        let dense = json.buffer_view.map(|view| self.elements(view, json.byte_offset, count, size));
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
        view: Whole,
        offset: Whole,
        count: usize,
        size: usize,
    ) -> Result<Elements<'a>, String> {
        let (bytes, stride) = self.view(view)?;
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(format!("its {size}-byte elements overlap at a stride of {stride}"));
        }
        let needed =
            count.checked_sub(1).map_or(0, |last| last as u64 * stride as u64 + size as u64);
        match bytes.get(offset.0..) {
            Some(bytes) if bytes.len() as u64 >= needed => Ok(Elements { bytes, stride, size }),
            _ => Err(format!(
                "its {count} elements need {needed} bytes from offset {}, but buffer view {} has {}",
                offset.0,
                view.0,
                bytes.len()
            )),
        }
    }

    fn sparse(&self, json: &json::Sparse, total: usize, size: usize) -> Result<Sparse<'a>, String> {
        let (count, indices, values) = (json.count.0, &json.indices, &json.values);
        let component = Component::from_code(indices.component_type)?;
        if !component.is_unsigned() {
            return Err("its sparse indices are not unsigned integers".into());
        }
        let indices =
            self.elements(indices.buffer_view, indices.byte_offset, count, component.size())?;
        let values = self.elements(values.buffer_view, values.byte_offset, count, size)?;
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
    name: &'static str,
    width: usize,
}

impl Shape {
    pub const SCALAR: Self = Self { name: "SCALAR", width: 1 };
    pub const VEC2: Self = Self { name: "VEC2", width: 2 };
    pub const VEC3: Self = Self { name: "VEC3", width: 3 };
    pub const VEC4: Self = Self { name: "VEC4", width: 4 };
    pub const MAT4: Self = Self { name: "MAT4", width: 16 };
}

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn from_code(code: Whole) -> Result<Self, String> {
        Ok(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            other => return Err(format!("{other} is not a component type")),
        })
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
