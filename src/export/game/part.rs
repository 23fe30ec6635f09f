//! A distinct organ or group: its true surface laid out on a square, and the stand-ins that can wear that square.

use super::{card, solid};
use crate::maths::{enclose, twice_area};
use crate::organ::{Mesh, Shape, Topology};
use glam::{Affine3A, Mat3, Vec2, Vec3};

/// How a part's stand-ins are made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sort {
    /// Bent sheets, cut to their outline by the atlas.
    #[default]
    Card,
    /// Fewer triangles of the same surface.
    Solid,
    /// The same, but it holds others up, so it is never enlarged.
    Stem,
}

#[derive(Default)]
pub struct Part<'a> {
    pub sort: Sort,
    pub layers: Vec<Layer<'a>>,
    /// Where layers overlap on the square, the one that is furthest this way shows.
    pub front: Vec3,
    /// The square's width and height on the surface.
    pub size: Vec2,
    /// The longest side of the box round it.
    pub length: f32,
    /// From the coarsest. A part with no area has none.
    pub levels: Vec<Level>,
}

/// A mesh in the part's space, with a place on the square for each vertex.
pub struct Layer<'a> {
    pub mesh: &'a Mesh,
    pub pose: Affine3A,
    pub chart: Vec<Vec2>,
}

/// A stand-in, whose `uvs` are on the part's square.
pub struct Level {
    pub mesh: Mesh,
    /// About how far it strays from the true surface.
    pub error: f32,
    /// Its triangles.
    pub count: usize,
}

impl Level {
    pub fn new(mesh: Mesh, error: f32) -> Self {
        Self { count: mesh.triangles().count(), mesh, error }
    }
}

impl<'a> Part<'a> {
    /// An organ, and a flat picture of it if it is neither a sheet nor a stem. No level is much finer than `tolerance`.
    pub fn of(shape: &Shape, mesh: &'a Mesh, tolerance: f32) -> [Self; 2] {
        let (pose, none) = (Affine3A::IDENTITY, Self::default());
        let alone = |chart| Self::new(vec![Layer { mesh, pose, chart }], Vec3::ZERO);
        let flat = || Self::flattened(vec![(mesh, pose)], tolerance);
        match (shape.chart(mesh), &mesh.topology) {
            _ if mesh.triangles().next().is_none() => Default::default(),
            (Some(chart), _) => [alone(chart).carded(tolerance), none],
            (None, &Topology::Grid(grid)) if grid.closed => {
                let tube = solid::Tube::new(mesh, grid);
                let part = Self { size: tube.size(), levels: tube.levels(tolerance), ..alone(tube.chart()) };
                match shape.spine.is_empty() {
                    true => [Self { sort: Sort::Solid, ..part }, flat()],
                    false => [Self { sort: Sort::Stem, ..part }, none],
                }
            }
            _ => {
                let flat = flat();
                let part = alone(if mesh.uvs.is_empty() { &flat.layers[0].chart } else { &mesh.uvs }.clone());
                let levels = solid::clustered(&part.layers[0], part.length, tolerance);
                [Self { sort: Sort::Solid, size: Vec2::splat(part.length), levels, ..part }, flat]
            }
        }
    }

    /// Meshes as they are seen from their broadest side.
    pub fn flattened(meshes: Vec<(&'a Mesh, Affine3A)>, tolerance: f32) -> Self {
        let mut facing = Mat3::ZERO;
        for (mesh, pose) in &meshes {
            mesh.triangles().for_each(|triangle| {
                let area = twice_area(mesh.corners(triangle).map(|corner| pose.transform_point3(corner)));
                facing += Mat3::from_cols(area * area.x, area * area.y, area * area.z) / area.length().max(1e-30);
            });
        }
        if facing == Mat3::ZERO {
            return Self::default();
        }
        // The main axis of the normals, by the power method.
        let front = (0..32).fold(Vec3::new(0.1, 0.3, 1.0), |axis, _| (facing * axis).normalize_or(Vec3::Z));
        let up = Vec3::Y.reject_from_normalized(front).normalize_or(front.any_orthonormal_vector());
        let layers = meshes.into_iter().map(|(mesh, pose)| {
            let places = mesh.vertices.iter().map(|vertex| pose.transform_point3(vertex.position));
            Layer { mesh, pose, chart: places.map(|at| Vec2::new(at.dot(up.cross(front)), at.dot(up))).collect() }
        });
        Self::new(layers.collect(), front).carded(tolerance)
    }

    /// Fits the layers' charts to the unit square.
    fn new(mut layers: Vec<Layer<'a>>, front: Vec3) -> Self {
        let points = layers.iter().flat_map(|layer| (0..layer.chart.len()).map(|index| layer.point(index)));
        let ([low, high], [first, last]) =
            (enclose(points.clone().map(|point| point.0)), enclose(points.map(|point| point.1)));
        let span = (last - first).max(Vec2::splat(1e-20));
        layers.iter_mut().flat_map(|layer| &mut layer.chart).for_each(|place| *place = (*place - first) / span);
        Self { layers, front, length: (high - low).max_element(), ..Self::default() }
    }

    fn carded(self, tolerance: f32) -> Self {
        let levels = card::levels(&self.layers, tolerance);
        Self { size: card::size(&levels[levels.len() - 1].mesh), levels, ..self }
    }
}

impl Layer<'_> {
    /// A vertex's place in the part, and on the square.
    pub fn point(&self, index: usize) -> (Vec3, Vec2) {
        (self.pose.transform_point3(self.mesh.vertices[index].position), self.chart[index])
    }
}
