//! From light to bytes.

use super::lanes::{LANES, within};
use super::vectors::Vectors;
use crate::frame::colour::{TOE, TOE_SLOPE, curve};
use fearless_simd::{f32x16, prelude::*, u32x16};

/// Light up to this is shown as it is.
const KNEE: f32 = 0.72;
/// How fast light that is too bright turns white.
const BLEACH: f32 = 0.35;

/// Linear colours, already multiplied by their alpha.
#[derive(Clone, Copy)]
pub struct Colours<S: Simd> {
    pub colour: Vectors<S>,
    pub alpha: f32x16<S>,
}

impl<S: Simd> Colours<S> {
    /// These behind something that gives off `light` and covers a share of each pixel.
    #[inline(always)]
    pub fn behind(self, light: Vectors<S>, cover: f32x16<S>) -> Self {
        Self {
            colour: self.colour * (1.0 - cover) + roll_off(light) * cover,
            alpha: self.alpha * (1.0 - cover) + cover,
        }
    }

    /// As sRGB and alpha.
    #[inline(always)]
    pub fn develop(self) -> [[u8; 4]; LANES] {
        let Vectors { x, y, z } = self.colour * (1.0 / self.alpha.max(1e-6));
        let alpha: u32x16<S> = (self.alpha * 255.0 + 0.5).to_int();
        let pixels = byte(x) | byte(y) << 8 | byte(z) << 16 | alpha << 24;
        bytemuck::cast(pixels.to_array().map(u32::to_le))
    }
}

/// Rolls highlights off towards white, and keeps their hue.
#[inline(always)]
fn roll_off<S: Simd>(light: Vectors<S>) -> Vectors<S> {
    let peak = light.x.max(light.y).max(light.z).max(KNEE);
    let shown = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + (1.0 - 2.0 * KNEE));
    (light * (shown / peak)).lerp(shown, 1.0 - 1.0 / ((peak - shown) * BLEACH + 1.0))
}

#[inline(always)]
fn byte<S: Simd>(linear: f32x16<S>) -> u32x16<S> {
    let linear = within(linear, 0.0, 1.0);
    (linear.simd_lt(TOE).select(linear * TOE_SLOPE, curve(linear.sqrt().sqrt())) + 0.5).to_int()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::colour;
    use crate::render::lanes::wide;

    #[test]
    fn every_byte_comes_back_as_itself() {
        for value in 0..=255 {
            let linear = colour::decode(value as f32 / 255.0);
            assert_eq!(wide!(simd => byte(f32x16::splat(simd, linear))[0]), value);
        }
    }
}
