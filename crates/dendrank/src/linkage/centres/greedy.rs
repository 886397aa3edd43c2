//! Merging the closest pair of all, one at a time, for linkages with reversals.
//!
//! A queue holds each cluster's nearest neighbour at the time of its search. Every pair
//! is no closer than the younger one's entry, so only the front ever has to be renewed.

use std::collections::BinaryHeap;

use super::Centres;
use crate::Result;
use crate::linkage::entry::{Entry, Queued};

/// Searches that cost no more than one, because they share their pass over memory.
const SHARED_SEARCHES: usize = 4;

/// When a search was made, in merges, and whether it met a tie.
type Search = (u32, bool);

/// The merges in order, each with a rival if it had any.
pub(super) fn merges(centres: &mut Centres<'_>) -> Result<Vec<(Entry, Option<u32>)>> {
    let job = centres.job;
    // By object, the last merge that it took part in as a leader, from 1.
    let mut changed = vec![0; job.matrix.n()];
    let (mut queue, mut merges) = (BinaryHeap::<Queued<'_, Search>>::new(), Vec::new());
    let mut due = centres.leaders();
    while centres.left > 1 {
        let is_current =
            |leader: u32, front: &Queued<'_, Search>| changed[leader as usize] <= front.item.0;
        while let Some(front) = queue.peek().filter(|_| due.len() < SHARED_SEARCHES) {
            if is_current(front.entry.i, front) {
                if is_current(front.entry.j, front) {
                    break;
                }
                due.push(front.entry.i);
            }
            queue.pop();
        }
        if !due.is_empty() {
            let found = centres.nearest(&due)?.into_iter();
            queue.extend(found.map(|nearest| {
                job.order.queued(nearest.entry, (merges.len() as u32, !nearest.rivals.is_empty()))
            }));
            due.clear();
            continue;
        }
        let Queued { entry: join, item: (_, mut may_be_tied), .. } =
            queue.pop().expect("every cluster is queued");
        // The other cluster's own entry for the pair is no sign of a tie.
        if queue.peek().is_some_and(|next| (next.entry.i, next.entry.j) == (join.j, join.i)) {
            may_be_tied |= queue.pop().is_some_and(|mirror| mirror.item.1);
        }
        may_be_tied |= queue.peek().is_some_and(|next| next.entry.level == join.level);
        let rivals = if may_be_tied { centres.nearest(&[join.i, join.j])? } else { Vec::new() };
        merges.push((
            join,
            job.matrix
                .objects()
                .first_by_key(rivals.into_iter().flat_map(|nearest| nearest.rivals)),
        ));
        (changed[join.i as usize], changed[join.j as usize]) =
            (merges.len() as u32, merges.len() as u32);
        due.push(centres.merge(join));
        centres.tidy();
    }
    Ok(merges)
}
