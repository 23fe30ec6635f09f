//! Between sRGB, which people and pictures use, and linear light, which adds up.

use glam::Vec3;
use std::ops::{Add, Mul};
use std::sync::LazyLock;

/// The linear value of an sRGB one, both from 0 to 1.
pub fn decode(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { libm::powf((srgb + 0.055) / 1.055, 2.4) }
}

/// The linear value of each sRGB byte.
pub static DECODED: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|byte| decode(byte as f32 / 255.0)));

/// Below this light, sRGB is a straight line.
pub const TOE: f32 = 0.003_130_8;
/// That line's slope, in bytes.
pub const TOE_SLOPE: f32 = 12.92 * 255.0;

/// The rest of the sRGB curve, in bytes, as a polynomial in the fourth root of light. It is within 0.03 of a byte.
#[inline(always)]
pub fn curve<T: Copy + Mul<Output = T> + Mul<f32, Output = T> + Add<f32, Output = T>>(root: T) -> T {
    (((root * 19.778_697 + -82.836_68) * root + 283.578_45) * root + 51.126_3) * root + -16.632_865
}

/// The sRGB colour of a linear one, from 0 to 255.
#[inline]
pub fn encode(linear: Vec3) -> Vec3 {
    linear.min(Vec3::ONE).map(|light| if light < TOE { light * TOE_SLOPE } else { curve(light.sqrt().sqrt()) })
}

/// The 8-bit sRGB colour of a linear one.
#[inline]
pub fn srgb(linear: Vec3) -> [u8; 3] {
    (encode(linear) + 0.5).as_u8vec3().into()
}

/// The linear colour of an 8-bit sRGB one, without its alpha.
pub fn linear([r, g, b, _]: [u8; 4]) -> Vec3 {
    Vec3::from([r, g, b].map(|byte| DECODED[usize::from(byte)]))
}

/// The sRGB colour that is written `0xRRGGBB`, from 0 to 1.
pub const fn rgb(hex: u32) -> Vec3 {
    let [_, r, g, b] = hex.to_be_bytes();
    Vec3::new(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encoding_undoes_the_standard_curve() {
        for level in (0..=25_500).map(|step| step as f32 / 100.0) {
            assert!((encode(Vec3::splat(decode(level / 255.0))).x - level).abs() < 0.03, "{level}");
        }
    }
}
