//! One shape of an organ, and how finely to cut it up.

use super::design::Form;
use super::{Design, Grid, Knot, Mesh, Topology, Vertex, polygon, sheet, spine, tube};
use crate::expr::{Lanes, Register};
use crate::maths::enclose;
use crate::random::Key;
use crate::source::Result;
use glam::{Vec2, Vec3};
use std::ops::Range;
use std::sync::Arc;

/// How finely shapes become triangles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    /// So many times each organ's own grid, along each side. The vertex count then depends on nothing else, so one
    /// shape of an organ can morph into another.
    Factor(f32),
    /// Cells of about this length, in metres.
    Cell(f32),
}

/// A design with its arguments and its random draws.
#[derive(Clone, Debug)]
pub struct Shape {
    pub design: Arc<Design>,
    pub arguments: Vec<f64>,
    pub key: Key,
    /// The centre line, if it is a stem; the corners, if it is a polygon.
    pub spine: Vec<Knot>,
}

/// A shape's rough size, in its own space.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub bounds: [Vec3; 2],
    across: f32,
    along: f32,
}

/// Past this many times its own grid, an organ has no more detail to show.
const FINEST: f32 = 3.0;
/// A tube is nearly straight along its length, so its cells can be this many times longer than wide.
const TUBE_CELL: f32 = 4.0;

impl Shape {
    pub fn extent(&self) -> Result<Extent> {
        let bounds = |balls: &mut dyn Iterator<Item = (Vec3, f32)>| {
            enclose(balls.flat_map(|(at, radius)| [at - radius, at + radius]))
        };
        if let [first, .., last] = self.spine[..] {
            let girth = std::f32::consts::TAU * self.spine.iter().fold(0.0, |most, knot| knot.radius.max(most));
            let along = (last.along - first.along) / (self.spine.len() - 1) as f32;
            return Ok(Extent {
                bounds: bounds(&mut self.spine.iter().map(|k| (k.centre, k.radius))),
                across: girth,
                along,
            });
        }
        let grid = Grid { columns: 4, rows: 4, ..self.design.grid };
        let Mesh { vertices: points, topology, .. } = self.mesh(grid)?;
        let bounds = bounds(&mut points.iter().map(|vertex| (vertex.position, 0.0)));
        if matches!(topology, Topology::Triangles(_)) {
            let side = (bounds[1] - bounds[0]).max_element();
            return Ok(Extent { bounds, across: side, along: side });
        }
        let longest = |at: &dyn Fn(u32, u32) -> u32| {
            let step =
                |line, k| points[at(line, k) as usize].position.distance(points[at(line, k + 1) as usize].position);
            (0..=4).map(|line| (0..4).map(|k| step(line, k)).sum()).fold(0.0, f32::max)
        };
        Ok(Extent {
            bounds,
            across: longest(&|row, column| grid.at(column, row)),
            along: longest(&|column, row| grid.at(column, row)),
        })
    }

    /// The grid for this shape where one of its units is `scale` metres. A stem's rows are for each segment.
    pub fn grid(&self, detail: Detail, extent: &Extent, scale: f32) -> Grid {
        let own = self.design.grid;
        let (columns, rows) = (own.columns as f32, own.rows as f32);
        let [across, along] = match detail {
            Detail::Factor(factor) => [factor; 2],
            Detail::Cell(cell) if own.closed => {
                [extent.across / columns, extent.along / rows / TUBE_CELL].map(|edge| (edge * scale / cell).min(FINEST))
            }
            Detail::Cell(cell) => {
                [((extent.across * extent.along / (columns * rows)).sqrt() * scale / cell).min(FINEST); 2]
            }
        };
        // An even number of columns keeps a line of vertices on the midrib.
        let columns = if own.closed {
            (columns * across).round().max(3.0)
        } else {
            2.0 * (columns * across / 2.0).round().max(1.0)
        };
        let least_rows = if self.spine.is_empty() { 2.0 } else { 1.0 };
        Grid { columns: columns as u32, rows: (rows * along).round().max(least_rows) as u32, ..own }
    }

    /// No fewer than the triangles that [`Shape::mesh`] gives.
    pub fn triangles(&self, grid: Grid) -> usize {
        let (columns, rows) = (grid.columns as usize, grid.rows as usize);
        match &self.design.form {
            Form::Sheet(_) | Form::Sweep { .. } => 2 * columns * rows,
            Form::Stem { .. } => 2 * columns * (rows * (self.spine.len() - 1) + 1),
            Form::Picture(_, cutout) => cutout.cut(grid.rows).triangles.len(),
            Form::Mesh(cast) => cast.triangles(),
        }
    }

    pub fn mesh(&self, mut grid: Grid) -> Result<Mesh> {
        let mut mesh = match &self.design.form {
            Form::Sheet(_) if !self.spine.is_empty() => self.gridded(polygon::vertices(self, &mut grid), grid),
            Form::Sheet(form) => self.gridded(sheet::vertices(self, form, grid), grid),
            Form::Picture(form, cutout) => cutout.mesh(self, form, grid.rows),
            Form::Mesh(cast) => cast.mesh(self),
            Form::Sweep { path, radius } => {
                self.gridded(tube::vertices(self, &tube::path(self, *path, grid), None, Some(*radius), grid), grid)
            }
            Form::Stem { width, radius } => {
                let knots = spine::smoothed(&self.spine, grid.rows);
                let grid = Grid { rows: knots.len() as u32 - 1, ..grid };
                self.gridded(tube::vertices(self, &knots, Some(*width), *radius, grid), grid)
            }
        };
        if let Some(deform) = &self.design.deform {
            deform.apply(self, &mut mesh);
        }
        if !mesh.vertices.iter().all(|vertex| vertex.position.is_finite() && vertex.colour.is_finite()) {
            let name = &self.design.name;
            let arguments: Vec<String> = self.arguments.iter().map(f64::to_string).collect();
            let error = format!("part of `{}({})` is not a finite number", name.text, arguments.join(", "));
            let hint = "look for a division by 0, or a root or power of a negative number; u runs from -1 to 1";
            return name.span.error(error).hint(hint).fail();
        }
        Ok(mesh)
    }

    /// If it is a sheet, where each vertex of one of its meshes lies on its patch.
    pub fn chart(&self, mesh: &Mesh) -> Option<Vec<Vec2>> {
        match (&self.design.form, &mesh.topology) {
            (Form::Sheet(form), &Topology::Grid(grid)) if self.spine.is_empty() => Some(sheet::chart(self, form, grid)),
            (Form::Picture(_, cutout), _) => Some(cutout.places(mesh)),
            _ => None,
        }
    }

    fn gridded(&self, vertices: Vec<Vertex>, grid: Grid) -> Mesh {
        Mesh { vertices, uvs: Vec::new(), topology: Topology::Grid(grid), material: self.design.material.clone() }
    }

    /// Runs the skin at places of (u, v) that lie on no grid. `read` gets each batch's results, and its range.
    pub(super) fn skin_at(&self, places: &[Vec2], mut read: impl FnMut(&Lanes, Range<usize>)) {
        const WIDTH: usize = 64;
        let mut skin = self.design.lanes(&self.design.skin, &self.arguments, self.key, WIDTH);
        for (batch, first) in places.chunks(WIDTH).zip((0..).step_by(WIDTH)) {
            skin.set_each(self.design.inputs.u, batch.iter().map(|place| place.x.into()));
            skin.set_each(self.design.inputs.v, batch.iter().map(|place| place.y.into()));
            skin.run();
            read(&skin, first..first + batch.len());
        }
    }

    pub(super) fn frame(&self, width: usize) -> Lanes<'_> {
        self.design.lanes(&self.design.frame, &self.arguments, self.key, width)
    }

    pub(super) fn skin(&self, grid: Grid) -> Lanes<'_> {
        self.design.lanes(&self.design.skin, &self.arguments, self.key, grid.columns as usize + 1)
    }

    /// A vertex at each position of a row, with the colours that `skin` has just worked out.
    pub(super) fn row(&self, skin: &Lanes, positions: impl Iterator<Item = Vec3>) -> impl Iterator<Item = Vertex> {
        positions.zip(points(skin, self.design.colour)).map(|(position, colour)| Vertex {
            position,
            normal: Vec3::ZERO,
            colour: colour.map(|channel| channel.clamp(0.0, 1.0)),
        })
    }
}

/// Three results as a point in each lane.
pub(super) fn points(lanes: &Lanes, results: [Register; 3]) -> impl Iterator<Item = Vec3> {
    let [x, y, z] = results.map(|result| lanes.get(result));
    x.iter().zip(y).zip(z).map(|((&x, &y), &z)| Vec3::new(x as f32, y as f32, z as f32))
}
