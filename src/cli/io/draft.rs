//! Writes a command's results so that a file under its real name is always whole.
//!
//! Each is written beside that name, and renamed at the end. Pipes and devices are written directly.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use same_file::Handle;

use super::files::is_dash;
use crate::disk::{self, Writers, folder_of};

const PART: &str = ".part";
/// As many symbolic links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// What a path leads to.
pub enum OutputKind {
    /// A file, which need not be there yet. Its path is absolute, and has no links.
    File(PathBuf),
    /// Standard output as `-`, a pipe, a device, or a file that the shell has opened, as `/dev/stdout` may be.
    Stream,
}

impl OutputKind {
    pub fn of(path: &Path) -> Result<Self> {
        if is_dash(path) || path.metadata().is_ok_and(|found| !found.is_file()) {
            return Ok(Self::Stream);
        }
        // Link by link, since the last may lead to a file that is yet to be made.
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let folder = folder_of(&path).canonicalize().ok().filter(|folder| folder.is_dir());
            let folder = folder.with_context(|| format!("there is no folder {}", folder_of(&path).display()))?;
            if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
                return Ok(Self::Stream);
            }
            match path.read_link() {
                Ok(target) => path = folder.join(target),
                Err(_) => return Ok(Self::File(folder.join(path.file_name().context("it has no name")?))),
            }
        }
        bail!("its links go round in a circle")
    }
}

/// Returns the path at which a file's rows are until they are whole.
pub fn part_of(file: &Path) -> PathBuf {
    disk::with_suffix(file, PART)
}

/// A result that is being written.
pub struct OutputFile {
    /// The name as the user gave it.
    name: PathBuf,
    target: Target,
}

/// Where a result's bytes go.
enum Target {
    Stream(File),
    Draft(disk::Draft),
}

impl OutputFile {
    /// Writes a result with all of its bytes. Unless it is published, it is removed.
    pub fn holding(path: &Path, bytes: &[u8]) -> Result<Self> {
        let output = Self::open(path, disk::Draft::hidden).with_context(|| cannot_write(path))?;
        output.file().write_all(bytes).with_context(|| cannot_write(path))?;
        Ok(output)
    }

    /// Makes an empty result called `PATH.part`. Unless it is published, it stays.
    pub fn of_rows(path: &Path) -> Result<Self> {
        Self::open(path, |file| disk::Draft::beside(file, PART, Writers::One)).with_context(|| cannot_write(path))
    }

    /// Takes up the `PATH.part` that an earlier command has left.
    pub fn of_earlier_rows(path: &Path) -> Result<Self> {
        Self::open(path, |file| disk::Draft::left_beside(file, PART)).with_context(|| cannot_write(path))
    }

    fn open(path: &Path, draft_for: fn(&Path) -> io::Result<disk::Draft>) -> Result<Self> {
        let target = match OutputKind::of(path)? {
            OutputKind::File(file) => Target::Draft(draft_for(&file)?),
            OutputKind::Stream if is_dash(path) => Target::Stream(Handle::stdout()?.as_file().try_clone()?),
            OutputKind::Stream => Target::Stream(File::options().append(true).open(path)?),
        };
        Ok(Self { name: path.to_owned(), target })
    }

    pub fn file(&self) -> &File {
        match &self.target {
            Target::Stream(file) | Target::Draft(disk::Draft { file, .. }) => file,
        }
    }

    /// Gives the result its real name, in one step.
    pub fn publish(self) -> Result<()> {
        let Target::Draft(draft) = self.target else { return Ok(()) };
        draft.publish().with_context(|| cannot_write(&self.name))
    }

    /// Publishes what `convert` makes of the result so far, in its place.
    pub fn publish_converted(self, convert: impl FnOnce(&File, &mut dyn Write) -> Result<()>) -> Result<()> {
        let converted = Self::holding(&self.name, &[])?;
        let mut out = io::BufWriter::new(converted.file());
        convert(self.file(), &mut out)?;
        out.into_inner().map_err(io::IntoInnerError::into_error).with_context(|| cannot_write(&self.name))?;
        let (Target::Draft(own), Target::Draft(converted)) = (self.target, converted.target) else { return Ok(()) };
        own.give_way_to(converted).with_context(|| cannot_write(&self.name))
    }

    /// Lets `work` add rows, and flush after whole ones. If it fails, the error says where they are.
    pub fn add_rows<T>(&mut self, work: impl FnOnce(&mut (dyn Write + Send)) -> Result<T>) -> Result<T> {
        let written = if let Target::Draft(_) = self.target { self.file().stream_position()? } else { 0 };
        let done = work(&mut RowWriter { draft: self, waiting: Vec::new(), written });
        let Target::Draft(rows) = &self.target else { return done };
        let part = if self.name.is_symlink() { rows.path().to_owned() } else { part_of(&self.name) };
        done.map_err(|why| {
            anyhow!("{}. The rows so far are in {}", format!("{why:#}").trim_end_matches('.'), part.display())
        })
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A writer that adds to a draft at each flush, and then all or nothing. So whatever ends the command leaves whole
/// rows.
struct RowWriter<'a> {
    draft: &'a mut OutputFile,
    waiting: Vec<u8>,
    written: u64,
}

impl Write for RowWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.waiting.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let (rows, mut file) = (std::mem::take(&mut self.waiting), self.draft.file());
        if let Err(why) = file.write_all(&rows) {
            if let Target::Draft(_) = self.draft.target {
                let _ = file.set_len(self.written);
            }
            return Err(io::Error::new(why.kind(), format!("{}: {why}", cannot_write(&self.draft.name))));
        }
        self.written += rows.len() as u64;
        Ok(())
    }
}

/// Lets `work` write rows to `PATH.part`, and renames that if it succeeds. If not, the error says where the rows are.
///
/// `work` flushes after whole rows. With no path, they go to `otherwise`.
pub fn write_rows<T>(
    path: Option<&Path>,
    mut otherwise: impl Write + Send,
    work: impl FnOnce(&mut (dyn Write + Send)) -> Result<T>,
) -> Result<T> {
    let Some(path) = path else { return work(&mut otherwise) };
    let mut draft = OutputFile::of_rows(path)?;
    let done = draft.add_rows(work)?;
    draft.publish().map(|()| done)
}
