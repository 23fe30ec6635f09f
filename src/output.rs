//! Atomic writes: an output is whole, or the earlier file is as it was.

use crate::source::{Diagnostic, File, Origin, Result};
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// How the name of a file starts while it is being written.
pub const DRAFT: &str = ".plantgen-";

/// The files that are being written.
fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every half-written file, for a process that is about to end. No write starts until the result is dropped.
#[cfg(unix)]
pub fn abandon() -> impl Sized {
    let mut drafts = drafts();
    drafts.retain(|draft| fs::remove_file(draft).is_err());
    drafts
}

/// Adds a file to a tar archive, with no date or owner.
pub fn archive(archive: &mut tar::Builder<&mut dyn Write>, path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::Regular);
    header.set_size(bytes.len() as u64);
    header.set_mode(0o644);
    header.set_uid(0);
    header.set_gid(0);
    header.set_mtime(0);
    archive.append_data(&mut header, path, bytes)
}

/// Refuses an output that is one of the files that were read, by whatever path or link.
pub fn protect(inputs: &[File], output: &Path) -> Result<()> {
    let Ok(real) = output.canonicalize() else { return Ok(()) };
    let is_output = |input: &File| matches!(&input.origin, Origin::Disk(path) if path.canonicalize().is_ok_and(|path| path == real));
    if inputs.iter().any(is_output) {
        return Diagnostic::error(format!("`{}` is an input, and would be replaced", output.display()))
            .hint("choose another name with -o")
            .fail();
    }
    Ok(())
}

/// Writes a file beside `path` and renames it into place, making any missing folders. Returns its size.
pub fn write(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<u64> {
    replace(path, contents).map_err(|error| {
        Diagnostic::error(format!("cannot write `{}`: {error}", path.display()))
            .hint("check the folder's permissions and free space, or choose another place with -o")
            .into()
    })
}

fn replace(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<u64> {
    let earlier = fs::metadata(path).ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        // A pipe or device is written to, never replaced.
        return fill(&fs::OpenOptions::new().write(true).open(path)?, contents).map(|()| 0);
    }
    // A link stays a link, to the new contents.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let draft = {
        let mut drafts = drafts();
        // Opened by us, since tempfile's own files are private to their owner.
        let draft = tempfile::Builder::new().prefix(DRAFT).make_in(folder, |name| fs::File::create_new(name))?;
        drafts.push(draft.path().into());
        draft
    };
    let name = draft.path().to_owned();
    let filled = earlier.map_or(Ok(()), |earlier| draft.as_file().set_permissions(earlier.permissions()));
    let filled = filled.and_then(|()| fill(draft.as_file(), contents));
    let size = filled.and_then(|()| Ok(draft.persist(&path)?.metadata()?.len()));
    drafts().retain(|other| *other != name);
    size
}

fn fill(file: &fs::File, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut buffered = BufWriter::with_capacity(1 << 16, file);
    contents(&mut buffered)?;
    buffered.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_earlier_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/plant.glb");
        assert_eq!(write(&path, |out| out.write_all(b"earlier")).unwrap(), 7);
        let failed = write(&path, |out| out.write_all(&[0; 100_000]).and(Err(io::ErrorKind::StorageFull.into())));
        assert!(failed.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"earlier");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_followed_and_an_input_behind_one_is_protected() {
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        fs::write(&real, "old").unwrap();
        std::os::unix::fs::symlink(&real, &link).unwrap();
        write(&link, |out| out.write_all(b"new")).unwrap();
        assert_eq!(fs::read(&real).unwrap(), b"new");
        assert!(protect(&[File { origin: Origin::Disk(real), bytes: [].into() }], &link).is_err());
    }
}
