//! A dataset on disk.

use super::recipe::{FORMAT, Layer, Recipe, SPLITS};
use super::record::Record;
use super::sample::Sample;
use crate::frame::Canvas;
use crate::model::Command;
use crate::output::{self, DRAFT};
use crate::source::sha256;
use crate::source::{Diagnostic, Error, Result};
use std::fs::{self, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const RECIPE: &str = "dataset.json";

/// A folder that holds one recipe's samples, or is about to.
pub struct Folder {
    pub(super) path: PathBuf,
    pub(super) recipe: Recipe,
    fingerprint: String,
}

/// What is wrong with a sample's file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Missing,
    Damaged,
    /// It is whole, but of a dataset with other settings.
    Foreign,
}

impl Recipe {
    pub fn fingerprint(&self) -> String {
        sha256(pretty(self).as_bytes())[..16].into()
    }
}

impl Folder {
    /// Opens a dataset.
    pub fn open(path: &Path) -> Result<Self> {
        let unreadable = |reason: String| {
            Diagnostic::error(format!("cannot read `{}`: {reason}", path.join(RECIPE).display()))
                .hint("give a folder that `plantgen dataset` wrote, or restore this file from a copy")
        };
        let bytes = fs::read(path.join(RECIPE)).map_err(|error| unreadable(error.to_string()))?;
        let json: serde_json::Value = serde_json::from_slice(&bytes).map_err(|error| unreadable(error.to_string()))?;
        if let Some(format) = json["format"].as_u64().filter(|&format| format > FORMAT.into()) {
            let error = format!("`{}` has format {format}, and this plantgen knows {FORMAT}", path.display());
            return Diagnostic::error(error).hint("use a newer plantgen").fail();
        }
        let recipe: Recipe = serde_json::from_value(json).map_err(|error| unreadable(error.to_string()))?;
        let ([width, height], cards) = (recipe.settings.size, recipe.settings.split.0.map(u64::from).iter().sum());
        let is_empty = recipe.settings.views == 0 || recipe.models.is_empty();
        if is_empty || !(1..2000).contains::<u64>(&cards) || Canvas::new(width, height).is_err() {
            return unreadable("its settings are out of range".into()).fail();
        }
        Ok(Self { path: path.into(), fingerprint: recipe.fingerprint(), recipe })
    }

    /// The place for a recipe's samples, unless something else is there. Nothing is written yet.
    pub(super) fn choose(path: &Path, recipe: &Recipe) -> Result<Self> {
        // Listed first, since another shard may be starting here too, and writes the recipe before all else.
        let is_used = match names(path) {
            Ok(names) => names.iter().any(|name| !name.starts_with('.') && name != "lost+found"),
            Err(error) if error.kind() == io::ErrorKind::NotFound => false,
            Err(error) => return Err(failure(path, &error)),
        };
        if path.join(RECIPE).exists() {
            if let Some(difference) = Self::open(path)?.recipe.difference(recipe) {
                return Diagnostic::error(format!("`{}` has other settings: {difference}", path.display()))
                    .hint("use the same settings to resume or extend it, or choose another folder with -o")
                    .fail();
            }
        } else if is_used {
            return Diagnostic::error(format!("`{}` is not empty, and is not a plantgen dataset", path.display()))
                .hint("choose a new or empty folder with -o")
                .fail();
        }
        Ok(Self { path: path.into(), recipe: recipe.clone(), fingerprint: recipe.fingerprint() })
    }

    /// Stores the recipe if it is new, and holds the folder until the result is dropped. Only shards can share it.
    pub(super) fn hold(&self, shared: bool) -> Result<fs::File> {
        let path = self.path.join(RECIPE);
        let create = || {
            fs::create_dir_all(&self.path)?;
            let mut draft =
                tempfile::Builder::new().prefix(DRAFT).make_in(&self.path, |name| fs::File::create_new(name))?;
            draft.write_all(pretty(&self.recipe).as_bytes())?;
            draft.as_file().sync_all()?;
            Ok(draft.persist_noclobber(&path).map(drop)?)
        };
        if !path.exists() {
            create().or_else(|error| if path.exists() { Ok(()) } else { Err(failure(&path, &error)) })?;
            Self::choose(&self.path, &self.recipe)?;
        }
        let file = fs::File::options().read(true).write(true).open(&path).map_err(|error| failure(&path, &error))?;
        // Some shared file systems have no locks, and samples are safe without one.
        match if shared { file.try_lock_shared() } else { file.try_lock() } {
            Err(TryLockError::WouldBlock) => {
                Diagnostic::error(format!("another plantgen is working in `{}`", self.path.display()))
                    .hint("wait for it to end: only runs with --shard can share a folder")
                    .fail()
            }
            _ => Ok(file),
        }
    }

    /// Stores a sample, with its record last. Returns the bytes written.
    pub(super) fn store(&self, Sample { record, files }: &Sample) -> Result<u64> {
        let record = (self.recipe.record(record.facts.number), record.seal());
        files.iter().chain([&record]).map(|(path, bytes)| self.write(path, |out| out.write_all(bytes))).sum()
    }

    pub(super) fn write(&self, path: &str, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<u64> {
        output::write(&self.path.join(path), contents).map_err(|error| {
            let hints = vec!["mend that and run the same command, which goes on from here".into()];
            Error(error.0.into_iter().map(|found| Diagnostic { hints: hints.clone(), ..found }).collect())
        })
    }

    /// Reads one of its files, and names it in any error.
    pub(super) fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        fs::read(self.path.join(path)).map_err(|error| io::Error::new(error.kind(), format!("`{path}`: {error}")))
    }

    pub(super) fn record(&self, number: u64) -> Result<Record, Fault> {
        let bytes = self.read(&self.recipe.record(number)).map_err(|_| Fault::Missing)?;
        let record = Record::unseal(&bytes).filter(|record| record.facts.number == number).ok_or(Fault::Damaged)?;
        if record.recipe == self.fingerprint { Ok(record) } else { Err(Fault::Foreign) }
    }

    /// Whether a sample has its record, and each of its files at the right size.
    pub(super) fn has(&self, number: u64) -> Result<bool> {
        let size = |path: &String| fs::metadata(self.path.join(path)).map(|found| found.len()).ok();
        match self.record(number) {
            Ok(record) => Ok(record.files.iter().all(|(path, stored)| size(path) == Some(stored.bytes))),
            Err(Fault::Foreign) => self.complaint(&self.recipe.record(number), Fault::Foreign).fail(),
            Err(_) => Ok(false),
        }
    }

    pub(super) fn complaint(&self, path: &str, fault: Fault) -> Diagnostic {
        let path = self.path.join(path).display().to_string();
        let delete = format!("delete it, so that it is made again: rm {}", Command::path(&path));
        match fault {
            Fault::Missing => Diagnostic::error(format!("`{path}` is missing")),
            Fault::Damaged => Diagnostic::error(format!("`{path}` is damaged")).hint(delete),
            Fault::Foreign => Diagnostic::error(format!("`{path}` was made with other settings")).hint(delete),
        }
    }

    /// Calls `found` with the path and the number of every picture and record.
    pub(super) fn survey(&self, mut found: impl FnMut(String, u64)) {
        for (top, extension) in [(Layer::Images.name(), ".png"), ("samples".into(), ".json")] {
            for folder in SPLITS.map(|split| format!("{top}/{split}")) {
                for name in names(&self.path.join(&folder)).unwrap_or_default() {
                    let digits = name.strip_suffix(extension).and_then(|stem| stem.parse::<u32>().ok());
                    if let Some(number) = digits.filter(|number| format!("{number:06}{extension}") == name) {
                        found(format!("{folder}/{name}"), number.into());
                    }
                }
            }
        }
    }

    /// One more than the highest sample's number.
    pub(super) fn extent(&self) -> u64 {
        let mut extent = 0;
        self.survey(|_, number| extent = extent.max(number + 1));
        extent
    }

    /// Removes the half-written files that a killed run leaves.
    pub(super) fn sweep(&self) {
        fn sweep(folder: &Path) {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    sweep(&entry.path());
                } else if entry.file_name().to_string_lossy().starts_with(DRAFT) {
                    // One that stays does no harm.
                    let _ = fs::remove_file(entry.path());
                }
            }
        }
        sweep(&self.path);
    }

    /// The bytes that are free where it is, or will be.
    pub(super) fn free_space(&self) -> Option<u64> {
        std::path::absolute(&self.path).ok()?.ancestors().find_map(|folder| fs4::available_space(folder).ok())
    }
}

pub fn pretty(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("its keys are text") + "\n"
}

pub fn failure(path: &Path, error: &io::Error) -> Error {
    let error = Diagnostic::error(format!("cannot use `{}`: {error}", path.display()));
    error.hint("check the folder's permissions and free space, or choose another with -o").into()
}

fn names(folder: &Path) -> io::Result<Vec<String>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
}
