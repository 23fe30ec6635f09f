//! The colours of each hour and season. They are sRGB, and are mixed as they stand, as a painter mixes them.

use super::maths::mix;
use crate::frame::colour::rgb;
use glam::Vec3;

macro_rules! colours {
    ($($hex:literal),+) => { [$(rgb($hex)),+] };
}

/// The light at one time of day.
#[derive(Clone, Copy)]
pub struct Hour {
    /// The height of the sun or moon, in degrees.
    pub elevation: f32,
    /// Sand in the sun, from grazing light to full.
    pub sand: [Vec3; 4],
    /// Sand in shade: in the deepest hollow, under open sky, and facing sunlit sand.
    pub shade: [Vec3; 3],
    /// The sky, from the top of the picture down.
    pub sky: [Vec3; 5],
    pub haze: Vec3,
    /// The sky towards the sun.
    pub glow: Vec3,
    pub cloud: Vec3,
    /// What a tree's colours are multiplied by, in shade and in the sun.
    pub tint: [Vec3; 2],
    /// How brightly the stars show.
    pub stars: f32,
}

impl Hour {
    /// A colour through this much air, in metres.
    #[inline(always)]
    pub fn through_air(&self, colour: Vec3, z: f32, glow: f32) -> Vec3 {
        mix(colour, mix(self.haze, self.glow, glow), z * z / (z * z + 560.0 * (z + 170.0)))
    }
}

pub const GOLDEN: Hour = Hour {
    elevation: 10.2,
    sand: colours![0x98402c, 0xcc6834, 0xee9c52, 0xffd89c],
    shade: colours![0x28264e, 0x524c80, 0x84464c],
    sky: colours![0x1f4a7c, 0x44739f, 0x8ba0b8, 0xdcb8ac, 0xffcf9c],
    haze: rgb(0xe6b4a4),
    glow: rgb(0xffe6b0),
    cloud: rgb(0xffdcc0),
    tint: colours![0xd0c0e0, 0xffffff],
    stars: 0.0,
};

pub const HOURS: [(&str, Hour); 5] = [
    (
        "morning",
        Hour {
            elevation: 14.0,
            sand: colours![0xb4744e, 0xdaa068, 0xf0c88e, 0xffeec8],
            shade: colours![0x525c8c, 0x7078a2, 0xa07c80],
            sky: colours![0x2c6cb8, 0x5092d0, 0x88b8e0, 0xc4d8e8, 0xf4ece0],
            haze: rgb(0xdcdce4),
            glow: rgb(0xfffaec),
            cloud: rgb(0xffffff),
            tint: colours![0xd0dcf4, 0xffffff],
            stars: 0.0,
        },
    ),
    (
        "afternoon",
        Hour {
            elevation: 19.0,
            sand: colours![0xa8542c, 0xd47c3c, 0xeca45c, 0xfcd498],
            shade: colours![0x4c3c58, 0x665068, 0x8c4c3c],
            sky: colours![0x14489c, 0x2c68b8, 0x5890d0, 0x98bce0, 0xd8e0e4],
            haze: rgb(0xd0c8d0),
            glow: rgb(0xf4f0e8),
            cloud: rgb(0xffffff),
            tint: colours![0xdcd8e8, 0xffffff],
            stars: 0.0,
        },
    ),
    ("golden-hour", GOLDEN),
    (
        "dusk",
        Hour {
            elevation: 8.5,
            sand: colours![0x702c40, 0xb04a40, 0xe2784c, 0xffb070],
            shade: colours![0x1a1840, 0x2e2856, 0x542848],
            sky: colours![0x161c4c, 0x383470, 0x7c4c88, 0xd46c84, 0xffa060],
            haze: rgb(0xb46c84),
            glow: rgb(0xffc878),
            cloud: rgb(0xff9c88),
            tint: colours![0xa088c0, 0xffd0b4],
            stars: 0.25,
        },
    ),
    (
        "night",
        Hour {
            elevation: 12.5,
            sand: colours![0x222c54, 0x3c4e7e, 0x6880ac, 0xb0c4e0],
            shade: colours![0x080c22, 0x101836, 0x1e2446],
            sky: colours![0x040818, 0x08122c, 0x102244, 0x203860, 0x3c5c84],
            haze: rgb(0x2c4068),
            glow: rgb(0x7894bc),
            cloud: rgb(0x48608c),
            tint: colours![0x5868b0, 0x98b0e8],
            stars: 1.0,
        },
    ),
];

/// A tree's dress.
#[derive(Clone, Copy)]
pub struct Season {
    /// Leaves, from the darkest to the brightest.
    pub leaves: [Vec3; 5],
    /// The same for the tufts that are ahead of the season, or behind it.
    pub others: [Vec3; 5],
    /// The share of the leaves that are on the tree.
    pub fullness: f32,
}

const BLOSSOM: [Vec3; 5] = colours![0x542848, 0xa04c74, 0xe88ca8, 0xffc4d0, 0xfff4ec];
const FRESH: [Vec3; 5] = colours![0x10281e, 0x245026, 0x4c8428, 0x90bc38, 0xdcec78];
const DEEP: [Vec3; 5] = colours![0x10221e, 0x223e24, 0x466428, 0x84943a, 0xd4cc60];
const GOLD: [Vec3; 5] = colours![0x40221c, 0x8c4a12, 0xdc9410, 0xffcc30, 0xfff490];
const RUST: [Vec3; 5] = colours![0x301420, 0x6c1c18, 0xb83818, 0xf06c20, 0xffbc50];

/// The paper's four seasons, between blossom and bare wood.
pub const SEASONS: [(&str, Season); 6] = [
    (
        "spring",
        Season { leaves: BLOSSOM, others: colours![0x4c3850, 0x988090, 0xe0d0d0, 0xfff4ec, 0xffffff], fullness: 0.6 },
    ),
    ("early-summer", Season { leaves: FRESH, others: DEEP, fullness: 1.0 }),
    ("late-summer", Season { leaves: DEEP, others: GOLD, fullness: 1.0 }),
    ("early-autumn", Season { leaves: GOLD, others: RUST, fullness: 1.0 }),
    ("late-autumn", Season { leaves: RUST, others: GOLD, fullness: 0.65 }),
    (
        "winter",
        Season { leaves: colours![0x281c20, 0x4c3428, 0x7c5838, 0xb08c58, 0xe0c490], others: RUST, fullness: 0.0 },
    ),
];

/// Bark, from the darkest to the brightest, and the same when the sun has bleached it.
pub const BARK: [Vec3; 5] = colours![0x1c121c, 0x38222a, 0x663c2a, 0xa86c3c, 0xf0b470];
pub const BLEACHED: [Vec3; 5] = colours![0x382430, 0x845c4c, 0xc09468, 0xecc088, 0xffe8bc];
