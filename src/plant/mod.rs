//! A plant as shapes, and the turtle that makes one from a word.

mod alone;
mod draft;
mod geometry;
mod grow;
mod room;
mod stand;
mod stems;
mod textbook;
mod turtle;
mod walk;

pub use geometry::{Geometry, Piece};
pub(crate) use grow::grow;

use crate::maths::enclose;
pub use crate::organ::{Detail, Grid, Material, Mesh, Texture, Topology, Vertex};
use crate::organ::{Extent, GroupDesign, Shape};
pub use crate::random::Key;
use glam::{Affine3A, Vec3};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// Organs in their places, in metres, with +Y up and the root at the origin.
#[derive(Clone, Debug, Default)]
pub struct Plant {
    /// Every petal, leaflet and stem.
    pub organs: Vec<Organ>,
    /// Every flower, compound leaf and other named group. A group comes after the one that holds it.
    pub groups: Vec<Group>,
    /// The organs of each plant, where several stand together.
    pub plants: Vec<Range<usize>>,
    /// The number of modules in the word that it was drawn from.
    pub modules: usize,
    /// Metres in one of the grammar's units.
    unit: f32,
    shapes: Vec<Shape>,
    extents: Vec<Extent>,
    assemblies: Vec<Assembly>,
}

/// One part of a plant.
#[derive(Clone, Copy, Debug)]
pub struct Organ {
    /// Stays the same as the plant grows, or as a parameter changes.
    pub key: Key,
    /// The index of the innermost group that holds it.
    pub group: Option<u32>,
    /// From its own space to the plant's.
    pub pose: Affine3A,
    shape: u32,
}

/// Organs that count as one thing.
#[derive(Clone, Debug)]
pub struct Group {
    /// Stays the same as the plant grows, or as a parameter changes.
    pub key: Key,
    /// The index of the group that holds it.
    pub parent: Option<u32>,
    /// From its own frame to the plant's.
    pub pose: Affine3A,
    /// Groups with the same likeness are copies, which differ only in their pose.
    pub likeness: Option<Key>,
    design: Arc<GroupDesign>,
}

/// Sheets that a group nests or warps together.
#[derive(Clone, Debug)]
struct Assembly {
    design: Arc<GroupDesign>,
    key: Key,
    /// Each sheet's shape, which nothing else uses, and its pose in the group's frame.
    sheets: Vec<(u32, Affine3A)>,
    /// How many assemblies it is within.
    depth: usize,
}

/// The centre lines of a plant's stems, in the grammar's own units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skeleton {
    /// How many straight pieces the turtle drew.
    pub segments: usize,
    /// Their least and greatest coordinates; 0 if there are none.
    pub bounds: [Vec3; 2],
}

impl Group {
    /// What it is, such as `flower`.
    pub fn kind(&self) -> &str {
        &self.design.kind
    }
}

impl Plant {
    /// What an organ is, such as `petal`.
    pub fn kind(&self, organ: &Organ) -> &str {
        &self.shapes[organ.shape as usize].design.material.name
    }

    pub(crate) fn shape(&self, organ: &Organ) -> &Shape {
        &self.shapes[organ.shape as usize]
    }

    /// How many organs there are of each kind.
    pub fn census(&self) -> BTreeMap<&str, usize> {
        let mut counts = BTreeMap::new();
        self.organs.iter().for_each(|organ| *counts.entry(self.kind(organ)).or_default() += 1);
        counts
    }

    /// The indices of the groups that hold an organ, from the innermost out.
    pub fn groups_of(&self, organ: &Organ) -> impl Iterator<Item = usize> {
        std::iter::successors(organ.group, |&group| self.groups[group as usize].parent).map(|group| group as usize)
    }

    /// The least and greatest coordinates of its organs, roughly.
    pub fn bounds(&self) -> [Vec3; 2] {
        enclose(self.organs.iter().flat_map(|organ| self.organ_bounds(organ)))
    }

    /// The least and greatest coordinates of one organ, roughly.
    pub fn organ_bounds(&self, organ: &Organ) -> [Vec3; 2] {
        let [low, high] = self.extents[organ.shape as usize].bounds;
        let centre = organ.pose.transform_point3((low + high) / 2.0);
        let half = organ.pose.matrix3.abs() * ((high - low) / 2.0);
        [centre - half, centre + half]
    }

    /// The centre lines of its stems.
    pub fn skeleton(&self) -> Skeleton {
        let shapes = self.organs.iter().map(|organ| (organ.pose, &self.shapes[organ.shape as usize]));
        let spines = shapes.filter(|(_, shape)| !shape.design.material.sheet).map(|(pose, shape)| (pose, &shape.spine));
        let knots =
            spines.clone().flat_map(|(pose, spine)| spine.iter().map(move |knot| pose.transform_point3(knot.centre)));
        Skeleton {
            segments: spines.map(|(_, spine)| spine.len().saturating_sub(1)).sum(),
            bounds: enclose(knots).map(|corner| corner / self.unit),
        }
    }
}
