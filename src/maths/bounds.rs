//! Boxes round points, in a plane or in space.

use glam::{Vec2, Vec3};

/// The lowest and highest corner of the box round some points. With none, both are the origin.
#[inline]
pub fn enclose<P: Corner>(points: impl IntoIterator<Item = P>) -> [P; 2] {
    let boxes = points.into_iter().map(|point| [point; 2]);
    boxes.reduce(|[low, high], [point, _]| [P::LOWER(low, point), P::HIGHER(high, point)]).unwrap_or_default()
}

pub trait Corner: Copy + Default {
    const LOWER: fn(Self, Self) -> Self;
    const HIGHER: fn(Self, Self) -> Self;
}

impl Corner for Vec2 {
    const LOWER: fn(Self, Self) -> Self = Self::min;
    const HIGHER: fn(Self, Self) -> Self = Self::max;
}

impl Corner for Vec3 {
    const LOWER: fn(Self, Self) -> Self = Self::min;
    const HIGHER: fn(Self, Self) -> Self = Self::max;
}
