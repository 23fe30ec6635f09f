//! Room: a ball that a shoot claims for its flower, and that other shoots and their leaves keep out of.

use super::{Group, Plant};
use crate::maths::{GOLDEN_ANGLE, enclose};
use glam::{Affine3A, Quat, Vec2, Vec3};

/// A ball at the end of a straight shoot.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    from: Vec3,
    centre: Vec3,
    radius: f32,
}

/// How many headings a shoot tries, and the furthest that it turns, in radians.
const HEADINGS: usize = 60;
const FURTHEST: f32 = 1.0;
/// A shoot would turn that far to gain this many radii of free space, and wants no more than that.
const ELBOW_ROOM: f32 = 1.1;
/// A leaf swings out of the way by up to so many turns of so many radians, and is shed if that is not enough.
const SWINGS: usize = 5;
const SWING: f32 = 0.2;

impl Claim {
    /// The best free ball at `distance` from `from`, near `heading`, and the way to it.
    pub fn find(claims: &[Claim], from: Vec3, heading: Vec3, distance: f32, radius: f32) -> Option<(Claim, Vec3)> {
        let reach =
            |other: &Claim| distance + (1.0 + ELBOW_ROOM) * radius + other.radius + other.from.distance(other.centre);
        let near: Vec<&Claim> = claims.iter().filter(|other| other.centre.distance(from) < reach(other)).collect();
        let (x, y) = heading.any_orthonormal_pair();
        let options = (0..HEADINGS).filter_map(|k| {
            let turn = (k as f32 / HEADINGS as f32).sqrt();
            let [round, out] = [k as f32 * GOLDEN_ANGLE, turn * FURTHEST].map(Vec2::from_angle);
            let way = heading * out.x + (x * round.x + y * round.y) * out.y;
            let claim = Claim { from, centre: from + way * distance, radius };
            let free = near.iter().map(|other| claim.gap(other)).fold(ELBOW_ROOM * radius, f32::min);
            (free >= 0.0).then_some((free - ELBOW_ROOM * radius * turn * turn, claim, way))
        });
        options.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, claim, way)| (claim, way))
    }

    /// The space between two balls; negative also if either's shoot runs through the other.
    fn gap(&self, other: &Claim) -> f32 {
        let pierced = self.off_shoot(other.centre) < other.radius || other.off_shoot(self.centre) < self.radius;
        if pierced { -1.0 } else { self.centre.distance(other.centre) - self.radius - other.radius }
    }

    fn off_shoot(&self, point: Vec3) -> f32 {
        let shoot = self.centre - self.from;
        let share = (point - self.from).dot(shoot) / shoot.length_squared().max(f32::MIN_POSITIVE);
        point.distance(self.from + shoot * share.clamp(0.0, 1.0))
    }
}

impl Plant {
    /// Swings or sheds each copied group that reaches into a ball, unless it grows in one.
    pub(super) fn keep_clear(&mut self, claims: &[Claim]) {
        let mut roots: Vec<Option<usize>> = Vec::with_capacity(self.groups.len());
        for (index, group) in self.groups.iter().enumerate() {
            roots.push(group.parent.and_then(|parent| roots[parent as usize]).or(group.likeness.map(|_| index)));
        }
        let root = |group: Option<u32>| group.and_then(|group| roots[group as usize]);
        let mut moves = vec![Some(Affine3A::IDENTITY); self.groups.len()];
        for organs in self.organs.chunk_by(|a, b| root(a.group) == root(b.group)) {
            if let Some(index) = root(organs[0].group) {
                moves[index] = self.way_out(&self.groups[index], organs, claims);
            }
        }
        let moved =
            |group: Option<u32>, pose: Affine3A| root(group).map_or(Some(pose), |root| moves[root].map(|by| by * pose));
        let mut renumbered = Vec::with_capacity(self.groups.len());
        for (group, index) in std::mem::take(&mut self.groups).into_iter().zip(0..) {
            renumbered.push(self.groups.len() as u32);
            let parent = group.parent.map(|parent| renumbered[parent as usize]);
            self.groups.extend(moved(Some(index), group.pose).map(|pose| Group { pose, parent, ..group }));
        }
        self.organs.retain_mut(|organ| {
            let Some(pose) = moved(organ.group, organ.pose) else { return false };
            (organ.pose, organ.group) = (pose, organ.group.map(|group| renumbered[group as usize]));
            true
        });
    }

    /// The least swing about its base that takes a group out of every ball.
    fn way_out(&self, group: &Group, organs: &[super::Organ], claims: &[Claim]) -> Option<Affine3A> {
        let base = Vec3::from(group.pose.translation);
        let [low, high] = enclose(organs.iter().flat_map(|organ| self.organ_bounds(organ)));
        let reach = (low - base).abs().max((high - base).abs()).length();
        let near: Vec<&Claim> =
            claims.iter().filter(|claim| claim.centre.distance(base) < reach + claim.radius).collect();
        let mut swing = Affine3A::IDENTITY;
        if near.iter().any(|claim| claim.centre.distance(base) < claim.radius) {
            return Some(swing);
        }
        for _ in 0..=SWINGS {
            let intrusion = organs.iter().find_map(|organ| {
                let (pose, [low, high]) = (swing * organ.pose, self.extents[organ.shape as usize].bounds);
                let back = pose.inverse();
                near.iter().find_map(|claim| {
                    let nearest = pose.transform_point3(back.transform_point3(claim.centre).max(low).min(high));
                    (nearest.distance(claim.centre) < claim.radius).then(|| (claim.centre - base).cross(nearest - base))
                })
            });
            let Some(axis) = intrusion else { return Some(swing) };
            let turn = Quat::from_axis_angle(axis.normalize_or(Vec3::X), SWING);
            swing = Affine3A::from_rotation_translation(turn, base - turn * base) * swing;
        }
        None
    }
}
