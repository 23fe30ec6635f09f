//! A user's folder of backgrounds.

use crate::random::Key;
use crate::source::sha256;
use crate::source::{Diagnostic, Result};
use std::path::Path;
use std::{fs, io};

const EXTENSIONS: [&str; 4] = ["jpg", "jpeg", "png", "gif"];

/// Each picture's path within the folder, and its size, in the order of the paths.
pub struct Photos(Vec<(String, u64)>);

impl Photos {
    /// Finds the pictures in a folder and those under it, but for hidden ones.
    pub fn find(folder: &Path) -> Result<Self> {
        let mut photos = Self(Vec::new());
        let failure = |reason: String| {
            Diagnostic::error(format!("cannot take backgrounds from `{}`: {reason}", folder.display()))
                .hint("give a folder of JPEG, PNG or GIF pictures")
        };
        photos.gather(folder, "").map_err(|error| failure(error.to_string()))?;
        photos.0.sort();
        if photos.0.is_empty() { failure("it has no pictures".into()).fail() } else { Ok(photos) }
    }

    fn gather(&mut self, folder: &Path, within: &str) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let (entry, is_picture) = (entry?, |end: &str| EXTENSIONS.contains(&&*end.to_lowercase()));
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') {
                continue;
            }
            if entry.file_type()?.is_dir() {
                self.gather(&entry.path(), &format!("{within}{name}/"))?;
            } else if name.rsplit_once('.').is_some_and(|(_, end)| is_picture(end)) {
                check(&entry.path()).map_err(|error| io::Error::other(format!("`{within}{name}`: {error}")))?;
                self.0.push((format!("{within}{name}"), fs::metadata(entry.path())?.len()));
            }
        }
        Ok(())
    }

    pub fn pick(&self, key: Key) -> &str {
        &self.0[key.below(self.0.len())].0
    }

    /// Changes when a picture comes, goes or changes its size. The pictures are not read: there may be gigabytes.
    pub fn hash(&self) -> String {
        sha256(serde_json::json!(self.0).to_string().as_bytes())
    }
}

/// Refuses a file that only has a picture's name. Later, taking it away would change every sample.
fn check(path: &Path) -> io::Result<()> {
    let format = image::ImageReader::new(io::BufReader::new(fs::File::open(path)?)).with_guessed_format()?.format();
    format
        .filter(|format| format.reading_enabled())
        .map(drop)
        .ok_or_else(|| io::Error::other("it is not a JPEG, PNG or GIF"))
}
