//! To and from tiny-skia's paths and pictures. Its colours are premultiplied.

use super::Frame;
use glam::Vec2;
use tiny_skia::{ColorU8, PathBuilder, Pixmap};

/// Straight lines from each point to the next.
pub fn polyline(points: impl IntoIterator<Item = Vec2>) -> PathBuilder {
    let mut path = PathBuilder::new();
    for Vec2 { x, y } in points {
        if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path
}

impl Frame {
    /// The colour, to draw on or with.
    pub fn pixmap(&self) -> Pixmap {
        let mut pixmap = Pixmap::new(self.width, self.height).expect("a frame is within the limits");
        for (pixel, &[r, g, b, alpha]) in pixmap.pixels_mut().iter_mut().zip(&self.colour) {
            *pixel = ColorU8::from_rgba(r, g, b, alpha).premultiply();
        }
        pixmap
    }
}

impl From<Pixmap> for Frame {
    /// A flat picture with no labels.
    fn from(pixmap: Pixmap) -> Self {
        let straight = pixmap.pixels().iter().map(|pixel| pixel.demultiply());
        let colour = straight.map(|pixel| [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()]).collect();
        Self { width: pixmap.width(), height: pixmap.height(), colour, labels: None, camera: None }
    }
}
