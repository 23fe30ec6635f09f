//! What a grower would measure, taken from the plant itself and not from its picture.

use crate::maths::twice_area;
use crate::organ::Mesh;
use crate::plant::{Detail, Organ, Piece, Plant};
use crate::source::Result;
use glam::Mat3A;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ops::Range;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Traits {
    /// Metres from the root to the highest point.
    pub height: f32,
    pub leaves: usize,
    /// Square metres of blade, on one side.
    pub leaf_area: f32,
    pub flowers: usize,
}

impl Traits {
    /// The traits of each plant that stands in `plant`, as an export has it. Only leaves and the highest organs are cut
    /// into triangles, since flowers cost the most.
    pub fn measure(plant: &Plant) -> Result<Vec<Self>> {
        let highest = Vec::from_iter(plant.plants.iter().flat_map(|organs| highest(plant, organs.clone())));
        let is_leaf = |organ| holder(plant, organ, "leaf").is_some();
        let wanted = (0..plant.organs.len()).filter(|&organ| is_leaf(organ) || highest.binary_search(&organ).is_ok());
        let geometry = plant.tessellate_some(Detail::Factor(1.0), &Vec::from_iter(wanted))?;
        let areas = Vec::from_iter(geometry.meshes.iter().map(|mesh| area(mesh, Mat3A::IDENTITY)));

        let count = |organs: &Range<usize>, kind| {
            BTreeSet::from_iter(organs.clone().filter_map(|organ| holder(plant, organ, kind))).len()
        };
        let counted =
            |organs| Self { leaves: count(organs, "leaf"), flowers: count(organs, "flower"), ..Self::default() };
        let mut all = Vec::from_iter(plant.plants.iter().map(counted));
        for &Piece { mesh, organ, pose } in &geometry.pieces {
            let (own_area, mesh, organ) = (areas[mesh as usize], &geometry.meshes[mesh as usize], organ as usize);
            let traits = &mut all[plant.plants.partition_point(|organs| organs.end <= organ)];
            if highest.binary_search(&organ).is_ok() {
                let heights = mesh.vertices.iter().map(|vertex| pose.transform_point3(vertex.position).y);
                traits.height = heights.fold(traits.height, f32::max);
            }
            if mesh.material.sheet && is_leaf(organ) {
                let scaled = even_stretch(pose.matrix3).map(|square| own_area * square);
                traits.leaf_area += scaled.unwrap_or_else(|| area(mesh, pose.matrix3));
            }
        }
        Ok(all)
    }

    /// Of two plants together.
    pub fn and(self, other: Self) -> Self {
        Self {
            height: self.height.max(other.height),
            leaves: self.leaves + other.leaves,
            leaf_area: self.leaf_area + other.leaf_area,
            flowers: self.flowers + other.flowers,
        }
    }
}

/// The organs that may hold a plant's highest point: those whose boxes reach above the middle of every other.
fn highest(plant: &Plant, organs: Range<usize>) -> impl Iterator<Item = usize> {
    let span = |organ: usize| plant.organ_bounds(&plant.organs[organ]).map(|corner| corner.y);
    let level = organs.clone().map(span).map(|[low, high]| low.midpoint(high)).fold(f32::MIN, f32::max);
    organs.filter(move |&organ| span(organ)[1] >= level)
}

fn area(mesh: &Mesh, axes: Mat3A) -> f32 {
    let areas = mesh
        .triangles()
        .map(|triangle| f64::from(twice_area(mesh.corners(triangle).map(|corner| axes * corner)).length() / 2.0));
    areas.sum::<f64>() as f32
}

/// The square of the scale, if it is the same in every direction.
fn even_stretch(axes: Mat3A) -> Option<f32> {
    let square = axes.x_axis.length_squared();
    (axes.transpose() * axes).abs_diff_eq(Mat3A::IDENTITY * square, 1e-4 * square).then_some(square)
}

/// The outermost thing of some kind that an organ is, or is in: a group by its index, or an organ by one past the groups.
fn holder(plant: &Plant, index: usize, kind: &str) -> Option<usize> {
    let organ: &Organ = &plant.organs[index];
    let group = plant.groups_of(organ).filter(|&group| plant.groups[group].kind() == kind).last();
    group.or((plant.kind(organ) == kind).then_some(plant.groups.len() + index))
}
