//! Small algorithms that know nothing of plants.

mod bounds;
mod elimination;
mod polyline;

pub use bounds::enclose;
pub use elimination::solve;
pub use polyline::simplify;

use glam::Vec3;

/// In radians. Turns by it never bunch up, however many there are.
pub const GOLDEN_ANGLE: f32 = 2.399_963;

/// Points out of a triangle's front, and is as long as twice its area.
#[inline]
pub fn twice_area([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}
