//! A plant's triangles, laid out for drawing. Pieces stay in their meshes' space, so shared meshes stay shared.

use super::lanes::{LANES, Points, greatest, wide};
use super::refine;
use crate::maths::enclose;
use crate::organ::{Mesh, Topology};
use crate::plant::{Geometry, Piece};
use fearless_simd::{f32x16, prelude::*};
use glam::{Mat4, Vec3, Vec4};
use rayon::prelude::*;

/// The triangles that are culled or drawn together.
pub const CLUSTER: usize = 256;
/// A plant that reaches further under the ground than this share of its height has the ground moved down to it.
const BURIED: f32 = 0.05;
/// The longest edge of a free triangle, in quads, unless cutting them to that would add more triangles than this.
const LONGEST: f32 = 4.0;
const ADDED: f32 = 2e6;

/// The three corners of sixteen triangles.
pub type Batch = [Points; 3];

/// A mesh's triangles in batches.
pub struct Packed {
    pub triangles: Vec<[u32; 3]>,
    batches: Vec<Batch>,
    /// The box round each cluster.
    boxes: Vec<[Vec3; 2]>,
}

/// Up to [`CLUSTER`] triangles of one piece.
#[derive(Clone, Copy)]
pub struct Cluster {
    pub piece: u32,
    /// Its place among its mesh's clusters.
    pub index: u32,
}

/// Everything that is drawn.
pub struct Scene {
    pub geometry: Geometry,
    /// One for each mesh.
    pub packed: Vec<Packed>,
    /// How much each mesh is stretched along its axes, on average.
    pub scales: Vec<Vec3>,
    pub clusters: Vec<Cluster>,
    /// The exact box round it all.
    pub bounds: [Vec3; 2],
}

impl Scene {
    /// `quad` is the size, in metres, that the geometry's grids were cut to.
    pub fn new(mut geometry: Geometry, quad: f32) -> Self {
        geometry.pieces.retain(|piece| piece.pose.is_finite());
        let mut uses = vec![Vec4::ZERO; geometry.meshes.len()];
        for Piece { mesh, pose, .. } in &geometry.pieces {
            uses[*mesh as usize] += Vec4::new(pose.x_axis.length(), pose.y_axis.length(), pose.z_axis.length(), 1.0);
        }
        let scales: Vec<Vec3> = uses.iter().map(|sum| sum.truncate() / sum.w.max(1.0)).collect();
        let mut longest = LONGEST * quad;
        let added = |longest| {
            geometry
                .meshes
                .iter()
                .zip(&scales)
                .zip(&uses)
                .map(|((mesh, scale), uses)| refine::added(mesh, scale / longest) * uses.w)
                .sum::<f32>()
        };
        while added(longest) > ADDED {
            longest *= 2.0;
        }
        geometry.meshes.par_iter_mut().zip(&scales).for_each(|(mesh, scale)| refine::refine(mesh, scale / longest));

        let packed: Vec<Packed> = geometry.meshes.par_iter().map(Packed::new).collect();
        let clusters = (0..).zip(&geometry.pieces).flat_map(|(piece, Piece { mesh, .. })| {
            (0..packed[*mesh as usize].boxes.len() as u32).map(move |index| Cluster { piece, index })
        });
        let mut scene = Self { clusters: clusters.collect(), geometry, packed, scales, bounds: [Vec3::ZERO; 2] };
        let [x, y, z] = Vec3::AXES;
        let [left, bottom, back, right, top, front] = scene.reach([-x, -y, -z, x, y, z]);
        scene.bounds = [-Vec3::new(left, bottom, back), Vec3::new(right, top, front)];
        scene
    }

    pub fn centre(&self) -> Vec3 {
        self.bounds[0].midpoint(self.bounds[1])
    }

    /// The radius of a ball round it all.
    pub fn radius(&self) -> f32 {
        (self.bounds[0].distance(self.bounds[1]) / 2.0).max(1e-6)
    }

    /// The height of the ground.
    pub fn floor(&self) -> f32 {
        let [low, high] = self.bounds.map(|corner| corner.y);
        if low < -BURIED * (high - low) { low } else { 0.0 }
    }

    pub fn piece(&self, cluster: Cluster) -> &Piece {
        &self.geometry.pieces[cluster.piece as usize]
    }

    pub fn batches(&self, cluster: Cluster) -> &[Batch] {
        let all = &self.packed[self.piece(cluster).mesh as usize].batches;
        let rest = &all[cluster.index as usize * (CLUSTER / LANES)..];
        &rest[..rest.len().min(CLUSTER / LANES)]
    }

    /// The box round a cluster, in its mesh's space.
    pub fn cluster_box(&self, cluster: Cluster) -> [Vec3; 2] {
        self.packed[self.piece(cluster).mesh as usize].boxes[cluster.index as usize]
    }

    /// For each direction, the largest `direction · point` in the scene. An empty scene is a point at the origin.
    pub fn reach<const N: usize>(&self, directions: [Vec3; N]) -> [f32; N] {
        let parts = self
            .clusters
            .par_chunks(4096)
            .map(|clusters| directions.map(|direction| wide!(simd => self.furthest(simd, clusters, direction))));
        parts.reduce_with(|a, b| std::array::from_fn(|index| a[index].max(b[index]))).unwrap_or([0.0; N])
    }

    #[inline(always)]
    fn furthest<S: Simd>(&self, simd: S, clusters: &[Cluster], direction: Vec3) -> f32 {
        let mut furthest = f32::MIN;
        for &cluster in clusters {
            let plane = Mat4::from(self.piece(cluster).pose).transpose() * direction.extend(0.0);
            let [low, high] = self.cluster_box(cluster);
            let corner = Vec3::select(plane.truncate().cmpgt(Vec3::ZERO), high, low);
            if plane.dot(corner.extend(1.0)) > furthest {
                let mut best = f32x16::splat(simd, furthest);
                for batch in self.batches(cluster) {
                    best = best.max(greatest(dots(simd, batch, plane)));
                }
                furthest = best.reduce_max();
            }
        }
        furthest
    }
}

/// `plane · (corner, 1)` for each corner of each triangle.
#[inline(always)]
pub fn dots<S: Simd>(simd: S, [a, b, c]: &Batch, plane: Vec4) -> [f32x16<S>; 3] {
    [a.dot(simd, plane), b.dot(simd, plane), c.dot(simd, plane)]
}

/// Up to sixteen triangles as a batch. Spare lanes hold a point, which covers nothing.
pub fn batch(count: usize, corner: impl Fn(usize, usize) -> Vec3) -> Batch {
    let mut batch = Batch::default();
    for lane in 0..LANES {
        for (index, points) in batch.iter_mut().enumerate() {
            points.set(lane, if lane < count { corner(lane, index) } else { corner(0, 0) });
        }
    }
    batch
}

impl Packed {
    fn new(mesh: &Mesh) -> Self {
        let position = |vertex: u32| mesh.vertices[vertex as usize].position;
        let finite = |triangle: &[u32; 3]| triangle.iter().all(|&vertex| position(vertex).is_finite());
        let mut triangles: Vec<[u32; 3]> = mesh.triangles().filter(finite).collect();
        if matches!(mesh.topology, Topology::Triangles(_)) {
            gather_neighbours(&mut triangles, &position);
        }
        let batches = triangles.chunks(LANES).map(|some| batch(some.len(), |lane, index| position(some[lane][index])));
        let boxes = triangles.chunks(CLUSTER).map(|some| enclose(some.as_flattened().iter().copied().map(position)));
        Self { batches: batches.collect(), boxes: boxes.collect(), triangles }
    }
}

/// Orders triangles so that each cluster is compact, by halving them along their longest side.
fn gather_neighbours(triangles: &mut [[u32; 3]], position: &(impl Fn(u32) -> Vec3 + Sync)) {
    if triangles.len() > CLUSTER {
        let [low, high] = enclose(triangles.iter().map(|triangle| position(triangle[0])));
        let axis = (high - low).max_position();
        let half = (triangles.len() / 2).next_multiple_of(CLUSTER);
        triangles.select_nth_unstable_by(half, |a, b| position(a[0])[axis].total_cmp(&position(b[0])[axis]));
        let (first, second) = triangles.split_at_mut(half);
        rayon::join(|| gather_neighbours(first, position), || gather_neighbours(second, position));
    }
}
