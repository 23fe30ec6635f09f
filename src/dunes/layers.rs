//! Puts a picture together: a backdrop, and trees before it.

use super::tree::Sprite;
use crate::frame::{Canvas, Frame, Labels};
use rayon::prelude::*;
use tiny_skia::{PixmapMut, PixmapPaint, Transform};

/// Rows that one thread puts together.
const BAND: usize = 24;

/// A tree, ready to go into the picture.
pub struct Cutout {
    pub sprite: Sprite,
    /// Its place among the picture's trees.
    pub index: usize,
    /// The distance of its root and its height, in metres. Both are 0 in a flat picture.
    pub z: f32,
    pub height: f32,
}

impl Cutout {
    pub fn flat(sprite: Sprite, index: usize) -> Self {
        Self { sprite, index, z: 0.0, height: 0.0 }
    }
}

/// A picture in the making. Trees go in a few at a time, so that a forest needs no more memory than a copse.
pub struct Layers {
    canvas: Canvas,
    /// Premultiplied.
    colour: Vec<[u8; 4]>,
    labels: Option<Labels>,
}

impl Layers {
    /// Starts from the ground's colour and depth.
    pub fn new(canvas: Canvas, colour: Vec<[u8; 4]>, depth: Vec<f32>) -> Self {
        Self { canvas, colour, labels: canvas.labels.then(|| Labels { ids: vec![0; canvas.area()], depth }) }
    }

    /// Starts from nothing.
    pub fn clear(canvas: Canvas) -> Self {
        Self::new(canvas, vec![[0; 4]; canvas.area()], vec![0.0; if canvas.labels { canvas.area() } else { 0 }])
    }

    /// The whole picture, to draw on.
    pub fn sheet(&mut self) -> PixmapMut<'_> {
        pixmap(&mut self.colour, self.canvas.width)
    }

    /// Paints on each band of rows, given its first row.
    pub fn paint(&mut self, paint: impl Fn(&mut PixmapMut, u32) + Sync) {
        let width = self.canvas.width;
        let bands = self.colour.par_chunks_mut(BAND * width as usize).with_max_len(1).enumerate();
        bands.for_each(|(index, band)| paint(&mut pixmap(band, width), (index * BAND) as u32));
    }

    /// Puts trees in front, from the back. A tree is the label of the pixels that it covers at least half of.
    pub fn add(&mut self, trees: &[Cutout]) {
        self.paint(|band, top| {
            for Sprite { corner, pixmap, .. } in trees.iter().map(|tree| &tree.sprite) {
                let y = corner.y - top as i32;
                if y < band.height() as i32 && y + pixmap.height() as i32 > 0 {
                    band.draw_pixmap(
                        corner.x,
                        y,
                        pixmap.as_ref(),
                        &PixmapPaint::default(),
                        Transform::identity(),
                        None,
                    );
                }
            }
        });
        let Some(Labels { ids, depth }) = &mut self.labels else { return };
        for Cutout { sprite, index, z, height } in trees {
            let (corner, width) = (sprite.corner.as_usizevec2(), sprite.pixmap.width() as usize);
            for (own, _) in sprite.pixmap.pixels().iter().enumerate().filter(|(_, pixel)| pixel.alpha() >= 127) {
                let at = (corner.y + own / width) * self.canvas.width as usize + corner.x + own % width;
                (ids[at], depth[at]) = (*index as u32 + 1, z + height * sprite.depth.get(own).unwrap_or(&0.0));
            }
        }
    }

    pub fn finish(self, mirrored: bool) -> Frame {
        let Self { canvas: Canvas { width, height, .. }, mut colour, mut labels } = self;
        let clear = |row: &&mut [[u8; 4]]| row.iter().fold(255, |least, pixel| least & pixel[3]) != 255;
        colour.par_chunks_mut(width as usize).filter(clear).for_each(|row| row.iter_mut().for_each(demultiply));
        if mirrored {
            mirror(&mut colour, width);
            if let Some(Labels { ids, depth }) = &mut labels {
                mirror(ids, width);
                mirror(depth, width);
            }
        }
        Frame { width, height, colour, labels, camera: None }
    }
}

fn pixmap(rows: &mut [[u8; 4]], width: u32) -> PixmapMut<'_> {
    let height = rows.len() as u32 / width;
    PixmapMut::from_bytes(rows.as_flattened_mut(), width, height).expect("a canvas has pixels")
}

fn demultiply(pixel: &mut [u8; 4]) {
    let alpha = u32::from(pixel[3]);
    if (1..255).contains(&alpha) {
        pixel[..3]
            .iter_mut()
            .for_each(|channel| *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8);
    }
}

fn mirror<T>(layer: &mut [T], width: u32) {
    layer.chunks_mut(width as usize).for_each(<[T]>::reverse);
}
