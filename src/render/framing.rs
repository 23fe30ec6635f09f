//! Where the camera stands.

use super::scene::Scene;
use crate::frame::{Camera, Canvas};
use crate::maths::enclose;
use glam::{Affine3A, Mat3, Vec2, Vec3};

/// The share of the picture, each way, that a plant is fitted into.
const FILL: f32 = 0.91;
/// However close the camera comes, a plant gets no more detail than at this zoom.
const CLOSEST: f32 = 2.8;
/// The azimuths from which a steady shot is tried.
const AZIMUTHS: usize = 24;

/// What is asked of the camera. Whatever is `None` is fitted to the plant.
#[derive(Clone, Copy)]
pub struct Shot {
    /// From the target towards the camera.
    pub back: Vec3,
    pub right: Vec3,
    /// The tangent of half the angle of view, across the shorter side.
    pub spread: f32,
    pub zoom: f32,
    pub target: Option<Vec3>,
    pub distance: Option<f32>,
    pub position: Option<Vec3>,
}

/// The four planes, one for each edge of the picture, that touch a scene.
struct Touching {
    /// Right, left, top and bottom.
    normals: [Vec3; 4],
    reach: [f32; 4],
    slopes: Vec2,
}

impl Touching {
    /// How far behind `target` the camera must be to see it all.
    fn distance(&self, target: Vec3) -> f32 {
        let needs = |side: usize| (self.reach[side] - self.normals[side].dot(target)) / self.slopes[side / 2];
        (0..4).map(needs).fold(0.0, f32::max)
    }
}

impl Shot {
    /// The camera for a scene.
    pub fn camera(mut self, scene: &Scene, canvas: Canvas) -> Camera {
        let eye = match self.position {
            Some(position) => {
                self.back =
                    (self.target.unwrap_or(scene.centre()) - position).try_normalize().map_or(self.back, |way| -way);
                self.right = Vec3::Y.cross(self.back).try_normalize().unwrap_or(self.right);
                position
            }
            None => {
                let touching = self.touching(scene, canvas);
                let target = self.target.unwrap_or_else(|| self.middle(&touching, scene));
                target + self.back * self.distance.unwrap_or(touching.distance(target).max(1.05 * scene.radius()))
            }
        };
        let turn = Mat3::from_cols(self.right, -self.up(), -self.back).transpose();
        let size = size(canvas);
        let from_world = Affine3A::from_mat3_translation(turn, -(turn * eye));
        Camera { from_world, focal: self.focal(canvas), centre: size / 2.0 }
    }

    /// A target and a distance that show all of some scenes: from this side, or from every side.
    pub fn steady(self, scenes: &[Scene], turning: bool, canvas: Canvas) -> (Vec3, f32) {
        let [low, high] = enclose(scenes.iter().flat_map(|scene| scene.bounds));
        let turns = (0..if turning { AZIMUTHS } else { 1 }).map(|step| {
            let turn = Mat3::from_rotation_y(step as f32 * std::f32::consts::TAU / AZIMUTHS as f32);
            Self { back: turn * self.back, right: turn * self.right, ..self }
        });
        let views: Vec<Touching> =
            turns.flat_map(|shot| scenes.iter().map(move |scene| shot.touching(scene, canvas))).collect();
        let distance =
            |target| views.iter().map(|view| view.distance(target)).fold(low.distance(high) * 0.525, f32::max);
        let heights = (0..=64).map(|step| low.midpoint(high).with_y(low.y + (high.y - low.y) * step as f32 / 64.0));
        let cost = |target: &Vec3| distance(*target) + 0.1 * target.distance(low.midpoint(high));
        let target = self.target.or_else(|| heights.min_by(|a, b| cost(a).total_cmp(&cost(b)))).unwrap_or_default();
        (target, self.distance.unwrap_or_else(|| distance(target).max(1e-6)))
    }

    /// About how many metres wide a pixel is at a plant with these bounds. It never depends on the direction of view,
    /// and changes with the zoom or the distance only in steps.
    pub fn pixel(&self, [low, high]: [Vec3; 2], canvas: Canvas) -> f32 {
        let band = |value: f32| libm::exp2f((2.0 * libm::log2f(value)).round() / 2.0);
        let away = self.position.map(|position| position.distance(self.target.unwrap_or(low.midpoint(high))));
        let extent = high - low;
        let (wide, tall) = (extent.x.max(extent.z), extent.y.max(0.6 * extent.max_element()));
        let fitted = (Vec2::new(wide, tall) / size(canvas)).max_element() / FILL;
        let asked =
            away.or(self.distance).map_or(fitted / band(self.zoom), |distance| band(distance / self.focal(canvas)));
        asked.max(band(fitted / CLOSEST)).clamp(1e-9, 1e9)
    }

    fn focal(&self, canvas: Canvas) -> f32 {
        size(canvas).min_element() / 2.0 / self.spread * self.zoom
    }

    fn up(&self) -> Vec3 {
        self.back.cross(self.right)
    }

    fn touching(&self, scene: &Scene, canvas: Canvas) -> Touching {
        let slopes = size(canvas) / size(canvas).min_element() * (self.spread * FILL);
        let (across, up) = (self.back * slopes.x, self.back * slopes.y);
        let normals = [across + self.right, across - self.right, up + self.up(), up - self.up()];
        Touching { normals, reach: scene.reach(normals), slopes }
    }

    /// The point to look at so that opposite margins are equal.
    fn middle(&self, Touching { reach: [right, left, top, bottom], .. }: &Touching, scene: &Scene) -> Vec3 {
        self.right * ((right - left) / 2.0)
            + self.up() * ((top - bottom) / 2.0)
            + scene.centre().project_onto(self.back)
    }
}

fn size(canvas: Canvas) -> Vec2 {
    Vec2::new(canvas.width as f32, canvas.height as f32)
}
