//! Lines and gradients, in tiny-skia's terms.

use super::maths::{pixel, unit};
use glam::{Vec2, Vec3};
use tiny_skia::{
    BlendMode, Color, GradientStop, LinearGradient, Paint, PixmapMut, Point, RadialGradient, Rect, Shader, SpreadMode,
    Transform,
};

pub fn color(colour: Vec3, alpha: f32) -> Color {
    let [r, g, b, _] = pixel(colour);
    Color::from_rgba8(r, g, b, (255.0 * unit(alpha) + 0.5) as u8)
}

/// Lays on a gradient that runs `height` pixels down from `top`.
pub fn wash(sheet: &mut PixmapMut, top: f32, height: f32, stops: impl IntoIterator<Item = (f32, Color)>) {
    let place = Transform::from_row(1.0, 0.0, 0.0, height, 0.0, top);
    let shader = LinearGradient::new(Point::zero(), Point::from_xy(0.0, 1.0), gradient(stops), SpreadMode::Pad, place);
    fill(sheet, shader, BlendMode::SourceOver);
}

/// Lays on a gradient that runs from the centre of an ellipse to its rim.
pub fn pool(sheet: &mut PixmapMut, centre: Vec2, radii: Vec2, stops: impl IntoIterator<Item = (f32, Color)>) {
    if (-radii.y..sheet.height() as f32 + radii.y).contains(&centre.y) {
        let place = Transform::from_row(radii.x, 0.0, 0.0, radii.y, centre.x, centre.y);
        let shader =
            RadialGradient::new(Point::zero(), 0.0, Point::zero(), 1.0, gradient(stops), SpreadMode::Pad, place);
        fill(sheet, shader, BlendMode::SourceOver);
    }
}

/// Fills whatever is still clear with one colour.
pub fn fill_behind(sheet: &mut PixmapMut, [r, g, b, a]: [u8; 4]) {
    fill(sheet, Some(Shader::SolidColor(Color::from_rgba8(r, g, b, a))), BlendMode::DestinationOver);
}

fn gradient(stops: impl IntoIterator<Item = (f32, Color)>) -> Vec<GradientStop> {
    stops.into_iter().map(|(place, color)| GradientStop::new(place, color)).collect()
}

/// A gradient with no extent has no shader, and draws nothing.
fn fill(sheet: &mut PixmapMut, shader: Option<Shader>, blend_mode: BlendMode) {
    if let Some((shader, whole)) = shader.zip(Rect::from_xywh(0.0, 0.0, sheet.width() as f32, sheet.height() as f32)) {
        let paint = Paint { shader, blend_mode, anti_alias: false, ..Paint::default() };
        sheet.fill_rect(whole, &paint, Transform::identity(), None);
    }
}
