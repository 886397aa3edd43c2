//! Which objects lie on one spot, and so share a marker.

use dendrank::{Context, Cut, Dissimilarities, Method, Metric, Result, Table};
use rustc_hash::FxHashMap;

use super::markers::{MOST_LISTED, Marker};
use crate::geometry::Point;

/// Points this close cannot be told apart in print.
const SAME_SPOT: f64 = 1.0;

pub enum Spots {
    /// Each object's group by complete linkage, and each group's marker. A larger figure can only
    /// split these groups, so a name that was listed is never swallowed by a count.
    Nested(Vec<usize>, FxHashMap<usize, usize>),
    /// For too many objects to list: the marker in each cell of a grid.
    Grid(FxHashMap<[i32; 2], usize>),
}

impl Spots {
    pub fn new(points: &[Point], context: &Context) -> Result<Self> {
        if points.len() > MOST_LISTED {
            return Ok(Self::Grid(FxHashMap::default()));
        }
        let values: Vec<f64> = points.iter().flat_map(|at| [at.x, at.y]).collect();
        let table = Table::new(values, points.len(), 2)?;
        let gaps = Dissimilarities::of_table(&table, Metric::Euclidean, context)?;
        let groups =
            dendrank::cluster(&gaps, Method::Complete, context)?.cut(Cut::Height(SAME_SPOT))?;
        Ok(Self::Nested(groups.membership, FxHashMap::default()))
    }

    /// The index of an object's marker, which is the next one if it needs a new one.
    pub fn index(&mut self, object: usize, at: Point, markers: &[Marker]) -> usize {
        let cells = match self {
            Self::Nested(groups, found) => {
                return *found.entry(groups[object]).or_insert(markers.len());
            }
            Self::Grid(cells) => cells,
        };
        // A cell's diagonal is the distance, so no cell has two markers.
        let side = SAME_SPOT / std::f64::consts::SQRT_2;
        let [x, y] = [at.x, at.y].map(|value| (value / side).floor() as i32);
        let near = [0, -1, 1].into_iter().flat_map(|dx| [0, -1, 1].map(|dy| [x + dx, y + dy]));
        let found = near
            .filter_map(|cell| cells.get(&cell).copied())
            .find(|&index| (markers[index].at - at).length() <= SAME_SPOT);
        found.unwrap_or_else(|| {
            cells.insert([x, y], markers.len());
            markers.len()
        })
    }
}
