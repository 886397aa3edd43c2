//! The routines that compare linkages, and trees.

use dendrank::{CompareOptions, Comparison, Groups, Method};
use dendrank_io::{Measure, agreement_measures, measures};

use crate::arguments::List;
use crate::clustering::contiguity;
use crate::failure::Result;
use crate::input::Input;
use crate::job::Job;
use crate::trees::as_dendrogram;
use crate::value::{Value, list};

fn methods(list: List<'_>) -> Result<Vec<Method>> {
    let names: Vec<String> = list.get("methods")?;
    Ok(names.iter().map(|name| name.parse()).collect::<dendrank::Result<_>>()?)
}

pub fn linkages(arguments: List<'_>, job: &mut Job) -> Result<Value> {
    let input = Input::read(arguments.get("x")?, job)?;
    let matrix = input.matrix(job)?;
    let groups = |groups: List<'_>| -> Result<Groups> {
        Ok(Groups { labels: groups.get("labels")?, names: groups.get("values")? })
    };
    let options = CompareOptions {
        methods: methods(arguments)?,
        max_k: arguments.get("max_k")?,
        groups: arguments.get::<Option<List<'_>>>("groups")?.map(groups).transpose()?,
        ties: arguments.parse("ties")?.unwrap_or_default(),
        contiguity: contiguity(arguments, matrix.objects(), job)?,
    };
    let comparison = job.run(|context| dendrank::compare(&matrix, &options, context))?;
    job.warnings.extend_from_slice(&comparison.notes);
    let rows = &comparison.methods;
    Ok(list! {
        rows: Value::from_iter(rows.iter().map(|row| named(measures(row)))),
        silhouettes: Value::from_iter(rows.iter().map(|row| Value::from(row.silhouettes.clone()))),
        state: Value::Raw(comparison.to_bytes()),
    })
}

/// A saved comparison, with only the rows that its data frame still has, in their order.
pub fn restore(saved: List<'_>) -> Result<Comparison> {
    let comparison = Comparison::from_bytes(&saved.get::<Vec<u8>>("state")?)?;
    let row = |method| comparison.methods.iter().find(|row| row.method == method).cloned();
    Ok(Comparison { methods: methods(saved)?.into_iter().filter_map(row).collect(), ..comparison })
}

pub fn trees(arguments: List<'_>, job: &mut Job) -> Result<Value> {
    let (first, second) =
        (Input::read(arguments.get("x")?, job)?, Input::read(arguments.get("y")?, job)?);
    let (first, second) = first.tree().zip(second.tree()).expect("R sends two trees");
    let agreement = job.run(|context| dendrank::agreement(first, second, context))?;
    Ok(
        list! { row: named(agreement_measures(&agreement)), state: Value::Raw(agreement.to_bytes()) },
    )
}

pub fn cophenetic_correlation(arguments: List<'_>, job: &mut Job) -> Result<Value> {
    let tree = as_dendrogram(arguments.get("tree")?, job)?;
    let input = Input::read(arguments.get("x")?, job)?;
    let matrix = input.matrix(job)?;
    let correlation = job.run_if(input.is_long(), |context| {
        dendrank::cophenetic_correlation(&matrix, &tree, context)
    })?;
    Ok(Value::from_iter([correlation]))
}

pub fn silhouettes(arguments: List<'_>, job: &mut Job) -> Result<Value> {
    let (tree, max_k) = (as_dendrogram(arguments.get("tree")?, job)?, arguments.get("max_k")?);
    let input = Input::read(arguments.get("x")?, job)?;
    let matrix = input.matrix(job)?;
    job.run_if(input.is_long(), |context| dendrank::silhouettes(&matrix, &tree, max_k, context))
        .map(Value::from)
}

fn named(measures: impl IntoIterator<Item = (&'static str, Measure)>) -> Value {
    let value = |measure| match measure {
        Measure::Text(text) => Value::from_iter([text]),
        Measure::Count(count) => Value::from_iter([count]),
        Measure::Number(number) => Value::from_iter([number]),
    };
    Value::List(measures.into_iter().map(|(name, measure)| (name, value(measure))).collect())
}
