//! Pictures for teaching: the collage, and the iterates of a square.

use super::{Attractor, Code, Ink, Point, Projection, tone, view::View};
use crate::frame::polyline;
use crate::frame::{Canvas, Frame, Labels, text};
use crate::maths::enclose;
use crate::source::{Diagnostic, Result, limits};
use glam::{DAffine3, DVec2, DVec3, Vec2, Vec3Swizzles};
use tiny_skia::{Color, FillRule, LineJoin, Paint, Path, Pixmap, Stroke, StrokeDash, Transform};

/// Draws the attractor's outline over its picture, and each map's labelled image of that outline: the paper's figure 1.
pub fn collage(
    picture: Frame,
    attractor: &Attractor,
    projection: &Projection,
    ink: &Ink,
    background: [u8; 4],
) -> Frame {
    let mut pixmap = picture.pixmap();
    let unit = picture.width.min(picture.height) as f32 / 500.0;
    let line = Stroke { width: (1.4 * unit).max(1.0), line_join: LineJoin::Round, ..Stroke::default() };
    let (pen, halo) = if tone::is_dark(background) { ([0.95; 3], [0.08; 3]) } else { ([0.1; 3], [1.0; 3]) };
    let [low, high] = attractor.bounds();
    let bulk = attractor.sample.iter().map(|point| point.position).filter(|at| *at == at.clamp(low, high));
    let image = |map: DAffine3| hull(bulk.clone(), projection.to_pixels * map);
    if let Some(whole) = polygon(&image(DAffine3::IDENTITY)) {
        let dashed = Stroke { dash: StrokeDash::new(vec![4.0 * line.width; 2], 0.0), ..line.clone() };
        pixmap.stroke_path(&whole, &paint(pen, 0.6), &dashed, Transform::identity(), None);
    }
    let mut centres = Vec::new();
    for (index, map) in attractor.code.maps.iter().enumerate() {
        let (corners, colour) =
            (image(map.affine), ink.colour(&Point { history: [index as u16; 8], ..Point::default() }));
        if let Some(path) = polygon(&corners) {
            pixmap.fill_path(&path, &paint(colour, 0.16), FillRule::Winding, Transform::identity(), None);
            pixmap.stroke_path(&path, &paint(colour, 1.0), &line, Transform::identity(), None);
        }
        let [low, high] = enclose(corners);
        centres.push(low.midpoint(high));
    }
    let size = (20.0 * unit).max(9.0);
    for index in 0..centres.len() {
        // A label steps down until it is clear of the earlier ones.
        while centres[..index].iter().any(|other| other.distance(centres[index]) < size) {
            centres[index].y += size;
        }
        if let Some(label) = text::outline(&format!("w{}", index + 1), size, centres[index]) {
            let outline = Stroke { width: size / 4.0, ..line.clone() };
            pixmap.stroke_path(&label, &paint(halo, 0.9), &outline, Transform::identity(), None);
            pixmap.fill_path(&label, &paint(pen, 1.0), FillRule::Winding, Transform::identity(), None);
        }
    }
    Frame { labels: picture.labels, ..pixmap.into() }
}

/// The images of a square, or a cube, under every word of some length.
pub struct Iterate<'a> {
    code: &'a Code,
    corners: Vec<DVec3>,
    steps: usize,
}

impl<'a> Iterate<'a> {
    /// The square is the smallest about the attractor.
    pub fn new(attractor: &'a Attractor, steps: usize) -> Self {
        let [low, high] = attractor.bounds();
        let side = (high - low).max_element();
        let half = if side > 1e-9 * low.abs().max_element() { side / 2.0 } else { 0.5 };
        let sign = |corner: usize, bit: usize| if corner >> bit & 1 == 0 { -half } else { half };
        let corner = |corner| low.midpoint(high) + DVec3::new(sign(corner, 0), sign(corner, 1), sign(corner, 2));
        Self {
            code: &attractor.code,
            corners: (0..if attractor.code.spatial { 8 } else { 4 }).map(corner).collect(),
            steps,
        }
    }

    /// Widens a view to hold the square and its first iterates, so that every step is framed alike.
    pub fn frame(&self, view: View) -> View {
        const ENOUGH: usize = 2000;
        let images = |corners: &Vec<DVec3>| {
            let maps = self.code.maps.iter().filter(|map| map.probability > 0.0);
            let images = maps.flat_map(|map| corners.iter().map(|&corner| map.affine.transform_point3(corner)));
            (corners.len() < ENOUGH).then(|| images.collect())
        };
        view.holding(std::iter::successors(Some(self.corners.clone()), images).take(4).flatten())
    }

    /// Draws them, unless there are too many that are larger than a pixel.
    pub fn draw(&self, projection: &Projection, ink: &Ink, canvas: Canvas, background: [u8; 4]) -> Result<Frame> {
        let fits = |steps: usize| {
            let mut left = limits::SQUARES;
            let mut count = |_: DAffine3, _: Point| left.checked_sub(1).map(|fewer| left = fewer);
            self.walk(projection.to_pixels, Point::default(), 1.0, 0..steps, &mut count).is_some()
        };
        if !fits(self.steps) {
            let most = (0..self.steps).collect::<Vec<_>>().partition_point(|&steps| fits(steps)) - 1;
            let limit = limits::grouped(limits::SQUARES);
            return Diagnostic::error(format!("step {} is over the limit of {limit} squares", self.steps))
                .hint(format!("step {most} is the largest that fits; with no --steps, the attractor itself is drawn"))
                .fail();
        }
        let mut pixmap = Pixmap::new(canvas.width, canvas.height).expect("a canvas is within the limits");
        self.walk(projection.to_pixels, Point::default(), 1.0, 0..self.steps, &mut |to_pixels, point| {
            self.square(&mut pixmap, to_pixels, ink.colour(&point));
            Some(())
        });
        let ids = || pixmap.pixels().iter().map(|pixel| u32::from(pixel.alpha() >= 128)).collect();
        let labels = canvas.labels.then(|| Labels { ids: ids(), depth: vec![0.0; canvas.area()] });
        let mut under = Paint { blend_mode: tiny_skia::BlendMode::DestinationOver, ..Paint::default() };
        under.set_color_rgba8(background[0], background[1], background[2], background[3]);
        let whole =
            tiny_skia::IntSize::from_wh(canvas.width, canvas.height).map(|size| size.to_int_rect(0, 0).to_rect());
        whole.inspect(|&whole| pixmap.fill_rect(whole, &under, Transform::identity(), None));
        Ok(Frame { labels, ..pixmap.into() })
    }

    /// The length of the square's longest side, in pixels.
    fn size(&self, to_pixels: DAffine3) -> f64 {
        let sides = &[to_pixels.x_axis, to_pixels.y_axis, to_pixels.z_axis][..self.corners.len().ilog2() as usize];
        sides.iter().fold(0.0, |most, side| side.xy().length().max(most)) * (self.corners[1].x - self.corners[0].x)
    }

    /// Visits the squares within one, until `visit` says no. One the size of a pixel looks the same at any later step.
    fn walk(
        &self,
        to_pixels: DAffine3,
        mut point: Point,
        share: f32,
        steps: std::ops::Range<usize>,
        visit: &mut impl FnMut(DAffine3, Point) -> Option<()>,
    ) -> Option<()> {
        if steps.is_empty() || self.size(to_pixels) < 1.5 {
            // Its own last map stands in for those that it never had.
            let last = point.history[steps.start.clamp(1, 8) - 1];
            point.history[steps.start.min(8)..].fill(last);
            return visit(to_pixels, Point { place: point.place + share / 2.0, ..point });
        }
        for (index, map) in self.code.maps.iter().enumerate().filter(|(_, map)| map.probability > 0.0) {
            if let Some(slot) = point.history.get_mut(steps.start) {
                *slot = index as u16;
            }
            let share = share * map.probability as f32;
            self.walk(to_pixels * map.affine, point, share, steps.start + 1..steps.end, visit)?;
            point.place += share;
        }
        Some(())
    }

    fn square(&self, pixmap: &mut Pixmap, to_pixels: DAffine3, colour: [f32; 3]) {
        /// Below this many pixels a square is a dot.
        const DOT: f64 = 1.5;
        let size = self.size(to_pixels);
        if size < DOT {
            let at = to_pixels.transform_point3(self.corners[0].midpoint(self.corners[self.corners.len() - 1]));
            let (width, height) = (pixmap.width() as usize, pixmap.height() as usize);
            if at.x >= 0.0 && at.y >= 0.0 && (at.x as usize) < width && (at.y as usize) < height {
                pixmap.pixels_mut()[at.y as usize * width + at.x as usize] =
                    shade(colour, 1.0).premultiply().to_color_u8();
            }
        } else if let Some(path) = polygon(&hull(self.corners.iter().copied(), to_pixels)) {
            // The edge is all that shows of a square that a map has flattened.
            let edge =
                Stroke { width: (size as f32 / 40.0).clamp(0.6, 2.0), line_join: LineJoin::Round, ..Stroke::default() };
            pixmap.fill_path(&path, &paint(colour, 0.7), FillRule::Winding, Transform::identity(), None);
            pixmap.stroke_path(&path, &paint(colour, 1.0), &edge, Transform::identity(), None);
        }
    }
}

fn shade(colour: [f32; 3], opacity: f32) -> Color {
    let [r, g, b] = colour.map(|channel| channel.clamp(0.0, 1.0));
    Color::from_rgba(r, g, b, opacity).unwrap_or(Color::BLACK)
}

fn paint(colour: [f32; 3], opacity: f32) -> Paint<'static> {
    Paint { shader: tiny_skia::Shader::SolidColor(shade(colour, opacity)), ..Paint::default() }
}

fn polygon(corners: &[Vec2]) -> Option<Path> {
    let mut path = polyline(corners.iter().copied());
    path.close();
    path.finish()
}

/// The convex hull of some points in the picture, by Andrew's monotone chain.
fn hull(points: impl Iterator<Item = DVec3>, to_pixels: DAffine3) -> Vec<Vec2> {
    let mut points: Vec<DVec2> = points.map(|point| to_pixels.transform_point3(point).xy()).collect();
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull: Vec<DVec2> = Vec::new();
    for _side in 0..2 {
        let start = hull.len();
        for &point in &points {
            while matches!(hull[start..], [.., a, b] if (b - a).perp_dot(point - a) <= 0.0) {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull.into_iter().map(DVec2::as_vec2).collect()
}
