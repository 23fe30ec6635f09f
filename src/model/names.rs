//! What a parameter's name means to several models. `NAME` reaches each that has it, and `MODEL.NAME` only one.

use super::Model;
use crate::param::{Parameter, Parameters, Variation};
use crate::source::{Diagnostic, Result};
use std::collections::BTreeSet;

/// A parameter, from the first of the models that has it.
pub fn find<'a>(models: &'a [Model], name: &str) -> Option<&'a Parameter> {
    models.iter().find_map(|model| model.parameter(name))
}

/// The name of a parameter that reaches only one model.
pub fn qualified(model: &Model, name: &str) -> String {
    format!("{}.{name}", model.stem())
}

/// A name as the models spell it. It is an error if none has it.
pub fn spelt(models: &[Model], name: &str) -> Result<String> {
    let spell = |model: &Model| {
        let own = &model.parameter(name)?.name;
        Some(if model.parameters.has(name) { own.clone() } else { qualified(model, own) })
    };
    let all = || Parameters::from_iter(models.iter().flat_map(|model| model.parameters.iter().cloned()));
    models.iter().find_map(spell).ok_or_else(|| all().unknown(name).into())
}

/// Gives a value to each of the models that has the parameter. It is an error if none has.
pub fn set(models: &mut [Model], name: &str, value: &str) -> Result<()> {
    spelt(models, name)?;
    models.iter_mut().try_for_each(|model| match model.parameter(name).map(|own| own.name.clone()) {
        Some(name) => model.set(&name, value),
        None => Ok(()),
    })
}

/// Checks that each names a parameter of its own, and that every model which has that takes its values.
pub fn check_variations(models: &[Model], variations: &[Variation]) -> Result<()> {
    let mut varied = BTreeSet::new();
    for variation in variations {
        let mut takers = models.iter().filter_map(|model| model.parameter(&variation.name));
        takers.try_for_each(|parameter| variation.check(parameter))?;
        if let Some(name) = varied.replace(spelt(models, &variation.name)?) {
            return Diagnostic::usage(format!("`{name}` is varied twice")).hint("give it one range or list").fail();
        }
    }
    Ok(())
}
