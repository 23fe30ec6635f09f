//! Flowers and fruit, on a random few of the twigs.

use super::{Lighting, Sprite, Stance};
use crate::dunes::maths::{cosine, mix, sine};
use crate::dunes::pen::color;
use crate::frame::colour::rgb;
use crate::frame::polyline;
use crate::random::Key;
use glam::{Vec2, Vec3};
use tiny_skia::{FillRule, Paint, Path, PathBuilder, Transform};

/// The radius of a flower or fruit of the usual size, against the tree's height.
const FLOWER: f32 = 0.016;
const FRUIT: f32 = 0.0095;
const STAMENS: Vec3 = rgb(0xf0b028);
/// The least radius that is drawn, in pixels. A smaller tree has fewer and larger.
const FINEST: f32 = 1.2;

/// Flowers or fruit of one kind.
pub struct Bloom {
    /// 5 or 6 for a flower, and none for a fruit.
    pub petals: Option<u32>,
    /// How many a tree has.
    pub count: u32,
    /// Against the usual.
    pub size: f32,
    pub colour: Vec3,
}

/// Liu and Zhang's flower, of radius 1: r = d (1 + sin(6i)/128)(1 + sin 3i) at the angle k i + π/60, with k = 3/petals.
fn outline(petals: u32) -> impl Iterator<Item = Vec2> {
    const POINTS_A_PETAL: u32 = 16;
    (0..petals * POINTS_A_PETAL).map(move |step| {
        let i = step as f32 / (3 * POINTS_A_PETAL) as f32;
        let angle = 3.0 / petals as f32 * i + 1.0 / 120.0;
        Vec2::new(cosine(angle), sine(angle)) * 0.5 * (1.0 + sine(6.0 * i) / 128.0) * (1.0 + sine(3.0 * i))
    })
}

impl Bloom {
    /// How far one may lie beyond the leaves, against the tree's height.
    pub(super) fn reach(&self) -> f32 {
        0.06 + 1.2 * self.radius()
    }

    fn radius(&self) -> f32 {
        self.size * if self.petals.is_some() { FLOWER } else { FRUIT }
    }

    /// The shapes that paint one of radius 1, from the back, each with its colour.
    fn layers(&self) -> Vec<(Path, Vec3)> {
        let layers = match self.petals {
            Some(petals) => {
                let flower = polyline(outline(petals)).finish();
                let shadow =
                    flower.clone().and_then(|path| path.transform(Transform::from_rotate(5.0).post_scale(1.1, 1.1)));
                let throat = self.colour * self.colour * self.colour;
                vec![
                    (shadow, 0.72 * throat),
                    (flower, self.colour),
                    (PathBuilder::from_circle(0.0, 0.0, 0.19), STAMENS),
                ]
            }
            None => vec![
                (PathBuilder::from_circle(0.0, 0.0, 1.0), 0.55 * self.colour),
                (PathBuilder::from_circle(0.16, -0.16, 0.76), self.colour),
                (PathBuilder::from_circle(0.38, -0.38, 0.22), mix(self.colour, Vec3::ONE, 0.6)),
            ],
        };
        layers.into_iter().filter_map(|(path, colour)| Some((path?, colour))).collect()
    }

    /// Paints them on a tree. `spot` picks a place in the picture for one, with its share of the sun.
    pub(super) fn paint(
        &self,
        tree: Key,
        spot: impl Fn(Key) -> Option<(Vec3, f32)>,
        stance: &Stance,
        lighting: &Lighting,
        sprite: &mut Sprite,
    ) {
        let layers = self.layers();
        let radius = (self.radius() * stance.scale).max(FINEST);
        let count = self.count as f32 * (self.radius() * stance.scale / radius).powi(2);
        let keys = tree.named(if self.petals.is_some() { "flowers" } else { "fruit" });
        for key in (0..count.round() as u64).map(|index| keys.child(index)) {
            let Some((place, sun)) = spot(key).filter(|(place, _)| !stance.is_buried(*place)) else { continue };

            let (at, size) = (place.truncate() - sprite.corner.as_vec2(), radius * key.child(3).between(0.7, 1.15));
            // A flower is seen from any side, and a fruit is round from all of them.
            let (turn, tilt) =
                if self.petals.is_some() { (key.child(4).unit(), key.child(5).between(0.65, 1.0)) } else { (0.0, 1.0) };
            let (x, y) = (size * cosine(turn), size * sine(turn));
            let pose = Transform::from_row(x, y, -y * tilt, x * tilt, at.x, at.y);
            let light = 0.8 + 0.25 * sun.sqrt() + 0.03 * key.child(6).normal();
            for (path, colour) in &layers {
                let mut paint = Paint::default();
                paint.set_color(color(lighting.seen(*colour * light, 0.5 + 1.5 * sun), 1.0));
                sprite.pixmap.fill_path(path, &paint, FillRule::Winding, pose, None);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flower_has_as_many_tips_as_petals_evenly_round_it() {
        for petals in [5, 6] {
            let tips: Vec<Vec2> = outline(petals).filter(|point| point.length() > 0.99).collect();
            assert_eq!(tips.len(), petals as usize);
            assert!(tips.iter().sum::<Vec2>().length() < 0.01);
        }
    }
}
