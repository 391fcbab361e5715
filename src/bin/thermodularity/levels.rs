//! The levels as text: a table, and a tree.

use thermodularity::Partition;
use thermodularity::borders::Level;
use thermodularity::optimize::GammaRange;

use crate::output::{self, remainder, rounded};

const LISTED_BRANCHES: usize = 24;
const LISTED_LEAVES: usize = 8;

/// It is empty if there are no levels. `distinct` is the one that is described elsewhere.
pub fn text(levels: &[Level], distinct: &Partition) -> String {
    let range = |it: GammaRange| format!("{} to {}", rounded(it.from, 3), rounded(it.to, 3));
    let row = |(number, level): (usize, &Level)| {
        let partition = &level.communities.partition;
        let remark = if partition == distinct { "the distinct communities" } else { "" };
        let last = [level.gamma.map_or("none".into(), range), remark.into()];
        [number.to_string()].into_iter().chain(output::outline(partition)).chain(last).collect()
    };
    match levels {
        [] => String::new(),
        [only] => match only.gamma {
            Some(gamma) => format!(
                "There is one level of communities. Modularity favours it at resolutions γ from {}.\n",
                range(gamma)
            ),
            None => "There is one level of communities. No single resolution γ of modularity favours it.\n".into(),
        },
        _ => {
            let headings = ["level", "communities", "largest", "lone nodes", "favoured by γ", ""];
            format!(
                "Communities are distinct at {} levels:\n\n{}\nγ is the resolution of modularity. \
                 Each community, with its size, holds those of the next level:\n\n{}",
                levels.len(),
                output::table(&headings, (1..).zip(levels).map(row)),
                tree(levels),
            )
        }
    }
}

/// A line for each community above the last level, whose communities are listed in a row.
fn tree(levels: &[Level]) -> String {
    let sizes: Vec<Vec<usize>> = levels.iter().map(|it| it.communities.partition.sizes()).collect();
    let mut children = vec![Vec::new(); levels.len()];
    for (depth, level) in levels.iter().enumerate() {
        children[depth].resize(if depth == 0 { 1 } else { sizes[depth - 1].len() }, Vec::new());
        let mut labels: Vec<usize> = (0..level.parents.len()).collect();
        labels.sort_by_key(|&label| std::cmp::Reverse(sizes[depth][label]));
        labels.into_iter().for_each(|label| children[depth][level.parents[label]].push(label));
    }
    let mut lines = Vec::new();
    Tree { sizes, children }.draw(0, 0, "", &mut lines);
    let rest = remainder(lines.len(), LISTED_BRANCHES, "--json has them all");
    lines.into_iter().take(LISTED_BRANCHES).chain([rest]).collect()
}

/// By level: the size of each community, and the children of each one of the level above.
struct Tree {
    sizes: Vec<Vec<usize>>,
    children: Vec<Vec<Vec<usize>>>,
}

impl Tree {
    fn draw(&self, depth: usize, parent: usize, indent: &str, lines: &mut Vec<String>) {
        let name = |depth: usize, label: usize| format!("{label} ({})", self.sizes[depth][label]);
        let labels = &self.children[depth][parent];
        for (place, &label) in (1..).zip(labels) {
            let (twig, stem) =
                if place == labels.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            let line = format!("{indent}{twig}{}", name(depth, label));
            if depth + 2 < self.sizes.len() {
                lines.push(line + "\n");
                self.draw(depth + 1, label, &format!("{indent}{stem}"), lines);
                continue;
            }
            let leaves = &self.children[depth + 1][label];
            let mut names: Vec<String> =
                leaves.iter().take(LISTED_LEAVES).map(|&leaf| name(depth + 1, leaf)).collect();
            names.extend((leaves.len() > LISTED_LEAVES).then(|| "…".into()));
            lines.push(format!("{line} ── {}\n", names.join(", ")));
        }
    }
}
