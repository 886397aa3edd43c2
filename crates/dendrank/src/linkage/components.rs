//! Connected components, built by many threads at once.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A lock-free union–find. Parents only decrease, so stale reads are harmless
/// and a component's root is its least member, whatever the threads' timing.
pub(super) struct Components(Vec<AtomicU32>);

impl Components {
    pub fn new(len: usize) -> Self {
        Self((0..len as u32).map(AtomicU32::new).collect())
    }

    pub fn root(&self, mut item: u32) -> u32 {
        loop {
            let parent = self.0[item as usize].load(Relaxed);
            let grandparent = self.0[parent as usize].load(Relaxed);
            if parent == grandparent {
                return parent;
            }
            self.0[item as usize].store(grandparent, Relaxed);
            item = grandparent;
        }
    }

    pub fn join(&self, mut a: u32, mut b: u32) {
        loop {
            (a, b) = (self.root(a), self.root(b));
            let (low, high) = (a.min(b), a.max(b));
            if a == b || self.0[high as usize].compare_exchange(high, low, Relaxed, Relaxed).is_ok()
            {
                return;
            }
        }
    }

    /// Each item's component, numbered from 0 in order of their least members, and how many there are.
    pub fn numbered(&self) -> (Vec<u32>, usize) {
        let (mut numbers, mut count) = (Vec::<u32>::with_capacity(self.0.len()), 0);
        for (item, parent) in self.0.iter().enumerate() {
            let parent = parent.load(Relaxed) as usize;
            numbers.push(if parent == item { count } else { numbers[parent] });
            count += u32::from(parent == item);
        }
        (numbers, count as usize)
    }

    /// The components of two or more items, each ascending.
    pub fn groups(&self) -> Vec<Vec<u32>> {
        let mut groups: Vec<Vec<u32>> = Vec::new();
        let mut group_of_root = vec![u32::MAX; self.0.len()];
        for item in
            (0..self.0.len() as u32).filter(|&item| self.0[item as usize].load(Relaxed) != item)
        {
            let root = self.root(item);
            let group = &mut group_of_root[root as usize];
            if *group == u32::MAX {
                *group = groups.len() as u32;
                groups.push(vec![root]);
            }
            groups[*group as usize].push(item);
        }
        groups
    }
}

impl Clone for Components {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(|parent| AtomicU32::new(parent.load(Relaxed))).collect())
    }
}
