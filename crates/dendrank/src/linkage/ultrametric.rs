//! Recognising a matrix that already is a tree.

use crate::tree::CopheneticRows;
use crate::{Context, Dendrogram, Dissimilarities, Error, Method, Result, pair_count, parallel};

const ROWS_PER_TASK: usize = 32;

impl Dendrogram {
    /// The dendrogram whose cophenetic distances are `matrix`, to within `tolerance`
    /// times the largest, and the deviation found. Takes O(n²) time.
    ///
    /// If there is none, the inner error names three objects that break the ultrametric inequality.
    pub(crate) fn from_ultrametric(
        matrix: &Dissimilarities<'_>,
        tolerance: f64,
        context: &Context,
    ) -> Result<Result<(Self, f64)>> {
        matrix.scale().require_distances()?;
        // Single linkage gives the largest ultrametric below a matrix.
        let dendrogram = super::cluster(matrix, Method::Single, context)?;
        let (n, cophenetic) = (matrix.n(), CopheneticRows::new(&dendrogram));
        let worst_in = |(row, by_place): &mut (Vec<f64>, Vec<f64>), rows| {
            let mut worst = (0.0, 0, 0.0);
            matrix.visit_rows(rows, row, |i, row| {
                for (&signed, height) in row.iter().zip(cophenetic.row(i, by_place)) {
                    let excess = matrix.scale().height_of_signed(signed) - height;
                    if excess > worst.0 {
                        worst = (excess, i, height);
                    }
                }
                context.check()
            })?;
            Ok(worst)
        };
        let tasks = parallel::ranges(n, ROWS_PER_TASK);
        let worst = context
            .run(pair_count(n), || parallel::try_map_with(tasks, Default::default, worst_in))?;
        let (excess, object, height) =
            worst.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let top = dendrogram.merges().last().map_or(0.0, |merge| merge.height);
        if excess > tolerance * top {
            return Ok(Err(violation(matrix, object, height, height + excess / 2.0)));
        }
        let deviation = if excess > 0.0 { excess / top } else { 0.0 };
        Ok(Ok((dendrogram, deviation)))
    }
}

/// Steps of at most `step` lead from `start` to beyond `reach` of it. The one that crosses gives a violating triple.
fn violation(matrix: &Dissimilarities<'_>, start: usize, step: f64, reach: f64) -> Error {
    let (near, far): (Vec<usize>, Vec<usize>) =
        (0..matrix.n()).partition(|&other| matrix.distance(start, other) <= reach);
    let mut crossings = near.iter().flat_map(|&via| far.iter().map(move |&end| (via, end)));
    let triple =
        crossings.find(|&(via, end)| matrix.distance(via, end) <= step).map(|(via, end)| {
            let [a, b, c] = [start, via, end].map(|object| matrix.objects().name(object));
            let [ac, ab, bc] =
                [(start, end), (start, via), (via, end)].map(|(x, y)| matrix.distance(x, y));
            format!(": {a} and {c} are {ac} apart, though only {ab} and {bc} from {b}")
        });
    Error::data(
        format!("the matrix is not ultrametric{}", triple.unwrap_or_default()),
        "Cluster it first, as with `--method minimedian`, or get the matrix's own eigenvalues from pcoa with `--axes all`.",
    )
}
