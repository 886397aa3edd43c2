//! What is written reads back, for random values and awkward labels.

use dendrank::{
    Context, Dissimilarities, MatrixOptions, Method, Objects, Scale, cluster, pair_count,
};
use dendrank_io::{Format, Input, MatrixReport, ReadOptions, Report};
use fastrand::Rng;

use crate::{matrix_file, read_bytes};

const PARTS: [&str; 26] = [
    "a", "B", "é", "語", "7", "0", "1.5", "NA", "nan", "-", ".", "=", "@", "+", "'", "\"", ",",
    ";", "\t", " ", "\n", "#", "|", "(", "_", "Total",
];

fn labels(rng: &mut Rng, n: usize) -> Vec<String> {
    let mut labels = Vec::new();
    while labels.len() < n {
        let label: String = (0..rng.usize(1..5)).map(|_| PARTS[rng.usize(..PARTS.len())]).collect();
        // Readers of delimited text drop the white space around a cell.
        if label.trim() == label && !labels.contains(&label) {
            labels.push(label);
        }
    }
    labels
}

fn values(rng: &mut Rng, n: usize) -> Vec<f64> {
    let kind = rng.u8(..4);
    let value = |_| match kind {
        0 => rng.f64(),
        1 => f64::from(rng.u8(..3)),
        2 => f64::from(rng.u16(1000..)) / 1000.0,
        _ => f64::from_bits(rng.u64(..f64::MAX.to_bits())),
    };
    (0..pair_count(n)).map(value).collect()
}

fn written(report: Report<'_>, format: Format) -> dendrank::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    report.write(format, &[], &mut bytes)?.unwrap();
    Ok(bytes)
}

#[test]
fn matrices_come_back_exactly() {
    let context = Context::default();
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let n = if seed % 1000 == 0 { 300 } else { rng.usize(1..9) };
        let (objects, condensed) = (&Objects::labelled(labels(rng, n)).unwrap(), &values(rng, n));
        let report = Report::Matrix(MatrixReport {
            objects,
            condensed,
            scale: Scale::Dissimilarity,
            threads: 3,
        });
        let underscored: Vec<String> =
            (0..n).map(|i| objects.label(i).replace(char::is_whitespace, "_")).collect();
        for (format, labels) in [
            (Format::Csv, objects.labels()),
            (Format::Tsv, objects.labels()),
            (Format::Phylip, Some(&underscored)),
            (Format::Npy, None),
            (Format::Json, objects.labels()),
        ] {
            let Ok(bytes) = written(report, format) else {
                assert!(
                    format == Format::Phylip && Objects::labelled(underscored.clone()).is_err()
                );
                continue;
            };
            let shown = format!(
                "seed {seed}: {:?}",
                String::from_utf8_lossy(&bytes[..bytes.len().min(400)])
            );
            let file = matrix_file(&bytes, &ReadOptions::default()).expect(&shown);
            let matrix = file.view(Scale::Dissimilarity, None, &context).expect(&shown);
            assert_eq!(matrix.objects().labels(), labels, "{shown}");
            assert!(matrix.to_condensed(&context).expect(&shown) == *condensed, "{shown}");
        }
    }
}

#[test]
fn dendrograms_come_back_from_json_and_newick() {
    let context = Context::default();
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let n = rng.usize(2..12);
        let values: Vec<f64> = (0..pair_count(n)).map(|_| f64::from(rng.u8(..)) / 4.0).collect();
        let options = MatrixOptions { labels: Some(labels(rng, n)), ..MatrixOptions::default() };
        let tree = cluster(
            &Dissimilarities::condensed(&values[..], options).unwrap(),
            Method::Minimedian,
            &context,
        )
        .unwrap();
        let read = |format| {
            read_bytes(
                &written(Report::Dendrogram(&tree, Default::default()), format).unwrap(),
                &ReadOptions::default(),
            )
        };
        assert!(
            matches!(read(Format::Json), Ok(Input::Dendrogram(copy)) if copy == tree),
            "seed {seed}"
        );
        let Ok(Input::Tree(copy)) = read(Format::Newick) else { panic!("seed {seed}") };
        let in_order: Vec<_> =
            tree.leaf_order().into_iter().map(|object| tree.objects().label(object)).collect();
        assert_eq!(copy.objects().labels().unwrap(), in_order, "seed {seed}");
        assert_eq!(dendrank_io::to_newick(&copy), dendrank_io::to_newick(&tree.to_tree().unwrap()));
    }
}
