//! An attractor's points, counted into pixels: the tuned path.
//!
//! Each word moves a run of one shared sample, so the inner loop is a matrix times an array and vectorises by itself.
//! Threads own bands of rows, and every band meets the words in the same order, so each pixel's sum is the same at any
//! number of threads.

use super::attractor::{Attractor, Point, Run, SAMPLE};
use crate::random::Key;
use fearless_simd::{dispatch, f32x4, prelude::*};
use glam::{DAffine3, DVec3, Vec3, Vec4};
use rayon::prelude::*;
use std::ops::Range;

/// The sums of the three inks of the points in a pixel, and then their number.
pub type Cell = [f32; 4];

/// Where a plot puts the points.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    /// From the table's coordinates to pixels: x right and y down from the top left corner. Its z is not used.
    pub to_pixels: DAffine3,
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
}

/// Points counted into pixels.
pub struct Plot {
    /// Row by row from the top left.
    pub cells: Vec<Cell>,
    /// For each row, the columns outside which it is empty.
    pub spans: Vec<Range<usize>>,
}

/// Pixel indices are made this many at a time, which keeps them in the fastest cache.
const BATCH: usize = 256;
/// A word that covers no more pixels than this is tiny.
const TINY: usize = 20;
/// The index of a point that is not in the band.
const OUTSIDE: u32 = u32::MAX;

impl Attractor {
    /// Counts `points` points into pixels, adding up three numbers that `ink` gives each: a colour, say.
    ///
    /// `ink` may look at a point's place and at its last `depth` maps. Many neighbours share one call.
    pub fn plot(
        &self,
        projection: &Projection,
        points: u64,
        key: Key,
        depth: usize,
        ink: impl Fn(&Point) -> [f32; 3] + Sync,
    ) -> Plot {
        let (width, height) = (projection.width as usize, projection.height as usize);
        let mut plot = Plot { cells: vec![[0.0; 4]; width * height], spans: vec![0..0; height] };
        let (mut cells, mut spans) = (&mut plot.cells[..], &mut plot.spans[..]);
        let bands = self.bands(projection).into_iter().map(|rows| Band {
            cells: cells.split_off_mut(..rows.len() * width).unwrap_or_default(),
            spans: spans.split_off_mut(..rows.len()).unwrap_or_default(),
            rows,
            width,
        });
        bands.collect::<Vec<_>>().into_par_iter().for_each(|mut band| {
            let (mut columns, mut edition) = (Columns::of(self, &self.sample), 0);
            self.runs(points, key, depth, |run| {
                if run.edition != edition {
                    (columns, edition) = (Columns::of(self, run.sample), run.edition);
                }
                let placed = columns.place(run.word.affine, projection);
                if band.admit(&placed) {
                    let mut inks = run.points().map(|point| Vec3::from(ink(&point)).extend(1.0).to_array());
                    let shared = if run.word.length >= depth { inks.next() } else { None };
                    dispatch!(crate::simd::level(), simd => band.draw(simd, &columns, &placed, run, shared, &mut inks));
                }
            });
        });
        plot
    }

    /// A range of rows for each thread, with about the same number of points in each.
    fn bands(&self, projection: &Projection) -> Vec<Range<usize>> {
        const GLANCE: usize = 1024;
        let row = |point: &Point| projection.to_pixels.transform_point3(point.position).y as usize;
        let mut rows: Vec<usize> = self.sample[..GLANCE].iter().map(row).collect();
        rows.sort_unstable();
        let (threads, height) = (rayon::current_num_threads(), projection.height as usize);
        let cuts = (1..threads).map(|band| rows[band * GLANCE / threads].min(height));
        let edges: Vec<usize> = [0].into_iter().chain(cuts).chain([height]).collect();
        edges.array_windows().map(|&[top, bottom]| top..bottom).filter(|rows| !rows.is_empty()).collect()
    }
}

/// The sample as an array for each axis, about its centre so that `f32` is enough. Each runs on for a batch past its end.
struct Columns {
    axes: [Vec<f32>; 3],
    /// Nudges of up to half a pixel across and down, repeating every batch. They make each pixel's filter a tent,
    /// without which a stalk that has no width would be a staircase.
    nudges: [[f32; 2 * BATCH]; 2],
    spatial: bool,
    centre: DVec3,
    /// How far any point is from the centre, along each axis.
    reach: DVec3,
    /// The same without the strays.
    usual_reach: DVec3,
}

/// A word's image of the sample, in pixels.
struct Placed {
    /// The factors of x, y and z and a constant, for the column and for the row.
    factors: [[f32; 4]; 2],
    /// The columns and rows of the picture that hold all of it.
    columns: Range<usize>,
    rows: Range<usize>,
    /// From the top of its bulk to the bottom.
    usual_rows: Range<f64>,
}

impl Columns {
    fn of(attractor: &Attractor, sample: &[Point]) -> Self {
        let [low, high] = attractor.bounds();
        let centre = low.midpoint(high);
        let offsets = || sample.iter().chain(&sample[..BATCH]).map(|point| point.position - centre);
        Self {
            axes: [0, 1, 2].map(|axis| offsets().map(|offset| offset[axis] as f32).collect()),
            // A rank-1 lattice, with steps near those of Roberts's R2 sequence.
            nudges: [193, 147]
                .map(|step| std::array::from_fn(|at| ((at * step % BATCH) as f32 + 0.5) / BATCH as f32 - 0.5)),
            spatial: attractor.code.spatial,
            centre,
            reach: offsets().fold(DVec3::ZERO, |reach, offset| reach.max(offset.abs())),
            usual_reach: high - centre,
        }
    }

    fn place(&self, word: DAffine3, projection: &Projection) -> Placed {
        /// A nudge, and more than `f32` can be out by, in pixels.
        const SLACK: f64 = 0.52;
        let to_pixels = projection.to_pixels * word;
        let (centre, size) = (to_pixels.transform_point3(self.centre), to_pixels.matrix3.abs());
        let (reach, usual_reach) = (size * self.reach + SLACK, size * self.usual_reach);
        let covered = |axis: usize, side: u32| {
            (centre[axis] - reach[axis]) as usize..((centre[axis] + reach[axis] + 1.0) as usize).min(side as usize)
        };
        // A factor too small to matter is made 0, since arithmetic on subnormal numbers is slow.
        let factor = |factor: f64| if factor.abs() < 1e-25 { 0.0 } else { factor as f32 };
        Placed {
            // Half a pixel comes off so that rounding to the nearest gives the pixel that a point is in.
            factors: [0, 1].map(|axis| to_pixels.matrix3.row(axis).extend(centre[axis] - 0.5).to_array().map(factor)),
            columns: covered(0, projection.width),
            rows: covered(1, projection.height),
            usual_rows: centre.y - usual_reach.y..centre.y + usual_reach.y,
        }
    }
}

/// The rows that one thread fills.
struct Band<'a> {
    cells: &'a mut [Cell],
    spans: &'a mut [Range<usize>],
    rows: Range<usize>,
    width: usize,
}

impl Band<'_> {
    /// The band's own rows that a word may reach.
    fn shared_rows(&self, placed: &Placed) -> Range<usize> {
        let own = |row: usize| row.clamp(self.rows.start, self.rows.end) - self.rows.start;
        own(placed.rows.start)..own(placed.rows.end.max(placed.rows.start))
    }

    /// Whether a word may reach this band. If so, the spans grow to hold it.
    fn admit(&mut self, placed: &Placed) -> bool {
        let (rows, columns) = (self.shared_rows(placed), &placed.columns);
        if columns.is_empty() || rows.is_empty() {
            return false;
        }
        for span in &mut self.spans[rows] {
            let start = if span.end == 0 { columns.start } else { span.start.min(columns.start) };
            *span = start..span.end.max(columns.end);
        }
        true
    }

    /// Adds a run's points, with one ink for all or else one each.
    #[inline(always)]
    fn draw<S: Simd>(
        &mut self,
        simd: S,
        columns: &Columns,
        placed: &Placed,
        run: &Run,
        shared: Option<Cell>,
        inks: &mut impl Iterator<Item = Cell>,
    ) {
        let straddles =
            placed.usual_rows.start < self.rows.start as f64 || placed.usual_rows.end > self.rows.end as f64;
        let is_tiny = placed.columns.len() * placed.rows.len() <= TINY;
        let mut indices = [0; BATCH];
        for done in (0..run.count).step_by(BATCH) {
            let indices = &mut indices[..BATCH.min(run.count - done)];
            let [x, y, z] = columns.axes.each_ref().map(|axis| &axis[(run.first + done) % SAMPLE..][..indices.len()]);
            // Points a batch apart are neighbours, so each batch starts one nudge further on.
            let nudge = (run.word.key.0 as usize % BATCH + done / BATCH) % BATCH;
            let [u, v] = columns.nudges.each_ref().map(|nudges| &nudges[nudge..][..indices.len()]);
            let points = (0..indices.len()).map(|at| ([x[at], y[at], z[at]], [u[at], v[at]]));
            if columns.spatial {
                self.locate(indices, points, placed, |[a, b, c, d], [x, y, z]| a * x + b * y + c * z + d);
            } else {
                self.locate(indices, points, placed, |[a, b, _, d], [x, y, _]| a * x + b * y + d);
            }
            match shared {
                Some(ink) if is_tiny => self.tally(indices, placed, ink),
                Some(ink) if straddles => self.add(simd, inside(indices).iter().map(|&index| (index, ink))),
                Some(ink) => self.add(simd, indices.iter().map(|&index| (index, ink))),
                None => self.add(simd, indices.iter().copied().zip(&mut *inks)),
            }
        }
    }

    /// Finds each point's index among the band's cells.
    #[inline(always)]
    fn locate(
        &self,
        indices: &mut [u32],
        points: impl Iterator<Item = ([f32; 3], [f32; 2])>,
        placed: &Placed,
        apply: impl Fn([f32; 4], [f32; 3]) -> f32,
    ) {
        // Adding 1.5 x 2^23 leaves the nearest whole number in a float's low bits. Unlike a cast, that vectorises, and
        // anything negative, huge or not a number comes out as too large.
        const SHIFT: f32 = 12_582_912.0;
        let nearest = |value: f32| (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits());
        let (width, top, height) = (self.width as u32, self.rows.start as u32, self.rows.len() as u32);
        let [across, down] = placed.factors;
        for (index, (point, [u, v])) in indices.iter_mut().zip(points) {
            let (column, row) = (nearest(apply(across, point) + u), nearest(apply(down, point) + v).wrapping_sub(top));
            let within = (column < width) & (row < height);
            *index = if within { row.wrapping_mul(width).wrapping_add(column) } else { OUTSIDE };
        }
    }

    /// Adding to one cell again and again waits on each store, so for a tiny word it is quicker to count by pixel.
    #[inline(always)]
    fn tally(&mut self, indices: &[u32], placed: &Placed, ink: Cell) {
        for row in self.shared_rows(placed) {
            for cell in placed.columns.clone().map(|column| row * self.width + column) {
                let count: u32 = indices.iter().map(|&index| u32::from(index == cell as u32)).sum();
                self.cells[cell] = (Vec4::from(self.cells[cell]) + Vec4::from(ink) * count as f32).into();
            }
        }
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, hits: impl Iterator<Item = (u32, Cell)>) {
        let cells = &mut *self.cells;
        for (index, ink) in hits {
            if let Some(cell) = cells.get_mut(index as usize) {
                *cell = (f32x4::simd_from(simd, *cell) + f32x4::simd_from(simd, ink)).into();
            }
        }
    }
}

/// Drops the points outside without a branch, which the processor would guess wrong half the time.
#[inline(always)]
fn inside(indices: &mut [u32]) -> &mut [u32] {
    let mut kept = 0;
    for at in 0..indices.len() {
        let index = indices[at];
        indices[kept] = index;
        kept += usize::from(index != OUTSIDE);
    }
    &mut indices[..kept]
}
