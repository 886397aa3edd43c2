use dendrank::{Dissimilarities, MatrixOptions, Result};
use dendrank_io::{MatrixReport, Report, ResultKind};
use dendrank_plot::Subject;

use crate::args::{Dist, Linkage};
use crate::request::Request;
use crate::session::Session;
use crate::text;

pub fn run(args: &Dist) -> Result<()> {
    let mut session = Session::start(ResultKind::Matrix, &args.common, &[])?;
    let (objects, scale, condensed) =
        session.with_source(Request::new(&Linkage::default()), |loaded, session| {
            let objects = loaded.source.objects();
            let (condensed, scale) = loaded.source.to_condensed(&session.context)?;
            if loaded.matrix.is_some() {
                session.draw(loaded.subject())?;
            } else {
                let labels = objects.labels().map(<[String]>::to_vec);
                let options = MatrixOptions { labels, ..MatrixOptions::default() };
                let matrix = Dissimilarities::condensed(&condensed[..], options)?;
                session.draw(Subject { matrix: Some(&matrix), ..Subject::default() })?;
            }
            Ok((objects.clone(), scale, condensed))
        })?;
    let matrix = MatrixReport {
        objects: &objects,
        condensed: &condensed,
        scale,
        threads: session.context.threads(),
    };
    session.finish(Report::Matrix(matrix), |session| text::matrix(&session.description, matrix))
}
