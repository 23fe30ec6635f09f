//! Frames and their labels as PNG files.

use super::Frame;
use png::{BitDepth, ColorType};
use rayon::prelude::*;
use std::io::{self, Write};

impl Frame {
    /// Writes the colour as a PNG, with alpha only if it needs it. `record` says how the picture was made.
    pub fn write_png(&self, out: &mut dyn Write, record: &serde_json::Value) -> io::Result<()> {
        let opaque = self.colour.iter().fold(255, |least, pixel| least & pixel[3]) == 255;
        let colour = if opaque { ColorType::Rgb } else { ColorType::Rgba };
        let mut writer = encoder(out, [self.width, self.height], colour, record)?.write_header()?;
        if opaque {
            let rgb: Vec<[u8; 3]> =
                self.colour.par_iter().with_min_len(1 << 16).map(|&[r, g, b, _]| [r, g, b]).collect();
            writer.write_image_data(rgb.as_flattened())?;
        } else {
            writer.write_image_data(self.colour.as_flattened())?;
        }
        Ok(writer.finish()?)
    }

    /// Writes a number for each of its pixels, such as an id or a depth, as a 16-bit grey PNG.
    pub fn write_layer(&self, out: &mut dyn Write, layer: &[u16], record: &serde_json::Value) -> io::Result<()> {
        let mut writer = encoder(out, [self.width, self.height], ColorType::Grayscale, record)?.write_header()?;
        writer.write_image_data(layer.iter().map(|value| value.to_be_bytes()).collect::<Vec<_>>().as_flattened())?;
        Ok(writer.finish()?)
    }
}

/// Colour is 8-bit sRGB. Grey is 16-bit data, and names no colour space, so that no reader converts it.
pub(super) fn encoder<'a>(
    out: &'a mut dyn Write,
    [width, height]: [u32; 2],
    colour: ColorType,
    record: &serde_json::Value,
) -> io::Result<png::Encoder<'static, &'a mut dyn Write>> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(colour);
    encoder.set_compression(png::Compression::Fast);
    match colour {
        ColorType::Grayscale => encoder.set_depth(BitDepth::Sixteen),
        _ => encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual),
    }
    encoder.add_itxt_chunk("plantgen".into(), record.to_string())?;
    Ok(encoder)
}
