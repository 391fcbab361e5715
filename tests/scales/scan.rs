use std::ops::ControlFlow;

use thermodularity::optimize::{Profile, Stop};
use thermodularity::*;

use crate::common::networks::{equal_groups, nested, ring_of_cliques};
use crate::common::{Attributed, all_partitions};
use crate::{agreement, cases, highest, score};

fn scan(graph: &Graph, from: f64, to: f64) -> Profile {
    Scan::new(graph, NgModularity).range(from, to).run().unwrap()
}

#[test]
fn small_graphs_equal_enumeration_for_every_variant() {
    let all = all_partitions(8);
    for (name, graph, at) in (0..4).flat_map(|seed| cases(8, seed)) {
        let steps = Scan::new(&graph, at(1.7)).range(0.05, 9.0).run().unwrap().steps;
        assert_eq!((steps[0].from, steps[steps.len() - 1].to), (0.05, 9.0));
        assert!(
            steps.windows(2).all(|it| it[0].to == it[1].from && it[0].partition != it[1].partition)
        );
        for step in &steps {
            assert!(step.to - step.from > 1e-9, "{name}: {step:?}");
            for gamma in [step.from, f64::midpoint(step.from, step.to), step.to] {
                let gap =
                    highest(&graph, at(gamma), &all) - score(&graph, at(gamma), &step.partition);
                assert!(gap < 1e-10, "{name} at {gamma}: {gap}");
            }
            assert!(
                (step.modularity[1] - score(&graph, at(step.to), &step.partition)).abs() < 1e-12
            );
        }
    }
}

#[test]
fn the_unit_of_weight_only_scales_the_break_points() {
    let club = generate::karate_club();
    let breaks = |unit: f64| {
        let graph = club.with_edges(club.edges().map(|(i, j, _)| (i, j, unit))).unwrap();
        let scan = Scan::new(graph, AfgModularity { gamma: unit }).range(0.0, 3.0 * unit);
        scan.run()
            .unwrap()
            .steps
            .iter()
            .map(|step| (1e6 * step.to / unit).round())
            .collect::<Vec<_>>()
    };
    assert!([1e-200, 1e200].into_iter().all(|unit| breaks(unit) == breaks(1.0)));
}

#[test]
fn a_ring_of_cliques_breaks_where_arithmetic_says() {
    // Two of 24 cliques, each of volume 22, gain 1 − γ·22²/vol by joining.
    let profile = scan(&ring_of_cliques(24, 5), 0.0, 8.0);
    assert_eq!(profile.steps[0].partition.community_count(), 1);
    let last = profile.at(8.0).unwrap();
    assert_eq!(last.partition, equal_groups(24, 5));
    assert!((last.from - 24.0 / 22.0).abs() < 1e-12);
    assert_eq!(profile.at(1.0).unwrap().partition.sizes(), [10; 12]);
}

#[test]
fn a_large_scan_rivals_the_optimiser_and_ignores_the_threads() {
    let graph = nested(&[25, 100, 1500], &[5.0, 2.0, 1.0], 1);
    let run = |threads| Scan::new(&graph, NgModularity).seed(3).threads(threads).run().unwrap();
    let profile = run(1);
    assert_eq!(profile, run(3));
    assert_eq!((profile.steps[0].from, profile.seed, profile.stop), (0.25, 3, Stop::Finished));
    assert!(agreement(&profile.at(0.7).unwrap().partition, &equal_groups(15, 100)) > 0.95);
    for gamma in [0.3, 0.7, 1.3, 2.9, 3.6, 7.0] {
        let variant = || Box::new(RbModularity { gamma });
        let own = score(&graph, variant(), &profile.at(gamma).unwrap().partition);
        assert!(
            own > highest(&graph, variant(), profile.steps.iter().map(|it| &it.partition)) - 1e-12
        );
        assert!(
            own > Optimizer::new(&graph, variant()).run().unwrap().best.modularity - 1e-3,
            "{gamma}"
        );
    }
}

#[test]
fn a_cancelled_scan_covers_the_range_and_bad_ranges_are_refused() {
    let graph = generate::karate_club();
    let cut = Scan::new(&graph, Attributed)
        .range(1.0, 2.0)
        .progress(|_| ControlFlow::Break(()))
        .run()
        .unwrap();
    assert!(cut.stop == Stop::Cancelled && cut.at(1.0).is_some() && cut.at(2.0).is_some());
    for (from, to) in
        [(2.0, 1.0), (1.0, 1.0), (-1.0, 1.0), (f64::NAN, 1.0), (1.0, f64::INFINITY), (1.0, 1e300)]
    {
        let outcome = Scan::new(&graph, NgModularity).range(from, to).run();
        assert!(matches!(outcome, Err(Error::InvalidParameter { .. })), "{from} to {to}");
    }
    let afg = |from| Scan::new(&graph, AfgModularity { gamma: 0.0 }).range(from, 1.0).run();
    assert!(afg(-1.0).is_ok() && afg(-1.1).is_err());
}

#[test]
fn a_variant_whose_break_points_would_be_wrong_is_refused() {
    struct Exponential(f64);
    impl GeneralizedModularity for Exponential {
        fn ingredients(&self, graph: &Graph) -> Result<Ingredients> {
            RbModularity { gamma: (self.0 / 10.0).exp() }.ingredients(graph)
        }

        fn with_gamma(&self, gamma: f64) -> Option<crate::Recipe> {
            Some(Box::new(Self(gamma)))
        }
    }
    let outcome = Scan::new(generate::karate_club(), Exponential(1.0)).run();
    assert!(matches!(outcome, Err(Error::Undefined { .. })));
}
