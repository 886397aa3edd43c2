use std::path::Path;

use dendrank::{CompareOptions, Error, Result, Source};
use dendrank_io::{Report, ResultKind};
use dendrank_plot::Subject;

use crate::args::{Compare, Linkage};
use crate::request::Request;
use crate::session::Session;
use crate::side_files::groups_file;
use crate::text;

pub fn run(args: &Compare) -> Result<()> {
    let groups = args.groups.as_deref().map(|wanted| groups_file(wanted).0.to_owned());
    let others = [&args.other, &groups, &args.merging.neighbors];
    let session = Session::start(ResultKind::Comparison, &args.common, &others)?;
    match &args.other {
        Some(_) if !session.drawings.files.is_empty() => Err(Error::argument(
            "the comparison of two trees has no figure",
            "Write .csv, .tsv or .json.",
        )),
        Some(other) => trees(session, other),
        None => linkages(session, args),
    }
}

fn linkages(mut session: Session<'_>, args: &Compare) -> Result<()> {
    let linkage = Linkage::default();
    let request = Request { groups: args.groups.as_deref(), ..Request::new(&linkage) };
    let comparison = session.with_source(request, |loaded, session| {
        let Source::Matrix(matrix) = loaded.source else {
            return Err(Error::data(
                "the file is one tree",
                "Give a second tree, or a matrix or table to compare linkages on.",
            ));
        };
        let options = CompareOptions {
            methods: args.methods.clone(),
            max_k: args.max_k,
            groups: loaded.groups.cloned(),
            ties: args.merging.ties.unwrap_or_default(),
            contiguity: session.contiguity(&args.merging, matrix.objects())?,
        };
        let comparison = dendrank::compare(matrix, &options, &session.context)?;
        session.draw(Subject { comparison: Some(&comparison), ..loaded.subject() })?;
        Ok(comparison)
    })?;
    session.notes.extend_from_slice(&comparison.notes);
    session.finish(Report::Comparison(&comparison), |session| {
        text::comparison(&session.description, &comparison)
    })
}

fn trees(mut session: Session<'_>, other: &Path) -> Result<()> {
    let linkage = Linkage::default();
    let agreement = session.with_source(Request::new(&linkage), |first, session| {
        let description = std::mem::take(&mut session.description);
        session.with_file(other, Request::new(&linkage), |second, session| {
            session.description = format!("{description}, and {}", session.description);
            dendrank::agreement(first.source, second.source, &session.context)
        })
    })?;
    session.finish(Report::Agreement(&agreement), |session| {
        text::agreement(&session.description, &agreement)
    })
}
