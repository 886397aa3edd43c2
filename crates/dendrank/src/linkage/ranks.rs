//! The objects' places in the order of their keys, with which vector code settles ties.
//!
//! Equally close pairs go by the exclusive or of their ranks. Both ends of a pair agree on that
//! *code*, and it gives back the other's rank.

use crate::Objects;

pub(super) struct Ranks {
    pub of_object: Vec<u32>,
    /// By rank.
    pub objects: Vec<u32>,
}

impl Ranks {
    pub fn new(objects: &Objects) -> Self {
        let (mut of_object, objects) = (vec![0; objects.count()], objects.by_key());
        (0..).zip(&objects).for_each(|(rank, &object)| of_object[object as usize] = rank);
        Self { of_object, objects }
    }
}
