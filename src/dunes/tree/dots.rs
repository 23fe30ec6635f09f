//! A tree as Liu and Zhang draw it: the points of its attractor, coloured by the maps that made them.

use super::{Lighting, Sprite, Stance, Tree};
use crate::dunes::maths::{pixel, ramp};
use crate::dunes::palette::Season;
use crate::ifs::{Attractor, Code, Ink, Part, Point, Projection};
use crate::maths::enclose;
use crate::param::Parameters;
use crate::random::Key;
use crate::source::Result;
use glam::{Affine3A, IVec2, Vec3};
use tiny_skia::{IntSize, Pixmap};

/// Points for each pixel of a square as high as the tree: unless `points` is set, and past which more change nothing.
const USUAL: f32 = 0.9;
const SATURATED: f32 = 64.0;
/// The points that are searched for twigs, and for the tree's bounds.
const SAMPLES: usize = 4096;

pub struct Dots {
    attractor: Attractor,
    ink: Ink,
    /// Colours the leaves in place of the ink.
    season: Option<Season>,
    /// Whether each map is wood.
    wood: Vec<bool>,
    /// How many each tree has.
    count: Option<f32>,
}

impl Dots {
    pub fn new(code: &Code, wind: f32, season: Option<Season>, parameters: &Parameters) -> Result<Self> {
        Ok(Self {
            attractor: Attractor::new(&code.bent(wind.into()))?,
            ink: Ink::new(code, parameters),
            season,
            wood: code.maps.iter().map(|map| map.part == Part::Wood).collect(),
            count: parameters.get("points").number().map(|points| points as f32),
        })
    }

    /// How many maps ago a point was last on the trunk.
    fn since_wood(&self, point: &Point) -> Option<usize> {
        point.history.iter().position(|&map| self.wood[usize::from(map)])
    }

    fn colour(&self, point: &Point) -> [f32; 3] {
        let depth = self.ink.depth();
        let Some(season) = self.season.filter(|_| self.since_wood(point).is_none_or(|age| age >= depth)) else {
            return self.ink.colour(point);
        };
        // The maps two and three steps back colour the crown tuft by tuft.
        let back = |steps: usize| usize::from(point.history[steps - 1]) % 4;
        let (tone, leaves) = match depth {
            0 => (point.place, season.leaves),
            _ => (back(2.min(depth)) as f32 / 3.0, if back(3.min(depth)) == 1 { season.others } else { season.leaves }),
        };
        ramp(&leaves, 0.42 + 0.33 * tone).into()
    }

    pub(super) fn paint(&self, tree: &Tree, stance: &Stance, lighting: &Lighting, picture: IVec2) -> Option<Sprite> {
        let (key, sun) = (tree.boughs[0].key, 2.0 * tree.boughs[0].sun);
        let own = Affine3A::from_scale(Vec3::new(tree.width.signum(), 1.0, 1.0));
        let to_picture = (stance.to_picture * own).as_daffine3() * tree.species.habit.to_own;
        let place = |point: &Point| to_picture.transform_point3(point.position).as_vec3();
        let sample = self.attractor.points(SAMPLES, key);
        let bounds = enclose(sample.iter().map(|point| place(point).truncate()));
        let [corner, end] = tree.window(bounds, stance, picture);
        let size = IntSize::from_wh((end.x - corner.x) as u32, (end.y - corner.y) as u32)?;

        let area = stance.scale * stance.scale;
        let count = self.count.unwrap_or(USUAL * area).min(SATURATED * area) as u64;
        let to_pixels = glam::DAffine3::from_translation(-corner.as_dvec2().extend(0.0)) * to_picture;
        let projection = Projection { to_pixels, width: size.width(), height: size.height() };
        let plot = self.attractor.plot(&projection, count.max(1), key, self.ink.depth(), |point| self.colour(point));
        let dot = |&[r, g, b, hits]: &[f32; 4]| match hits {
            0.0 => [0; 4],
            _ => pixel(lighting.seen(Vec3::new(r, g, b) / hits, sun)),
        };
        let pixmap = Pixmap::from_vec(plot.cells.iter().flat_map(dot).collect(), size)?;
        let mut sprite = Sprite { corner: corner.as_ivec2(), pixmap, depth: Vec::new() };

        // The paper's rule: a twig's points were on the trunk four maps ago, and not since.
        let on_twig = |point: &&Point| !self.wood.contains(&true) || self.since_wood(point) == Some(3);
        let twigs: Vec<&Point> = sample.iter().filter(on_twig).collect();
        let spot = |key: Key| Some((place(twigs.get(key.below(twigs.len()))?), 1.0));
        tree.species.blooms.iter().for_each(|bloom| bloom.paint(key, spot, stance, lighting, &mut sprite));
        Some(sprite)
    }
}
