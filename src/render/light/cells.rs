//! A mesh cut into cells: coarse patches, each of which holds one value of bounced light on each side.

use crate::maths::{enclose, twice_area};
use crate::organ::{Grid, Mesh, Topology};
use crate::render::lanes::{LANES, Points};
use crate::render::surface::{tint, translucency};
use glam::{IVec3, Vec3};
use std::collections::HashMap;

/// The points of a cell at which the sun is measured.
pub const PROBES: usize = 4;
/// A mesh is one cell if it is under the first of these across and nearly flat, or under the second.
const SMALL: [f32; 2] = [1.2, 0.3];
/// A sheet under this many cells across gets back the area that its facets lose.
const INFLATED: f32 = 3.0;
/// The least share of a nearly flat mesh's area that shows from the front.
const FLAT: f32 = 0.8;
/// How far light is carried on past the middle of a rim cell, in cells.
const BEYOND: f32 = 0.5;

/// Red, green, blue and a count, for the front and then the back.
pub type Sides = [f32; 8];

/// A patch of a mesh.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    /// The share of the light on each side that leaves by that side, and by the other.
    pub reflects: Sides,
    pub transmits: Sides,
}

/// The cells whose light a vertex blends, and the share of each.
pub type Stencil = [(u32, f32); 4];

/// A mesh at the detail of the light.
pub struct Cells {
    pub cells: Vec<Cell>,
    /// For each cell in turn, points spread over it by area, and their normals.
    pub probes: Vec<[Points; 2]>,
    /// The coarse triangles that light travels between, and the cell of each.
    pub facets: Vec<([Vec3; 3], u32)>,
    /// One for each vertex.
    pub stencils: Vec<Stencil>,
    /// The facets' area, in cells.
    pub area: f32,
}

/// How a mesh is shared out.
struct Cut {
    count: usize,
    /// Each triangle's cell.
    owners: Vec<u32>,
    facets: Vec<([Vec3; 3], u32)>,
    stencils: Vec<Stencil>,
}

impl Cells {
    /// Cuts a mesh, whose `triangles` these are, into cells that are about 1 across when it is stretched by `scale`.
    pub fn new(mesh: &Mesh, triangles: &[[u32; 3]], scale: Vec3) -> Self {
        let [low, high] = enclose(mesh.vertices.iter().map(|vertex| vertex.position * scale));
        let size = (high - low).max_element();
        let mut cut = match mesh.topology {
            Topology::Grid(grid) => Cut::of_grid(mesh, grid, triangles, scale),
            Topology::Triangles(_) => Cut::of_triangles(mesh, triangles, scale, size),
        };
        if size < INFLATED && mesh.material.sheet {
            inflate(
                &mut cut.facets,
                triangles.iter().map(|triangle| twice_area(mesh.corners(*triangle)).length()).sum(),
            );
        }
        let flake = if size < SMALL[0] { flake(mesh, triangles) } else { None };
        if flake.is_some() || size < SMALL[1] || triangles.is_empty() {
            cut.count = 1;
            cut.owners.fill(0);
            cut.stencils.fill([(0, 0.25); 4]);
            cut.facets.iter_mut().for_each(|(_, cell)| *cell = 0);
            cut.facets = flake.map_or(cut.facets, |flake| vec![(flake, 0)]);
        }
        let Cut { count, owners, mut facets, stencils } = cut;
        facets.retain(|(corners, _)| corners.iter().all(|corner| corner.is_finite()));
        let area =
            facets.iter().map(|(corners, _)| twice_area(corners.map(|corner| corner * scale)).length() / 2.0).sum();
        let (cells, probes) = measure(mesh, triangles, &owners, count);
        Self { cells, probes, facets, stencils, area }
    }
}

/// Grows facets about their middle until they have twice this area, as a small leaf's outline loses much of it.
fn inflate(facets: &mut [([Vec3; 3], u32)], wanted: f32) {
    let area: f32 = facets.iter().map(|&(corners, _)| twice_area(corners).length()).sum();
    let middle = facets.iter().flat_map(|(corners, _)| corners).sum::<Vec3>() / (3 * facets.len()) as f32;
    let growth = (wanted / area).sqrt().min(1.5);
    facets.iter_mut().flat_map(|(corners, _)| corners).for_each(|corner| *corner = middle.lerp(*corner, growth));
}

/// One triangle that can stand for a nearly flat mesh: it has the same middle, lie and area.
fn flake(mesh: &Mesh, triangles: &[[u32; 3]]) -> Option<[Vec3; 3]> {
    let (mut normal, mut middle, mut area) = (Vec3::ZERO, Vec3::ZERO, 0.0);
    for corners in triangles.iter().map(|triangle| mesh.corners(*triangle)) {
        let own = twice_area(corners);
        (normal, middle, area) =
            (normal + own, middle + corners.iter().sum::<Vec3>() * own.length(), area + own.length());
    }
    (normal.length() > FLAT * area).then(|| {
        let (normal, radius) = (normal.normalize(), (area / 3.0).sqrt());
        let across = normal.any_orthonormal_vector() * radius;
        let along = normal.cross(across);
        [along, -along * 0.5 - across, -along * 0.5 + across].map(|corner| middle / (3.0 * area) + corner)
    })
}

impl Cut {
    fn of_grid(mesh: &Mesh, grid: Grid, triangles: &[[u32; 3]], scale: Vec3) -> Self {
        let point = |column, row| mesh.vertices[grid.at(column, row) as usize].position;
        let length = |a: Vec3, b: Vec3| ((a - b) * scale).length();
        let width = |row| (0..grid.columns).map(|column| length(point(column, row), point(column + 1, row))).sum();
        let wide = f32::max(width(grid.rows / 2), width(grid.rows * 3 / 4));
        let long = (0..grid.rows).map(|row| length(point(grid.columns / 2, row), point(grid.columns / 2, row + 1)));
        let pointed = width(0) < 0.5 * wide || width(grid.rows) < 0.5 * wide;
        // Few lines meet a thin stalk, so its cells are long.
        let long = long.sum::<f32>() * wide.clamp(0.4, 1.0);
        let across = Cuts::new(grid.columns, wide, if grid.closed { 3 } else { 2 }, grid.closed);
        let along = Cuts::new(grid.rows, long, if pointed { 2 } else { 1 }, false);

        let mut facets = Vec::new();
        for (row, column) in (0..along.cells).flat_map(|row| (0..across.cells).map(move |column| (row, column))) {
            let corner = |right, up| point(across.line(column + right), along.line(row + up));
            let halves = [[corner(0, 0), corner(1, 0), corner(1, 1)], [corner(0, 0), corner(1, 1), corner(0, 1)]];
            let halves = halves.into_iter().filter(|[a, b, c]| a != b && b != c && c != a);
            facets.extend(halves.map(|corners| (corners, row * across.cells + column)));
        }
        let columns: Vec<_> = (0..=grid.columns).map(|column| across.blend(column)).collect();
        let stencils = (0..=grid.rows).map(|row| along.blend(row)).flat_map(|rows| {
            columns.iter().map(move |columns| {
                std::array::from_fn(|index| {
                    let ((row, v), (column, u)) = (rows[index / 2], columns[index % 2]);
                    (row * across.cells + column, u * v)
                })
            })
        });
        let owner = |&[corner, ..]: &[u32; 3]| {
            along.cell(corner / (grid.columns + 1)) * across.cells + across.cell(corner % (grid.columns + 1))
        };
        let (count, owners) = ((across.cells * along.cells) as usize, triangles.iter().map(owner).collect());
        Self { count, owners, facets, stencils: stencils.collect() }
    }

    /// A cell is the triangles in one cube that face one way. The facets are the mesh with each group of near vertices
    /// drawn together (Rossignac and Borrel, "Multi-resolution 3D approximations for rendering complex scenes").
    fn of_triangles(mesh: &Mesh, triangles: &[[u32; 3]], scale: Vec3, size: f32) -> Self {
        let (owners, count) = number(triangles.iter().map(|triangle| mesh.corners(*triangle)).map(|corners| {
            ((corners.iter().sum::<Vec3>() / 3.0 * scale).floor().as_ivec3(), facing(twice_area(corners)))
        }));
        let fineness = (5.0 / size).max(2.0);
        let cube = |position: Vec3| (position * scale * fineness).floor().as_ivec3();
        let (groups, size) = number(mesh.vertices.iter().map(|vertex| (cube(vertex.position), facing(vertex.normal))));
        let mut middles = vec![glam::Vec4::ZERO; size];
        mesh.vertices.iter().zip(&groups).for_each(|(vertex, &at)| middles[at as usize] += vertex.position.extend(1.0));

        let mut stencils = vec![Stencil::default(); mesh.vertices.len()];
        let mut facets = Vec::new();
        for (triangle, &owner) in triangles.iter().zip(&owners) {
            let joined @ [a, b, c] = triangle.map(|vertex| groups[vertex as usize] as usize);
            if a != b && b != c && c != a {
                facets.push((joined.map(|group| middles[group].truncate() / middles[group].w), owner));
            }
            for &vertex in triangle {
                let mut slots = stencils[vertex as usize].iter_mut();
                if let Some(slot) = slots.find(|(cell, share)| *cell == owner || *share == 0.0) {
                    *slot = (owner, slot.1 + 1.0);
                }
            }
        }
        for stencil in &mut stencils {
            let total = stencil.iter().map(|(_, share)| share).sum::<f32>().max(1.0);
            stencil.iter_mut().for_each(|(_, share)| *share /= total);
        }
        Self { count, owners, facets, stencils }
    }
}

/// Which of the six faces of a cube a direction points at.
pub fn facing(direction: Vec3) -> usize {
    let axis = direction.abs().max_position();
    2 * axis + usize::from(direction[axis] < 0.0)
}

/// Numbers the distinct keys in the order that they first come, and counts them.
fn number(keys: impl Iterator<Item = (IVec3, usize)>) -> (Vec<u32>, usize) {
    let mut known = HashMap::new();
    let numbers = keys.map(|key| {
        let next = known.len() as u32;
        *known.entry(key).or_insert(next)
    });
    (numbers.collect(), known.len())
}

/// Each cell's mean colour and its probes, from the triangles that it owns.
fn measure(mesh: &Mesh, triangles: &[[u32; 3]], owners: &[u32], count: usize) -> (Vec<Cell>, Vec<[Points; 2]>) {
    let vertices = |triangle: &[u32; 3]| triangle.map(|vertex| &mesh.vertices[vertex as usize]);
    let areas: Vec<f32> =
        triangles.iter().map(|triangle| twice_area(mesh.corners(*triangle)).length().max(1e-30)).collect();
    let mut totals = vec![0.0; count];
    owners.iter().zip(&areas).for_each(|(&owner, area)| totals[owner as usize] += area);

    let mut probes = vec![[Points::default(); 2]; (count * PROBES).div_ceil(LANES)];
    let mut passed = vec![(0.0, Vec3::ZERO); count];
    for ((triangle, &owner), area) in triangles.iter().zip(owners).zip(areas) {
        let ([a, b, c], owner) = (vertices(triangle), owner as usize);
        let (share, (done, colour)) = (area / totals[owner], &mut passed[owner]);
        let tint = tint(mesh, *triangle, [1.0 / 3.0; 3]);
        *colour += (a.colour + b.colour + c.colour) * tint * (share / 3.0);
        for probe in (*done * PROBES as f32 + 0.5) as usize..((*done + share) * PROBES as f32 + 0.5) as usize {
            let index = owner * PROBES + probe.min(PROBES - 1);
            let [points, normals] = &mut probes[index / LANES];
            points.set(index % LANES, (a.position + b.position + c.position) / 3.0);
            normals.set(index % LANES, a.normal + b.normal + c.normal);
        }
        *done += share;
    }
    let through = translucency(&mesh.material);
    let sides = |sides: [Vec3; 2], count: f32| bytemuck::cast(sides.map(|colour| colour.extend(count).to_array()));
    let cells = passed.into_iter().map(|(_, colour)| Cell {
        reflects: sides([colour, mesh.material.back.unwrap_or(colour)].map(|colour| colour * (1.0 - through)), 1.0),
        transmits: sides([colour * through; 2], 0.0),
    });
    (cells.collect(), probes)
}

/// One direction of a grid, whose quads are shared out among cells.
#[derive(Clone, Copy)]
struct Cuts {
    quads: u32,
    cells: u32,
    closed: bool,
}

impl Cuts {
    fn new(quads: u32, wanted: f32, least: u32, closed: bool) -> Self {
        Self { quads, cells: ((wanted + 0.5) as u32).max(least).min(quads).max(1), closed }
    }

    /// The line of vertices at which a cell starts.
    fn line(self, cell: u32) -> u32 {
        ((u64::from(cell) * u64::from(self.quads) + u64::from(self.cells / 2)) / u64::from(self.cells)) as u32
    }

    /// The cell that a quad lies in.
    fn cell(self, quad: u32) -> u32 {
        ((u64::from(quad + 1) * u64::from(self.cells) - u64::from(self.cells / 2 + 1)) / u64::from(self.quads)) as u32
    }

    /// The two cells between whose middles a line of vertices lies, and the share of each.
    fn blend(self, line: u32) -> [(u32, f32); 2] {
        let middle = |cell: u32| (self.line(cell) + self.line(cell + 1)) as f32 / 2.0;
        let (last, at) = (self.cells - 1, line as f32);
        let here = self.cell(line.min(self.quads - 1));
        let (before, after, from, to) = match (at < middle(here), self.closed) {
            _ if last == 0 => return [(0, 1.0), (0, 0.0)],
            (true, true) if here == 0 => (last, 0, middle(last) - self.quads as f32, middle(0)),
            (false, true) if here == last => (last, 0, middle(last), middle(0) + self.quads as f32),
            (early, _) => {
                let before = here.saturating_sub(early.into()).min(last - 1);
                (before, before + 1, middle(before), middle(before + 1))
            }
        };
        let share = ((at - from) / (to - from)).clamp(-BEYOND, 1.0 + BEYOND);
        [(before, 1.0 - share), (after, share)]
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_very_long_stem_has_each_quad_in_its_own_cell() {
        let cuts = super::Cuts::new(900_000, 300_000.0, 1, false);
        assert_eq!([cuts.line(299_999), cuts.cell(899_996), cuts.cell(899_997)], [899_997, 299_998, 299_999]);
    }
}
