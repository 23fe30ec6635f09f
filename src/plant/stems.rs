//! The turtle's segments, joined into continuous tubes.

use super::Organ;
use crate::maths::enclose;
use crate::organ::{Design, Knot, Shape};
use crate::random::Key;
use glam::{Affine3A, Vec3};
use std::sync::Arc;

pub struct Segment<'a> {
    pub ends: [Vec3; 2],
    /// At its far end, if the grammar gave a width.
    pub radius: Option<f32>,
    /// The index of its colour, in the textbook's notation.
    pub colour: Option<u8>,
    /// The earlier segment that it grows from.
    pub parent: Option<u32>,
    /// Whether it is the first of a branch.
    pub branched: bool,
    pub design: &'a Arc<Design>,
    pub key: Key,
    pub group: Option<u32>,
}

/// With no width given, the radius at the root is this share of the longest way from there to a tip.
const SLENDERNESS: f32 = 0.016;
/// The radius then goes as this power of the length of stem that is carried: nearly Leonardo's rule.
const PIPE: f32 = 0.42;
/// A branch carries its parent's tube on only if the cosine of its turn is above this, and it is this share as thick.
const IN_LINE: f32 = 0.5;
const THICK_ENOUGH: f32 = 0.4;

impl Segment<'_> {
    fn chord(&self) -> Vec3 {
        self.ends[1] - self.ends[0]
    }
}

/// An organ for each run of segments. Its shape is added to `shapes`.
pub fn join(segments: &[Segment], shapes: &mut Vec<Shape>) -> Vec<Organ> {
    let radii = radii(segments);
    let next = successors(segments, &radii);
    let mut organs = Vec::new();
    for (first, segment) in segments.iter().enumerate() {
        let parent = segment.parent.map(|parent| parent as usize);
        if parent.is_some_and(|parent| next[parent] == Some(first as u32)) {
            continue;
        }
        // The taper is carried back to the start, which stays within the parent.
        let taper =
            next[first].map_or(0.0, |second| (radii[first] - radii[second as usize]).max(0.0).min(0.25 * radii[first]));
        let room = parent.map_or(f32::MAX, |parent| radii[parent].max(radii[first]));
        let mut spine = vec![Knot { centre: segment.ends[0], radius: (radii[first] + taper).min(room), along: 0.0 }];
        for index in std::iter::successors(Some(first), |&index| next[index].map(|next| next as usize)) {
            let along = spine[spine.len() - 1].along + segments[index].chord().length();
            spine.push(Knot { centre: segments[index].ends[1], radius: radii[index], along });
        }
        organs.push(Organ {
            key: segment.key,
            group: segment.group,
            pose: Affine3A::IDENTITY,
            shape: shapes.len() as u32,
        });
        let arguments = segment.colour.into_iter().map(f64::from).collect();
        shapes.push(Shape { design: segment.design.clone(), arguments, key: segment.key, spine });
    }
    organs
}

fn radii(segments: &[Segment]) -> Vec<f32> {
    if let Some(given) = segments.iter().map(|segment| segment.radius).collect() {
        return given;
    }
    // What lies beyond each segment's end: all the stem, and the longest way to a tip.
    let (mut loads, mut reaches) = (vec![0.0f32; segments.len()], vec![0.0f32; segments.len()]);
    let (mut most_load, mut most_reach) = (0.0f32, 0.0f32);
    for (index, segment) in segments.iter().enumerate().rev() {
        let length = segment.chord().length();
        let (load, reach) = (loads[index] + length, reaches[index] + length);
        loads[index] += length / 2.0;
        (most_load, most_reach) = (most_load.max(load), most_reach.max(reach));
        if let Some(parent) = segment.parent.map(|parent| parent as usize) {
            (loads[parent], reaches[parent]) = (loads[parent] + load, reaches[parent].max(reach));
        }
    }
    // A stem that winds about is no stouter for it.
    let [low, high] = enclose(segments.iter().flat_map(|segment| segment.ends));
    let own = |load: f32| SLENDERNESS * most_reach.min(2.0 * low.distance(high)) * libm::powf(load / most_load, PIPE);
    segments.iter().zip(loads).map(|(segment, load)| segment.radius.unwrap_or_else(|| own(load))).collect()
}

/// For each segment, the one that carries its tube on: the next on its own axis, or else the thickest branch in line.
fn successors(segments: &[Segment], radii: &[f32]) -> Vec<Option<u32>> {
    let mut next: Vec<Option<u32>> = vec![None; segments.len()];
    let rank = |index: usize| (!segments[index].branched, radii[index]);
    for (index, segment) in segments.iter().enumerate() {
        let Some(parent) = segment.parent.map(|parent| parent as usize) else { continue };
        let (stock, turn) = (&segments[parent], segment.chord().normalize().dot(segments[parent].chord().normalize()));
        let alike =
            Arc::ptr_eq(stock.design, segment.design) && (stock.group, stock.colour) == (segment.group, segment.colour);
        let fits = !segment.branched || turn > IN_LINE && radii[index] >= THICK_ENOUGH * radii[parent];
        if alike && fits && next[parent].is_none_or(|rival| rank(index) > rank(rival as usize)) {
            next[parent] = Some(index as u32);
        }
    }
    next
}
