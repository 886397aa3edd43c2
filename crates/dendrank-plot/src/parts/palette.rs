//! Which cluster gets which colour. The report's `paintClusters` follows the same rule.

use std::cmp::Reverse;

use dendrank::Clusters;

use crate::color::{self, Color};

#[derive(Clone, Copy)]
pub struct Paint {
    pub color: Color,
    /// How many larger clusters have that colour too.
    pub repeat: usize,
    /// The cluster's number of objects.
    pub size: usize,
}

/// A paint for each cluster.
#[derive(Default)]
pub struct Palette(pub Vec<Paint>);

impl Palette {
    /// With colours enough, clusters take them by number. Otherwise the largest choose first, and lone
    /// objects get none. `order` is the objects' leaf order, which says what clusters are neighbours.
    pub fn new(clusters: &Clusters, order: &[usize]) -> Self {
        let alone = Paint { color: color::ALONE, repeat: 0, size: 0 };
        let (mut paints, mut drawn) = (vec![alone; clusters.roots.len()], Vec::new());
        for index in order.iter().map(|&object| clusters.membership[object] - 1) {
            paints[index].size += 1;
            drawn.extend((paints[index].size == 2).then_some(index));
        }
        if paints.len() <= color::CLUSTERS.len() {
            paints.iter_mut().zip(color::CLUSTERS).for_each(|(paint, color)| paint.color = color);
            return Self(paints);
        }
        let mut places: Vec<usize> = (0..drawn.len()).collect();
        places.sort_by_key(|&place| Reverse(paints[drawn[place]].size));
        let mut uses = color::CLUSTERS.map(|color| (color, 0));
        for place in places {
            let beside = &drawn[place.saturating_sub(1)..drawn.len().min(place + 2)];
            let (color, count) = uses
                .iter_mut()
                .filter(|(color, _)| beside.iter().all(|&other| paints[other].color != *color))
                .min_by_key(|(_, count)| *count)
                .expect("two neighbours cannot take every colour");
            let paint = &mut paints[drawn[place]];
            (paint.color, paint.repeat) = (*color, *count);
            *count += 1;
        }
        Self(paints)
    }

    /// By a cluster's number from 1. The number 0 stands for none or several.
    pub fn of(&self, cluster: usize) -> Paint {
        let none = Paint { color: color::NEUTRAL, repeat: 0, size: 0 };
        cluster.checked_sub(1).map_or(none, |index| self.0[index])
    }
}
