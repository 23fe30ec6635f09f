//! Pictures of plants: soft sun, sky, and light that bounces through petals and leaves, with no noise and no GPU.
//!
//! A plant is tessellated into a `Scene`, and its `Light` is solved. Both follow the plant and the size of a pixel,
//! never the direction of view, so another view only finds what each pixel shows and looks its light up.

mod backdrop;
mod film;
mod framing;
mod ground;
mod lanes;
mod light;
mod map;
mod picture;
mod quality;
mod raster;
mod reference;
mod refine;
mod samples;
mod scene;
mod settings;
mod surface;
#[cfg(test)]
mod tests;
mod vectors;
mod view;

pub use settings::parameters;

use crate::frame::{Canvas, Frame, Labels};
use crate::param::Parameters;
use crate::plant::{Detail, Geometry, Plant};
use crate::source::{Files, Result};
use backdrop::Backdrop;
use framing::Shot;
use glam::Vec3;
use ground::{Carpet, Ground};
use light::{Light, Sky};
use picture::{Picture, Shading};
use quality::{Effort, Quality};
use scene::Scene;
use settings::Settings;
use std::sync::Arc;
use view::View;

/// The picture's side at which detail is as fine as its quality says. It grows as the square root of the side.
const TUNED_SIDE: f32 = 512.0;

/// Something that can be drawn: a plant or, in tests of light, bare triangles.
pub trait Subject: Send + Sync {
    /// The corners of a box round it, in metres. It need not be exact.
    fn bounds(&self) -> [Vec3; 2];

    /// Its triangles, in quads of about this many metres.
    fn geometry(&self, quad: f32) -> Result<Geometry>;
}

impl Subject for Plant {
    fn bounds(&self) -> [Vec3; 2] {
        Plant::bounds(self)
    }

    fn geometry(&self, quad: f32) -> Result<Geometry> {
        self.tessellate(Detail::Cell(quad))
    }
}

/// Draws plants. While only the view changes it keeps the triangles and the light, and gives the same bytes as a new one.
#[derive(Default)]
pub struct Renderer {
    stage: Option<Stage>,
}

/// What was drawn last.
struct Stage {
    subject: Arc<dyn Subject>,
    bounds: [Vec3; 2],
    quad: f32,
    scene: Scene,
    /// The light, and what it was solved for.
    light: Option<((Sky, Effort, f32), Light)>,
    view: Option<View>,
}

impl Renderer {
    /// A picture of a plant, by the values of [`parameters`]. `files` reads a background.
    pub fn draw(
        &mut self,
        subject: &Arc<impl Subject + 'static>,
        parameters: &Parameters,
        files: &Files,
        canvas: Canvas,
    ) -> Result<Frame> {
        let Settings { shot, sky, ground, background, quality } = Settings::read(parameters, files)?;
        let effort = quality.effort();
        let kept = self.stage.take().filter(|stage| std::ptr::addr_eq(&*stage.subject, &**subject));
        let bounds = kept.as_ref().map_or_else(|| subject.bounds(), |stage| stage.bounds);
        let side = canvas.width.min(canvas.height) as f32;
        let pixel = shot.pixel(bounds, canvas);
        let coarser = (side / TUNED_SIDE).sqrt();
        let quad = effort.quad * pixel * coarser;
        let stage = self.stage.insert(match kept.filter(|stage| stage.quad == quad) {
            Some(stage) => stage,
            None => {
                let scene = Scene::new(subject.geometry(quad)?, quad);
                Stage { subject: subject.clone(), bounds, quad, scene, light: None, view: None }
            }
        });

        let scene = &stage.scene;
        let camera = shot.camera(scene, canvas);
        let view = &*stage.view.insert(View::new(camera, canvas, scene, sky.ground.is_some(), effort.samples));
        let carpet = if let Ground::Covered(cover) = ground {
            let field = Shot { zoom: 1.0, ..shot }.pixel(bounds, canvas) * side;
            Some(Carpet::new(cover, view, sky.sun, scene.centre().with_y(scene.floor()), field))
        } else {
            None
        };
        let backdrop = &Backdrop { background: &background, carpet, sky: &sky, scene, size: view.size.as_vec2() };
        let picture = Picture { scene, view };
        let (colour, labels) = if quality == Quality::Reference {
            let colour =
                reference::Tracer::new(scene, &sky).colours(view, backdrop, parameters.number("trace-step") as usize);
            (colour, picture.draw(|_| canvas.labels, None, canvas.labels).1)
        } else {
            let asked = (sky, effort, pixel * coarser);
            stage.light.take_if(|(solved, _)| *solved != asked);
            let (_, light) = stage.light.get_or_insert_with(|| (asked, Light::new(scene, &sky, &effort, asked.2)));
            let shading = Shading { light, backdrop };
            picture.draw(|_| true, Some(&shading), canvas.labels)
        };
        let labels = canvas.labels.then_some(labels);
        Ok(Frame { width: canvas.width, height: canvas.height, colour, labels, camera: Some(camera) })
    }

    /// The labels of the last picture as they would be with only some organs, given by index: their whole silhouette,
    /// with no other organ to hide it.
    pub fn isolate(&self, wanted: impl Fn(u32) -> bool + Sync) -> Option<Labels> {
        let Stage { scene, view, .. } = self.stage.as_ref()?;
        Some(Picture { scene, view: view.as_ref()? }.draw(|piece| wanted(piece.organ), None, true).1)
    }
}

/// Fixes the `target` and the `distance`, where they are `auto`, so that the camera stays still over an animation and
/// shows every one of `subjects`. If it is `turning`, it shows them from every azimuth.
pub fn hold_still(subjects: &[&dyn Subject], parameters: &mut Parameters, turning: bool, canvas: Canvas) -> Result<()> {
    let rough = |subject: &&dyn Subject| {
        let [low, high] = subject.bounds();
        subject.geometry((low.distance(high) / 64.0).max(1e-9)).map(|geometry| Scene::new(geometry, f32::INFINITY))
    };
    let scenes: Vec<Scene> = subjects.iter().map(rough).collect::<Result<_>>()?;
    let (target, distance) = settings::shot(parameters).steady(&scenes, turning, canvas);
    parameters.set("target", &format!("{},{},{}", target.x, target.y, target.z))?;
    parameters.set("distance", &distance.to_string())
}
