//! Comparisons as named fields, which JSON, spreadsheets and the bindings all take.

use dendrank::{Agreement, Assessment};

/// One measure's value.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub enum Measure {
    /// A name.
    Text(Option<String>),
    /// A count.
    Count(Option<usize>),
    /// Any other number.
    Number(Option<f64>),
}

/// A linkage's measures, bar its list of silhouettes.
pub fn measures(row: &Assessment) -> [(&'static str, Measure); 13] {
    use Measure::{Count, Number, Text};
    [
        ("method", Text(Some(row.method.to_string()))),
        ("pearson", Number(row.pearson)),
        ("spearman", Number(row.spearman)),
        ("gamma", Number(row.gamma)),
        ("best_k", Count(row.best.map(|(k, _)| k))),
        ("silhouette", Number(row.best.map(|(_, width)| width))),
        ("reversals", Count(Some(row.reversals))),
        ("tied_merges", Count(Some(row.tied_merges))),
        ("balance", Number(Some(row.balance))),
        ("space", Text(row.space.map(|space| space.to_string()))),
        ("below", Number(Some(row.below))),
        ("above", Number(Some(row.above))),
        ("adjusted_rand", Number(row.adjusted_rand)),
    ]
}

/// The measures of two trees' agreement.
pub fn agreement_measures(agreement: &Agreement) -> [(&'static str, Measure); 4] {
    [
        ("robinson_foulds", Measure::Count(Some(agreement.robinson_foulds))),
        ("robinson_foulds_max", Measure::Count(Some(agreement.most))),
        ("robinson_foulds_unrooted", Measure::Count(Some(agreement.unrooted))),
        ("cophenetic", Measure::Number(agreement.cophenetic)),
    ]
}
