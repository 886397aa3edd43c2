use dendrank::{Error, Result};
use dendrank_plot::Format;

use crate::args::Cluster;

/// The report is one more output of `cluster`, so it has all of that command's options.
pub fn run(args: &Cluster) -> Result<()> {
    if !args.common.output.paths.iter().any(|path| matches!(Format::of(path), Ok(Format::Html))) {
        return Err(Error::argument("the report has no file", "Name one, as in `-o report.html`."));
    }
    super::cluster::run(args)
}
