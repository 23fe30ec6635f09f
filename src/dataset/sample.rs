//! Draws a sample, and encodes its files.

use super::categories;
use super::labels::Labeller;
use super::plan::{Plan, Scene};
use super::recipe::{Layer, Recipe};
use super::record::{Facts, Record, Stored};
use super::traits::Traits;
use crate::export::ply;
use crate::frame::{Frame, Labels};
use crate::model::find;
use crate::model::{self, Asset, Format, Model, Studio};
use crate::param::Value;
use crate::random::Key;
use crate::source::{Diagnostic, Error, Result};
use serde_json::json;
use std::io;

/// Ground has a depth as far as millimetres reach in 16 bits or, for a large plant, this many times the plant's.
const GROUND_REACH: (f32, f32) = (65.0, 2.0);

/// A sample that is ready to be stored.
pub struct Sample {
    pub record: Record,
    /// Each layer's path and contents.
    pub files: Vec<(String, Vec<u8>)>,
}

/// Takes the views of one plant, which is grown, measured and lit once.
pub struct Sitting<'a> {
    plan: &'a Plan,
    models: Vec<Model>,
    studio: Studio,
    traits: Option<Vec<Traits>>,
}

impl<'a> Sitting<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, models: plan.models(), studio: Studio::default(), traits: None }
    }

    pub fn take(&mut self, number: u64) -> Result<Sample> {
        let scene = self.plan.scene(&self.models, number)?;
        self.draw(&scene).map_err(|error| {
            let hint = format!("this was for sample {number}: {}", scene.command(&self.plan.recipe));
            Error(error.0.into_iter().map(|found| found.hint(&hint)).collect())
        })
    }

    fn draw(&mut self, scene: &Scene) -> Result<Sample> {
        let (recipe, models) = (&self.plan.recipe, &scene.models[..]);
        let mut frame = self.studio.render(models, recipe.canvas())?;
        let mut labels = frame.labels.take().expect("the canvas asks for labels");
        let plant = models[0].has_organs().then(|| self.studio.plant(models)).transpose()?;
        if let Some(plant) = &plant {
            forget_far_ground(&mut labels);
            self.traits = Some(self.traits.take().map_or_else(|| Traits::measure(plant), Ok)?);
        }
        let labeller = Labeller::new(recipe, models, plant.as_deref());
        let (ids, instances) = labeller.label(&labels, &self.studio.renderer)?;
        let depths = recipe.has(Layer::Depth).then(|| labels.depths());
        let facts = facts(recipe, scene, &frame, self.traits.as_deref(), depths.as_ref().map(|depths| depths.unit));
        let mut record = Record { recipe: recipe.fingerprint(), facts, files: Default::default(), instances };

        let mut files = Vec::new();
        for (layer, path) in recipe.layers(scene.number) {
            let (mut bytes, mut about) = (Vec::new(), json!({ "sample": scene.number }));
            let encoded: io::Result<()> = match (layer, &depths, &plant) {
                (Layer::Images, ..) => frame.write_png(&mut bytes, &model::record(models)),
                (Layer::Depth, Some(depths), _) => {
                    about["depth_unit"] = depths.unit.into();
                    frame.write_layer(&mut bytes, &depths.pixels, &about)
                }
                (Layer::Classes, ..) => frame.write_layer(&mut bytes, &record.classes(&ids), &about),
                (Layer::Meshes, ..) => Asset::new(models)?.write(Format::Glb, &mut bytes),
                (Layer::Points, _, Some(plant)) => {
                    let labels = labeller.columns(plant, &record.instances)?;
                    let points = (recipe.settings.cloud as usize, Key::seed(record.facts.seed).named("cloud"));
                    ply::write_points(&mut bytes, &plant.tessellate(models[0].detail())?, &labels, points, &about)
                }
                _ => frame.write_layer(&mut bytes, &ids, &about),
            };
            encoded.map_err(|error| Diagnostic::error(format!("cannot encode `{path}`: {error}")))?;
            record.files.insert(path.clone(), Stored::of(&bytes));
            files.push((path, bytes));
        }
        Ok(Sample { record, files })
    }
}

fn facts(recipe: &Recipe, scene: &Scene, frame: &Frame, traits: Option<&[Traits]>, depth_unit: Option<f64>) -> Facts {
    let (number, leader, plants) = (scene.number, &scene.models[0], traits.unwrap_or_default());
    let typed = |(name, text): (&String, &String)| match find(&scene.models, name).map(|parameter| &parameter.value) {
        Some(Value::File(..)) | None => (name.clone(), json!(text)),
        Some(value) => (name.clone(), value.json()),
    };
    Facts {
        number,
        split: recipe.split(number).into(),
        file_name: recipe.image(number),
        scene: number / recipe.settings.views,
        class: categories::class(leader, &recipe.settings),
        seed: leader.parameters().number("seed") as u64,
        values: scene.values.iter().filter(|(name, _)| *name != "seed").map(typed).collect(),
        traits: plants.iter().copied().reduce(Traits::and),
        plants: if plants.len() > 1 { plants.to_vec() } else { Vec::new() },
        camera: frame.camera.map(Into::into),
        depth_unit,
        command: scene.command(recipe),
    }
}

/// Level ground runs on to the horizon. A unit that reached so far would leave the plant with no depth to speak of.
fn forget_far_ground(Labels { ids, depth }: &mut Labels) {
    let farthest = ids.iter().zip(&*depth).map(|(&id, &depth)| if id == 0 { 0.0 } else { depth }).fold(0.0, f32::max);
    let reach = GROUND_REACH.0.max(GROUND_REACH.1 * farthest);
    depth.iter_mut().for_each(|depth| *depth = if *depth > reach { 0.0 } else { *depth });
}
