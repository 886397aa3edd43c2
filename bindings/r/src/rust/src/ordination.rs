//! The routines for principal coordinates.

use std::collections::HashSet;

use dendrank::{Axes, Clade, Contrast, Error, Objects, Ordination, PcoaOptions, View};
use dendrank_io::AxisRows;

use crate::arguments::List;
use crate::failure::{Result, with_keywords};
use crate::input::Input;
use crate::job::Job;
use crate::value::{Value, list};

pub fn pcoa(arguments: List<'_>, job: &mut Job) -> Result<Value> {
    let options = PcoaOptions {
        axes: Axes::from_options(arguments.parse("axes")?, arguments.get("variance")?)?,
        sqrt: arguments.get("sqrt")?,
        unit: arguments.get("unit")?,
        correction: arguments.parse("correction")?,
    };
    let input = Input::read(arguments.get("x")?, job)?;
    let table = if let Input::Table(table, _) = &input { Some(table) } else { None };
    let (views, correlations, mut fit) = input.run(job, |source, context| {
        let fit = dendrank::pcoa(source, options, context)?;
        Ok((fit.views(context)?, table.map(|table| fit.correlations(table)), fit))
    })?;
    Ok(list! {
        labels: Value::labels(&fit.objects),
        eigenvalues: fit.eigenvalues.clone(),
        shares: fit.shares(),
        trace: fit.trace,
        repeated: fit.repeated.clone(),
        lowest: fit.lowest.map(|lowest| list! { value: lowest.value, converged: lowest.converged }),
        constant: fit.correction.map(|(_, constant)| constant),
        variables: table.and_then(|table| table.column_labels()).map(<[String]>::to_vec),
        correlations: correlations,
        contrasts: contrasts(&fit),
        blocks: fit.blocks().map(|(_, blocks)| blocks),
        views: views.map(describe_views),
        notes: with_keywords(&fit.notes),
        // The coordinates are kept once, where the user may flip an axis.
        points: std::mem::take(&mut fit.coordinates),
        state: Value::Raw(fit.to_bytes()),
    })
}

/// The ordination behind a result of [`pcoa`], whose axes the user may have flipped and whose rows renamed.
pub fn restore(saved: List<'_>) -> Result<Ordination> {
    let mut fit = Ordination::from_bytes(&saved.get::<Vec<u8>>("state")?)?;
    let (points, labels): (Vec<f64>, Vec<String>) = (saved.get("points")?, saved.get("labels")?);
    let fitted = fit.objects.labels().unwrap_or_default();
    let is_reordered =
        labels != fitted && HashSet::<&String>::from_iter(&labels) == HashSet::from_iter(fitted);
    if is_reordered || points.len() != fitted.len() * fit.eigenvalues.len() {
        let cause = "rows or columns of this ordination's points were moved, added or removed";
        return Err(Error::data(cause, "Give the result as it was computed.").into());
    }
    fit.objects = Objects::new(fitted.len(), Some(labels))?.into();
    fit.coordinates = points;
    Ok(fit)
}

/// The correlations of a result's variables with its axes, if it came from a table.
pub fn variables(saved: List<'_>) -> Result<Option<AxisRows>> {
    let Some(labels) = saved.get("variables")? else { return Ok(None) };
    Ok(Some(AxisRows { labels, values: saved.get("correlations")? }))
}

pub fn project(arguments: List<'_>, job: &mut Job) -> Result<Value> {
    let fit = restore(arguments.get("x")?)?;
    let (values, labels): (&[f64], Vec<String>) =
        (arguments.get("values")?, arguments.get("labels")?);
    job.run(|_| fit.project_named(values, |row| format!("{:?}", labels[row]))).map(Value::from)
}

/// The first two axes and the best two, and the distinct points that each pair shows.
pub fn describe_views(views: [View; 2]) -> Value {
    list! {
        first: Value::indices(views.map(|view| view.axes[0])),
        second: Value::indices(views.map(|view| view.axes[1])),
        points: Value::from_iter(views.map(|view| view.points)),
    }
}

/// For a tree, the columns of a table with a row for each side of each axis.
fn contrasts(fit: &Ordination) -> Option<Value> {
    let sides = |axis: usize| {
        let Contrast { positive, negative } = fit.contrast(axis)?;
        Some([(axis, "positive", positive), (axis, "negative", negative)])
    };
    let rows = Vec::from_iter((0..fit.eigenvalues.len()).filter_map(sides).flatten());
    let texts =
        |text: &dyn Fn(&Clade) -> String| Value::from_iter(rows.iter().map(|row| text(&row.2)));
    (!rows.is_empty()).then(|| {
        list! {
            axis: Value::indices(rows.iter().map(|row| row.0)),
            side: Value::from_iter(rows.iter().map(|row| row.1.to_owned())),
            tips: Value::from_iter(rows.iter().map(|row| row.2.size)),
            from: texts(&|clade| fit.objects.label(clade.span[0]).into()),
            to: texts(&|clade| fit.objects.label(clade.span[1]).into()),
            node: texts(&|clade| clade.name.clone().unwrap_or_default()),
        }
    })
}
