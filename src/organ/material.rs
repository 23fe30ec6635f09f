//! How a surface answers light. Its colour is on the vertices.

use crate::frame::colour;
use glam::{UVec2, Vec2, Vec3};
use std::sync::Arc;

/// What an organ is made of.
#[derive(Clone, Debug, Default)]
pub struct Material {
    /// The organ's kind.
    pub name: String,
    /// Whether both sides show, as on a leaf. Otherwise it is the skin of a solid.
    pub sheet: bool,
    /// The linear colour of a sheet's back, if that is not the front's.
    pub back: Option<Vec3>,
    /// The share of scattered light that leaves by the other side.
    pub translucency: f32,
    /// From 0, matt, to 1, as shiny as a waxed leaf.
    pub gloss: f32,
    /// A picture that multiplies the vertices' colours.
    pub texture: Option<Arc<Texture>>,
}

/// An 8-bit sRGB picture. (0, 0) is its top left corner and (1, 1) its bottom right, as in glTF.
pub type Texture = image::RgbImage;

/// The linear colour of a picture at a place, blended from four texels. The picture repeats.
pub fn texel(texture: &Texture, place: Vec2) -> Vec3 {
    let last = UVec2::from(texture.dimensions()) - 1;
    let inside = if place.cmpge(Vec2::ZERO).all() && place.cmple(Vec2::ONE).all() { place } else { place.fract_gl() };
    let at = (inside * (last + 1).as_vec2() - 0.5).max(Vec2::ZERO);
    let (first, linear) = (at.as_uvec2().min(last), &*colour::DECODED);
    let (next, share) = ((first + 1).min(last), at - first.as_vec2());
    let read = |x, y| {
        let [r, g, b] = texture.get_pixel(x, y).0;
        Vec3::new(linear[usize::from(r)], linear[usize::from(g)], linear[usize::from(b)])
    };
    let row = |y| read(first.x, y).lerp(read(next.x, y), share.x);
    row(first.y).lerp(row(next.y), share.y)
}
