//! The names of outputs: paths with fields such as `{seed}`, which no two outputs may share.

use super::batch::Job;
use crate::model::find;
use crate::source::direct;
use crate::source::{Diagnostic, Result, limits};
use crate::{Model, output};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// The fields that are not parameters.
const FIELDS: [&str; 5] = ["model", "entry", "name", "index", "frame"];

/// Fills in a pattern's fields for one job. Braces that do not start with a letter stay as they are.
fn fill(pattern: &Path, job: &Job) -> Result<PathBuf> {
    let Some(text) = pattern.to_str() else { return Ok(pattern.into()) };
    let mut pieces = text.split('{');
    let mut name = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}').filter(|_| piece.starts_with(char::is_alphabetic)) {
            Some((field, rest)) => name.extend([&*value(field, job)?, rest]),
            None => name.extend(["{", piece]),
        }
    }
    Ok(name.into())
}

/// Whether a pattern has a field.
pub fn has(pattern: &Path, field: &str) -> bool {
    ['}', ':'].iter().any(|end| pattern.to_string_lossy().contains(&format!("{{{field}{end}")))
}

/// A field, such as `seed` or `seed:4`, as text that cannot leave its folder or start an option.
fn value(field: &str, job: &Job) -> Result<String> {
    let (name, width) = field.split_once(':').unwrap_or((field, "0"));
    let Ok(width) = width.parse::<u8>().map(usize::from) else {
        return Diagnostic::usage(format!("`{{{field}}}` has no width")).hint(format!("write {{{name}:4}}")).fail();
    };
    let (model, entry) = (job.models[0].stem(), job.models[0].entry());
    let counted = |number: u64| if field == name { format!("{number:04}") } else { number.to_string() };
    let text = match (name, job.frame, find(&job.models, name)) {
        ("model", ..) => model,
        ("entry", ..) => entry.map_or(model, str::to_owned),
        ("name", ..) => [Some(&*model), entry].into_iter().flatten().collect::<Vec<_>>().join("-"),
        ("index", ..) => counted(job.index),
        ("frame", Some(frame), _) => counted(frame),
        ("frame", None, _) => {
            return Diagnostic::usage("`{frame}` is only for `render --animate`, without --sheet").fail();
        }
        (.., Some(parameter)) => parameter.value.json().as_str().map_or(parameter.value.to_string(), str::to_owned),
        _ => {
            let parameters = job.models.iter().flat_map(|model| model.parameters().iter()).map(|found| &*found.name);
            let error = Diagnostic::usage(format!("`{{{name}}}` is not a field or a parameter"));
            return error.suggest(name, FIELDS.into_iter().chain(parameters)).fail();
        }
    };
    // The model's own name is a file's name already.
    let is_safe = |c: char| c.is_alphanumeric() || "-+.,_".contains(c) || (name == "model" && c != '/');
    let safe = text.trim_start_matches('#').replace(|c| !is_safe(c), "_").replace("..", "__");
    Ok(format!("{safe:0>width$}"))
}

/// The names that a command is about to write.
#[derive(Default)]
pub struct Claims(HashSet<String>);

impl Claims {
    /// Refuses a command that would write more files than the limit.
    pub fn allow(outputs: u64) -> Result<Self> {
        if outputs > limits::OUTPUTS {
            let limit = limits::grouped(limits::OUTPUTS as usize);
            return Diagnostic::usage(format!("this is over the limit of {limit} outputs"))
                .hint("ask for fewer")
                .fail();
        }
        Ok(Self::default())
    }

    /// Fails if the job's name is an input's or is taken, even in another letter case, which many disks ignore.
    pub fn claim(&mut self, pattern: &Path, job: &Job, inputs: &[Model], fields: &str) -> Result<()> {
        let path = fill(pattern, job)?;
        protect(inputs, &path)?;
        let plain = direct(&std::path::absolute(&path).unwrap_or_else(|_| path.clone()));
        if self.0.insert(plain.to_string_lossy().to_lowercase()) {
            return Ok(());
        }
        let extension = path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
        Diagnostic::usage(format!("two outputs would be named `{}`", path.display()))
            .hint(format!("give each a name of its own, with fields such as '{fields}{extension}' or {{index}}"))
            .fail()
    }
}

/// A job's name, unless that is one of its inputs. Drawing may read more of them, so ask again before writing.
pub fn destination(pattern: &Path, job: &Job) -> Result<PathBuf> {
    let path = fill(pattern, job)?;
    protect(&job.models, &path).map(|()| path)
}

/// Refuses a path that any of the models has read.
pub fn protect(models: &[Model], path: &Path) -> Result<()> {
    if path.exists() { models.iter().try_for_each(|model| output::protect(&model.inputs(), path)) } else { Ok(()) }
}
