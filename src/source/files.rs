//! The one way in for files, which remembers what came through it.

use super::{Diagnostic, Editor, Result, Source, Span, bundle, limits};
use sha2::{Digest, Sha256};
use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::{fmt, fs};

/// Where a file lives.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// On disk, by the path that the user gave.
    Disk(PathBuf),
    /// In the program.
    Bundle(PathBuf),
    /// In a pack.
    Pack(PathBuf),
}

impl Origin {
    /// The path within its place.
    pub fn path(&self) -> &Path {
        let (Self::Disk(path) | Self::Bundle(path) | Self::Pack(path)) = self;
        path
    }

    /// The last part of the path.
    pub fn file_name(&self) -> String {
        self.path().file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The extension, in lower case.
    pub fn extension(&self) -> String {
        self.path().extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    fn beside(&self, name: &Path) -> Self {
        match self {
            Self::Disk(path) => Self::Disk(path.with_file_name(name)),
            Self::Bundle(path) => Self::Bundle(path.with_file_name(name)),
            Self::Pack(path) => Self::Pack(path.with_file_name(name)),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.path().display().fmt(f)
    }
}

/// A file that has been read.
#[derive(Clone)]
pub struct File {
    /// Where it was found.
    pub origin: Origin,
    /// All of it.
    pub bytes: Arc<[u8]>,
}

impl File {
    /// Its SHA-256, in hexadecimal.
    pub fn hash(&self) -> String {
        sha256(&self.bytes)
    }
}

/// How a file was reached.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    /// The file that names it, unless the user did.
    pub from: Option<Origin>,
    /// The name, as it was written.
    pub name: PathBuf,
    /// Where it was found.
    pub to: Origin,
}

/// Reads each of a model's files once, and keeps them: they are what an output must not replace.
#[derive(Default)]
pub struct Files {
    /// What a pack holds, if the model is in one.
    packed: OnceLock<BTreeMap<PathBuf, Arc<[u8]>>>,
    kept: Mutex<Kept>,
    editor: Option<Arc<Editor>>,
}

#[derive(Clone, Default)]
struct Kept {
    bytes: BTreeMap<Origin, Arc<[u8]>>,
    links: BTreeSet<Link>,
    decoded: BTreeMap<(Origin, String), Arc<dyn Any + Send + Sync>>,
}

impl Files {
    /// Files as an editor has them.
    pub fn through(editor: Arc<Editor>) -> Self {
        Self { editor: Some(editor), ..Self::default() }
    }

    /// Takes in the files of the model's pack, and reads the one that is the model.
    pub fn unpack(&self, packed: BTreeMap<PathBuf, Arc<[u8]>>, model: &Path) -> io::Result<Arc<Source>> {
        self.packed.get_or_init(|| packed);
        self.fetch(&Origin::Pack(model.into()), limits::TEXT_BYTES).map(|file| self.edited(file))
    }

    /// Reads the file that is named at `place`, beside that place's own file or, with no place, from the working
    /// folder. A name that is not there means the bundled file of that name.
    pub fn read(&self, name: &Path, place: Option<&Span>) -> Result<File> {
        let found = self.find(limits::FILE_BYTES, name, place.map(|place| &place.source.origin));
        found.map_err(|(error, _)| error.at(place).hint(self.advice()).into())
    }

    /// Reads a file that another one names.
    pub fn read_beside(&self, name: &Path, other: &Origin) -> Result<File> {
        self.find(limits::FILE_BYTES, name, Some(other)).map_err(|(error, _)| error.hint(self.advice()).into())
    }

    /// Reads a grammar or table, found as by [`Files::read`].
    pub fn text(&self, name: &Path, place: Option<&Span>) -> Result<Arc<Source>> {
        let (error, kind) = match self.find(limits::TEXT_BYTES, name, place.map(|place| &place.source.origin)) {
            Ok(file) => return Ok(self.edited(file)),
            Err((error, kind)) => (error.at(place), kind),
        };
        match kind {
            io::ErrorKind::NotFound if self.editor.is_none() => {
                let missing = place.map_or_else(|| Origin::Disk(name.into()), |place| place.source.origin.beside(name));
                suggest_model(error.hint("check the path, or name a bundled model"), &missing)
            }
            _ => error.hint(self.advice()),
        }
        .fail()
    }

    /// What `decode` makes of a file, which is worked out once for each `purpose`.
    pub fn decoded<T: Any + Send + Sync>(
        &self,
        file: &File,
        purpose: String,
        decode: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let key = (file.origin.clone(), purpose);
        if let Some(known) = self.kept().decoded.get(&key).and_then(|known| known.clone().downcast().ok()) {
            return Ok(known);
        }
        let made = Arc::new(decode()?);
        self.kept().decoded.insert(key, made.clone());
        Ok(made)
    }

    /// A copy that has what this has, and keeps to itself whatever it reads next.
    pub fn fork(&self) -> Self {
        Self { packed: self.packed.clone(), kept: self.kept().clone().into(), editor: self.editor.clone() }
    }

    /// Everything read so far.
    pub fn all(&self) -> Vec<File> {
        self.kept().bytes.iter().map(|(origin, bytes)| File { origin: origin.clone(), bytes: bytes.clone() }).collect()
    }

    /// Every way by which a file has been reached.
    pub fn links(&self) -> Vec<Link> {
        self.kept().links.iter().cloned().collect()
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn advice(&self) -> &'static str {
        match self.editor {
            Some(_) => "check the path: the page reads only the model's folder and the bundled files",
            None => "check the path, and that it is the file you meant",
        }
    }

    /// A file's text, or the editor's for it.
    fn edited(&self, mut file: File) -> Arc<Source> {
        if let Some(editor) = &self.editor {
            file = editor.stand_in(file);
            self.kept().bytes.insert(file.origin.clone(), file.bytes.clone());
        }
        Source::decode(&file)
    }

    fn find(&self, limit: u64, name: &Path, from: Option<&Origin>) -> Result<File, (Diagnostic, io::ErrorKind)> {
        let near = from.map_or_else(|| Origin::Disk(name.into()), |from| from.beside(name));
        let found = match self.fetch(&near, limit) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => self.fetch(&Origin::Bundle(name.into()), limit),
            found => found,
        };
        let file =
            found.map_err(|error| (Diagnostic::error(format!("cannot read `{near}`: {error}")), error.kind()))?;
        self.kept().links.insert(Link { from: from.cloned(), name: name.into(), to: file.origin.clone() });
        Ok(file)
    }

    fn fetch(&self, origin: &Origin, limit: u64) -> io::Result<File> {
        let (kept, missing) =
            (self.kept().bytes.get(origin).cloned(), || io::Error::new(io::ErrorKind::NotFound, "no such file"));
        let bytes = match (kept, origin) {
            (Some(bytes), _) => bytes,
            (None, Origin::Disk(path)) => {
                self.editor.iter().try_for_each(|editor| editor.admit(path))?;
                from_disk(path, limit)?.into()
            }
            (None, Origin::Bundle(path)) => bundle::get(&direct(path)).ok_or_else(missing)?.into(),
            (None, Origin::Pack(path)) => {
                self.packed.get().and_then(|all| all.get(&direct(path))).ok_or_else(missing)?.clone()
            }
        };
        self.kept().bytes.insert(origin.clone(), bytes.clone());
        Ok(File { origin: origin.clone(), bytes })
    }
}

/// Suggests a model that is bundled or lies where one was looked for, whose name is near or lacks only its extension.
fn suggest_model(error: Diagnostic, missing: &Origin) -> Diagnostic {
    let path = Path::new(".").join(missing.path());
    let folder = path.parent().filter(|_| matches!(missing, Origin::Disk(_)));
    let local =
        folder.into_iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| PathBuf::from(entry.file_name()));
    let is_model = |name: &PathBuf| bundle::models().any(|model| Path::new(model).extension() == name.extension());
    let mut known = Vec::from_iter(local.filter(is_model));
    known.sort();
    known.extend(bundle::models().map(PathBuf::from));
    let wrong = path.file_name().unwrap_or_default();
    let whole = known.iter().find(|name| name.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(wrong)));
    error.suggest(
        &whole.map_or(wrong, |name| name.as_os_str()).to_string_lossy(),
        known.iter().map(|name| name.to_string_lossy()),
    )
}

/// A SHA-256, in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A path without `.`, and with `..` only at its start.
pub fn direct(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        match part {
            Component::ParentDir if direct.file_name().is_some() => drop(direct.pop()),
            _ => direct.push(part),
        }
    }
    direct
}

fn from_disk(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (fs::File::open(path)?, Vec::new());
    // A pipe has no length until it is read.
    if file.metadata()?.len() > limit || file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(io::Error::other(format!("it is over the limit of {} MB", limit >> 20)));
    }
    Ok(bytes)
}
