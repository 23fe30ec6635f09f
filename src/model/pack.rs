//! A model with all that it needs, as one file. People keep these, so every format must open for ever:
//! docs/export.md describes it.

use super::{Body, Command, Model, Reader};
use crate::output;
use crate::param::{Setting, Value};
use crate::source::{Diagnostic, File, Files, Link, Origin, Result, Source, direct, limits};
use serde_json::json;
use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

const FORMAT: u64 = 1;
const MANIFEST: &str = "plantgen.json";
const DERIVED: &str = "derived.txt";
const SUMS: &str = "SHA256SUMS";
const FOLDER: &str = "files/";
/// The derived string is there to be read, so it is cut short at this length.
const DERIVED_BYTES: usize = 4 << 20;

/// A model's files, by paths that keep them in reach of each other.
pub struct Pack {
    /// Each path is relative, with `/` between its folders and no `..`.
    pub files: BTreeMap<String, Arc<[u8]>>,
    /// The file that is the model.
    pub model: String,
    /// Its entry, in a file of several.
    pub entry: Option<String>,
    /// Every value that is not the model's own, as it would follow `--set`. A file is named from the model's folder.
    pub settings: BTreeMap<String, String>,
    derived: Option<Vec<u8>>,
}

impl Pack {
    /// What a pack's name ends in.
    pub const EXTENSION: &str = "plant";

    /// Whether a file's name says that it is a pack.
    pub fn is_named(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(Self::EXTENSION))
    }

    /// Gathers a model as it is now set.
    pub fn new(model: &Model) -> Result<Self> {
        let own = (Reader::of(&model.source).load)(&model.source, model.entry, &model.files)?.parameters;
        let mut places = vec![(model.source.origin.clone(), PathBuf::from(model.source.origin.file_name()))];
        let (mut settings, mut given) = (BTreeMap::new(), Vec::new());
        for parameter in model.parameters.iter() {
            let (name, mut text) = (&parameter.name, parameter.value.to_string());
            if let Value::File(path, place) = &parameter.value {
                let file = model.files.read(path.as_ref(), place.as_ref())?;
                if place.is_none() {
                    text = format!("{name}/{}", file.origin.file_name());
                    given.push((file.origin, PathBuf::from(&text)));
                }
            }
            if text != own.get(name).to_string() {
                settings.insert(name.clone(), text);
            }
        }
        // Compiling reads the files that the present values lead to.
        let derived = matches!(model.body, Body::Grammar(_)).then(|| derived(model)).transpose()?;
        places.extend(given);
        let places = rooted(reached(places, &model.files.links())?)?;
        let bytes: BTreeMap<_, _> = model.inputs().into_iter().map(|file| (file.origin, file.bytes)).collect();
        let mut files = BTreeMap::new();
        for (origin, path) in &places {
            let own = bytes.get(origin).cloned().unwrap_or_else(|| model.source.text.as_bytes().into());
            if files.insert(path.clone(), own.clone()).is_some_and(|other| other != own) {
                let error = Diagnostic::error(format!("two different files would be packed as `{path}`"));
                return error.hint(format!("rename `{origin}`, or the other")).fail();
            }
        }
        Ok(Self { files, model: places[0].1.clone(), entry: model.entry().map(String::from), settings, derived })
    }

    /// Its files, to be edited. The settings go into the model's text if that can hold them, and else beside it,
    /// as options.
    pub fn loose(&self, model: &Model) -> BTreeMap<String, Arc<[u8]>> {
        let (mut files, text) = (self.files.clone(), &model.source.text);
        let lines = |start: &str| {
            let line = |(name, value): (&String, &String)| match model.parameters.get(name) {
                Value::File(..) => format!("{start}{name} = \"{value}\"\n"),
                _ => format!("{start}{name} = {value}\n"),
            };
            self.settings.iter().map(line).collect::<String>()
        };
        let is_own =
            |line: &&str| line.split_once('=').is_some_and(|(name, _)| self.settings.contains_key(name.trim()));
        let edited = match model.body {
            _ if self.settings.is_empty() && model.entry == 0 => return files,
            Body::Grammar(_) => format!("{}\n\n{}", text.trim_end(), lines("set ")),
            Body::Table(_) => lines("") + &text.split_inclusive('\n').filter(|line| !is_own(line)).collect::<String>(),
        };
        let source = Arc::new(Source { origin: model.source.origin.clone(), text: edited });
        let holds = model.entry == 0
            && Model::read(source.clone(), model.files.clone(), model.entry()).is_ok_and(|read| {
                self.settings.iter().all(|(name, value)| read.parameters.get(name).to_string() == *value)
            });
        match holds {
            true => files.insert(self.model.clone(), source.text.as_bytes().into()),
            false => {
                let options = Command::default().options("--entry", &self.entry).assignments("--set", &self.settings);
                files.insert(
                    format!("{}.options.txt", self.model),
                    format!("{options}\n").trim_start().as_bytes().into(),
                )
            }
        };
        files
    }

    /// Writes it as a tar archive, with no date or owner.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { model, entry, settings, .. } = self;
        let version = env!("CARGO_PKG_VERSION");
        let manifest =
            json!({ "format": FORMAT, "plantgen": version, "model": model, "entry": entry, "settings": settings });
        let mut members = vec![(MANIFEST.to_owned(), Arc::from(format!("{manifest:#}\n").as_bytes()))];
        members.extend(self.derived.iter().map(|text| (DERIVED.into(), text[..].into())));
        members.extend(self.files.iter().map(|(path, bytes)| (format!("{FOLDER}{path}"), bytes.clone())));
        members.push((SUMS.into(), sums(&members).as_bytes().into()));
        // A member has a header, perhaps a long name, and padding.
        if members.iter().map(|member| member.1.len() as u64 + 4096).sum::<u64>() > limits::FILE_BYTES {
            return Err(io::Error::other(format!("a pack holds at most {} MB", limits::FILE_BYTES >> 20)));
        }
        let mut archive = tar::Builder::new(out);
        members.iter().try_for_each(|(path, bytes)| output::archive(&mut archive, path, bytes))?;
        archive.finish()
    }

    fn read(file: &File) -> Result<Self> {
        let damaged = |why: &str| {
            let error = Diagnostic::error(format!("`{}` is damaged, or is not a pack: {why}", file.origin));
            error.hint("get another copy, or make it again with `plantgen pack`")
        };
        let mut members = Vec::new();
        let whole = unarchive(&file.bytes, &mut members).is_ok();
        let manifest =
            members.first().filter(|first| first.0 == MANIFEST).and_then(|first| serde_json::from_slice(&first.1).ok());
        let manifest: serde_json::Value =
            manifest.ok_or_else(|| damaged(&format!("it does not start with {MANIFEST}")))?;
        if let Some(format) = manifest["format"].as_u64().filter(|&format| format > FORMAT) {
            let error =
                format!("`{}` is a newer pack, of format {format}; this plantgen reads format {FORMAT}", file.origin);
            return Diagnostic::error(error).hint("install a newer plantgen").fail();
        }
        let listed = members.pop_if(|last| whole && last.0 == SUMS).ok_or_else(|| damaged("its end is missing"))?;
        if *listed.1 != *sums(&members).as_bytes() {
            return damaged("its contents do not match their checksums").fail();
        }
        if let Some((path, _)) = members.iter().find(|member| !is_safe(&member.0)) {
            return damaged(&format!("the path {path:?} would leave its folder")).fail();
        }
        let files =
            members.into_iter().filter_map(|(path, bytes)| Some((path.strip_prefix(FOLDER)?.to_owned(), bytes)));
        let (model, entry, settings) =
            serde_json::from_value(json!([manifest["model"], manifest["entry"], manifest["settings"]]))
                .map_err(|error| damaged(&format!("in {MANIFEST}, {error}")))?;
        Ok(Self { files: files.collect(), model, entry, settings, derived: None })
    }
}

/// The model in a pack, with the pack's settings as its defaults.
pub fn open(file: &File, files: Arc<Files>, entry: Option<&str>) -> Result<Model> {
    let pack = Pack::read(file)?;
    let packed = pack.files.into_iter().map(|(path, bytes)| (path.into(), bytes)).collect();
    let missing = |_| Diagnostic::error(format!("`{}` is damaged: its model is not in it", file.origin));
    let source = files.unpack(packed, pack.model.as_ref()).map_err(missing)?;
    let mut model = Model::read(source, files, entry.or(pack.entry.as_deref()))?;
    for (name, value) in &pack.settings {
        let origin = Origin::Pack(Path::new(&pack.model).with_file_name(MANIFEST));
        let line = Arc::new(Source { origin, text: format!("{name} = {value}") });
        let (name, value) = (line.span(0..name.len()), line.span(name.len() + 3..line.text.len()));
        model.parameters.preset(&Setting { name, value })?;
    }
    Ok(Model { pack: Some(file.origin.clone()), ..model })
}

fn derived(model: &Model) -> Result<Vec<u8>> {
    let mut text = io::Cursor::new(vec![0; DERIVED_BYTES].into_boxed_slice());
    let whole = model.derive(false, &mut text)?.is_ok();
    let ending = if whole { "" } else { "\n... `plantgen derive` prints the rest.\n" };
    Ok([&text.get_ref()[..text.position() as usize], ending.as_bytes()].concat())
}

/// Adds every file that these lead to, each by its path from the model's folder.
fn reached(mut places: Vec<(Origin, PathBuf)>, links: &[Link]) -> Result<Vec<(Origin, PathBuf)>> {
    let mut next = 0;
    while let Some((origin, path)) = places.get(next).cloned() {
        // A pack's settings name their files from beside its model.
        let is_setting = |from: &Origin| next == 0 && matches!(from, Origin::Pack(path) if path.ends_with(MANIFEST));
        for link in
            links.iter().filter(|link| link.from.as_ref().is_some_and(|from| *from == origin || is_setting(from)))
        {
            if link.name.has_root() {
                let error = format!("`{origin}` names `{}`, which only this machine has", link.name.display());
                return Diagnostic::error(error)
                    .hint("write its path from the folder of the file that names it")
                    .fail();
            }
            let place = (link.to.clone(), direct(&path.with_file_name(&link.name)));
            // Files may name each other, through folders without end.
            if !places.contains(&place) && place.1.components().count() < limits::NESTING {
                places.push(place);
            }
        }
        next += 1;
    }
    Ok(places)
}

/// The same paths, from a folder that is high enough to hold them all.
fn rooted(places: Vec<(Origin, PathBuf)>) -> Result<Vec<(Origin, String)>> {
    let climb = |path: &Path| path.components().filter(|part| *part == Component::ParentDir).count();
    let depth = places.iter().map(|place| climb(&place.1)).max().unwrap_or(0);
    let home = PathBuf::from_iter(vec!["model"; depth]);
    let root = |(origin, path): (Origin, PathBuf)| {
        let parts =
            direct(&home.join(path)).iter().map(|part| part.to_str().map(String::from)).collect::<Option<Vec<_>>>();
        match parts.map(|parts| parts.join("/")).filter(|path| is_safe(path)) {
            Some(path) => Ok((origin, path)),
            None => Diagnostic::error(format!("the name `{origin}` would not work on every machine"))
                .hint("rename it, with no colon, backslash or control character")
                .fail(),
        }
    };
    places.into_iter().map(root).collect()
}

/// Whether a path stays within its folder, on any system.
fn is_safe(path: &str) -> bool {
    let is_name = |part: &str| !part.trim_matches(['.', ' ']).is_empty();
    path.split('/').all(is_name) && !path.contains(|c: char| c.is_control() || c == '\\' || c == ':')
}

/// As `sha256sum` prints them.
fn sums(members: &[(String, Arc<[u8]>)]) -> String {
    let hash =
        |path: &String, bytes: &Arc<[u8]>| File { origin: Origin::Pack(path.into()), bytes: bytes.clone() }.hash();
    members.iter().map(|(path, bytes)| format!("{}  {path}\n", hash(path, bytes))).collect()
}

/// Adds each plain file of an archive, until something is wrong.
fn unarchive(archive: &[u8], members: &mut Vec<(String, Arc<[u8]>)>) -> io::Result<()> {
    for member in tar::Archive::new(archive).entries()? {
        let (mut member, mut bytes) = (member?, Vec::new());
        if !member.header().entry_type().is_file() || member.read_to_end(&mut bytes)? as u64 != member.size() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        members.push((String::from_utf8_lossy(&member.path_bytes()).into_owned(), bytes.into()));
    }
    Ok(())
}
