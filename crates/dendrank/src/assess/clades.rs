//! Clusters as sets of objects, which can be looked for in another tree.

use crate::Dendrogram;
use crate::random::mix;

/// A set of objects as the sum of a pseudo-random number for each. At 128 bits two sets never meet by chance.
pub(super) type Fingerprint = u128;

pub(super) fn of_object(object: usize) -> Fingerprint {
    let half = |which: u64| u128::from(mix(mix(2 * object as u64 + which + 1)));
    half(0) << 64 | half(1)
}

/// The fingerprint of each merge's objects.
pub(super) fn of_merges(tree: &Dendrogram) -> Vec<Fingerprint> {
    let mut prints: Vec<Fingerprint> = Vec::with_capacity(tree.merges().len());
    for merge in tree.merges() {
        let [a, b] = [merge.left, merge.right].map(|node| {
            node.checked_sub(tree.n()).map_or_else(|| of_object(node), |merge| prints[merge])
        });
        prints.push(a.wrapping_add(b));
    }
    prints
}
