//! The compiled part of the Python package. It converts arguments, results and errors, and leaves
//! every decision to the crate `thermodularity`.

mod commands;
mod error;
mod generate;
mod network;
mod options;
mod output;
mod read;
mod run;
mod values;
mod variant;
mod work;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        commands::{analyze, bisect, borders, optimize, sample, scan, score, ssgb},
        generate::{generate, rewire},
        network::Network,
        output::{check_writable, scan_figures, write_text},
        read::{choose_columns, read_edges, read_file, read_layers, read_matrix},
        run::{Run, load},
        values::parse,
        variant::kind_of,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
