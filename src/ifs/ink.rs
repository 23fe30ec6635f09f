//! The colour of a point, from the maps that made it.

use super::{Code, Part, Point};
use crate::frame::colour::rgb;
use crate::param::{Parameters, Value};
use glam::Vec3;

/// Gradients by name, in sRGB.
pub(super) const PALETTES: [(&str, [u32; 5]); 7] = [
    ("green", [0xd8e86a, 0x9ad644, 0x55bd48, 0x2fa85e, 0x239a78]),
    ("autumn", [0x9c1f3a, 0xd1382b, 0xef6c1f, 0xf7a325, 0xf5d04c]),
    ("sage", [0x2f7a80, 0x4a9e94, 0x7dbba0, 0xb3cf9c, 0xe6dca0]),
    ("sand", [0x9a4f32, 0xc2733a, 0xdc9c50, 0xe8bf78, 0xf0dca8]),
    ("blossom", [0xf7cfe0, 0xf2a0c4, 0xe676ab, 0xc9609f, 0x7fa878]),
    ("ocean", [0x4a46c2, 0x2f74d8, 0x1fa5d1, 0x35c9b4, 0xa5e59a]),
    ("dusk", [0x5a48c8, 0xa544b8, 0xe5508a, 0xf98a52, 0xfcd05a]),
];

/// Colours that tell maps apart, also to people who confuse red and green (after Okabe and Ito).
const DISTINCT: [u32; 8] = [0xe69f00, 0x56b4e9, 0x009e73, 0xcc79a7, 0xd55e00, 0x2f7fd0, 0xd9cc3a, 0x9b7fe0];
const BARK: u32 = 0x9a6a42;

/// How points are coloured: by the `colouring`, `history` and `palette` parameters.
pub struct Ink {
    scheme: Scheme,
    gradient: [Vec3; 5],
    parts: Vec<Part>,
}

#[derive(Clone, Copy)]
enum Scheme {
    /// Along the gradient by place.
    Gradient,
    /// A colour for each map.
    LastMap,
    /// Wood if any of this many last maps is. The others pick a leaf's colour.
    History(usize),
}

impl Ink {
    /// The ink that the parameters ask for.
    pub fn new(code: &Code, parameters: &Parameters) -> Self {
        let history = Scheme::History(parameters.number("history") as usize);
        let scheme = match parameters.get("colouring").choice() {
            Some("last-map") => Scheme::LastMap,
            Some("history") => history,
            None if code.has_wood() => history,
            _ => Scheme::Gradient,
        };
        let gradient = match parameters.get("palette") {
            &Value::Colour([r, g, b, _]) => [rgb(u32::from_be_bytes([0, r, g, b])); 5],
            name => PALETTES.iter().find(|palette| name.choice() == Some(palette.0)).unwrap_or(&PALETTES[0]).1.map(rgb),
        };
        Self { scheme, gradient, parts: code.maps.iter().map(|map| map.part).collect() }
    }

    /// A colour for each map, whatever the parameters say.
    pub(super) fn by_last_map(self) -> Self {
        Self { scheme: Scheme::LastMap, ..self }
    }

    /// How many of a point's last maps it looks at.
    pub fn depth(&self) -> usize {
        match self.scheme {
            Scheme::Gradient => 0,
            Scheme::LastMap => 1,
            Scheme::History(depth) => depth,
        }
    }

    /// A point's sRGB colour, from 0 to 1.
    pub fn colour(&self, point: &Point) -> [f32; 3] {
        let history = &point.history[..self.depth()];
        match self.scheme {
            Scheme::Gradient => self.along(point.place),
            Scheme::LastMap => rgb(DISTINCT[usize::from(history[0]) % DISTINCT.len()]),
            _ if history.iter().any(|&map| self.parts[usize::from(map)] == Part::Wood) => rgb(BARK),
            _ => self.along(self.leaf_tone(history)),
        }
        .into()
    }

    /// The latest map alone would give a few flat blocks, so older ones count for more, and colour tuft by tuft.
    fn leaf_tone(&self, history: &[u16]) -> f32 {
        const WEIGHTS: [f32; 4] = [1.0, 2.0, 4.0, 1.5];
        let first = self.parts.iter().position(|&part| part == Part::Leaf).unwrap_or(0);
        let last = self.parts.iter().rposition(|&part| part == Part::Leaf).unwrap_or(0);
        let tone = |map: u16| (usize::from(map) - first) as f32 / (last - first).max(1) as f32;
        let sum: f32 = history.iter().zip(WEIGHTS).map(|(&map, weight)| weight * tone(map)).sum();
        sum / WEIGHTS.iter().take(history.len()).sum::<f32>()
    }

    /// The palette's sRGB colour at a place from 0 to 1.
    pub fn along(&self, place: f32) -> Vec3 {
        let at = place.clamp(0.0, 1.0) * (self.gradient.len() - 1) as f32;
        let stop = (at as usize).min(self.gradient.len() - 2);
        self.gradient[stop].lerp(self.gradient[stop + 1], at - stop as f32)
    }
}
