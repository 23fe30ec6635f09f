//! One picture, whatever drew it.

mod animation;
mod camera;
pub mod colour;
mod labels;
mod pixmap;
mod png;
mod sheet;
pub mod text;

pub use animation::Animation;
pub use camera::Camera;
pub use pixmap::polyline;
pub use sheet::Sheet;

use crate::source::{Diagnostic, Result, limits};

/// What is asked of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Canvas {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// Whether the frame is to have [`Labels`].
    pub labels: bool,
}

impl Canvas {
    /// A canvas without labels, if its size is within the limits.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        let sides = 1..=limits::SIDE;
        if !sides.contains(&width) || !sides.contains(&height) || u64::from(width) * u64::from(height) > limits::PIXELS
        {
            return Diagnostic::usage(format!("a picture cannot be {width}x{height}"))
                .hint(format!(
                    "the limits are 1 to {} pixels a side, and {} in all",
                    limits::SIDE,
                    limits::grouped(limits::PIXELS as usize)
                ))
                .fail();
        }
        Ok(Self { width, height, labels: false })
    }

    /// The number of pixels.
    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }
}

/// A picture. Every layer runs row by row from the top left.
#[derive(Clone)]
pub struct Frame {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// sRGB and alpha, not premultiplied.
    pub colour: Vec<[u8; 4]>,
    /// What each pixel shows, if the canvas asked for it.
    pub labels: Option<Labels>,
    /// The camera, unless the picture is flat.
    pub camera: Option<Camera>,
}

/// What lies at the very centre of each pixel. Labels are never blended.
#[derive(Clone)]
pub struct Labels {
    /// One more than the index of the organ or tree, and 0 for ground and sky.
    pub ids: Vec<u32>,
    /// Metres along the camera's axis, and 0 where there is nothing. All 0 in a flat picture.
    pub depth: Vec<f32>,
}
