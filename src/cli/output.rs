//! Output files are replaced whole or left alone, and never replace a source file.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::load::identity;
use crate::{Error, Session};

/// A file's permissions, before the umask takes some away.
#[derive(Clone, Copy)]
pub enum Mode {
    Data = 0o666,
    Executable = 0o777,
}

/// Every file is written beside its place before any is moved into it.
pub fn replace(session: &Session, files: &[(&Path, &[u8], Mode)]) -> Result<(), Error> {
    let fault = |path: &Path, cause| Error::File { action: "write", path: path.to_owned(), cause };
    let mut staged = Vec::new();
    for &(path, contents, mode) in files {
        staged.push((path, stage(session, identity(path), contents, mode).map_err(|cause| fault(path, cause))?));
    }
    staged.into_iter().try_for_each(|(path, file)| file.commit().map_err(|cause| fault(path, cause)))
}

/// Such as `/dev/null` or a pipe, which is written to but not replaced, and has nothing beside it.
pub fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

enum Staged<'c> {
    File(NamedTempFile, PathBuf),
    Device(PathBuf, &'c [u8]),
}

fn stage<'c>(session: &Session, path: PathBuf, contents: &'c [u8], mode: Mode) -> io::Result<Staged<'c>> {
    if session.paths().contains(&path) {
        return Err(io::Error::other("it is one of the source files; choose another path with `-o`"));
    }
    if path.is_dir() {
        return Err(io::Error::other("it is a folder; give `-o` the path of a file"));
    }
    if is_device(&path) {
        return Ok(Staged::Device(path, contents));
    }
    // Made as any new file is, and not for its owner alone as temporary files are.
    let folder = path.parent().unwrap_or(Path::new("."));
    let create = |temporary: &Path| fs::File::options().write(true).create_new(true).mode(mode as u32).open(temporary);
    let mut file = tempfile::Builder::new().make_in(folder, create)?;
    file.write_all(contents)?;
    Ok(Staged::File(file, path))
}

impl Staged<'_> {
    fn commit(self) -> io::Result<()> {
        match self {
            Staged::File(file, path) => Ok(file.persist(path).map(drop)?),
            Staged::Device(path, contents) => fs::write(path, contents),
        }
    }
}
