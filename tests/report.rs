//! Plots and the page show what was measured, for any network, and keep users' text as text.
#![cfg(feature = "report")]

use std::ops::ControlFlow::{Break, Continue};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use base64::prelude::{BASE64_STANDARD, Engine};
use thermodularity::analysis::{Analysis, Analyzer};
use thermodularity::optimize::Scan;
use thermodularity::report::{self, Chart, Figures, Quantity, Report, Svg};
use thermodularity::{
    Coupling, Error, Graph, MultilayerModularity, NgModularity, Partition, RbModularity,
    RnModularity, Sampler, SignedModularity, generate,
};

const MARKUP: &str = "\"><script>&\u{1}";
const DATA: &str = "<div id=\"data\" hidden>";
const ESCAPED: &str = "&quot;&gt;&lt;script&gt;&amp;\u{fffd}";

/// Two cliques of five, whose members alternate. The first has an awkward name.
static CLIQUES: LazyLock<Analysis> = LazyLock::new(|| {
    let pairs = (0..10).flat_map(|j| (j % 2..j).step_by(2).map(move |i| (i, j)));
    let names = (0..10).map(|node| if node == 0 { MARKUP.into() } else { format!("n{node}") });
    brief(Graph::from_edges(pairs).unwrap().with_names(names).unwrap(), 400).run().unwrap()
});

fn brief(graph: Graph, sweeps: usize) -> Analyzer<'static> {
    Analyzer::from(Sampler::new(graph, NgModularity).sweeps(sweeps)).nulls(19)
}

/// The text between each `start` and the next `end`.
fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split_once(end).unwrap().0).collect()
}

/// The pixels of each embedded image, row by row, as red, green, blue and opacity.
fn images(picture: &str) -> Vec<Vec<Vec<[u8; 4]>>> {
    let decode = |code: &str| {
        let mut decoder =
            png::Decoder::new(std::io::Cursor::new(BASE64_STANDARD.decode(code).unwrap()));
        decoder.set_transformations(png::Transformations::ALPHA);
        let mut reader = decoder.read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        bytes.chunks(frame.line_size).map(|row| row.as_chunks().0.to_vec()).collect()
    };
    between(picture, "base64,", "\"").into_iter().map(decode).collect()
}

/// What the page's script gets.
fn data(page: &str) -> serde_json::Value {
    let packed = BASE64_STANDARD.decode(between(page, DATA, "<")[0]).unwrap();
    serde_json::from_reader(flate2::read::GzDecoder::new(&packed[..])).unwrap()
}

fn figure(analysis: &Analysis, name: &str) -> String {
    Report::new(analysis).figures().unwrap().get(name).unwrap().to_string()
}

/// The shape of each node in a drawing of the network.
fn shapes(drawing: &str) -> Vec<&str> {
    between(drawing, "<g data-node=", "</g>")
}

fn attribute<'a>(element: &'a str, name: &str) -> &'a str {
    element.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap()
}

fn points(list: &str) -> Vec<[f64; 2]> {
    let point =
        |text: &str| <[&str; 2]>::from(text.split_once(',').unwrap()).map(|it| it.parse().unwrap());
    list.split_whitespace().map(point).collect()
}

#[track_caller]
fn assert_all_finite(page: &str) {
    let without_images = [between(page, "base64,", "\""), between(page, DATA, "<")]
        .concat()
        .into_iter()
        .fold(page.to_string(), |page, code| page.replace(code, ""));
    let mut words = without_images.split(|c: char| !c.is_ascii_alphabetic());
    assert_eq!(words.find(|word| ["NaN", "inf"].contains(word)), None);
}

#[test]
fn points_stand_where_the_ticks_say() {
    let picture = Chart::new("x", "y").line("", [(0.0, 100.0), (4.0, 300.0), (10.0, 700.0)]).svg();
    let picture = picture.unwrap().to_string();
    let tick = |label: &str, axis: &str| -> f64 {
        let mut texts = between(&picture, "<text", "</text>").into_iter();
        let text = texts.find(|text| text.ends_with(&format!(">{label}"))).unwrap();
        between(text, &format!(" {axis}=\""), "\"")[0].parse().unwrap()
    };
    let line = points(between(&picture, "<polyline points=\"", "\"")[0]);
    assert_eq!(line[1], [tick("4", "x"), tick("300", "y")]);
    assert!(line[0][0] < line[2][0] && line[0][1] > line[2][1]);
}

#[test]
fn charts_take_any_finite_numbers_and_refuse_others() {
    let draw = |points: &[(f64, f64)]| Chart::new("", "").line("", points.iter().copied()).svg();
    let awkward: [&[(f64, f64)]; 4] = [
        &[],
        &[(0.0, 0.0)],
        &[(-1e300, 5e-324), (1e300, 0.0)],
        &[(1.0, 5e-324), (1.0 + 2e-9, 5e-324)],
    ];
    for points in awkward {
        assert_all_finite(&draw(points).unwrap().to_string());
    }
    for bad in [f64::NAN, f64::INFINITY] {
        assert!(matches!(draw(&[(0.0, bad)]), Err(Error::InvalidParameter { .. })));
    }
}

#[test]
fn curves_run_from_cold_to_hot_within_their_bands() {
    let graph = generate::karate_club();
    let sampler = Sampler::new(&graph, NgModularity).sweeps(100).frequencies(false);
    let ensemble = sampler.temperatures([0.007, 0.05, 0.002]).run().unwrap();
    let draw = |quantity| report::curves(quantity, &[("", &graph, &ensemble)]).unwrap().to_string();
    let picture = draw(Quantity::Modularity);
    let [line, band] = ["<polyline points=\"", "<polygon points=\""]
        .map(|tag| points(between(&picture, tag, "\"")[0]));
    assert!(line.is_sorted_by(|a, b| a[0] < b[0] && a[1] <= b[1]), "{line:?}");
    let edges = || band.iter().zip(band.iter().rev()).zip(&line);
    assert!(edges().all(|((upper, lower), point)| (upper[1]..=lower[1]).contains(&point[1])));
    assert!(edges().any(|((upper, lower), _)| upper[1] < lower[1]));
    assert!(draw(Quantity::Lambda2).contains("<polyline points=\"\""));
}

#[test]
fn a_cold_heat_map_has_a_block_for_each_community() {
    let Analysis { graph, ensemble, .. } = &*CLIQUES;
    let draw = |annotations| {
        let picture =
            report::heat_maps(graph, ensemble, &[ensemble.lowest_temperature()], annotations);
        images(&picture.unwrap().to_string())
    };
    let parity: Vec<_> = (0..10).map(|node| Some((node % 2).to_string())).collect();
    let (plain, coloured) = (&draw(None)[0], draw(Some(&parity)));
    let (backdrop, veil) = (&coloured[0], &coloured[1]);
    for (i, j) in (0..10).flat_map(|i| (0..10).map(move |j| (i, j))) {
        let is_together = i / 5 == j / 5;
        assert_eq!(plain[i][j][0] < 128, is_together);
        assert_eq!(veil[i][j][3] < 128, is_together);
        assert_eq!(backdrop[i][j] == backdrop[i][i], is_together);
    }
    assert_ne!(backdrop[0][0], backdrop[9][9]);
}

#[test]
fn what_does_not_fit_the_run_is_refused() {
    let Analysis { graph, ensemble, .. } = &*CLIQUES;
    let other = generate::karate_club();
    for temperatures in [&[][..], &[f64::NAN], &[1.0, -1.0]] {
        let maps = report::heat_maps(graph, ensemble, temperatures, None);
        assert!(matches!(maps, Err(Error::InvalidParameter { .. })));
    }
    assert!(matches!(
        report::distributions(graph, ensemble, &[0.0]),
        Err(Error::InvalidParameter { .. })
    ));
    assert!(matches!(
        report::heat_maps(&other, ensemble, &[1.0], None),
        Err(Error::WrongLength { .. })
    ));
    assert!(matches!(report::html(&CLIQUES, Some(&[None])), Err(Error::WrongLength { .. })));
}

#[test]
fn users_text_stays_text() {
    let Analysis { graph, ensemble, .. } = &*CLIQUES;
    let annotations = vec![Some(MARKUP.to_string()); 10];
    let pictures = [
        Chart::new(MARKUP, MARKUP).svg().unwrap(),
        Svg::grid(0, []).titled(MARKUP),
        report::curves(Quantity::Entropy, &[(MARKUP, graph, ensemble)]).unwrap(),
        report::heat_maps(graph, ensemble, &[1.0], Some(&annotations)).unwrap(),
    ];
    let report = Report::new(&CLIQUES).name(MARKUP).annotations(&annotations);
    let page = report.html().unwrap().replacen("<script type", "", 1);
    let tree = report.figures().unwrap().get("node-tree").unwrap().to_string();
    for text in pictures.iter().map(Svg::to_string).chain([page, tree]) {
        assert!(text.contains(ESCAPED) && !text.contains("<script") && !text.contains('\u{1}'));
    }
}

#[test]
fn the_page_leads_with_the_verdict_and_needs_nothing_else() {
    let page = Report::new(&CLIQUES).name("two cliques").html().unwrap();
    let head = between(&page, "<header", "</header>")[0];
    assert!(
        ["two cliques", "Yes: 2 communities", "random", "0.05"].iter().all(|it| head.contains(it))
    );
    assert_eq!(head.matches("Q = ").count(), 2, "its own, and that of the null networks");
    assert!(head.contains(CLIQUES.verdict.meaning()) && head.contains(&CLIQUES.evidence[0]));
    assert!(CLIQUES.settling.settled && page.contains(">settled</span>"));
    let links = between(&page, "href=\"", "\"");
    assert!(links.iter().all(|link| link.starts_with('#') || link.starts_with("data:")));
    assert!(!page.contains("src=") && !page.contains("url("));
}

#[test]
fn awkward_analyses_have_pages_too() {
    let graph =
        |edges: &[(usize, usize, f64)]| Graph::from_weighted_edges(edges.iter().copied()).unwrap();
    let club = generate::karate_club();
    let analyzers = [
        brief(graph(&[(0, 0, 1.0)]), 50),
        brief(graph(&[(0, 1, 1.0)]), 50),
        brief(graph(&[(0, 1, 1e-200), (1, 2, 3e-200), (7, 7, 1e-200)]), 50),
        brief(generate::cliques(&[6]).unwrap().graph, 50).nulls(1),
        brief(club.clone().with_node_count(40).unwrap(), 1).prune_leaves(true),
        Sampler::new(&club, NgModularity).sweeps(50).temperatures([0.01]).into(),
        Sampler::new(&club, RnModularity { gamma: 5.0 }).sweeps(50).into(),
    ];
    for analyzer in analyzers {
        let analysis = analyzer.run().unwrap();
        let unlabelled = vec![None; analysis.graph.node_count()];
        assert_all_finite(&report::html(&analysis, Some(&unlabelled)).unwrap());
    }
}

#[test]
fn a_cancelled_analysis_says_so() {
    let is_sampled = AtomicBool::new(false);
    let sampler = Sampler::new(generate::karate_club(), NgModularity).sweeps(100);
    let analyzer = Analyzer::from(sampler).nulls(5000).null_model(|graph, seed| {
        is_sampled.store(true, Relaxed);
        generate::rewire(graph, seed)
    });
    let stop = |_| if is_sampled.load(Relaxed) { Break(()) } else { Continue(()) };
    let page = report::html(&analyzer.progress(stop).run().unwrap(), None).unwrap();
    assert!(page.contains(">undecided</span>") && page.contains("cancelled"));
    assert_all_finite(&page);
}

#[test]
fn a_large_network_is_shown_in_part_and_says_so() {
    let graph = generate::cliques(&[3; 1600]).unwrap().graph;
    let graph = graph.with_names((0..4800).map(|node| format!("{node:&>2000}"))).unwrap();
    let page = report::html(&brief(graph.clone(), 16).nulls(1).run().unwrap(), None).unwrap();
    assert!(page.len() < 3_000_000, "{} bytes", page.len());
    let words = page
        .split("</text>")
        .map(|it| it.rsplit('>').next().unwrap())
        .collect::<Vec<_>>()
        .join(" ");
    assert!(words.contains("of 4,800 nodes are shown") && words.contains("1,500 largest of 1,600"));
    assert_eq!(data(&page)["names"], serde_json::Value::from_iter(graph.names()));
}

#[test]
fn only_a_robust_page_presents_communities_as_real() {
    const WARNING: &str = "shown to be real";
    let club = report::html(&brief(generate::karate_club(), 300).run().unwrap(), None).unwrap();
    assert!(club.contains("Is each border real?") && club.contains(">solid</span>"));
    assert!(!club.contains(WARNING));
    for noise in [generate::grid(6, 6).unwrap(), generate::erdos_renyi(40, 60, 1).unwrap()] {
        let analysis = brief(noise, 300).run().unwrap();
        let page = report::html(&analysis, None).unwrap();
        for id in ["answer", "communities", "nodes", "nesting", "melting"] {
            assert!(
                between(&page, &format!("id=\"{id}\""), "<figure")[0].contains(WARNING),
                "{id}"
            );
        }
        assert!(!page.contains("Is each border real?") && !page.contains(">solid</span>"));
        for name in ["network", "tree", "matrix", "cohesion"] {
            assert!(figure(&analysis, name).contains(WARNING), "{name}");
        }
    }
}

#[test]
fn each_community_is_drawn_in_a_colour_and_a_place_of_its_own() {
    let planted = generate::planted(30, 12, 1500, 0.9, 1).unwrap();
    let analysis = brief(planted.graph, 50).run().unwrap();
    assert_eq!(analysis.distinct.partition.community_count(), 30);
    let drawing = figure(&analysis, "network");
    let (shapes, labels) = (shapes(&drawing), analysis.distinct.partition.labels());
    let colours = shapes.iter().map(|shape| attribute(shape, "fill"));
    assert_eq!(Partition::from_labels(colours), analysis.distinct.partition);

    let centre = |shape| ["cx", "cy"].map(|axis| attribute(shape, axis).parse::<f64>().unwrap());
    let centres: Vec<[f64; 2]> = shapes.into_iter().map(centre).collect();
    let is_among_its_own = |&node: &usize| {
        let [x, y] = centres[node];
        let gap = |other: usize| (centres[other][0] - x).hypot(centres[other][1] - y);
        let others = (0..centres.len()).filter(|&other| other != node);
        labels[others.min_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap()] == labels[node]
    };
    assert!((0..360).filter(is_among_its_own).count() > 340);
}

#[test]
fn shared_nodes_are_marked_and_their_tags_agree_with_their_figures() {
    let analysis = brief(generate::karate_club(), 600).run().unwrap();
    let shared: Vec<bool> = analysis.distinct_nodes.iter().map(|node| node.overlapping).collect();
    assert!(shared.contains(&true));
    let drawing = figure(&analysis, "network");
    assert!(shapes(&drawing).iter().map(|shape| shape.contains("<path")).eq(shared));

    let data = data(&report::html(&analysis, None).unwrap());
    for (view, node) in (0..2).flat_map(|view| (0..34).map(move |node| (view, node))) {
        let field = |name: &str| &data["views"][view][name][node];
        let [own, elsewhere] = ["own", "elsewhere"].map(|name| field(name).as_i64().unwrap_or(0));
        assert!(
            field("standing") == "firm" || (field("standing") == "leaning") == (elsewhere > own)
        );
        assert!(field("standing") != "firm" || own >= 80);
        assert!(field("standing") != "loose" || own < 80);
    }
}

#[test]
fn a_fragile_cohesion_is_not_rounded_up_to_a_solid_one() {
    let mut analysis = CLIQUES.clone();
    for (community, cohesion) in analysis.distinct_communities.iter_mut().zip([0.7996, 0.8004]) {
        (community.cohesion, community.solid) = (cohesion, cohesion >= 0.8);
    }
    let page = report::html(&analysis, None).unwrap();
    let rows = between(&page, "<tr data-group", "</tr>");
    assert!(rows[0].contains(">0.79<") && rows[0].contains(">fragile<"));
    assert!(rows[1].contains(">0.80<") && rows[1].contains(">solid<"));
}

#[test]
fn a_community_shows_the_labels_that_tie_and_the_share_without_one() {
    let label = |node| ["a", "c", "a", "c", "b", "c", "b", "d"].get(node).map(ToString::to_string);
    let labels: Vec<Option<String>> = (0..10).map(label).collect();
    let page = report::html(&CLIQUES, Some(&labels)).unwrap();
    let words = |row: &&str| between(&format!("{row}<"), ">", "<").concat();
    let rows: Vec<String> = between(&page, "<tr data-group", "</tr>").iter().map(words).collect();
    assert!(rows[0].ends_with("a and b tie at 40% each; 20% unlabelled"), "{}", rows[0]);
    assert!(rows[1].ends_with("c 60%; 20% unlabelled"), "{}", rows[1]);
}

#[test]
fn the_matrix_keeps_the_hubs_of_a_large_network() {
    let analysis = brief(generate::scale_free(7, 4, 0.8, 1).unwrap().graph, 16).run().unwrap();
    let page = report::html(&analysis, None).unwrap();
    let rows: Vec<usize> = serde_json::from_str(attribute(&page, "data-rows")).unwrap();
    let (mut hubs, degrees) =
        (Vec::from_iter(0..analysis.graph.node_count()), analysis.graph.degrees());
    hubs.sort_by(|&a, &b| degrees[b].total_cmp(&degrees[a]));
    assert!(2 * rows.len() < hubs.len() && hubs[..20].iter().all(|hub| rows.contains(hub)));
}

#[test]
fn figures_stand_alone_under_known_names_and_are_those_of_the_page() {
    let analysis = brief(generate::karate_club(), 300).run().unwrap();
    let (report, graph) = (Report::new(&analysis), &analysis.graph);
    let (figures, page) = (report.figures().unwrap(), report.html().unwrap());
    let mut shown = between(&page, "<figure data-name=\"", "\"");
    let mut names: Vec<&str> = figures.iter().map(|figure| figure.0).collect();
    shown.sort_unstable();
    names.sort_unstable();
    assert_eq!(shown, names);

    let of_run = Figures::of_ensemble(graph, &analysis.ensemble).unwrap();
    assert!(of_run.iter().map(|figure| figure.0).eq(Figures::names_for_ensembles()));
    for (name, picture) in figures.iter().chain(of_run.iter()) {
        let text = picture.to_string();
        assert!(Figures::names_for_analyses().any(|known| known == name), "{name}");
        assert!(Svg::is_own(&text) && text.contains("xmlns=") && !text.contains("data-frame=\"1"));
    }
}

#[test]
fn signs_sides_directions_and_layers_are_drawn() {
    let draw = |sampler: Sampler| {
        figure(&Analyzer::from(sampler.sweeps(20)).nulls(2).run().unwrap(), "network")
    };
    let edges = [(0, 1, 1.0), (1, 2, -1.0), (2, 3, 1.0), (3, 0, -1.0), (0, 2, -1.0)];
    let signed = Graph::from_signed_edges(edges).unwrap();
    let signed = draw(Sampler::new(signed, SignedModularity { gamma: 1.0 }));
    let dashed = between(&signed, "<path", ">").into_iter().find(|it| it.contains("dasharray"));
    assert_eq!(attribute(dashed.unwrap(), "d").matches('M').count(), 3);

    let path = generate::path(5).unwrap();
    let sided = draw(Sampler::new(path.clone().with_implied_sides().unwrap(), NgModularity));
    let squares = shapes(&sided).into_iter().map(|shape| shape.contains("<rect"));
    assert!(squares.eq([false, true, false, true, false]));

    let directed = draw(Sampler::new(Graph::from_arcs(path.edges()).unwrap(), NgModularity));
    assert_eq!(between(&directed, "class=\"links\"", "</g>")[0].matches('z').count(), 4);

    let layers =
        Graph::from_layers([("spring", path.clone()), ("autumn", path)], Coupling::Ordered);
    let layered =
        draw(Sampler::new(layers.unwrap(), MultilayerModularity { gamma: 1.0, omega: 1.0 }));
    let heights: Vec<&str> = shapes(&layered).iter().map(|shape| attribute(shape, "cy")).collect();
    assert!(layered.contains(">spring<") && layered.contains(">autumn<"));
    assert_eq!(heights[..5], heights[5..]);
}

#[test]
fn the_users_labels_stay_text_and_are_judged() {
    let labels = (0..10).map(|node| [MARKUP, "odd", "even", "odd"][node % 4]);
    let analysis = brief(CLIQUES.graph.clone(), 100).labels(labels).run().unwrap();
    let page = report::html(&analysis, None).unwrap();
    let section = between(&page, "id=\"yours\"", "</section>")[0];
    assert!(section.contains("3 groups, of which 1 is distinct") && section.contains("leaves 2"));
    assert!(section.contains(ESCAPED) && page.matches("<script").count() == 1);
    assert!(figure(&analysis, "network-given").contains("no real border"));
}

#[test]
fn a_scan_is_drawn_as_its_steps() {
    let profile = Scan::new(generate::karate_club(), RbModularity { gamma: 1.0 })
        .range(0.3, 1.2)
        .run()
        .unwrap();
    let picture = Figures::of_scan(&profile).unwrap().get("scan").unwrap().to_string();
    let line = points(between(&picture, "<polyline points=\"", "\"")[0]);
    assert!(profile.steps.len() > 2 && line.len() == 2 * profile.steps.len());
    assert!(line.chunks(2).all(|tread| tread[0][1] == tread[1][1]));
    assert!(line.is_sorted_by(|a, b| a[0] <= b[0] && a[1] >= b[1]));
}

#[test]
fn a_page_is_the_same_on_any_number_of_threads() {
    let analysis = brief(generate::planted(6, 20, 500, 0.8, 1).unwrap().graph, 50).run().unwrap();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| report::html(&analysis, None).unwrap())
    });
    assert!(one == three);
}
