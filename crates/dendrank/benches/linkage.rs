//! Times linkage from Rust beside kodama, on one thread and more.
//!
//! `cargo bench --bench linkage -- SIZES SHAPES METHODS` takes lists such as `500,5000`. The shapes are
//! those of the manual. A method that kodama lacks is timed against its `average`.

use std::time::Instant;

use dendrank::{Context, Dissimilarities, MatrixOptions, Metric, Result, Table, pair_count};

/// Quick calls are repeated for this many seconds.
const SECONDS: f64 = 0.3;

fn matrix(shape: &str, n: usize) -> Result<Vec<f64>> {
    fastrand::seed(1);
    let uniform = |count| Vec::from_iter(std::iter::repeat_with(fastrand::f64).take(count));
    let angle = |turns: f64| std::f64::consts::TAU * turns;
    let normal = |u: f64| (-2.0 * (1.0 - u).ln()).sqrt() * angle(fastrand::f64()).cos();
    let noise = |count| uniform(count).into_iter().map(normal);
    let points: Vec<f64> = match shape {
        "plane" => uniform(2 * n),
        "gauss64" => noise(64 * n).collect(),
        "skewed" => uniform(3 * n).into_iter().map(|u| angle(u).tan().powi(3)).collect(),
        "blobs" => {
            let centres = Vec::from_iter(noise(30 * 10));
            let chosen = (0..n).flat_map(|_| &centres[10 * fastrand::usize(..30)..][..10]);
            chosen.zip(noise(10 * n)).map(|(centre, offset)| 3.0 * centre + offset).collect()
        }
        "random" => return Ok(uniform(pair_count(n))),
        "ratings" => {
            let rate = |distance: f64| (distance / 3.0).round().clamp(1.0, 7.0);
            return Ok(matrix("blobs", n)?.into_iter().map(rate).collect());
        }
        "chained" => return Ok((0..n).flat_map(|i| i + 1..n).map(|j| j as f64).collect()),
        _ => panic!("there is no shape called {shape}"),
    };
    let (table, context) = (Table::new(&points[..], n, points.len() / n)?, Context::default());
    Dissimilarities::of_table(&table, Metric::Euclidean, &context)?.to_condensed(&context)
}

/// The first call's result, and the median seconds of at least three more.
fn time<T>(mut call: impl FnMut() -> T) -> (T, f64) {
    let (result, mut times, mut total) = (call(), Vec::new(), 0.0);
    while times.len() < 3 || total < SECONDS {
        let start = Instant::now();
        std::hint::black_box(call());
        times.push(start.elapsed().as_secs_f64());
        total += times[times.len() - 1];
    }
    times.sort_by(f64::total_cmp);
    (result, times[times.len() / 2])
}

fn contest(values: &[f64], n: usize, name: &str, is_tied: bool) -> Result<String> {
    let (method, shared) = (name.parse::<dendrank::Method>()?, name.parse().ok());
    // kodama overwrites its input, so its caller pays for a copy.
    let theirs = shared.unwrap_or(kodama::Method::Average);
    let (expected, peer) = time(|| kodama::linkage(&mut values.to_vec(), n, theirs));
    let cores = Context::default().threads();
    let mut row = format!("{:.3} ms", 1e3 * peer);
    for threads in (0..=cores.ilog2()).map(|power| 1 << power) {
        let context = Context::default().with_threads(Some(threads));
        let (tree, ours) = time(|| {
            let matrix = Dissimilarities::condensed(values, MatrixOptions::default())?;
            dendrank::cluster(&matrix, method, &context)
        });
        let ratio = tree?.merges().iter().map(|merge| merge.height).sum::<f64>()
            / expected.steps().iter().map(|step| step.dissimilarity).sum::<f64>();
        assert!(shared.is_none() || is_tied || (ratio - 1.0).abs() < 1e-9, "the heights differ");
        row += &format!(" | {threads}: {:.3} ms, {:.1}×", 1e3 * ours, peer / ours);
    }
    Ok(row)
}

fn main() -> Result<()> {
    let given = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    let list = |place: usize, usual| given.get(place).map_or(usual, String::as_str).split(',');
    println!("| Case | kodama | Threads: dendrank, ratio |");
    for n in list(0, "100,2000,20000").map(|size| size.parse().expect("a size is a number")) {
        for shape in list(1, "blobs") {
            let values = matrix(shape, n)?;
            for method in list(2, "minimedian,average,ward,complete,single,centroid") {
                let row = contest(&values, n, method, shape == "ratings")?;
                println!("| {shape} {n} {method} | {row} |");
            }
        }
    }
    Ok(())
}
