//! What each sample shows. It follows from the recipe and the sample's number, and from nothing else.

use super::commands::portable;
use super::photos::Photos;
use super::recipe::{FORMAT, Ingredient, Recipe, Settings, deal};
use super::request::{named_files, recorded, settle, variations};
use super::{categories, spread};
use crate::model::{self, Model};
use crate::model::{find, qualified};
use crate::param::{Parameter, Variation};
use crate::random::Key;
use crate::source::{Diagnostic, Result};
use std::collections::BTreeMap;

/// A dataset of any length, ready to be drawn.
pub struct Plan {
    pub(super) recipe: Recipe,
    models: Vec<Model>,
    /// What the user varies.
    asked: Vec<Variation>,
    /// For each model, what varies by default.
    usual: Vec<Vec<Variation>>,
    /// The folder as it was typed, and what is in it.
    photos: Option<(String, Photos)>,
}

/// What one picture shows.
pub struct Scene {
    pub number: u64,
    /// With their values set. The first has the camera and the light.
    pub models: Vec<Model>,
    /// The place of each in the recipe.
    members: Vec<usize>,
    /// Every value that was sampled, as `--set` takes it.
    pub values: BTreeMap<String, String>,
}

impl Plan {
    /// Checks the settings against the models, which already have the values of `settings.set`.
    pub fn new(models: Vec<Model>, mut settings: Settings) -> Result<Self> {
        let first = models.first().ok_or_else(|| Diagnostic::usage("there is no model to draw"))?;
        let seed = first.parameters().number("seed") as u64;
        settle(&models, &mut settings)?;
        let asked = variations(&settings.vary)?;
        let files = named_files(&models, &asked, &mut settings)?;
        let ingredient = |model: &Model| Ingredient {
            path: portable(model.origin().path()),
            entry: model.entry().map(str::to_owned),
            files: model
                .inputs()
                .iter()
                .map(|file| (file.origin.file_name(), file.hash()))
                .chain(files.clone())
                .collect(),
            spread: spread::of(model, &settings),
        };
        let ingredients: Vec<Ingredient> = models.iter().map(ingredient).collect();
        let usual: Vec<_> = ingredients.iter().map(|model| variations(&model.spread)).collect::<Result<_>>()?;
        let all = Vec::from_iter(usual.iter().map(|usual| [&asked[..], usual].concat()));
        let categories = categories::all(&models, &all, &settings)?;
        let photos = settings.backgrounds.take().map(|folder| Photos::find(folder.as_ref()).map(|all| (folder, all)));
        let photos = photos.transpose()?;
        settings.backgrounds = photos.as_ref().map(|(folder, _)| portable(folder.as_ref()));
        let (plantgen, hash) = (env!("CARGO_PKG_VERSION").into(), photos.as_ref().map(|(_, all)| all.hash()));
        let recipe = Recipe { format: FORMAT, plantgen, seed, settings, photos: hash, models: ingredients, categories };
        Ok(Self { recipe, models, asked, usual, photos })
    }

    /// The models, for the views of one plant. What those read, such as a photo, is forgotten with them.
    pub(super) fn models(&self) -> Vec<Model> {
        self.models.iter().map(Model::apart).collect()
    }

    /// The scene of a sample. The models take turns to lead, and in a bed or on dunes the others stand with the leader.
    pub(super) fn scene(&self, models: &[Model], number: u64) -> Result<Scene> {
        let (key, plant) = (Key::seed(self.recipe.seed), number / self.recipe.settings.views);
        let leader = deal(key.named("model"), models.len() as u64, plant) as usize;
        let alone = self.cast(models, vec![leader], number)?;
        let value = |name| alone.models[0].parameters().find(name).map(|parameter| parameter.value.to_string());
        let is_bed = |model: &Model| model.has_organs() && value("bed").is_some_and(|count| count != "0");
        let is_stand = |model: &Model| model.code().is_some() && value("scene").is_some_and(|scene| scene == "dunes");
        let is_alike = |&other: &usize| is_bed(&models[other]) || is_stand(&models[other]);
        if !is_alike(&leader) || models.len() == 1 {
            return Ok(alone);
        }
        self.cast(models, (leader..models.len()).chain(0..leader).filter(is_alike).collect(), number)
    }

    fn cast(&self, models: &[Model], members: Vec<usize>, number: u64) -> Result<Scene> {
        let (key, plant) = (Key::seed(self.recipe.seed), number / self.recipe.settings.views);
        let mut models = Vec::from_iter(members.iter().map(|&member| models[member].clone()));
        // Hashed, so that datasets of neighbouring seeds share no plant.
        let mut values = BTreeMap::from([("seed".into(), (key.named("plant").child(plant).0 >> 16).to_string())]);
        let usual = members.iter().enumerate().flat_map(|(place, &member)| {
            // Grammars that stand together each have their own values. All else is the leader's.
            let (model, is_mixed) = (&models[place], members.len() > 1);
            self.usual[member].iter().filter_map(move |variation| match is_mixed && model.declares(&variation.name) {
                true => Some((qualified(model, &variation.name), variation)),
                false => (place == 0).then(|| (variation.name.clone(), variation)),
            })
        });
        for (name, variation) in usual.chain(self.asked.iter().map(|variation| (variation.name.clone(), variation))) {
            if let Some(parameter) = find(&models, &name) {
                let turn = if changes_with_view(&models[0], parameter) { number } else { plant };
                // Sampled by its full name, so that two models' colours are not always the same.
                let parameter = Parameter { name: name.clone(), ..parameter.clone() };
                values.insert(name, variation.sample(&parameter, self.recipe.seed, turn)?);
            }
        }
        values.iter().try_for_each(|(name, value)| model::set(&mut models, name, value))?;
        for (name, value) in &mut values {
            *value = find(&models, name).map_or(value.clone(), recorded);
        }
        if let (Some((folder, photos)), Some(shown)) = (&self.photos, &self.recipe.settings.backgrounds) {
            let photo = photos.pick(key.named("photo").child(plant));
            model::set(&mut models, "background", &format!("{folder}/{photo}"))?;
            values.insert("background".into(), format!("{shown}/{photo}"));
        }
        Ok(Scene { number, models, members, values })
    }
}

impl Scene {
    /// The command that draws it.
    pub fn command(&self, recipe: &Recipe) -> String {
        let applies = |name: &String| !self.values.contains_key(name) && find(&self.models, name).is_some();
        let fixed = recipe.settings.set.iter().filter(|(name, _)| applies(name));
        let command = recipe.command("render", &self.members).assignments("--set", fixed.chain(&self.values));
        command.options("-o", [format!("{:06}.png", self.number)]).to_string()
    }
}

/// Views of a grammar's plant share its light, which is most of the work. Views of a table's share only the trees.
fn changes_with_view(model: &Model, parameter: &Parameter) -> bool {
    match model.code() {
        Some(_) => !["Growth", "Tree"].contains(&&*parameter.group),
        None => parameter.group == "Camera" && !model.declares(&parameter.name),
    }
}
