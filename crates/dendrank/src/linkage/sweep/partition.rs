//! The current clusters, numbered compactly: groups first, then single objects.

use crate::linkage::components::Components;
use crate::linkage::entry::Entry;

#[derive(Clone)]
pub(super) struct Partition {
    /// Each object's cluster.
    pub cluster_of: Vec<u32>,
    pub members: Vec<Vec<u32>>,
    /// How many clusters have two or more objects.
    pub groups: usize,
}

impl Partition {
    pub fn of_single_objects(n: usize) -> Self {
        let objects = 0..n as u32;
        Self {
            cluster_of: objects.clone().collect(),
            members: objects.map(|object| vec![object]).collect(),
            groups: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn size(&self, cluster: u32) -> u32 {
        self.members[cluster as usize].len() as u32
    }

    pub fn is_group(&self, cluster: u32) -> bool {
        (cluster as usize) < self.groups
    }

    pub fn ends(&self, entry: &Entry) -> (u32, u32) {
        (self.cluster_of[entry.i as usize], self.cluster_of[entry.j as usize])
    }

    /// Merges the two clusters of each join, renumbering as few as it can.
    ///
    /// Returns the old and new number of each cluster whose number changed.
    pub fn merge(&mut self, joins: &[Entry]) -> Vec<(u32, u32)> {
        let merged = Components::new(self.len());
        for join in joins {
            let (a, b) = self.ends(join);
            merged.join(a, b);
        }
        let unions = merged.groups();
        let len = self.len() - joins.len();
        let in_unions = unions.iter().flatten().filter(|&&cluster| self.is_group(cluster)).count();
        let groups = self.groups - in_unions + unions.len();

        // A cluster keeps its number, and a union that of its largest part, if that is in the right section.
        let mut target = vec![u32::MAX; self.len()];
        let mut stays = vec![true; self.len()];
        let mut homeless: [Vec<&[u32]>; 2] = Default::default();
        let mut taken = vec![false; len];
        for union in &unions {
            union.iter().for_each(|&cluster| stays[cluster as usize] = false);
            match union
                .iter()
                .filter(|&&cluster| (cluster as usize) < groups)
                .max_by_key(|&&cluster| self.size(cluster))
            {
                Some(&home) => {
                    taken[home as usize] = true;
                    union.iter().for_each(|&cluster| target[cluster as usize] = home);
                }
                None => homeless[0].push(union),
            }
        }
        let numbers: Vec<u32> = (0..self.len() as u32).collect();
        for cluster in (0..self.len()).filter(|&cluster| stays[cluster]) {
            let (section, range) =
                if cluster < self.groups { (0, 0..groups) } else { (1, groups..len) };
            if range.contains(&cluster) {
                (taken[cluster], target[cluster]) = (true, cluster as u32);
            } else {
                homeless[section].push(&numbers[cluster..=cluster]);
            }
        }
        let vacant = (0..len as u32).filter(|&number| !taken[number as usize]);
        for (clusters, home) in homeless.iter().flatten().zip(vacant) {
            clusters.iter().for_each(|&cluster| target[cluster as usize] = home);
        }

        let moves: Vec<(u32, u32)> = (0..).zip(target).filter(|(old, new)| old != new).collect();
        relocate(&mut self.members, &moves, len, |home, mut members, new| {
            members.iter().for_each(|&object| self.cluster_of[object as usize] = new);
            if home.is_empty() { *home = members } else { home.append(&mut members) }
        });
        self.groups = groups;
        moves
    }
}

/// Takes out each item that moves, then has `settle` put it in its new place, and cuts the list to `len`.
pub(super) fn relocate<T: Default>(
    items: &mut Vec<T>,
    moves: &[(u32, u32)],
    len: usize,
    mut settle: impl FnMut(&mut T, T, u32),
) {
    let moving: Vec<T> =
        moves.iter().map(|&(old, _)| std::mem::take(&mut items[old as usize])).collect();
    items.truncate(len);
    for (item, &(_, new)) in moving.into_iter().zip(moves) {
        settle(&mut items[new as usize], item, new);
    }
}
