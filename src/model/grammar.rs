//! A model that is a grammar.

use super::{Body, Loaded, Model, Reader, bed, preset, refuse};
use crate::figure::{self, Figure};
use crate::lsystem::{self, Grammar, Notation, Rewriter, Rules};
use crate::param::{Kind, Parameter, Parameters, Setting, Value};
use crate::plant::{self, Plant};
use crate::source::{Diagnostic, Files, Result, Source};
use crate::{export, render};
use std::io::{self, Write};
use std::sync::Arc;

pub const READER: Reader = Reader { extensions: &["easyl", "lsys", "l"], entries: lsystem::entries, load };

/// Whether a text looks like a grammar.
pub fn has_production(source: &Source) -> bool {
    lsystem::notation(source).is_some() || source.text.contains(['{', '｛']) && source.text.contains([':', '：'])
}

fn load(source: &Arc<Source>, entry: usize, files: &Files) -> Result<Loaded> {
    let solid = Parameter::new("solid", Kind::Switch).default("off").about("Figure", "Draw it as stems, with light");
    let (flat, spatial) =
        (figure::parameters(), [bed::parameters(), render::parameters(), export::parameters()].concat());
    let either = [flat.clone(), vec![solid], spatial.clone()].concat();
    let grammar = lsystem::read(source, entry, files, &either);
    let built_in = match &grammar.pen {
        Some(pen) if pen.notation == Notation::Fractint => flat,
        Some(pen) if pen.flat => either,
        _ => spatial,
    };
    let taken = built_in.iter().filter_map(|parameter| grammar.declaration_of(&parameter.name));
    let mut errors: Vec<Diagnostic> = taken
        .map(|name| {
            let hint = format!("rename it, or give the built-in one a default with `set {} = ...`", name.text());
            name.error(format!("the parameter `{}` is built in", name.text())).hint(hint)
        })
        .collect();
    let mut parameters = Parameters::from_iter(grammar.growth_parameters().chain(built_in));
    preset(&mut parameters, &grammar.settings, &mut errors);
    let rules = Rules::compile(&grammar, &parameters, files).map_err(|failure| errors.extend(failure.0)).ok();
    if let Some(rules) = rules.as_ref().filter(|_| grammar.pen.is_some() && grammar.settings.is_empty()) {
        let line = Source::named("", &format!("steps{}", Rewriter::new(rules, false).fitting_steps()));
        parameters.preset(&Setting { name: line.span(0..5), value: line.span_of(&line.text[5..]) })?;
    }
    let warnings = rules.map(|rules| rules.warnings).unwrap_or_default();
    refuse(errors).map(|()| Loaded { body: Body::Grammar(grammar.into()), parameters, warnings })
}

impl Model {
    /// Whether it is an L-system, and not an IFS table.
    pub fn is_grammar(&self) -> bool {
        matches!(self.body, Body::Grammar(_))
    }

    pub(super) fn grammar(&self) -> Result<&Arc<Grammar>> {
        let Body::Grammar(grammar) = &self.body else {
            return Diagnostic::usage(format!("`{}` is an IFS table, and this needs a grammar", self.source.origin))
                .hint("a table can be rendered or exported, alone or with other tables")
                .fail();
        };
        Ok(grammar)
    }

    pub(super) fn rules(&self) -> Result<Rules> {
        Rules::compile(self.grammar()?, &self.parameters, &self.files)
    }

    /// Writes the word after the last step or, with `all`, the axiom and each word after it, a line each.
    /// The inner result is the writer's.
    pub fn derive(&self, all: bool, out: &mut dyn Write) -> Result<io::Result<()>> {
        self.rules()?.print(all, out)
    }

    /// Derives the word and draws it. The plant may have no organs. If `organ` names one, it is that alone, as it is
    /// first used or else with every argument 1.
    pub fn grow(&self) -> Result<Plant> {
        if self.grammar()?.pen.as_ref().is_some_and(|pen| pen.notation == Notation::Fractint) {
            return Diagnostic::usage(format!(
                "`{}` is a flat Fractint figure, and has no solid form",
                self.source.origin
            ))
            .hint("render it to PNG or SVG, alone or with other flat figures")
            .fail();
        }
        let plant = plant::grow(&self.rules()?)?;
        let wanted = self.parameters.has("organ").then(|| self.parameters.choice("organ"));
        let Some(wanted) = self.grammar()?.organ(wanted.unwrap_or_default()) else { return Ok(plant) };
        if let Some(alone) = plant.alone(&wanted.name) {
            return Ok(alone);
        }
        let mut rules = Rules::compile(&self.grammar()?.only(wanted), &self.parameters, &self.files)?;
        rules.steps = 0;
        plant::grow(&rules)
    }

    /// Whether it is drawn as lines on a page, with no camera or light.
    pub fn is_flat(&self) -> bool {
        let solid = self.parameters.find("solid").is_some_and(|solid| matches!(solid.value, Value::Switch(true)));
        matches!(&self.body, Body::Grammar(grammar) if grammar.pen.as_ref().is_some_and(|pen| pen.flat)) && !solid
    }

    /// Derives the word and measures its lines, if it is flat. There may be none.
    pub(super) fn figure(&self) -> Result<Option<Figure>> {
        self.is_flat().then(|| Figure::new(self.rules()?)).transpose()
    }

    /// What to say of a plant that has no organs.
    pub(super) fn nothing_drawn(&self) -> Diagnostic {
        let message = format!("`{}` draws nothing after {} steps", self.source.origin, self.parameters.get("steps"));
        Diagnostic::error(message).hint(match lsystem::notation(&self.source) {
            _ if self.parameters.number("steps") == 0.0 => "its axiom has nothing to draw: start from step 1",
            None => "`F` draws a stem and `L` a leaf; `draw {G: F}` makes another symbol draw",
            Some(Notation::Textbook) => "`F` and `G` draw a line; a line such as `draw: A B` makes other symbols draw",
            Some(Notation::Fractint) => "`F` and `D` draw a line; try more steps",
        })
    }
}

/// The models' plants, side by side or in a bed.
pub fn grow_row(models: &[Model]) -> Result<Plant> {
    if let Some(bed) = bed::grow(models) {
        return bed;
    }
    let drawn = |model: &Model| match model.grow()? {
        plant if plant.organs.is_empty() && !model.may_be_empty => model.nothing_drawn().fail(),
        plant => Ok(plant),
    };
    Ok(Plant::row(models.iter().map(drawn).collect::<Result<_>>()?))
}

/// The models' figures, each with its parameters, if all of them are flat.
pub fn figures(models: &[Model]) -> Result<Option<Vec<(Figure, &Parameters)>>> {
    if !models.iter().all(Model::is_flat) {
        return Ok(None);
    }
    let drawn = models.iter().map(|model| match model.figure()? {
        Some(figure) if figure.measure.is_empty() && !model.may_be_empty => model.nothing_drawn().fail(),
        figure => Ok(figure.map(|figure| (figure, &model.parameters))),
    });
    drawn.collect()
}
