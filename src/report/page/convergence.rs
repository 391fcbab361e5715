//! How the run went, and the numbers behind the curves.

use maud::{Markup, html};

use super::subject::Subject;
use super::table::Column::{Number, Text};
use super::table::table;
use crate::analysis::Analysis;
use crate::ensemble::{Averages, Ensemble, Stop};
use crate::report::text::{grouped, number};

const MOST_ROWS: usize = 200;

pub(super) fn section(subject: &Subject) -> Markup {
    let ensemble = &subject.analysis.ensemble;
    let diagnostics = &ensemble.diagnostics;
    let figures = [
        ("independent ladders", grouped(diagnostics.ladders)),
        ("rungs in each", grouped(diagnostics.rung_betas.len())),
        ("sweeps", grouped(diagnostics.sweeps)),
        ("round trips", grouped(diagnostics.round_trips)),
        ("null networks", grouped(subject.analysis.significance.null_scores.len())),
        ("seed", diagnostics.seed.to_string()),
    ];
    let numbers = ["m·T", "T", "⟨Q⟩", "±", "C", "entropy", "communities", "λ₂", "R̂"].map(Number);
    let step = ensemble.temperatures.len().div_ceil(MOST_ROWS).max(1);
    let rows = ensemble.temperatures.iter().step_by(step).map(|at| row(subject, at));
    html! {
        section #convergence {
            h2 { "How far to trust the run" }
            p { (settling(subject.analysis)) }
            p { (curves(ensemble)) }
            (super::figures(figures))
            details {
                summary { "The numbers behind the curves" }
                (table(numbers.into_iter().chain([Text("converged")]), rows))
            }
        }
    }
}

fn settling(analysis: &Analysis) -> Markup {
    let settling = &analysis.settling;
    html! {
        @if settling.settled {
            span.solid { "settled" }
            " Independent runs agree on the communities, as far as equally good partitions do."
        } @else {
            span.fragile { "not settled" }
            " Independent runs do not yet agree closely enough on the communities."
        }
        (format!(
            " A typical membership has a standard error of {:.3}, and a cohesion one of {:.3}.",
            settling.membership_error, settling.cohesion_error,
        ))
        @if analysis.ensemble.diagnostics.stop == Stop::Cancelled {
            " The run was cancelled."
        } @else if !settling.settled {
            " A larger budget, such as an effort of 10, may settle it."
        }
    }
}

fn curves(ensemble: &Ensemble) -> Markup {
    let open = ensemble.temperatures.iter().filter(|at| !at.converged).count();
    html! {
        @if ensemble.converged {
            "The curves have converged at every temperature."
        } @else {
            @if open == 0 {
                "The curves have converged, but the temperature of the transition has not."
            } @else {
                "The curves are rough at " (open) " of " (ensemble.temperatures.len())
                " temperatures, where their error bars span the runs."
            }
            " The verdict does not depend on them."
            @if ensemble.diagnostics.stop == Stop::Converged {
                " To sharpen them, ask for converged curves."
            }
        }
    }
}

fn row(subject: &Subject, at: &Averages) -> Markup {
    html! {
        td { (number(subject.scaled(at.temperature))) }
        td { (format!("{:.3e}", at.temperature)) }
        @for value in [at.modularity.value, at.modularity.error] { td { (format!("{value:.4}")) } }
        @for estimate in [at.heat_capacity, at.entropy, at.communities] {
            td { (number(estimate.value)) }
        }
        td { @if let Some(lambda2) = at.lambda2 { (format!("{:.3}", lambda2.value)) } }
        td { (number(at.r_hat)) }
        td.text { @if at.converged { "yes" } @else { "no" } }
    }
}
