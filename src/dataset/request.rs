//! What the user asked for, in one spelling, so that the same request is the same recipe.

use super::commands::portable;
use super::recipe::{Layer, Settings};
use crate::frame::Canvas;
use crate::model::{self, Model, find, qualified, spelt};
use crate::param::{Parameter, Value, Variation};
use crate::source::{Diagnostic, Files, Result};
use std::collections::BTreeMap;
use std::path::Path;

/// A parameter's value as a dataset records it.
pub fn recorded(parameter: &Parameter) -> String {
    match &parameter.value {
        Value::File(name, _) => portable(name.as_ref()),
        value => value.to_string(),
    }
}

pub fn variations(ranges: &BTreeMap<String, String>) -> Result<Vec<Variation>> {
    let parse = |(name, values)| format!("{name}={values}").parse().map_err(|hint| Diagnostic::usage(hint).into());
    ranges.iter().map(parse).collect()
}

/// Spells every name and value as the models do, and refuses what cannot be made.
pub fn settle(models: &[Model], settings: &mut Settings) -> Result<()> {
    Canvas::new(settings.size[0], settings.size[1])?;
    settings.layers.insert(Layer::Images);
    model::check_variations(models, &variations(&settings.vary)?)?;
    let respelt = settings.vary.iter().map(|(name, values)| Ok((spelt(models, name)?, values.trim().to_owned())));
    settings.vary = respelt.collect::<Result<_>>()?;
    settings.set = given(models, settings);
    if let Some(name) = settings.class_by.take() {
        let name = models.chunks(1).try_fold(name, |name, model| spelt(model, &name))?;
        let parameter = find(models, &name).expect("every model has it");
        if !parameter.choices.is_empty() && !models.iter().any(|model| settings.speaks_for(model, &parameter.name)) {
            settings.vary.insert(parameter.name.clone(), parameter.choices.join(","));
        }
        settings.class_by = Some(parameter.name.clone());
    }
    refuse_clashes(models, settings)
}

impl Settings {
    /// Whether the user sets or varies a model's parameter.
    pub(super) fn speaks_for(&self, model: &Model, name: &str) -> bool {
        reaches(&self.set, model, name) || self.varies(model, name)
    }

    pub(super) fn varies(&self, model: &Model, name: &str) -> bool {
        reaches(&self.vary, model, name)
    }
}

fn reaches(assignments: &BTreeMap<String, String>, model: &Model, name: &str) -> bool {
    assignments.keys().any(|given| model.parameter(given).is_some_and(|parameter| parameter.name == name))
}

/// The values that the models were given, and keep. One that all were given goes by its bare name.
fn given(models: &[Model], settings: &Settings) -> BTreeMap<String, String> {
    let value = |model: &Model, own: &Parameter| {
        let is_given = reaches(&settings.set, model, &own.name) || own.value.to_string() != own.default.to_string();
        (is_given && own.name != "seed" && !settings.varies(model, &own.name)).then(|| recorded(own))
    };
    let assignment = |(model, own): (&Model, &Parameter)| {
        let mut all = models.iter().filter_map(|other| Some(value(other, other.parameter(&own.name)?)));
        let given = value(model, own)?;
        let is_shared = all.all(|other| other.as_ref() == Some(&given));
        Some((if is_shared { own.name.clone() } else { qualified(model, &own.name) }, given))
    };
    models
        .iter()
        .flat_map(|model| model.parameters().iter().map(move |own| (model, own)))
        .filter_map(assignment)
        .collect()
}

fn refuse_clashes(models: &[Model], settings: &Settings) -> Result<()> {
    let solid = [Layer::Amodal, Layer::Meshes, Layer::Points].into_iter().find(|layer| settings.layers.contains(layer));
    let needs = solid.map(|layer| format!("the layer `{}`", layer.name()));
    let needs = needs.or(settings.backgrounds.as_ref().map(|_| "--backgrounds".into()));
    if let (Some(needs), Some(flat)) = (needs, models.iter().find(|model| !model.has_organs())) {
        let error = format!("{needs} needs a plant in three dimensions, and `{}` is not one", flat.origin());
        return Diagnostic::usage(error).hint("leave one of the two out").fail();
    }
    if settings.backgrounds.is_some() && models.iter().any(|model| settings.speaks_for(model, "background")) {
        return Diagnostic::usage("--backgrounds and `background` are both given").hint("leave one of them out").fail();
    }
    let twice = |(index, model): &(usize, &Model)| models[..*index].iter().any(|other| other.stem() == model.stem());
    match models.iter().enumerate().find(twice) {
        Some((_, model)) => Diagnostic::usage(format!("two models are both called `{}`", model.stem()))
            .hint("rename one of the files")
            .fail(),
        None => Ok(()),
    }
}

/// The hash of each file that is set or varied. Their paths in `settings` become the recorded ones.
pub fn named_files(models: &[Model], asked: &[Variation], settings: &mut Settings) -> Result<BTreeMap<String, String>> {
    let mut parameters = Vec::from_iter(settings.set.keys().filter_map(|name| find(models, name).cloned()));
    for (variation, items) in asked.iter().filter_map(|variation| Some((variation, variation.list()?))) {
        let parameter = find(models, &variation.name).expect("the name is settled");
        let listed =
            items.iter().map(|item| Ok(Parameter { value: parameter.parse(item, None)?, ..parameter.clone() }));
        let listed: Vec<Parameter> = listed.collect::<Result<_>>()?;
        let item = |p: &Parameter| if let Value::Point(_) = p.value { format!("({})", p.value) } else { recorded(p) };
        settings.vary.insert(variation.name.clone(), Vec::from_iter(listed.iter().map(item)).join(","));
        parameters.extend(listed);
    }
    let files = parameters.iter().filter_map(|parameter| match &parameter.value {
        Value::File(name, place) => Some(Files::default().read(Path::new(name), place.as_ref())),
        _ => None,
    });
    files.map(|file| file.map(|file| (file.origin.file_name(), file.hash()))).collect()
}
