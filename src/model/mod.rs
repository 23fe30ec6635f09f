//! The library's front door: a model of either kind, and what can be made of it.

mod anatomy;
mod asset;
mod bed;
mod clip;
mod command;
mod grammar;
mod info;
mod names;
mod pack;
mod studio;
mod table;

pub use asset::{Asset, Format};
pub use clip::Animation;
pub use command::Command;
pub(crate) use info::describe;
pub use names::{check_variations, find, qualified, set, spelt};
pub use pack::Pack;
pub use studio::Studio;

use crate::ifs::Code;
use crate::lsystem::Grammar;
use crate::param::{Parameter, Parameters, Setting};
use crate::source::{Diagnostic, Error, File, Files, Origin, Result, Severity, Source};
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

/// A grammar or an IFS table, with a value for each of its parameters. A clone is cheap, and has values of its own.
#[derive(Clone)]
pub struct Model {
    source: Arc<Source>,
    files: Arc<Files>,
    /// The pack that it came in, if any.
    pack: Option<Origin>,
    entries: Vec<String>,
    entry: usize,
    parameters: Parameters,
    warnings: Vec<Diagnostic>,
    body: Body,
    /// Whether it is a frame of an animation that goes on, and so need not draw anything yet.
    pub(crate) may_be_empty: bool,
}

#[derive(Clone)]
enum Body {
    Grammar(Arc<Grammar>),
    Table(Arc<Code>),
}

/// What reading one entry gives.
struct Loaded {
    body: Body,
    parameters: Parameters,
    warnings: Vec<Diagnostic>,
}

/// How one kind of model is read.
struct Reader {
    extensions: &'static [&'static str],
    entries: fn(&Arc<Source>) -> Vec<String>,
    load: fn(&Arc<Source>, usize, &Files) -> Result<Loaded>,
}

impl Model {
    /// Reads a model from disk or, if there is no such file, the bundled model of that name. In a file of several
    /// entries it reads the one that is named, or else the first.
    pub fn open(path: impl AsRef<Path>, entry: Option<&str>) -> Result<Self> {
        Self::open_through(Arc::default(), path.as_ref(), entry)
    }

    /// As [`Model::open`], with every read going through `files`.
    pub(crate) fn open_through(files: Arc<Files>, path: &Path, entry: Option<&str>) -> Result<Self> {
        if Pack::is_named(path) {
            return pack::open(&files.read(path, None)?, files, entry);
        }
        Self::read(files.text(path, None)?, files, entry)
    }

    /// Reads a model from text. The extension of `name` says what kind it is, and includes are found beside `name`.
    pub fn from_text(name: &str, text: &str) -> Result<Self> {
        Self::read(Source::named(name, text), Arc::default(), None)
    }

    /// The names of the entries in a file; none if it is a single model with no name.
    pub fn entries_of(path: impl AsRef<Path>) -> Result<Vec<String>> {
        if Pack::is_named(path.as_ref()) {
            return Ok(Self::open(path, None)?.entry().into_iter().map(String::from).collect());
        }
        let source = Files::default().text(path.as_ref(), None)?;
        Ok((Reader::of(&source).entries)(&source))
    }

    fn read(source: Arc<Source>, files: Arc<Files>, wanted: Option<&str>) -> Result<Self> {
        refuse_other_files(&source)?;
        let reader = Reader::of(&source);
        let entries = (reader.entries)(&source);
        let find = |name: &str| {
            let missing =
                || Diagnostic::usage(format!("`{}` has no entry `{name}`", source.origin)).suggest(name, &entries);
            entries.iter().position(|entry| entry.eq_ignore_ascii_case(name)).ok_or_else(missing)
        };
        let entry = wanted.map(find).transpose()?.unwrap_or(0);
        let Loaded { body, parameters, warnings } = (reader.load)(&source, entry, &files)?;
        Ok(Self { source, files, pack: None, entries, entry, parameters, warnings, body, may_be_empty: false })
    }

    /// Gives a parameter a value, written as for `--set`.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        self.parameters.set(name, value)
    }

    /// The parameter that a name means. `MODEL.NAME` means one only to the model with that stem.
    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        let own = name.rsplit_once('.').filter(|(model, _)| model.trim() == self.stem());
        self.parameters.find(own.map_or(name, |(_, name)| name))
    }

    /// Everything that can be set, with its present value.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// Its text, and where that came from.
    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    /// The name of the file that was opened, without the extension.
    pub fn stem(&self) -> String {
        stem(self.origin())
    }

    /// The file that was opened: its text, or the pack that holds that.
    pub(crate) fn origin(&self) -> &Origin {
        self.pack.as_ref().unwrap_or(&self.source.origin)
    }

    /// What it is called within an output, whether it is packed or not.
    fn name(&self) -> String {
        stem(&self.source.origin)
    }

    /// The names of all the entries in its file.
    pub fn entries(&self) -> &[String] {
        &self.entries
    }

    /// The name of the entry that it is, if that has one.
    pub fn entry(&self) -> Option<&str> {
        self.entries.get(self.entry).map(String::as_str)
    }

    /// What looks wrong in it, but does not stop it.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Every file that has been read for it.
    pub(crate) fn inputs(&self) -> Vec<File> {
        self.files.all()
    }
}

impl Reader {
    /// By the extension or, for one that says nothing such as `.txt`, by whether there is a production.
    fn of(source: &Source) -> &'static Self {
        let guess = || if grammar::has_production(source) { &grammar::READER } else { &table::READER };
        Self::named(&source.origin.extension()).unwrap_or_else(guess)
    }

    fn named(extension: &str) -> Option<&'static Self> {
        [&grammar::READER, &table::READER].into_iter().find(|reader| reader.extensions.contains(&extension))
    }
}

/// A mesh, a picture or other binary data would give a page of errors, none of them the cause.
fn refuse_other_files(source: &Source) -> Result<()> {
    let (path, extension) = (source.origin.path(), source.origin.extension());
    let (what, hint) = if Format::of(path).is_ok() && !extension.is_empty() {
        ("a mesh", "a grammar can use it as an organ: `organ Part { mesh = \"FILE\" }`")
    } else if Reader::named(&extension).is_some() || !source.text.contains('\0') {
        return Ok(());
    } else if image::ImageFormat::from_path(path).is_ok() {
        ("a picture", "a grammar can use it as an organ: `organ Leaf { picture = \"FILE\" }`")
    } else {
        ("binary data", "if it is a pack, end its name with .plant")
    };
    Diagnostic::error(format!("`{}` is {what}, not a grammar or a table", source.origin)).hint(hint).fail()
}

fn stem(origin: &Origin) -> String {
    origin.path().file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Makes a file's settings the defaults, and adds an error for each that is wrong.
fn preset(parameters: &mut Parameters, settings: &[Setting], errors: &mut Vec<Diagnostic>) {
    errors.extend(settings.iter().filter_map(|setting| parameters.preset(setting).err()));
}

/// Fails with the errors among `diagnostics`, in the order of the text, if there are any.
fn refuse(mut diagnostics: Vec<Diagnostic>) -> Result<()> {
    diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Warning);
    diagnostics.sort_by_key(|error| error.span.as_ref().map(|span| (span.source.origin.clone(), span.range.start)));
    Error::unless(diagnostics, ())
}

/// How an output was made: the version, and each model's name, hash and parameters. It holds no path and no date.
pub fn record(models: &[Model]) -> Value {
    let describe = |model: &Model| {
        let (own, others): (Vec<File>, Vec<File>) =
            model.inputs().into_iter().partition(|file| file.origin == model.source.origin);
        let others = others.iter().filter(|file| Some(&file.origin) != model.pack.as_ref());
        let others = BTreeSet::from_iter(others.map(|file| (file.origin.file_name(), file.hash())));
        let named = |parameter: &Parameter| (parameter.name.clone(), parameter.value.json());
        json!({
            "source": model.source.origin.file_name(),
            "sha256": own.first().map(File::hash),
            "entry": model.entry(),
            "files": Map::from_iter(others.into_iter().map(|(name, hash)| (name, hash.into()))),
            "parameters": Map::from_iter(model.parameters.iter().map(named)),
        })
    };
    json!({ "version": env!("CARGO_PKG_VERSION"), "models": Vec::from_iter(models.iter().map(describe)) })
}
