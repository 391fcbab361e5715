//! Graphs with two kinds of node.

use super::Graph;
use crate::error::{Result, check_length};

impl Graph {
    /// The same graph with two sides, given whether each node is on the second. Null networks then
    /// keep the sides, under any variant.
    ///
    /// # Errors
    /// If there is not one entry for each node.
    pub fn with_sides(self, sides: impl IntoIterator<Item = bool>) -> Result<Self> {
        let sides: Vec<bool> = sides.into_iter().collect();
        check_length("the list of sides", self.node_count(), sides.len())?;
        Ok(Self { sides: Some(sides.into()), ..self })
    }

    /// The same graph with the two sides that its edges imply. The lowest node of each component
    /// is put on the first, which is a guess if there are several components.
    ///
    /// ```
    /// use thermodularity::Graph;
    ///
    /// let path = Graph::from_edges([(0, 1), (1, 2)])?.with_implied_sides()?;
    /// assert_eq!(path.sides(), Some(&[false, true, false][..]));
    /// assert!(Graph::from_edges([(0, 1), (1, 2), (2, 0)])?.with_implied_sides().is_err());
    /// # Ok::<(), thermodularity::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no such sides. The error names an edge that closes a cycle of odd length.
    pub fn with_implied_sides(self) -> Result<Self> {
        let (mut sides, mut stack) = (vec![None; self.node_count()], Vec::new());
        for start in 0..sides.len() {
            stack.extend(sides[start].is_none().then_some((start, false)));
            while let Some((node, side)) = stack.pop() {
                sides[node] = Some(side);
                for (neighbour, _) in self.links.row(node) {
                    if sides[neighbour].is_none() {
                        sides[neighbour] = Some(!side);
                        stack.push((neighbour, !side));
                    }
                }
            }
        }
        let reason = "closes a cycle of odd length, so the graph does not have two sides";
        self.refuse_edges(|i, j, _| sides[i] == sides[j], reason)?;
        self.with_sides(sides.into_iter().flatten())
    }

    /// Whether each node is on the second side, if the graph has sides.
    pub fn sides(&self) -> Option<&[bool]> {
        self.sides.as_deref()
    }
}
