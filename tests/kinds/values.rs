//! Small networks whose values are known by enumeration, and what each variant refuses.

use approx::assert_abs_diff_eq;
use thermodularity::ensemble::exact_averages;
use thermodularity::*;

/// Parses edges such as `"ab bc:-4"`.
fn edges(text: &str) -> impl Iterator<Item = (&str, &str, f64)> {
    let weight = |edge: &str| edge.get(3..).map_or(1.0, |weight| weight.parse().unwrap());
    text.split_whitespace().map(move |edge| (&edge[..1], &edge[1..2], weight(edge)))
}

fn graph(text: &str) -> Graph {
    Graph::from_named_signed_edges(edges(text)).unwrap()
}

fn layers() -> Graph {
    let layers = [("1", graph("ab:2 bc cd:2")), ("2", graph("ab bc:2 ac:2 cd dd"))];
    Graph::from_layers(layers, Coupling::Ordered).unwrap()
}

#[test]
fn each_kind_has_its_exact_values() {
    let gamma = 1.0;
    let arcs = Graph::from_named_arcs(edges("ab:3 ba bc ca cd:2 de ef:2 fd ff")).unwrap();
    let sides = graph("aw:2 ax bw bx by cy cz:3").with_implied_sides().unwrap();
    let signs = graph("ab:2 ac bc de:2 ef cd ad:-1 be:-2 df:-1 cf:-1");
    let [loose, tight] = [0.1, 1.0].map(|omega| MultilayerModularity { gamma, omega });
    let cases: [(Graph, &dyn GeneralizedModularity, f64, [f64; 4]); 5] = [
        (
            arcs,
            &DirectedModularity { gamma },
            60.0 / 169.0,
            [0.305517, 1.907354, 2.481868, 1.980033],
        ),
        (sides, &BipartiteModularity { gamma }, 0.4, [0.306082, 3.049234, 4.009230, 1.435527]),
        (
            signs,
            &SignedModularity { gamma },
            363.0 / 1040.0,
            [0.269639, 2.683507, 2.774980, 3.692686],
        ),
        (layers(), &loose, 221.0 / 868.0, [0.110563, 4.754885, 5.755561, 1.892894]),
        (layers(), &tight, 41.0 / 112.0, [0.187019, 5.377766, 5.697973, 2.552504]),
    ];
    for (graph, variant, optimum, expected) in cases {
        let best = Optimizer::new(&graph, variant).run().unwrap().best;
        assert_abs_diff_eq!(best.modularity, optimum, epsilon = 1e-12);
        let exact = exact_averages(&graph, variant, 0.05).unwrap();
        let leading = Bisection::new(&graph, variant).run().unwrap();
        let found = [exact.modularity, exact.heat_capacity, exact.entropy, leading.eigenvalue];
        assert_abs_diff_eq!(found[..], expected[..], epsilon = 1e-6);

        let sampled = Sampler::new(&graph, variant).temperatures([0.05]).run().unwrap();
        let mean = sampled.temperatures[0].modularity;
        assert!((mean.value - expected[0]).abs() < 4.0 * mean.error && mean.error < 0.002);

        assert!(!leading.theorem_applies);
        let shifted = Bisection::new(&graph, variant).shift(0.1).run();
        assert!(shifted.unwrap_err().to_string().contains("one term"));
    }
}

#[test]
fn a_graph_that_does_not_fit_is_refused_with_the_cause() {
    let (gamma, signs) = (1.0, graph("ab bc:-2"));
    let triangle = graph("ab bc ca").with_sides([false, true, true]).unwrap();
    let crossing = layers().with_edges([(0, 1, 1.0), (0, 5, 1.0)]).unwrap();
    let cases: [(Graph, &dyn GeneralizedModularity, &[&str]); 7] = [
        (signs, &NgModularity, &["b – c", "signed"]),
        (triangle, &BipartiteModularity { gamma }, &["b – c", "one side"]),
        (crossing, &MultilayerModularity { gamma, omega: 1.0 }, &["a@1", "b@2", "two layers"]),
        (layers(), &MultilayerModularity { gamma, omega: -1.0 }, &["ω"]),
        (graph("ab"), &DirectedModularity { gamma }, &["no directions"]),
        (graph("ab"), &BipartiteModularity { gamma }, &["no sides"]),
        (graph("ab"), &MultilayerModularity { gamma, omega: 1.0 }, &["no layers"]),
    ];
    for (graph, variant, words) in cases {
        let message = ModularityMatrix::new(&graph, variant).unwrap_err().to_string();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

/// The leaves have no link among them, where chance would have given them negative ones.
#[test]
fn enemies_of_one_enemy_join_without_a_link() {
    let leaves = (1..40).map(|leaf| (0, leaf, -1.0));
    let star = Graph::from_signed_edges(leaves).unwrap();
    let best = Optimizer::new(&star, SignedModularity { gamma: 1.0 }).run().unwrap().best;
    assert_eq!(best.partition.sizes(), [1, 39]);
    assert_abs_diff_eq!(best.modularity, 0.5, epsilon = 1e-12);
}
