//! The paper's two algorithms, written as plainly as possible, and the tie rule written afresh.

use crate::{Dissimilarities, Merge, Method};

/// J, for clusters with `pairs` entries between them.
pub fn rank(method: Method, pairs: usize) -> usize {
    match method {
        Method::Minimedian => pairs.div_ceil(2),
        Method::Maximedian => pairs / 2 + 1,
        Method::Quantile(u) => {
            (u128::from(u.numerator) * pairs as u128).div_ceil(u.denominator.into()) as usize
        }
        Method::Single => 1,
        Method::Complete => pairs,
        Method::IntegerLink(k) => pairs.min(k.get() as usize),
        _ => unreachable!("{method} is not a rank linkage"),
    }
}

/// Every pair, in the documented order.
fn sorted_pairs(matrix: &Dissimilarities<'_>) -> Vec<(f64, usize, usize)> {
    let keys = matrix.objects().keys();
    let place = |&(value, i, j): &(f64, usize, usize)| {
        let product = (((keys[i] >> 32) | 1) * ((keys[j] >> 32) | 1)) % (1 << 32);
        (value, product, keys[i].min(keys[j]), keys[i].max(keys[j]))
    };
    let mut pairs: Vec<_> =
        crate::testing::pairs(matrix.n()).map(|(i, j)| (matrix.signed(i, j), i, j)).collect();
    pairs.sort_unstable_by(|a, b| place(a).partial_cmp(&place(b)).unwrap());
    pairs
}

/// Table 1: find the closest two clusters from scratch, and merge them. Also lists the tied merges.
pub fn table_1(matrix: &Dissimilarities<'_>, method: Method) -> (Vec<Merge>, Vec<usize>) {
    let (n, sorted) = (matrix.n(), sorted_pairs(matrix));
    let mut places = vec![vec![0; n]; n];
    for (place, &(_, i, j)) in sorted.iter().enumerate() {
        (places[i][j], places[j][i]) = (place, place);
    }
    let distance = |a: &[usize], b: &[usize]| {
        let mut cross: Vec<usize> = a
            .iter()
            .flat_map(|&i| b.iter().map(move |&j| (i, j)))
            .map(|(i, j)| places[i][j])
            .collect();
        cross.sort_unstable();
        cross[rank(method, cross.len()) - 1]
    };
    let mut clusters: Vec<(usize, Vec<usize>)> = (0..n).map(|i| (i, vec![i])).collect();
    let (mut merges, mut tied) = (Vec::<Merge>::new(), Vec::new());
    // For each object, how many clusters were linked to its own when the current level began.
    let mut linked = vec![0; n];
    while clusters.len() > 1 {
        let all: Vec<_> = crate::testing::pairs(clusters.len())
            .map(|(a, b)| (distance(&clusters[a].1, &clusters[b].1), a, b))
            .collect();
        let &(place, a, b) = all.iter().min().unwrap();
        let height = sorted[place].0;
        let closest: Vec<_> = all.iter().filter(|pair| sorted[pair.0].0 == height).collect();
        if merges.last().is_none_or(|last| last.height != height) {
            let mut group: Vec<usize> = (0..clusters.len()).collect();
            for &&(_, x, y) in &closest {
                let (from, to) = (group[x], group[y]);
                group.iter_mut().filter(|g| **g == from).for_each(|g| *g = to);
            }
            for (cluster, own) in clusters.iter().zip(&group) {
                cluster
                    .1
                    .iter()
                    .for_each(|&i| linked[i] = group.iter().filter(|&g| g == own).count());
            }
        }
        let is_tied = match method {
            Method::IntegerLink(_) => {
                closest
                    .iter()
                    .filter(|pair| [a, b].contains(&pair.1) || [a, b].contains(&pair.2))
                    .count()
                    > 1
            }
            _ => linked[clusters[a].1[0]] > 2,
        };
        if is_tied {
            tied.push(merges.len());
        }
        let ((right, second), (left, first)) = (clusters.remove(b), clusters.remove(a));
        clusters.push((n + merges.len(), [&first[..], &second].concat()));
        merges.push(Merge { left, right, height, size: first.len() + second.len() });
    }
    (merges, tied)
}

/// Table 2: count the sorted entries one by one. Not for `ill`.
pub fn table_2(matrix: &Dissimilarities<'_>, method: Method) -> Vec<Merge> {
    let n = matrix.n();
    let (mut cluster_of, mut nodes): (Vec<usize>, Vec<usize>) =
        ((0..n).collect(), (0..n).collect());
    let (mut sizes, mut counts, mut merges) = (vec![1; n], vec![vec![0u32; n]; n], Vec::new());
    for (height, i, j) in sorted_pairs(matrix) {
        let (a, b) = (cluster_of[i], cluster_of[j]);
        if a == b {
            continue;
        }
        counts[a][b] += 1;
        counts[b][a] += 1;
        if counts[a][b] as usize == rank(method, sizes[a] * sizes[b]) {
            for c in (0..n).filter(|&c| c != a && c != b) {
                counts[a][c] += counts[b][c];
                counts[c][a] = counts[a][c];
            }
            cluster_of.iter_mut().filter(|c| **c == b).for_each(|c| *c = a);
            sizes[a] += sizes[b];
            merges.push(Merge {
                left: nodes[a].min(nodes[b]),
                right: nodes[a].max(nodes[b]),
                height,
                size: sizes[a],
            });
            nodes[a] = n + merges.len() - 1;
        }
    }
    merges
}
