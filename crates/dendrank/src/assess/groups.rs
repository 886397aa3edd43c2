//! Groups that are known beforehand, and how well clusters recover them.

use rustc_hash::FxHashMap;

use crate::{Error, Objects, Result, pair_count};

/// The known group of each object, such as its species or treatment.
#[derive(Clone, Debug, PartialEq)]
pub struct Groups {
    /// The objects' labels. Without them the groups are in the objects' order.
    pub labels: Option<Vec<String>>,
    /// The name of each one's group. An object with none is clustered, but left out of the score.
    pub names: Vec<Option<String>>,
}

/// Each object's group as a number, and how many groups there are.
pub(super) struct Numbered(Vec<Option<usize>>, pub usize);

impl Groups {
    pub(super) fn of(&self, objects: &Objects) -> Result<Numbered> {
        let mut numbers = FxHashMap::default();
        let number = |name: &Option<String>| {
            let next = numbers.len();
            Some(*numbers.entry(name.clone()?).or_insert(next))
        };
        let names = objects.matched(self.labels.as_deref(), &self.names, "group")?;
        let groups = Vec::from_iter(names.into_iter().map(number));
        if numbers.len() < 2 || numbers.len() == groups.iter().flatten().count() {
            return Err(Error::data(
                "the known groups put all the objects together, or each by itself",
                "Give `--groups` two or more groups, of which some object shares one.",
            ));
        }
        Ok(Numbered(groups, numbers.len()))
    }
}

impl Numbered {
    /// The adjusted Rand index of these clusters: 1 if they are the groups, and about 0 by chance.
    pub fn adjusted_rand(&self, clusters: &[usize]) -> f64 {
        let known =
            || self.0.iter().zip(clusters).filter_map(|(group, &own)| Some([(*group)?, own]));
        let pairs_that_share = |key: fn([usize; 2]) -> [usize; 2]| {
            let mut sizes = FxHashMap::default();
            known().for_each(|both| *sizes.entry(key(both)).or_insert(0) += 1);
            sizes.into_values().map(pair_count).sum::<usize>() as f64
        };
        let both = pairs_that_share(|both| both);
        let group = pairs_that_share(|[group, _]| [group, 0]);
        let cluster = pairs_that_share(|[_, cluster]| [cluster, 0]);
        let (expected, most) =
            (group * cluster / pair_count(known().count()) as f64, (group + cluster) / 2.0);
        (both - expected) / (most - expected)
    }
}
