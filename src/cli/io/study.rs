//! A sweep's two files, `OUT.csv` and `OUT.study.json`. Until the sweep has ended, both are written with `.part` after them.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::draft::{OutputFile, OutputKind, part_of};
use super::files::{read, shown, write};
use crate::lab::{Plan, RunFactory, Seeds, StudyFile, Tally, rows};

/// Returns where the study file goes, unless the rows go to a pipe or a device.
pub fn study_path(out: &Path) -> Result<Option<PathBuf>> {
    Ok(matches!(OutputKind::of(out)?, OutputKind::File(_)).then(|| out.with_extension("study.json")))
}

/// The files of a sweep that is under way.
pub struct StudyOutput {
    pub rows: OutputFile,
    study: StudyFile,
    study_path: PathBuf,
}

impl StudyOutput {
    /// Begins both files anew, and has the plan played seed by seed.
    pub fn begin(out: &Path, study_path: &Path, plan: &mut Plan) -> Result<Self> {
        plan.settled = Some(0);
        let study = StudyFile::of(plan)?;
        Self::with_study(OutputFile::of_rows(out)?, study, study_path)
    }

    fn with_study(rows: OutputFile, study: StudyFile, study_path: &Path) -> Result<Self> {
        write(&part_of(study_path), &study.to_bytes())?;
        Ok(Self { rows, study, study_path: study_path.to_owned() })
    }

    /// Goes on from the rows that are there, finished or not, and adds them up. The plan gets their seeds, and `more`.
    ///
    /// Returns `None` if there are none.
    pub fn resume(
        out: &Path,
        study_path: &Path,
        plan: &mut Plan,
        more: Option<&Seeds>,
    ) -> Result<Option<(Self, Tally)>> {
        let part = part_of(&if let OutputKind::File(file) = OutputKind::of(out)? { file } else { out.to_owned() });
        let is_unfinished = part.exists();
        if !is_unfinished && !out.exists() {
            return Ok(None);
        }
        let (rows_path, earlier_path) =
            if is_unfinished { (&*part, part_of(study_path)) } else { (out, study_path.to_owned()) };
        adopt(plan, &earlier_path, more).with_context(|| format!("cannot go on from {}", shown(rows_path)))?;
        let (study, factory) = (StudyFile::of(plan)?, plan.sweep.open()?);
        let (rows, tally) = if is_unfinished { reopened(out, plan, &factory) } else { copied(out, plan, &factory) }
            .with_context(|| format!("cannot go on from {}", shown(rows_path)))?;
        Ok(Some((Self::with_study(rows, study, study_path)?, tally)))
    }

    /// Puts the rows in order, and gives both files their real names.
    pub fn finish(self, plan: &Plan) -> Result<()> {
        let study = OutputFile::holding(&self.study_path, &self.study.finished().to_bytes())?;
        self.rows.publish_converted(|mut file, out| Ok(rows::write_in_order(plan, &mut file, out)?))?;
        study.publish()?;
        Ok(fs::remove_file(part_of(&self.study_path))?)
    }
}

/// Checks that a plan is the study in a file, and gives it that one's seeds and turns, and then `more` seeds.
fn adopt(plan: &mut Plan, path: &Path, more: Option<&Seeds>) -> Result<()> {
    ensure!(path.exists(), "{} is not there to say what its rows are", shown(path));
    let earlier = StudyFile::read(&read(path)?).with_context(|| shown(path))?;
    let earlier = earlier.with_context(|| format!("{} is no study file", shown(path)))?;
    if let Some(field) = earlier.difference(&StudyFile::of(plan)?) {
        bail!("it is of another study, whose {field} differs. See {}", shown(path));
    }
    plan.runs = plan.combinations() * earlier.sweep.seeds.count();
    (plan.sweep.seeds, plan.settled) = (earlier.sweep.seeds, earlier.settled);
    Ok(plan.add_seeds(&more.unwrap_or(&plan.sweep.seeds).clone())?)
}

/// Takes up unfinished rows, without what follows the last whole run.
fn reopened(out: &Path, plan: &Plan, factory: &RunFactory) -> Result<(OutputFile, Tally)> {
    let rows = OutputFile::of_earlier_rows(out)?;
    let (tally, bytes) = rows::recover(plan, factory, &mut rows.file())?;
    rows.file().set_len(bytes)?;
    rows.file().seek(SeekFrom::Start(bytes))?;
    Ok((rows, tally))
}

/// Begins unfinished rows with those of a finished file, which stays as it is.
fn copied(out: &Path, plan: &Plan, factory: &RunFactory) -> Result<(OutputFile, Tally)> {
    let mut finished = File::open(out)?;
    let (tally, bytes) = rows::recover(plan, factory, &mut finished)?;
    finished.rewind()?;
    let rows = OutputFile::of_rows(out)?;
    io::copy(&mut io::Read::take(finished, bytes), &mut rows.file())?;
    rows.file().flush()?;
    Ok((rows, tally))
}
