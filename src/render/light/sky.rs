//! The light that falls on a scene. Every value is a mean radiance: a white sheet that faces a light of 1 shows 1.

use crate::maths::GOLDEN_ANGLE;
use glam::{Vec2, Vec3};

/// Sun, sky and ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sky {
    /// Towards the sun.
    pub sun: Vec3,
    pub sunlight: Vec3,
    /// The tangent of the sun's angular radius.
    pub softness: f32,
    pub horizon: Vec3,
    pub zenith: Vec3,
    /// The ground's mean colour. With no ground, the horizon's light comes from below too.
    pub ground: Option<Vec3>,
}

impl Sky {
    /// The light from a direction that rises by `up`, the sine of its elevation.
    pub fn towards(&self, up: f32) -> Vec3 {
        self.horizon.lerp(self.zenith, up.max(0.0))
    }

    /// The sky's light on level ground with nothing over it.
    pub fn open(&self) -> Vec3 {
        self.towards(2.0 / 3.0)
    }

    /// The sun's light on level ground with nothing over it.
    pub fn level_sun(&self) -> Vec3 {
        self.sunlight * self.sun.y.max(0.0)
    }

    /// The light from below, far from any plant.
    pub fn below(&self) -> Vec3 {
        self.ground.map_or(self.horizon, |colour| colour * (self.open() + self.level_sun()))
    }
}

/// The `index`th of `count` points spread evenly over the unit disc.
pub fn sunflower(index: usize, count: usize) -> Vec2 {
    Vec2::from_angle(index as f32 * GOLDEN_ANGLE) * ((index as f32 + 0.5) / count as f32).sqrt()
}
