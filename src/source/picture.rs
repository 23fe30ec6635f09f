//! Reading a picture.

use super::{File, limits};
use image::ImageDecoder;
use std::io;

impl File {
    /// The picture that it holds, turned as its camera was held.
    pub fn picture(&self) -> image::ImageResult<image::DynamicImage> {
        let mut reader = image::ImageReader::new(io::Cursor::new(&self.bytes)).with_guessed_format()?;
        if reader.format() == Some(image::ImageFormat::Jpeg) && !has_end(&self.bytes) {
            return Err(io::Error::other("its end is missing").into());
        }
        let mut allowance = image::Limits::default();
        allowance.max_alloc = Some(limits::PICTURE_BYTES);
        reader.limits(allowance.clone());
        let mut decoder = reader.into_decoder()?;
        allowance.reserve(decoder.total_bytes())?;
        let orientation = decoder.orientation()?;
        let mut picture = image::DynamicImage::from_decoder(decoder)?;
        picture.apply_orientation(orientation);
        Ok(picture)
    }
}

/// Whether a JPEG is all there. The decoder would paint the rest grey, and say nothing.
fn has_end(jpeg: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xDA;
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    // The headers may hold a thumbnail, which has an end of its own.
    let mut rest = &jpeg[2..];
    while let &[0xFF, kind @ ..=0xFE, high, low, ..] = rest
        && kind != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.array_windows().any(|&marker| marker == END_OF_IMAGE)
}
