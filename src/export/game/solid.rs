//! Stand-ins for solids: tubes with fewer rings and sides, and other meshes with their near vertices joined.

use super::part::{Layer, Level};
use crate::maths::simplify;
use crate::organ::{Grid, Material, Mesh, Topology, Vertex};
use glam::{IVec3, Vec2, Vec3, Vec4};
use std::collections::{HashMap, HashSet};
use std::f32::consts::{PI, TAU};
use std::sync::Arc;

/// However coarse a tube is, its radius is right to within this share of its greatest.
const GIRTH: f32 = 0.4;
const MOST_SIDES: u32 = 16;

/// A closed grid, as rings.
pub struct Tube<'a> {
    mesh: &'a Mesh,
    grid: Grid,
    /// Each row's centre and mean radius.
    rings: Vec<Vec4>,
    /// How far along the surface each row is.
    along: Vec<f32>,
    widest: f32,
}

impl<'a> Tube<'a> {
    pub fn new(mesh: &'a Mesh, grid: Grid) -> Self {
        let ring = |row: &[Vertex]| {
            let points = row[1..].iter().map(|vertex| vertex.position);
            let centre = points.clone().sum::<Vec3>() / grid.columns as f32;
            centre.extend(points.map(|at| at.distance(centre)).sum::<f32>() / grid.columns as f32)
        };
        let rings = Vec::from_iter(mesh.vertices.chunks(grid.columns as usize + 1).map(ring));
        let mut along = vec![0.0];
        rings.array_windows().for_each(|[a, b]| along.push(along[along.len() - 1] + a.distance(*b)));
        Self { mesh, grid, along, widest: rings.iter().fold(1e-20, |most, ring| ring.w.max(most)), rings }
    }

    /// Its girth and length.
    pub fn size(&self) -> Vec2 {
        Vec2::new(TAU * self.widest, self.along[self.along.len() - 1].max(1e-20))
    }

    pub fn chart(&self) -> Vec<Vec2> {
        (0..self.rings.len()).flat_map(|row| self.places(row, self.grid.columns)).collect()
    }

    fn places(&self, row: usize, sides: u32) -> impl Iterator<Item = Vec2> {
        (0..=sides).map(move |side| Vec2::new(side as f32 / sides as f32, self.along[row] / self.size().y))
    }

    pub fn levels(&self, tolerance: f32) -> Vec<Level> {
        let (mut levels, mut last) = (Vec::<Level>::new(), None);
        for error in errors(self.size().y / 2.0, tolerance) {
            // A side of a polygon then strays from its circle by a quarter of the error.
            let sides = ((PI * (2.0 * self.widest / error).sqrt()) as u32).min(self.grid.columns).clamp(3, MOST_SIDES);
            let rows = self.rows(error);
            match levels.last_mut().filter(|_| last == Some((sides, rows.len()))) {
                Some(level) => level.error = error,
                None => levels.push(Level::new(self.mesh(&rows, sides), error)),
            }
            last = Some((sides, rows.len()));
        }
        levels
    }

    /// The rows that must be kept. A small cap is left off.
    fn rows(&self, error: f32) -> Vec<usize> {
        let last = self.rings.len() - 1;
        let is_cap = |end: usize, next: usize| {
            let (end, next) = (self.rings[end], self.rings[next]);
            last > 2 && next.w < error && end.w < GIRTH * next.w && end.truncate().distance(next.truncate()) < next.w
        };
        let weights = Vec3::splat(2.0).extend((error / (GIRTH * self.widest)).max(2.0));
        let ends = [usize::from(is_cap(0, 1)), last - usize::from(is_cap(last, last - 1))];
        simplify(ends, error, |[from, to], row| {
            let share = (self.along[row] - self.along[from]) / (self.along[to] - self.along[from]).max(1e-20);
            ((self.rings[from].lerp(self.rings[to], share) - self.rings[row]) * weights).length()
        })
    }

    fn mesh(&self, rows: &[usize], sides: u32) -> Mesh {
        // A polygon looks as wide as a circle if it is as long round.
        let swell = PI / sides as f32 / libm::sinf(PI / sides as f32);
        let vertex = |row: usize, side: u32| {
            let column = (side % sides * self.grid.columns) as f32 / sides as f32;
            let [a, b] =
                [0, 1].map(|next| self.mesh.vertices[(self.grid.at(column as u32, row as u32) + next) as usize]);
            let (centre, at) = (self.rings[row].truncate(), a.position.lerp(b.position, column.fract()));
            Vertex { position: if a.position == b.position { a.position } else { centre + (at - centre) * swell }, ..a }
        };
        let mut mesh = Mesh {
            vertices: rows.iter().flat_map(|&row| (0..=sides).map(move |side| vertex(row, side))).collect(),
            uvs: rows.iter().flat_map(|&row| self.places(row, sides)).collect(),
            topology: Topology::Grid(Grid { columns: sides, rows: rows.len() as u32 - 1, closed: true }),
            material: self.mesh.material.clone(),
        };
        mesh.shade();
        mesh
    }
}

/// From `coarsest` down, until one is within `tolerance`.
fn errors(coarsest: f32, tolerance: f32) -> impl Iterator<Item = f32> {
    std::iter::successors(Some(coarsest), move |&error| (error > tolerance).then_some(error / 1.6)).take(24)
}

/// Any mesh with the vertices in each cell of a lattice joined, as by Rossignac and Borrel, and lastly as it is.
pub fn clustered(Layer { mesh, chart, .. }: &Layer, length: f32, tolerance: f32) -> Vec<Level> {
    /// Vertices that are further apart than this on the square lie on either side of a seam.
    const SEAM: f32 = 0.2;
    let material = Arc::new(Material { texture: None, ..(*mesh.material).clone() });
    let mut whole = Mesh { uvs: chart.clone(), material, ..(*mesh).clone() };
    (0..).zip(&mut whole.vertices).for_each(|(index, vertex)| vertex.colour = mesh.colour_at([(index, 1.0)]));
    let joined = |error: f32| {
        let cell = |index: u32| (whole.vertices[index as usize].position / (2.0 * error)).floor().as_ivec3();
        let mut sums = HashMap::<IVec3, Vec4>::new();
        (0..)
            .zip(&whole.vertices)
            .for_each(|(k, vertex)| *sums.entry(cell(k)).or_default() += vertex.position.extend(1.0));
        let (mut vertices, mut uvs, mut known, mut seen) = (Vec::new(), Vec::new(), HashMap::new(), HashSet::new());
        let mut corner = |index: u32| {
            let (sum, uv) = (sums[&cell(index)], chart[index as usize]);
            *known.entry((cell(index), (uv / SEAM).as_ivec2())).or_insert_with(|| {
                vertices.push(Vertex { position: sum.truncate() / sum.w, ..whole.vertices[index as usize] });
                uvs.push(uv);
                uvs.len() as u32 - 1
            })
        };
        let apart = |cells @ [a, b, c]: [IVec3; 3]| (a != b && b != c && c != a).then_some(cells);
        let kept = whole.triangles().filter(|triangle| apart(triangle.map(cell)).is_some_and(|all| seen.insert(all)));
        let topology = Topology::Triangles(kept.map(|triangle| triangle.map(&mut corner)).collect());
        let mut mesh = Mesh { vertices, uvs, topology, material: whole.material.clone() };
        mesh.shade();
        Level::new(mesh, error)
    };
    let count = whole.triangles().count();
    let simpler = errors(length / 5.0, tolerance).map(joined).take_while(|level| 2 * level.count < count);
    let mut levels = Vec::from_iter(simpler.filter(|level| level.count > 0));
    levels.push(Level::new(whole, 0.0));
    levels
}
