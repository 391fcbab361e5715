//! Writing figures, and the report.

use std::path::{Path, PathBuf};

use clap::Args;
use thermodularity::analysis::Analysis;
use thermodularity::io;
use thermodularity::report::{Figures, Report, Svg};

use crate::Result;
use crate::files::{Files, all_written};
use crate::input::{LabelOptions, Loaded};

#[derive(Args)]
pub struct FigureFolder {
    /// Write each figure as an SVG file into this folder
    #[arg(long, value_name = "FOLDER")]
    figures: Option<PathBuf>,
}

impl FigureFolder {
    /// Adds a file for each name that the command's figures can have.
    pub fn add_to(&self, files: Files, names: impl IntoIterator<Item = String>) -> Files {
        let Some(folder) = &self.figures else { return files };
        let add = |files: Files, name: String| files.writes(path(folder, &name), Svg::is_own);
        names.into_iter().fold(files.makes(folder), add)
    }

    /// Draws the figures and writes them, if the user asked for them.
    pub fn write(&self, draw: impl FnOnce() -> thermodularity::Result<Figures>) -> Result<()> {
        let Some(folder) = &self.figures else { return Ok(()) };
        all_written(draw()?.iter().map(|(name, picture)| Ok(picture.save(path(folder, name))?)))
    }
}

fn path(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.svg"))
}

/// The page and the figures of an analysis.
#[derive(Args)]
pub struct Page {
    /// Write a page with the verdict, plots and tables, which needs no network connection
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,

    /// Labels for the report: a file with a node and a label on each line, or a node attribute
    #[arg(long, value_name = "FILE", requires = "report")]
    annotations: Option<PathBuf>,

    /// The network's name in the report [default: that of its file]
    #[arg(long, value_name = "TEXT", requires = "report")]
    name: Option<String>,

    #[command(flatten)]
    pub folder: FigureFolder,
}

impl Page {
    pub fn add_to(&self, files: Files) -> Files {
        let files =
            self.report.iter().fold(files, |files, path| files.writes(path, Report::is_own));
        self.folder.add_to(files.reads(&self.annotations), Figures::names_for_analyses())
    }

    /// Reads the annotations, if there are any.
    pub fn annotations(
        &self,
        options: &LabelOptions,
        loaded: &Loaded,
    ) -> Result<Option<Vec<Option<String>>>> {
        self.annotations
            .as_ref()
            .map(|source| Ok(options.labels(loaded, source)?.values))
            .transpose()
    }

    pub fn is_wanted(&self) -> bool {
        self.report.is_some()
    }

    /// The name that the user has given the network.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Writes what the user asked for, about a network with this `name`.
    pub fn write(
        &self,
        analysis: &Analysis,
        name: Option<&str>,
        annotations: Option<&[Option<String>]>,
    ) -> Result<()> {
        let report = name.into_iter().fold(Report::new(analysis), Report::name);
        let report = annotations.into_iter().fold(report, Report::annotations);
        let write_page = |path: &PathBuf| {
            let page = report.html()?;
            Ok(io::write_atomically(path, |file| file.write_all(page.as_bytes()))?)
        };
        all_written(
            self.report.iter().map(write_page).chain([self.folder.write(|| report.figures())]),
        )
    }
}
