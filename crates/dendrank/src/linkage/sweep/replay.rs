//! Day and Edelsbrunner's Table 2 over entries in memory, sorting only those that matter.
//!
//! The entries are dealt into buckets. Each is counted unsorted; only if some
//! pair then meets its quota are the entries among such *hot* clusters taken
//! back and looked at more closely.

use super::links::{Count, Links};
use super::quota::Quota;
use super::{Outcome, Rivals};
use crate::linkage::components::Components;
use crate::linkage::entry::Entry;
use crate::linkage::{Job, Ties};

/// The most buckets in one deal, beyond which scattering misses the cache.
const MAX_BUCKETS: usize = 2048;
/// A bucket this many times the intended size holds a repeated value, or a crowd of close ones.
const LARGE_BUCKET: usize = 8;

pub(super) struct Replay<'a, L> {
    job: &'a Job<'a>,
    quota: Quota,
    ties: Ties,
    /// The cluster in which each object started.
    seats: &'a [u32],
    /// The cluster of which each starting cluster is now part.
    current: Vec<u32>,
    clusters: Vec<Cluster>,
    links: L,
    round: u32,
    outcome: Outcome,
}

#[derive(Clone, Copy)]
struct Cluster {
    size: u32,
    /// The last round in which it was hot.
    hot_in: u32,
    /// The next in a ring of the starting clusters that are together.
    next: u32,
    /// Its number among the clusters that were hot in that round.
    number: u32,
}

/// The counting state apart from the rest, so that its loops keep it in registers.
struct Counter<'a, L> {
    quota: Quota,
    seats: &'a [u32],
    current: &'a [u32],
    clusters: &'a mut [Cluster],
    links: &'a mut L,
}

impl<L: Links> Counter<'_, L> {
    #[inline(always)]
    fn ends(&self, entry: &Entry) -> (u32, u32) {
        let cluster = |object: u32| self.current[self.seats[object as usize] as usize];
        (cluster(entry.i), cluster(entry.j))
    }

    /// Counts an entry, and returns its two clusters if they have met their quota.
    #[inline(always)]
    fn count(&mut self, entry: &Entry) -> Option<(u32, u32)> {
        let (a, b) = self.ends(entry);
        let sizes = [a, b].map(|cluster| self.clusters[cluster as usize].size);
        let count = self.links.between(a, b);
        *count = count.plus(Count::ONE);
        // Within a cluster no count is enough. A branch on that would often be mispredicted.
        let count = std::hint::select_unpredictable(a == b, 0, (*count).into());
        self.quota.is_met(count, sizes[0], sizes[1]).then_some((a, b))
    }

    fn take_back(&mut self, entries: &[Entry]) {
        for entry in entries {
            let (a, b) = self.ends(entry);
            let count = self.links.between(a, b);
            *count = count.minus(Count::ONE);
        }
    }
}

impl<'a, L: Links> Replay<'a, L> {
    pub fn new(
        job: &'a Job<'a>,
        quota: Quota,
        ties: Ties,
        seats: &'a [u32],
        sizes: impl Iterator<Item = u32>,
        links: L,
    ) -> Self {
        let clusters: Vec<Cluster> = sizes
            .zip(0..)
            .map(|(size, next)| Cluster { size, hot_in: 0, next, number: 0 })
            .collect();
        let outcome = Outcome { joins: Vec::with_capacity(clusters.len() - 1), rivals: Vec::new() };
        Self {
            job,
            quota,
            ties,
            seats,
            current: (0..clusters.len() as u32).collect(),
            clusters,
            links,
            round: 0,
            outcome,
        }
    }

    /// Passes `entries`. Rivals are recorded if the entries hold `whole_levels`.
    pub fn run(mut self, mut entries: Vec<Entry>, whole_levels: bool) -> Outcome {
        if !self.pass_one_pair(&mut entries) {
            let mut scratch = bytemuck::zeroed_vec(entries.len());
            self.pass(&mut entries, &mut scratch, whole_levels);
        }
        self.outcome
    }

    #[inline(always)]
    fn counter(&mut self) -> Counter<'_, L> {
        Counter {
            quota: self.quota,
            seats: self.seats,
            current: &self.current,
            clusters: &mut self.clusters,
            links: &mut self.links,
        }
    }

    fn clusters_left(&self) -> usize {
        self.clusters.len() - self.outcome.joins.len()
    }

    /// Passes a stretch of the order, given unsorted. Recursion is as deep as the keys have digits.
    fn pass(&mut self, entries: &mut [Entry], scratch: &mut [Entry], whole_levels: bool) {
        if entries.len() <= self.job.tuning.sorted_run {
            return self.pass_sorted(entries, whole_levels);
        }
        if self.job.context.check().is_err() {
            return;
        }
        let (order, per_bucket) = (&self.job.order, self.job.tuning.replay_bucket);
        let (ends, whole_levels) = match deal(entries, scratch, per_bucket, |entry| entry.level) {
            Some(ends) => (ends, whole_levels),
            None if self.ties == Ties::Merge => return self.merge_level(entries),
            None => {
                if whole_levels {
                    self.record_rivals(entries);
                }
                match deal(entries, scratch, per_bucket, |entry| order.tie(entry).into()) {
                    Some(ends) => (ends, false),
                    None => return self.pass_sorted(entries, false),
                }
            }
        };
        let mut start = 0;
        for end in ends {
            if end == start {
                continue;
            }
            let bucket = &mut scratch[start..end];
            let is_large = bucket.len() > LARGE_BUCKET * per_bucket;
            let open = match bucket.len() {
                _ if is_large && self.pass_one_pair(bucket) => 0,
                // A bucket with a good part of the entries is bound to be hot.
                len if is_large && len > entries.len() / 8 => len,
                _ => self.count_all_but_hot(bucket),
            };
            if open > 0 {
                self.pass(&mut bucket[..open], &mut entries[start..start + open], whole_levels);
            }
            if self.clusters_left() == 1 {
                return;
            }
            start = end;
        }
    }

    /// Passes entries that all lie between the same two clusters, by selection. Returns false if they do not.
    fn pass_one_pair(&mut self, entries: &mut [Entry]) -> bool {
        let counter = self.counter();
        let (a, b) = counter.ends(&entries[0]);
        let same_pair = |(x, y): (u32, u32)| (x.min(y), x.max(y)) == (a.min(b), a.max(b));
        if !entries.iter().all(|entry| same_pair(counter.ends(entry))) {
            return false;
        }
        if a != b {
            let needed =
                self.quota.needed(self.clusters[a as usize].size, self.clusters[b as usize].size);
            let count = self.links.between(a, b);
            match (needed - (*count).into() - 1) as usize {
                place if place < entries.len() => {
                    self.merge(a, b, self.job.order.select(entries, place));
                }
                _ => *count = count.plus(Count::from_len(entries.len())),
            }
        }
        true
    }

    /// Counts the entries that cannot lead to a merge, moves the others to the front, and returns their number.
    #[inline(always)]
    fn count_all_but_hot(&mut self, entries: &mut [Entry]) -> usize {
        self.round += 1;
        let (round, mut counter, mut any_hot) = (self.round, self.counter(), false);
        for entry in entries.iter() {
            if let Some((a, b)) = counter.count(entry) {
                (counter.clusters[a as usize].hot_in, counter.clusters[b as usize].hot_in) =
                    (round, round);
                any_hot = true;
            }
        }
        if !any_hot {
            return 0;
        }
        let mut open = 0;
        for index in 0..entries.len() {
            let entry = entries[index];
            let (a, b) = counter.ends(&entry);
            let is_hot = |cluster: u32| counter.clusters[cluster as usize].hot_in == round;
            entries[open] = entry;
            open += usize::from((a != b) & is_hot(a) & is_hot(b));
        }
        counter.take_back(&entries[..open]);
        open
    }

    fn pass_sorted(&mut self, entries: &mut [Entry], whole_levels: bool) {
        entries.sort_unstable_by(|a, b| self.job.order.cmp(a, b));
        for level in entries.chunk_by(|a, b| a.level == b.level) {
            if self.ties == Ties::Merge {
                self.merge_level(level);
                continue;
            }
            if whole_levels && level.len() > 1 {
                self.record_rivals(level);
            }
            for entry in level {
                if let Some((a, b)) = self.counter().count(entry) {
                    self.merge(a, b, *entry);
                }
            }
        }
    }

    /// Counts one whole level, and only then merges every pair that has met its quota.
    fn merge_level(&mut self, level: &[Entry]) {
        let mut counter = self.counter();
        let met = Vec::from_iter(level.iter().filter(|entry| counter.count(entry).is_some()));
        for entry in met {
            let (a, b) = self.counter().ends(entry);
            if a != b {
                self.merge(a, b, *entry);
            }
        }
    }

    fn merge(&mut self, a: u32, b: u32, entry: Entry) {
        let clusters = &mut self.clusters;
        let (kept, gone) =
            if clusters[a as usize].size >= clusters[b as usize].size { (a, b) } else { (b, a) };
        self.links.merge(kept, gone, &self.current);
        let mut member = gone as usize;
        while self.current[member] == gone {
            self.current[member] = kept;
            member = clusters[member].next as usize;
        }
        let Cluster { size, next, .. } = clusters[gone as usize];
        clusters[kept as usize].size += size;
        clusters[gone as usize].next = std::mem::replace(&mut clusters[kept as usize].next, next);
        self.outcome.joins.push(entry);
    }

    /// Records the groups of three or more clusters that the entries of one whole level would link.
    fn record_rivals(&mut self, level: &[Entry]) {
        if self.clusters_left() < 3 {
            return;
        }
        self.round += 1;
        // Only the hot clusters are numbered, so that a small level costs little.
        let (mut objects, linked) =
            (Vec::new(), Components::new(self.clusters_left().min(2 * level.len())));
        let (round, mut counter) = (self.round, self.counter());
        for entry in level {
            let Some((a, b)) = counter.count(entry) else { continue };
            let [a, b] = [(a, entry.i), (b, entry.j)].map(|(cluster, object)| {
                let cluster = &mut counter.clusters[cluster as usize];
                if std::mem::replace(&mut cluster.hot_in, round) != round {
                    cluster.number = objects.len() as u32;
                    objects.push(object);
                }
                cluster.number
            });
            linked.join(a, b);
        }
        counter.take_back(level);
        if objects.len() > 2 {
            self.outcome
                .rivals
                .extend(Rivals::among(&linked, level[0].level, |number| objects[number as usize]));
        }
    }
}

/// Deals `entries` into `out` in buckets of ascending `key`, and returns where
/// each ends. Returns `None` if all the keys are equal.
fn deal(
    entries: &[Entry],
    out: &mut [Entry],
    per_bucket: usize,
    key: impl Fn(&Entry) -> u64,
) -> Option<Vec<usize>> {
    let (least, most) = entries
        .iter()
        .map(&key)
        .fold((u64::MAX, 0), |(least, most), key| (least.min(key), most.max(key)));
    let digit_bits = (entries.len() / per_bucket).clamp(4, MAX_BUCKETS).ilog2();
    let shift = ((most - least).checked_ilog2()? + 1).saturating_sub(digit_bits);
    let bucket = |entry: &Entry| ((key(entry) - least) >> shift) as usize;

    let mut next = vec![0; ((most - least) >> shift) as usize + 1];
    for entry in entries {
        next[bucket(entry)] += 1;
    }
    let mut total = 0;
    for next in &mut next {
        total += std::mem::replace(next, total);
    }
    for entry in entries {
        let next = &mut next[bucket(entry)];
        out[*next] = *entry;
        *next += 1;
    }
    Some(next)
}
