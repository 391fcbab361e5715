//! Plots and the page show what was measured, for any network, and keep users' text as text.
#![cfg(feature = "report")]

use std::ops::ControlFlow::{Break, Continue};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use base64::prelude::{BASE64_STANDARD, Engine};
use thermodularity::analysis::{Analysis, Analyzer};
use thermodularity::report::{self, Chart, Quantity, Svg};
use thermodularity::{Error, Graph, NgModularity, RnModularity, Sampler, generate};

const MARKUP: &str = "\"><script>&\u{1}";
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

fn points(list: &str) -> Vec<[f64; 2]> {
    let point =
        |text: &str| <[&str; 2]>::from(text.split_once(',').unwrap()).map(|it| it.parse().unwrap());
    list.split_whitespace().map(point).collect()
}

#[track_caller]
fn assert_all_finite(page: &str) {
    let without_images = between(page, "base64,", "\"")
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
    let page = report::html(&CLIQUES, Some(&annotations)).unwrap().replacen("<script>", "", 1);
    for text in pictures.iter().map(Svg::to_string).chain([page]) {
        assert!(text.contains(ESCAPED) && !text.contains("<script") && !text.contains('\u{1}'));
    }
}

#[test]
fn the_page_leads_with_the_verdict_and_needs_nothing_else() {
    let page = report::html(&CLIQUES, None).unwrap();
    let head = between(&page, "<body>", "<section")[0];
    assert!(head.contains(CLIQUES.verdict.meaning()) && head.contains(&CLIQUES.evidence[0]));
    assert!(CLIQUES.settling.settled && page.contains(">settled</span>"));
    let links = between(&page, "href=\"", "\"");
    assert!(links.iter().all(|link| link.starts_with('#') || link.starts_with("data:")));
    assert!(!page.contains("src=") && !page.contains("url("));
    let rows =
        between(&page, "<tbody>", "</tbody>").into_iter().map(|body| body.matches("<tr>").count());
    assert!(rows.eq([2, 10, CLIQUES.ensemble.temperatures.len()]));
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
    assert!(page.contains("<h1>undecided</h1>") && page.contains("cancelled"));
    assert_all_finite(&page);
}

#[test]
fn a_large_network_is_shown_in_part_and_says_so() {
    let graph = generate::cliques(&[4; 1000]).unwrap().graph;
    let graph = graph.with_names((0..4000).map(|node| format!("{node:&<2000}"))).unwrap();
    let page = report::html(&brief(graph, 16).nulls(1).run().unwrap(), None).unwrap();
    assert!(page.len() < 10_000_000, "{} bytes", page.len());
    assert_eq!(images(&page)[0].len(), 600);
    assert!(page.contains("600 of the 4,000 nodes") && page.contains("Only 3,000 of 4,000"));
}

#[test]
fn only_a_robust_page_presents_communities_as_real() {
    let page = |graph: Graph| report::html(&brief(graph, 300).run().unwrap(), None).unwrap();
    let club = page(generate::karate_club());
    assert!(club.contains("Their borders") && club.contains(">solid</span>"));
    assert!(!club.contains("not shown to be real"));
    for noise in [generate::grid(6, 6).unwrap(), generate::erdos_renyi(40, 60, 1).unwrap()] {
        let page = page(noise);
        assert!(page.contains("not shown to be real") && page.contains("none found"));
        assert!(!page.contains("Their borders") && !page.contains(">solid</span>"));
    }
}
