pub mod cluster;
pub mod compare;
pub mod dist;
pub mod pcoa;
pub mod report;
pub mod spectrum;
