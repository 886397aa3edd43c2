//! The current clusters. Each has a slot, which is its column in the unions' rows.

use std::ops::Range;

use crate::Objects;
use crate::linkage::entry::Entry;

/// The birth of a vacant slot, and of an object that leads no cluster.
pub(super) const GONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Cluster {
    /// Its object with the lowest key, which stands for it in ties.
    pub leader: u32,
    /// 0 for a single object, and otherwise the number of its merge from 1.
    pub birth: u32,
    pub weight: f64,
    pub slot: usize,
    /// For a group, which row of the pool is its own.
    pub home: usize,
}

impl Cluster {
    pub fn is_group(self) -> bool {
        self.birth > 0
    }
}

pub(super) struct Slots {
    pub leaders: Vec<u32>,
    pub births: Vec<u32>,
    pub weights: Vec<f64>,
    pub homes: Vec<u32>,
    /// By object.
    pub slot_of: Vec<u32>,
    pub birth_of: Vec<u32>,
    /// The single objects, ascending, which is also the order of their slots.
    singles: Vec<u32>,
    /// The groups' slots, ascending.
    pub groups: Vec<u32>,
    /// The last is used first, which keeps the memory that is touched small.
    vacant_homes: Vec<u32>,
    merges: u32,
}

impl Slots {
    pub fn new(weights: Vec<f64>) -> Self {
        let n = weights.len();
        let objects: Vec<u32> = (0..n as u32).collect();
        Self {
            leaders: objects.clone(),
            births: vec![0; n],
            weights,
            homes: vec![0; n],
            slot_of: objects.clone(),
            birth_of: vec![0; n],
            singles: objects,
            groups: Vec::with_capacity(n / 2),
            vacant_homes: Vec::new(),
            merges: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.leaders.len()
    }

    pub fn cluster(&self, leader: u32) -> Cluster {
        let slot = self.slot_of[leader as usize] as usize;
        Cluster {
            leader,
            birth: self.births[slot],
            weight: self.weights[slot],
            slot,
            home: self.homes[slot] as usize,
        }
    }

    pub fn singles_in(&self, slots: Range<usize>) -> &[u32] {
        within(&self.singles, slots, |object| self.slot_of[object as usize])
    }

    pub fn groups_in(&self, slots: Range<usize>) -> &[u32] {
        within(&self.groups, slots, |slot| slot)
    }

    /// Makes the rows below `count` available, bar those in use.
    pub fn offer_homes(&mut self, count: usize) {
        let mut vacant = vec![true; count];
        self.groups.iter().for_each(|&slot| vacant[self.homes[slot as usize] as usize] = false);
        self.vacant_homes = (0..count as u32).rev().filter(|&home| vacant[home as usize]).collect();
    }

    /// The two clusters of `join`, a group first. Rounding depends on their order, so that does not depend on the input's.
    pub fn parts(&self, join: Entry, objects: &Objects) -> [Cluster; 2] {
        let [first, second] =
            objects.in_key_order([join.i, join.j]).map(|leader| self.cluster(leader));
        if second.is_group() && !first.is_group() { [second, first] } else { [first, second] }
    }

    pub fn set_birth(&mut self, cluster: Cluster, birth: u32) {
        (self.births[cluster.slot], self.birth_of[cluster.leader as usize]) = (birth, birth);
    }

    /// Takes out two clusters, and returns their union, which is yet to be inserted.
    pub fn remove(&mut self, parts: [Cluster; 2], objects: &Objects) -> Cluster {
        for part in parts {
            let (list, item) = if part.is_group() {
                (&mut self.groups, part.slot as u32)
            } else {
                (&mut self.singles, part.leader)
            };
            list.remove(list.partition_point(|&other| other < item));
            self.set_birth(part, GONE);
        }
        let [first, second] = parts;
        let mut vacant =
            || self.vacant_homes.pop().expect("the pool is sized for any order of merges") as usize;
        let home = if first.is_group() { first.home } else { vacant() };
        self.merges += 1;
        let [leader, _] = objects.in_key_order([first.leader, second.leader]);
        Cluster {
            leader,
            birth: self.merges,
            weight: first.weight + second.weight,
            slot: first.slot,
            home,
        }
    }

    /// Seats a union whose row is written, and frees the row of its `second` part.
    pub fn insert(
        &mut self,
        Cluster { leader, birth, weight, slot, home }: Cluster,
        second: Cluster,
    ) {
        self.vacant_homes.extend(second.is_group().then_some(second.home as u32));
        (self.leaders[slot], self.births[slot]) = (leader, birth);
        (self.weights[slot], self.homes[slot]) = (weight, home as u32);
        (self.slot_of[leader as usize], self.birth_of[leader as usize]) = (slot as u32, birth);
        self.groups
            .insert(self.groups.partition_point(|&other| (other as usize) < slot), slot as u32);
    }

    /// Drops the vacant slots, and returns the former number of each that is left.
    pub fn close_up(&mut self) -> Vec<u32> {
        fn select<T: Copy>(items: &mut Vec<T>, kept: &[u32]) {
            *items = kept.iter().map(|&slot| items[slot as usize]).collect();
        }
        let kept: Vec<u32> =
            (0..self.len() as u32).filter(|&slot| self.births[slot as usize] != GONE).collect();
        select(&mut self.leaders, &kept);
        select(&mut self.births, &kept);
        select(&mut self.weights, &kept);
        select(&mut self.homes, &kept);
        (0..).zip(&self.leaders).for_each(|(slot, &leader)| self.slot_of[leader as usize] = slot);
        self.groups =
            (0..self.len() as u32).filter(|&slot| self.births[slot as usize] > 0).collect();
        kept
    }
}

fn within(items: &[u32], slots: Range<usize>, slot_of: impl Fn(u32) -> u32) -> &[u32] {
    let before = |end: usize| items.partition_point(|&item| (slot_of(item) as usize) < end);
    &items[before(slots.start)..before(slots.end)]
}
