//! A bed: many plants of one grammar or of several, close enough to overlap.

use super::Model;
use crate::param::{Kind, Parameter};
use crate::plant::Plant;
use crate::random::Key;
use crate::source::{Diagnostic, Result, limits};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use std::f32::consts::TAU;

/// The least and the greatest size of a plant, against its own.
const SIZES: (f32, f32) = (0.8, 1.1);
/// The directions in which a plant looks for the free place that is nearest to the middle.
const TRIES: u64 = 5;

pub fn parameters() -> Vec<Parameter> {
    vec![
        Parameter::new("bed", Kind::Whole(0.0, limits::BED.into()))
            .default("0")
            .about("Bed", "Plants in a bed, where the models take turns; 0 is one of each, in a row"),
        Parameter::new("bed-spacing", Kind::Number(0.05, 10.0))
            .default("0.7")
            .about("Bed", "How far apart they stand: at 1 their crowns just touch"),
    ]
}

/// The bed that the first model asks for, if it asks for one. Each plant has its own seed, turn and size.
pub fn grow(models: &[Model]) -> Option<Result<Plant>> {
    let first = &models.first()?.parameters;
    let count = first.find("bed")?.value.number().filter(|&count| count > 0.0)?;
    let key = Key::seed(first.number("seed") as u64).named("bed");
    let spacing = first.number("bed-spacing") as f32;
    let mut taken = Vec::new();
    let add = |mut bed: Plant, (index, model): (u64, &Model)| {
        let (key, mut model) = (key.child(index), model.clone());
        model.set("seed", &(key.named("seed").0 >> 11).to_string())?;
        let plant = model.grow()?;
        if plant.organs.is_empty() && !model.may_be_empty {
            return model.nothing_drawn().fail();
        }
        if bed.organs.len() + plant.organs.len() > limits::PIECES {
            let error = format!("this bed passes the limit of {} organs", limits::grouped(limits::PIECES));
            return Diagnostic::error(error).hint(format!("`bed={index}` fits")).fail();
        }
        let ([low, high], size) = (plant.bounds(), key.named("size").between(SIZES.0, SIZES.1));
        let radius = spacing * size * (high - low).xz().element_sum() / 4.0;
        let root = place(&taken, radius, key.named("place"));
        taken.push((root, radius));
        let turn = Quat::from_rotation_y(key.named("turn").between(0.0, TAU));
        bed.add(plant, Affine3A::from_scale_rotation_translation(Vec3::splat(size), turn, root.extend(0.0).xzy()));
        Ok(bed)
    };
    Some((0..count as u64).zip(models.iter().cycle()).try_fold(Plant::default(), add))
}

/// A place near the origin where a disc clears those that are `taken`.
fn place(taken: &[(Vec2, f32)], radius: f32, key: Key) -> Vec2 {
    let along = |way: Vec2| {
        let leaves = |&(centre, other): &(Vec2, f32)| {
            let half_chord = (radius + other) * (radius + other) - centre.reject_from_normalized(way).length_squared();
            (half_chord > 0.0).then(|| centre.dot(way) + half_chord.sqrt())
        };
        way * taken.iter().filter_map(leaves).fold(0.0, f32::max)
    };
    let places = (0..TRIES).map(|index| along(Vec2::from_angle(key.child(index).between(0.0, TAU))));
    places.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn discs_pack_closely_and_never_overlap() {
        let mut taken: Vec<(Vec2, f32)> = Vec::new();
        for key in (0..60).map(Key::seed) {
            let radius = key.between(0.5, 1.0);
            let centre = place(&taken, radius, key);
            assert!(taken.iter().all(|other| centre.distance(other.0) > radius + other.1 - 1e-3));
            taken.push((centre, radius));
        }
        assert!(taken.iter().all(|disc| disc.0.length() < 11.0));
    }
}
