//! Closed lines round a matte's subject, by marching squares.

use super::Matte;
use crate::maths::{enclose, simplify};
use glam::{IVec2, Vec2};

/// A polygon. In a picture, one with a positive area goes round the subject, and any other round a hole.
#[derive(Clone, Debug)]
pub struct Contour(pub Vec<Vec2>);

/// A subject fills at least this share of its picture, and a hole this share of its subject. The rest is dust.
const LEAST_SUBJECT: f32 = 5e-4;
const LEAST_HOLE: f32 = 2e-4;

/// The outline of the largest thing in a matte, and then its holes.
pub fn subject(matte: &Matte) -> Option<Vec<Contour>> {
    let (size, mut contours) = (matte.size().as_ivec2(), Vec::new());
    // Every contour crosses some row from the background into the subject.
    let mut seen = vec![false; size.element_product() as usize];
    for pixel in (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y))) {
        if matte.field(pixel) > 0.0
            && matte.field(pixel - IVec2::X) <= 0.0
            && !seen[(pixel.y * size.x + pixel.x) as usize]
        {
            contours.push(follow(matte, pixel, |pixel| seen[(pixel.y * size.x + pixel.x) as usize] = true));
        }
    }
    let outline = contours.iter().max_by(|a, b| a.area().total_cmp(&b.area()))?.clone();
    let area = Some(outline.area()).filter(|&area| area > LEAST_SUBJECT * size.element_product() as f32)?;
    contours.retain(|hole| -hole.area() > LEAST_HOLE * area && outline.holds(hole.0[0]));
    contours.insert(0, outline);
    Some(contours)
}

/// Walks the edge from a pixel that has background on its left, and marks every other such pixel that it passes.
fn follow(matte: &Matte, start: IVec2, mut mark: impl FnMut(IVec2)) -> Contour {
    let (mut inside, mut out, mut points) = (start, IVec2::NEG_X, Vec::new());
    while points.is_empty() || (inside, out) != (start, IVec2::NEG_X) {
        if out == IVec2::NEG_X {
            mark(inside);
        }
        let (here, there, ahead) = (matte.field(inside), matte.field(inside + out), out.perp());
        points.push(inside.as_vec2() + 0.5 + out.as_vec2() * (here / (here - there)));
        (inside, out) = match [ahead + out, ahead].map(|step| matte.field(inside + step) > 0.0) {
            [true, _] => (inside + ahead + out, -ahead),
            [false, true] => (inside + ahead, out),
            [false, false] => (inside, ahead),
        };
    }
    Contour(points)
}

/// The index of the point with the least score.
pub fn least(points: &[Vec2], score: impl Fn(Vec2) -> f32) -> usize {
    (0..points.len()).min_by(|&a, &b| score(points[a]).total_cmp(&score(points[b]))).unwrap_or(0)
}

impl Contour {
    pub fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.0.iter().zip(self.0.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
    }

    pub fn area(&self) -> f32 {
        self.edges().map(|[a, b]| (a - self.0[0]).perp_dot(b - a)).sum::<f32>() / 2.0
    }

    pub fn length(&self) -> f32 {
        self.edges().map(|[a, b]| a.distance(b)).sum()
    }

    /// The centre of its area.
    pub fn centre(&self) -> Vec2 {
        let edges = self.edges().map(|edge| edge.map(|end| end - self.0[0]));
        self.0[0] + edges.map(|[a, b]| (a + b) * a.perp_dot(b - a)).sum::<Vec2>() / (6.0 * self.area())
    }

    pub fn bounds(&self) -> [Vec2; 2] {
        enclose(self.0.iter().copied())
    }

    pub fn holds(&self, at: Vec2) -> bool {
        let crosses =
            |[a, b]: &[Vec2; 2]| (a.y > at.y) != (b.y > at.y) && ((b - a).perp_dot(at - a) > 0.0) == (b.y > a.y);
        self.edges().filter(crosses).count() % 2 == 1
    }

    /// So many points along it, evenly spaced from its first.
    pub fn evenly(&self, count: usize) -> Self {
        let (step, mut points, mut walked) = (self.length() / count as f32, Vec::with_capacity(count), 0.0);
        for [from, to] in self.edges() {
            let length = from.distance(to);
            while points.len() < count && (points.len() as f32 * step) < walked + length {
                points.push(from.lerp(to, (points.len() as f32 * step - walked) / length));
            }
            walked += length;
        }
        points.resize(count, self.0[0]);
        Self(points)
    }

    /// With only the points that it needs to stay within `tolerance`.
    pub fn simplified(&self, tolerance: f32) -> Self {
        let at = |index: usize| self.0[index % self.0.len()];
        let first = least(&self.0, |point| point.y);
        let kept = simplify([first, first + self.0.len()], tolerance, |ends, index| {
            let ([from, to], point) = (ends.map(at), at(index));
            let along = (point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
            point.distance(from + (to - from) * along.clamp(0.0, 1.0))
        });
        Self(kept[1..].iter().copied().map(at).collect())
    }
}
