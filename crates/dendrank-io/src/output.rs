//! Writing files whole or not at all, and never over the input.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use dendrank::{Context, Cut, Error, Result, Tree};
use tempfile::NamedTempFile;

use crate::{Format, Report, ResultKind, TreeExtras};

fn unwritable(path: &Path, error: impl std::fmt::Display) -> Error {
    Error::data(format!("{}: cannot write it: {error}", path.display()), "")
}

/// Where a file really is, so that a symbolic link is written through and not replaced.
fn resolved(path: &Path) -> PathBuf {
    let dangling = |_| fs::read_link(path).map(|target| path.with_file_name("").join(target));
    fs::canonicalize(path).or_else(dangling).unwrap_or_else(|_| path.to_owned())
}

/// An empty file beside `path`, with the permissions that `path` has or would get.
fn stand_in(path: &Path) -> io::Result<NamedTempFile> {
    let existing = fs::metadata(path).ok();
    match &existing {
        Some(existing) if !existing.is_file() => {
            return Err(io::Error::other("it is not a plain file"));
        }
        Some(existing) if existing.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        _ => {}
    }
    let target = resolved(path);
    let folder =
        target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let file = tempfile::Builder::new()
        .prefix(".dendrank-")
        .make_in(folder, |path| fs::File::create_new(path))?;
    existing.map_or(Ok(()), |existing| file.as_file().set_permissions(existing.permissions()))?;
    Ok(file)
}

/// Fails, before any work is done, unless `output` names a format that suits `kind`.
pub fn check_format(kind: ResultKind, output: &Path) -> Result<()> {
    if kind.suits(Format::of(output)?) {
        Ok(())
    } else {
        Err(kind.unsuitable().at(output.display()))
    }
}

/// Fails unless `output` can be written and is none of the `inputs`.
pub fn check_destination(output: &Path, inputs: &[&Path]) -> Result<()> {
    let is_output = |input: &&Path| {
        let input = match *input {
            stdin if stdin == Path::new("-") => same_file::Handle::stdin(),
            file if file.is_file() => same_file::Handle::from_path(file),
            _ => return false,
        };
        input.is_ok_and(|input| {
            same_file::Handle::from_path(output).is_ok_and(|output| output == input)
        })
    };
    if output.is_file() && inputs.iter().any(is_output) {
        return Err(Error::argument(
            format!("{}: the output would replace the input", output.display()),
            "Give it another name.",
        ));
    }
    stand_in(output).map(drop).map_err(|error| unwritable(output, error))
}

/// Stops a long write when the job is cancelled.
struct Cancellable<'a, W>(W, &'a Context);

impl<W: Write> Write for Cancellable<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.check().map_err(io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Waits until a file is on the disk, where a lack of room may only then show, or until the job is cancelled.
fn sync(file: &fs::File, context: &Context) -> io::Result<()> {
    let (file, (sender, receiver)) = (file.try_clone()?, mpsc::channel());
    thread::Builder::new().spawn(move || sender.send(file.sync_data()))?;
    loop {
        match receiver.recv_timeout(Duration::from_millis(50)) {
            Ok(result) => return result,
            Err(_) => context.check().map_err(io::Error::other)?,
        }
    }
}

/// Files that are written but not yet in place. No path changes unless they are committed.
#[derive(Default)]
pub struct Staged(Vec<(NamedTempFile, PathBuf)>);

impl Staged {
    /// Adds `report`, in the format of the path's extension.
    pub fn add_report(
        &mut self,
        report: Report<'_>,
        notes: &[String],
        path: &Path,
        context: &Context,
    ) -> Result<()> {
        let format = Format::of(path)?;
        self.add(path, context, |out| report.write(format, notes, out))
    }

    /// Adds a file with these contents, such as a figure.
    pub fn add_bytes(&mut self, bytes: &[u8], path: &Path, context: &Context) -> Result<()> {
        self.add(path, context, |out| Ok(out.write_all(bytes)))
    }

    fn add(
        &mut self,
        path: &Path,
        context: &Context,
        write: impl FnOnce(&mut (dyn Write + Send)) -> Result<io::Result<()>>,
    ) -> Result<()> {
        let file = stand_in(path).map_err(|error| unwritable(path, error))?;
        let mut out = BufWriter::with_capacity(1 << 16, Cancellable(file.as_file(), context));
        let written =
            write(&mut out).map_err(|error| error.at(path.display()))?.and_then(|()| out.flush());
        drop(out);
        let synced = written.and_then(|()| sync(file.as_file(), context));
        context.check()?;
        synced.map_err(|error| unwritable(path, error))?;
        self.0.push((file, path.to_owned()));
        Ok(())
    }

    /// Puts every file in its place.
    pub fn commit(self) -> Result<()> {
        self.0.into_iter().try_for_each(|(file, path)| {
            file.persist(resolved(&path)).map(drop).map_err(|error| unwritable(&path, error.error))
        })
    }
}

/// Writes `report` to `path`, in the format of its extension, whole or not at all.
///
/// Returns the [note](Report::note) on what that format changed.
///
/// ```
/// use dendrank::{Context, Dendrogram};
/// use dendrank_io::{Report, TreeExtras};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("tree.nwk");
/// let tree = Dendrogram::from_linkage(&[[0.0, 1.0, 3.0, 2.0]], None)?;
/// dendrank_io::save(Report::Dendrogram(&tree, TreeExtras::default()), &[], &path, &Context::default())?;
/// assert_eq!(std::fs::read_to_string(path).unwrap(), "(0:1.5,1:1.5);\n");
/// # Ok::<(), dendrank::Error>(())
/// ```
pub fn save(
    report: Report<'_>,
    notes: &[String],
    path: &Path,
    context: &Context,
) -> Result<Option<String>> {
    let mut staged = Staged::default();
    staged.add_report(report, notes, path, context)?;
    staged.commit()?;
    Ok(report.note(Format::of(path)?))
}

/// Writes a tree to `path`: in Newick as it is, and for a `cut` or any other format as a dendrogram.
///
/// Returns what the user should be told.
pub fn save_tree(
    tree: &Tree,
    cut: Option<Cut>,
    path: &Path,
    context: &Context,
) -> Result<Vec<String>> {
    if cut.is_none() && Format::of(path)? == Format::Newick {
        return save(Report::Tree(tree), &[], path, context).map(Vec::from_iter);
    }
    let (dendrogram, note) = tree.to_dendrogram()?;
    let clusters = cut.map(|cut| dendrogram.cut(cut)).transpose()?;
    let mut notes = Vec::from_iter(note);
    notes.extend(clusters.iter().flat_map(|clusters| dendrogram.cut_notes(clusters)));
    let extras = TreeExtras { clusters: clusters.as_ref(), filled: None, original: Some(tree) };
    notes.extend(save(Report::Dendrogram(&dendrogram, extras), &notes, path, context)?);
    Ok(notes)
}

/// Writes `bytes` to `path`, whole or not at all.
pub fn save_bytes(bytes: &[u8], path: &Path, context: &Context) -> Result<()> {
    let mut staged = Staged::default();
    staged.add_bytes(bytes, path, context)?;
    staged.commit()
}
