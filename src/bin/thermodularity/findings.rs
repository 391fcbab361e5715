//! The files that describe an analysis: its page, figures, tables and partition.

use std::path::PathBuf;

use clap::Args;
use thermodularity::analysis::{Analysis, Table};
use thermodularity::io;

use crate::Result;
use crate::figures::Page;
use crate::files::{Files, all_written, has_headings};
use crate::input::{LabelOptions, Loaded};
use crate::output::{self, number};
use crate::save::Save;

#[derive(Args)]
pub struct Findings {
    #[command(flatten)]
    pub page: Page,

    /// Write the communities, borders, levels, nodes, hierarchy and curves as CSV files into this folder
    #[arg(long, value_name = "FOLDER")]
    tables: Option<PathBuf>,

    #[command(flatten)]
    pub save: Save,

    #[command(flatten)]
    pub labels: LabelOptions,
}

impl Findings {
    pub fn files(&self) -> Result<Files> {
        let mut files = self.page.add_to(self.save.files()?);
        files = self.tables.as_deref().into_iter().fold(files, Files::makes);
        for (table, path) in self.table_paths() {
            files = files.writes(path, move |start| is_table(table, start));
        }
        Ok(files)
    }

    /// Whether the user has asked for something that samples alone do not give.
    pub fn needs_an_analysis(&self) -> bool {
        self.tables.is_some() || self.page.is_wanted()
    }

    pub fn annotations(&self, loaded: &Loaded) -> Result<Option<Vec<Option<String>>>> {
        self.page.annotations(&self.labels, loaded)
    }

    /// Writes what the user asked for, about a network with this `name`.
    pub fn write(
        &self,
        loaded: &Loaded,
        analysis: &Analysis,
        name: Option<&str>,
        annotations: Option<&[Option<String>]>,
    ) -> Result<()> {
        let mut outcomes = vec![self.page.write(analysis, name, annotations)];
        for (table, path) in self.table_paths() {
            let outcome = io::write_atomically(path, |file| analysis.write_csv(table, file));
            outcomes.push(outcome.map_err(Into::into));
        }
        let shown = analysis.description(analysis.communities_from);
        outcomes.push(self.save.write(loaded, &shown.partition.partition, &shown.figures()));
        all_written(outcomes)
    }

    fn table_paths(&self) -> impl Iterator<Item = (Table, PathBuf)> {
        self.tables.iter().flat_map(|folder| {
            Table::ALL.iter().map(|&table| (table, folder.join(table.file_name())))
        })
    }
}

/// Says so if the analysis is not at the `chosen` temperature.
pub fn note_temperature(chosen: f64, analysis: &Analysis) {
    if chosen != analysis.temperature {
        let [chosen, used] = [chosen, analysis.temperature].map(number);
        output::note(format_args!(
            "note: the temperature {chosen} is below all that were sampled, so {used} is used"
        ));
    }
}

/// Whether a file has just a table's headings, quoted as we do. Version 0.1.0 did not write the
/// errors at their end.
fn is_table(table: Table, start: &str) -> bool {
    let all = table.headings();
    let errors = all.iter().rev().take_while(|heading| heading.ends_with("_error")).count();
    has_headings(start, all) || has_headings(start, &all[..all.len() - errors])
}
