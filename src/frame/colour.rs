//! Between sRGB, which people and pictures use, and linear light, which adds up.

use glam::Vec3;

/// The linear value of an sRGB one, both from 0 to 1.
pub fn decode(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { libm::powf((srgb + 0.055) / 1.055, 2.4) }
}

/// The sRGB value of a linear one, both from 0 to 1.
pub fn encode(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055 }
}

/// The 8-bit sRGB colour of a linear one.
pub fn srgb(linear: Vec3) -> [u8; 3] {
    linear.to_array().map(|channel| (encode(channel) * 255.0 + 0.5) as u8)
}

/// The linear colour of an 8-bit sRGB one, without its alpha.
pub fn linear([r, g, b, _]: [u8; 4]) -> Vec3 {
    Vec3::from([r, g, b].map(|channel| decode(f32::from(channel) / 255.0)))
}

/// The sRGB colour that is written `0xRRGGBB`, from 0 to 1.
pub const fn rgb(hex: u32) -> Vec3 {
    let [_, r, g, b] = hex.to_be_bytes();
    Vec3::new(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0)
}
