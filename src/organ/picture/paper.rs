//! The colour of the paper under a subject, as it changes with the light across a photograph.

use crate::maths::solve;
use glam::{Vec2, Vec3};

/// A quadratic over the picture, of colours on a logarithmic scale, where dimming subtracts the same from each channel.
pub struct Paper([Vec3; TERMS]);

const TERMS: usize = 6;
/// How much a change of brightness counts beside a change of hue. It is small, so that a shadow is still paper.
const BRIGHTNESS: f32 = 0.2;
/// The width of the margin that is first taken for paper, as a share of the way to the middle.
const MARGIN: f32 = 0.06;
/// Each fit keeps the samples that are within this of the one before.
const TOLERANCES: [f32; 5] = [0.16, 0.1, 0.07, 0.05, 0.04];
/// Keeps the surface flat where no sample says otherwise.
const STIFFNESS: f32 = 1e-3;

impl Paper {
    /// From colours at places that run from -1 to 1.
    pub fn fit(samples: &[(Vec2, Vec3)]) -> Self {
        let rim = samples.iter().fold(0.0, |most, sample| sample.0.abs().max_element().max(most)) - MARGIN;
        let mut margin: Vec<_> = samples.iter().filter(|sample| sample.0.abs().max_element() >= rim).copied().collect();
        let mut paper = Self([Vec3::ZERO; TERMS]);
        for channel in 0..3 {
            margin.sort_by(|a, b| a.1[channel].total_cmp(&b.1[channel]));
            paper.0[0][channel] = margin[margin.len() / 2].1[channel];
        }
        for (round, tolerance) in TOLERANCES.into_iter().enumerate() {
            let pool = if round < 2 { &margin } else { samples };
            paper = Self::through(pool.iter().filter(|&&(at, colour)| paper.difference(at, colour) < tolerance))
                .unwrap_or(paper);
        }
        paper
    }

    pub fn at(&self, place: Vec2) -> Vec3 {
        self.0.iter().zip(terms(place)).map(|(&weight, term)| weight * term).sum()
    }

    /// How unlike the paper a colour is at a place.
    pub fn difference(&self, place: Vec2, colour: Vec3) -> f32 {
        let change = colour - self.at(place);
        let brightening = change.element_sum() / 3.0;
        (change - brightening).length() + BRIGHTNESS * brightening.abs()
    }

    /// By least squares.
    fn through<'a>(samples: impl Iterator<Item = &'a (Vec2, Vec3)>) -> Option<Self> {
        let (mut matrix, mut sums) = ([[0.0; TERMS]; TERMS], [Vec3::ZERO; TERMS]);
        for &(place, colour) in samples {
            let terms = terms(place);
            for row in 0..TERMS {
                (0..TERMS).for_each(|column| matrix[row][column] += terms[row] * terms[column]);
                sums[row] += colour * terms[row];
            }
        }
        let count = Some(matrix[0][0]).filter(|&count| count > 0.0)?;
        (1..TERMS).for_each(|row| matrix[row][row] += STIFFNESS * count);
        solve(matrix, &mut sums);
        Some(Self(sums))
    }
}

fn terms(Vec2 { x, y }: Vec2) -> [f32; TERMS] {
    [1.0, x, y, x * x, x * y, y * y]
}
