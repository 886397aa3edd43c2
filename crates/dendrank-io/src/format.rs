//! The formats that are written, and the results that each can hold.

use std::path::Path;

use dendrank::{Error, Result};

/// A format to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `.nwk`
    Newick,
    /// `.json`
    Json,
    /// `.csv`
    Csv,
    /// `.tsv`
    Tsv,
    /// `.npy`
    Npy,
    /// `.phy`: PHYLIP's distance matrix.
    Phylip,
    /// `.ord`: scikit-bio's ordination format.
    Ordination,
}

/// What a [`Report`](crate::Report) holds, which is known before it is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultKind {
    /// A dendrogram.
    Dendrogram,
    /// An ordination.
    Ordination,
    /// A spectrum.
    Spectrum,
    /// A matrix.
    Matrix,
    /// A comparison of linkages, or of two trees.
    Comparison,
}

impl Format {
    /// The format that a path's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        match &*path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase() {
            "nwk" | "newick" | "tre" | "tree" => Ok(Self::Newick),
            "json" => Ok(Self::Json),
            "csv" => Ok(Self::Csv),
            "tsv" => Ok(Self::Tsv),
            "npy" => Ok(Self::Npy),
            "phy" | "phylip" | "dist" => Ok(Self::Phylip),
            "ord" | "txt" => Ok(Self::Ordination),
            _ => Err(Error::argument(
                format!(
                    "{}: the extension is not that of a format that dendrank writes",
                    path.display()
                ),
                "Use .csv, .tsv, .json or .npy, or else .nwk for a tree, .phy for a matrix or .ord for an ordination. Figures are .svg, .png or .pdf.",
            )),
        }
    }
}

impl ResultKind {
    /// The refusal of a format that is another kind's own.
    pub(crate) fn unsuitable(self) -> Error {
        let (result, remedy) = match self {
            Self::Dendrogram => ("a dendrogram", "Use .nwk, .csv, .tsv, .json or .npy."),
            Self::Ordination => ("an ordination", "Use .csv, .tsv, .json, .npy or .ord."),
            Self::Spectrum => ("a spectrum", "Use .csv, .tsv, .json, .npy or .nwk."),
            Self::Comparison => ("a comparison", "Use .csv, .tsv or .json."),
            Self::Matrix => ("a matrix", "Use .csv, .tsv, .json, .npy or .phy."),
        };
        Error::argument(format!("{result} cannot be written in that format"), remedy)
    }

    pub(crate) fn suits(self, format: Format) -> bool {
        match format {
            Format::Json | Format::Csv | Format::Tsv => true,
            Format::Npy => self != Self::Comparison,
            Format::Newick => matches!(self, Self::Dendrogram | Self::Spectrum),
            Format::Phylip => self == Self::Matrix,
            Format::Ordination => self == Self::Ordination,
        }
    }
}
