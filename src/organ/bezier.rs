//! Bézier patches: formula (1) of Xu and Wang.

use crate::maths::solve;
use glam::Vec3;

/// The most control points along one side.
pub const MOST: usize = 10;

/// A patch over the unit square.
pub struct Bezier {
    /// The control points, row by row.
    points: Vec<Vec3>,
    columns: usize,
}

impl Bezier {
    pub fn new(points: Vec<Vec3>, columns: usize) -> Self {
        Self { points, columns }
    }

    /// The patch that passes through evenly spaced samples, with as many control points.
    pub fn through(mut points: Vec<Vec3>, columns: usize) -> Self {
        let rows = points.len() / columns;
        unblend(&mut points, columns, |line, k| line * columns + k);
        unblend(&mut points, rows, |line, k| k * columns + line);
        Self { points, columns }
    }

    /// The control points of the curve that runs along the patch at `s`.
    #[inline]
    pub fn along(&self, s: f32) -> Curve {
        let weights = bernstein(self.columns, s);
        let mut curve = Curve { points: [Vec3::ZERO; MOST], count: self.points.len() / self.columns };
        for (point, row) in curve.points.iter_mut().zip(self.points.chunks_exact(self.columns)) {
            *point = blend(row, &weights);
        }
        curve
    }
}

/// A Bézier curve from 0 to 1.
#[derive(Clone, Copy)]
pub struct Curve {
    points: [Vec3; MOST],
    count: usize,
}

impl Curve {
    #[inline]
    pub fn at(&self, t: f32) -> Vec3 {
        blend(&self.points[..self.count], &bernstein(self.count, t))
    }
}

#[inline]
fn blend(points: &[Vec3], weights: &[f32; MOST]) -> Vec3 {
    points.iter().zip(weights).map(|(&point, &weight)| point * weight).sum()
}

/// The weight of each of `count` control points at `t`.
#[inline]
fn bernstein(count: usize, t: f32) -> [f32; MOST] {
    const BINOMIALS: [[f32; MOST]; MOST] = {
        let (mut rows, mut at) = ([[1.0; MOST]; MOST], 0);
        while at < MOST * MOST {
            let (n, k) = (at / MOST, at % MOST);
            if 0 < k && k < n {
                rows[n][k] = rows[n - 1][k - 1] + rows[n - 1][k];
            }
            at += 1;
        }
        rows
    };
    let (mut weights, mut rising, mut falling) = (BINOMIALS[count - 1], 1.0, 1.0);
    for k in 0..count {
        weights[k] *= rising;
        weights[count - 1 - k] *= falling;
        (rising, falling) = (rising * t, falling * (1.0 - t));
    }
    weights
}

/// Turns each line of `count` samples into the control points that give them.
fn unblend(points: &mut [Vec3], count: usize, index: impl Fn(usize, usize) -> usize) {
    let matrix: [_; MOST] = std::array::from_fn(|k| bernstein(count, k as f32 / (count - 1) as f32));
    for line in 0..points.len() / count {
        let mut values = Vec::from_iter((0..count).map(|k| points[index(line, k)]));
        solve(matrix, &mut values);
        values.into_iter().enumerate().for_each(|(k, value)| points[index(line, k)] = value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quadratic_patch_has_its_textbook_middle() {
        let mut points: Vec<Vec3> = (0..9).map(|k| Vec3::new((k % 3) as f32, (k / 3) as f32, 0.0)).collect();
        points[4].z = 4.0;
        assert_eq!(Bezier::new(points, 3).along(0.5).at(0.5), Vec3::ONE);
    }

    #[test]
    fn a_patch_through_35_samples_meets_each() {
        let place = |k: usize| ((k % 7) as f32 / 6.0, (k / 7) as f32 / 4.0);
        let sample = |(s, t): (f32, f32)| Vec3::new(libm::sinf(3.0 * s), t, libm::cosf(4.0 * s * t));
        let patch = Bezier::through((0..35).map(place).map(sample).collect(), 7);
        assert!((0..35).map(place).all(|(s, t)| patch.along(s).at(t).abs_diff_eq(sample((s, t)), 1e-4)));
    }
}
