//! Triangles, which keep their grid where they have one.

use super::{Material, texel};
use crate::maths::twice_area;
use glam::{Affine3A, Vec2, Vec3};
use std::collections::hash_map::{Entry, HashMap};
use std::ops::Range;
use std::sync::Arc;

/// A point of a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vertex {
    /// In the organ's own space.
    pub position: Vec3,
    /// Of unit length, out of the front.
    pub normal: Vec3,
    /// Linear, from 0 to 1.
    pub colour: Vec3,
}

/// Quads over (u, v), whose `(columns + 1) * (rows + 1)` vertices run row by row. The front is on the side of
/// ∂u × ∂v. A whole row may lie in one point, as at a leaf's base or a stem's tip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    /// Quads along u.
    pub columns: u32,
    /// Quads along v.
    pub rows: u32,
    /// Whether it is a tube, whose last column of vertices repeats the first.
    pub closed: bool,
}

impl Grid {
    /// The index of a vertex.
    #[inline]
    pub fn at(self, column: u32, row: u32) -> u32 {
        row * (self.columns + 1) + column
    }

    /// How many vertices it has.
    pub fn vertices(self) -> usize {
        (self.columns as usize + 1) * (self.rows as usize + 1)
    }

    /// Gives each vertex the mean normal of the quads around it, weighted by their areas.
    pub(super) fn shade(self, vertices: &mut [Vertex]) {
        let width = self.columns as usize + 1;
        vertices.iter_mut().for_each(|vertex| vertex.normal = Vec3::ZERO);
        for row in 0..self.rows as usize {
            let (below, above) = vertices[row * width..][..2 * width].split_at_mut(width);
            let mut left = Vec3::ZERO;
            for column in 0..width - 1 {
                let rising = above[column + 1].position - below[column].position;
                let right = rising.cross(above[column].position - below[column + 1].position);
                below[column].normal += left + right;
                above[column].normal += left + right;
                left = right;
            }
            below[width - 1].normal += left;
            above[width - 1].normal += left;
        }
        for row in vertices.chunks_exact_mut(width) {
            if self.closed {
                row[0].normal += row[width - 1].normal;
                row[width - 1].normal = row[0].normal;
            }
            row.iter_mut().for_each(|vertex| vertex.normal = vertex.normal.normalize_or(Vec3::Z));
        }
    }

    /// Two triangles a quad.
    pub fn triangles(self) -> impl Iterator<Item = [u32; 3]> {
        // One flat loop runs at twice the speed of three nested iterators.
        let (mut corner, mut halves) = (0, 0);
        (0..2 * self.columns * self.rows).map(move |_| {
            if halves == 2 * self.columns {
                (corner, halves) = (corner + self.columns + 1, 0);
            }
            let (below, is_second) = (corner + halves / 2, halves % 2 == 1);
            let above = below + self.columns + 1;
            halves += 1;
            if is_second { [below, above + 1, above] } else { [below, below + 1, above + 1] }
        })
    }
}

/// How vertices are joined. Triangles run anticlockwise as seen from the front.
#[derive(Clone, Debug)]
pub enum Topology {
    /// As a grid.
    Grid(Grid),
    /// Freely, as in a mesh file.
    Triangles(Vec<[u32; 3]>),
}

/// A surface of one material.
#[derive(Clone, Debug)]
pub struct Mesh {
    /// Its points.
    pub vertices: Vec<Vertex>,
    /// Each vertex's place in the material's texture; empty if there is none.
    pub uvs: Vec<Vec2>,
    /// How the points are joined.
    pub topology: Topology,
    /// What it is made of.
    pub material: Arc<Material>,
}

impl Mesh {
    /// One mesh of free triangles, from posed meshes of one material.
    pub(crate) fn merge(parts: &[(&Mesh, Affine3A)]) -> Self {
        let count = parts.iter().map(|part| part.0.vertices.len()).sum();
        let (mut vertices, mut uvs, mut triangles) =
            (Vec::with_capacity(count), Vec::new(), Vec::with_capacity(2 * count));
        // A mesh that comes again has the triangles of its first copy, whose range and first vertex these are.
        let mut faces = HashMap::<(*const Mesh, bool), (Range<usize>, u32)>::new();
        for (mesh, pose) in parts {
            let (first, normals) = (vertices.len() as u32, pose.matrix3.inverse().transpose());
            vertices.extend(mesh.vertices.iter().map(|vertex| Vertex {
                position: pose.transform_point3(vertex.position),
                normal: (normals * vertex.normal).normalize_or(Vec3::Y),
                colour: vertex.colour,
            }));
            uvs.extend(&mesh.uvs);
            let start = triangles.len();
            match faces.entry((*mesh, mirrors(pose))) {
                Entry::Occupied(known) => {
                    let (range, earlier) = known.get().clone();
                    triangles.extend_from_within(range);
                    triangles[start..].as_flattened_mut().iter_mut().for_each(|index| *index += first - earlier);
                }
                Entry::Vacant(fresh) => {
                    mesh.wound(pose).for_each(|[a, b, c]| triangles.push([first + a, first + b, first + c]));
                    fresh.insert((start..triangles.len(), first));
                }
            }
        }
        Self { vertices, uvs, topology: Topology::Triangles(triangles), material: parts[0].0.material.clone() }
    }

    /// Its triangles in a pose. A mirror would turn their fronts away from their normals, so it winds them back.
    pub(crate) fn wound(&self, pose: &Affine3A) -> impl Iterator<Item = [u32; 3]> {
        let mirrored = mirrors(pose);
        self.triangles().map(move |[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] })
    }

    /// Works its normals out again, after its vertices have moved.
    pub(crate) fn shade(&mut self) {
        match &self.topology {
            Topology::Grid(grid) => grid.shade(&mut self.vertices),
            Topology::Triangles(triangles) => {
                let mut sums = vec![Vec3::ZERO; self.vertices.len()];
                for triangle in triangles {
                    let area = twice_area(self.corners(*triangle));
                    triangle.iter().for_each(|&index| sums[index as usize] += area);
                }
                self.vertices.iter_mut().zip(sums).for_each(|(vertex, sum)| vertex.normal = sum.normalize_or(Vec3::Z));
            }
        }
    }

    /// Winds its triangles the other way round.
    pub(super) fn rewind(&mut self) {
        match &mut self.topology {
            Topology::Grid(grid) => self.vertices.chunks_mut(grid.columns as usize + 1).for_each(<[_]>::reverse),
            Topology::Triangles(triangles) => triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2)),
        }
    }

    /// The linear colour of its front at a blend of vertices, with the texture's.
    pub fn colour_at<const N: usize>(&self, blend: [(u32, f32); N]) -> Vec3 {
        let colour: Vec3 = blend.iter().map(|&(index, share)| self.vertices[index as usize].colour * share).sum();
        let place = || blend.iter().map(|&(index, share)| self.uvs[index as usize] * share).sum();
        self.material.texture.as_ref().map_or(colour, |texture| colour * texel(texture, place()))
    }

    /// Where a triangle's corners are.
    #[inline]
    pub fn corners(&self, [a, b, c]: [u32; 3]) -> [Vec3; 3] {
        let at = |index: u32| self.vertices[index as usize].position;
        [at(a), at(b), at(c)]
    }

    /// Its triangles, without those that have two corners in one place.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        let (grid, free) = match &self.topology {
            Topology::Grid(grid) => (Some(*grid), &[][..]),
            Topology::Triangles(triangles) => (None, &triangles[..]),
        };
        grid.into_iter().flat_map(Grid::triangles).chain(free.iter().copied()).filter(|&triangle| {
            let [a, b, c] = self.corners(triangle);
            a != b && b != c && c != a
        })
    }
}

fn mirrors(pose: &Affine3A) -> bool {
    pose.matrix3.determinant() < 0.0
}
