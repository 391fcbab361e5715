//! `thermodularity generate`

use std::io::{ErrorKind, IsTerminal};

use clap::{Args, Subcommand};
use thermodularity::{Graph, generate, io};

use crate::input::Input;
use crate::{Result, output};

#[derive(Args)]
#[command(subcommand_value_name = "KIND", subcommand_help_heading = "Kinds")]
#[command(disable_help_subcommand = true)]
pub struct Generate {
    #[command(subcommand)]
    kind: Kind,

    /// The seed of the random numbers
    #[arg(long, value_name = "K", default_value_t = 0, global = true)]
    seed: u64,
}

/// The defaults are the networks of Massen & Doye.
#[derive(Subcommand)]
enum Kind {
    /// Zachary's karate club
    Karate,
    /// Equal groups, numbered one after another, with a share of the edges inside them
    Planted {
        #[command(flatten)]
        groups: Groups,
        /// The number of nodes in a group
        #[arg(long, value_name = "N", default_value_t = 32)]
        size: usize,
        /// The number of edges [default: 8 for each node]
        #[arg(long, value_name = "M")]
        edges: Option<usize>,
    },
    /// The Apollonian network's degrees, with groups planted at random
    ScaleFree {
        #[command(flatten)]
        groups: Groups,
        #[command(flatten)]
        depth: Depth,
    },
    /// The periodic lattice of degree 6
    Lattice(Square),
    /// The periodic square lattice, of degree 4
    Torus(Square),
    /// A square grid with open borders
    Grid(Square),
    /// The contacts between the disks of an Apollonian packing
    Apollonian(Depth),
    /// A uniformly random graph
    #[command(alias = "erdos-renyi")]
    Random {
        #[command(flatten)]
        count: Count,
        /// The number of edges [default: 8 for each node]
        #[arg(long, value_name = "M")]
        edges: Option<usize>,
    },
    /// A file's graph with its edges swapped at random, keeping each node's number of neighbours
    Rewire {
        #[command(flatten)]
        input: Input,
        /// What the graph keeps of its file, and the swaps with it
        #[arg(long, value_name = "KIND", default_value = "plain")]
        variant: io::Kind,
    },
    /// Separate cliques
    Cliques {
        /// The number of nodes in each
        #[arg(long, value_name = "N,N,…", value_delimiter = ',', default_value = "32,32,32,32")]
        sizes: Vec<usize>,
    },
    /// Nodes in a circle
    Ring(Count),
    /// Nodes in a line
    Path(Count),
}

#[derive(Args)]
struct Groups {
    /// The number of groups
    #[arg(long, value_name = "N", default_value_t = 4)]
    groups: usize,

    /// The share of the edges that lie inside groups
    #[arg(long, value_name = "X", default_value_t = 0.75, allow_negative_numbers = true)]
    p_in: f64,
}

#[derive(Args)]
struct Depth {
    /// How many times every face gets a new node; 5 gives 124 nodes
    #[arg(long, value_name = "N", default_value_t = 5)]
    generations: u32,
}

#[derive(Args)]
struct Square {
    /// The number of nodes along a side
    #[arg(long, value_name = "N", default_value_t = 15)]
    side: usize,
}

#[derive(Args)]
struct Count {
    /// The number of nodes
    #[arg(long, value_name = "N", default_value_t = 128)]
    nodes: usize,
}

impl Generate {
    pub fn run(&self) -> Result<()> {
        let graph = self.graph()?;
        let isolated = graph.degrees().iter().filter(|&&degree| degree == 0.0).count();
        if isolated > 0 {
            output::note(format_args!("note: nodes without edges are left out: {isolated}"));
        }
        // A file or a pipe gets the names as they are.
        if std::io::stdout().is_terminal() {
            let mut list = Vec::new();
            io::write_edge_list(&graph, &mut list)?;
            return output::print(format_args!("{}", String::from_utf8_lossy(&list).trim_end()));
        }
        match io::write_edge_list(&graph, std::io::stdout().lock()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    }

    fn graph(&self) -> Result<Graph> {
        let usual_edges = |nodes: usize| nodes.saturating_mul(8);
        Ok(match self.kind {
            Kind::Karate => generate::karate_club(),
            Kind::Planted { groups: Groups { groups, p_in }, size, edges } => {
                let edges = edges.unwrap_or(usual_edges(groups.saturating_mul(size)));
                generate::planted(groups, size, edges, p_in, self.seed)?.graph
            }
            Kind::ScaleFree { groups: Groups { groups, p_in }, depth: Depth { generations } } => {
                let planted = generate::scale_free(generations, groups, p_in, self.seed)?;
                output::note(format_args!("note: reached P_in = {:.4}", planted.p_in()));
                planted.graph
            }
            Kind::Lattice(Square { side }) => generate::lattice(side)?,
            Kind::Torus(Square { side }) => generate::torus(side)?,
            Kind::Grid(Square { side }) => generate::grid(side, side)?,
            Kind::Apollonian(Depth { generations }) => generate::apollonian(generations)?,
            Kind::Random { count: Count { nodes }, edges } => {
                generate::erdos_renyi(nodes, edges.unwrap_or(usual_edges(nodes)), self.seed)?
            }
            Kind::Rewire { ref input, variant } => {
                generate::rewire(&input.load(variant)?.graph, self.seed)?
            }
            Kind::Cliques { ref sizes } => generate::cliques(sizes)?.graph,
            Kind::Ring(Count { nodes }) => generate::ring(nodes)?,
            Kind::Path(Count { nodes }) => generate::path(nodes)?,
        })
    }
}
