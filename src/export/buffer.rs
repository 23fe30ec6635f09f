//! The binary part of a glTF file, and the views and accessors that describe it.

use glam::Vec3;
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index, Root};
use std::collections::HashMap;

/// The most vertices that 16-bit indices can number. The largest index is reserved, for restarting strips.
pub const SHORT_INDICES: usize = u16::MAX as usize;

/// A glTF document's JSON, and the bytes that it refers to.
#[derive(Default)]
pub struct Buffered {
    pub root: Root,
    /// The bytes of each view, padded to a multiple of four.
    pub views: Vec<Vec<u8>>,
    /// Their total.
    pub length: usize,
    /// Variants of one flower have the same triangles.
    indices: HashMap<Vec<u8>, Index<Accessor>>,
}

impl Buffered {
    pub fn view<const N: usize>(
        &mut self,
        items: impl ExactSizeIterator<Item = [u8; N]>,
        target: Option<Target>,
    ) -> Index<View> {
        let (start, length) = (self.length, N * items.len());
        let mut bytes = Vec::from_iter(items).into_flattened();
        bytes.resize(length.next_multiple_of(4), 0);
        self.length += bytes.len();
        self.views.push(bytes);
        self.root.push(View {
            buffer: Index::new(0),
            byte_length: length.into(),
            byte_offset: Some(start.into()),
            byte_stride: None,
            name: None,
            target: target.map(Valid),
            extensions: None,
            extras: None,
        })
    }

    pub fn accessor<const N: usize>(
        &mut self,
        items: impl ExactSizeIterator<Item = [u8; N]>,
        (component, shape): (ComponentType, Type),
        target: Option<Target>,
    ) -> Index<Accessor> {
        let view = self.view(items, target);
        let count =
            self.root.buffer_views[view.value()].byte_length.0 / (component.size() * shape.multiplicity()) as u64;
        self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: count.into(),
            component_type: Valid(GenericComponentType(component)),
            type_: Valid(shape),
            normalized: component == ComponentType::U8,
            min: None,
            max: None,
            name: None,
            sparse: None,
            extensions: None,
            extras: None,
        })
    }

    pub fn vectors(&mut self, vectors: impl ExactSizeIterator<Item = Vec3>) -> Index<Accessor> {
        let bytes = vectors
            .map(|Vec3 { x, y, z }| [x.to_le_bytes(), y.to_le_bytes(), z.to_le_bytes()])
            .map(bytemuck::cast::<_, [u8; 12]>);
        self.accessor(bytes, (ComponentType::F32, Type::Vec3), Some(Target::ArrayBuffer))
    }

    /// Vectors with the exact bounds that positions must have.
    pub fn positions(&mut self, positions: impl ExactSizeIterator<Item = Vec3>) -> Index<Accessor> {
        let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
        let index = self.vectors(positions.inspect(|&at| (low, high) = (low.min(at), high.max(at))));
        let accessor = &mut self.root.accessors[index.value()];
        [accessor.min, accessor.max] = [low, high].map(|corner| Some(corner.to_array().as_slice().into()));
        index
    }

    pub fn indices(&mut self, triangles: &[[u32; 3]], vertices: usize) -> Index<Accessor> {
        let (all, target) = (triangles.as_flattened().iter(), Some(Target::ElementArrayBuffer));
        if vertices > SHORT_INDICES {
            return self.accessor(all.map(|k| k.to_le_bytes()), (ComponentType::U32, Type::Scalar), target);
        }
        let short = Vec::from_iter(all.map(|&k| (k as u16).to_le_bytes()));
        if let Some(&known) = self.indices.get(short.as_flattened()) {
            return known;
        }
        let index = self.accessor(short.iter().copied(), (ComponentType::U16, Type::Scalar), target);
        *self.indices.entry(short.into_flattened()).or_insert(index)
    }
}
