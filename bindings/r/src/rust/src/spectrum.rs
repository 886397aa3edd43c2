//! The routines for every eigenvalue, and the structure behind them.

use dendrank::{Eigenvalue, Spectrum, SpectrumOptions, Structure};

use crate::arguments::List;
use crate::failure::{Result, with_keywords};
use crate::input::Input;
use crate::job::Job;
use crate::ordination::describe_views;
use crate::phylo;
use crate::value::{Value, list};

fn options(arguments: List<'_>) -> Result<SpectrumOptions> {
    Ok(SpectrumOptions { sqrt: arguments.get("sqrt")?, tolerance: arguments.get("tolerance")? })
}

pub fn spectrum(arguments: List<'_>, job: &mut Job) -> Result<Value> {
    let (input, options) = (Input::read(arguments.get("x")?, job)?, options(arguments)?);
    let spectrum =
        input.run(job, |source, context| dendrank::spectrum(source, options, context))?;
    let views = job.run(|context| spectrum.views(context))?;
    Ok(list! {
        labels: Value::labels(&spectrum.objects),
        origins: origins(&spectrum.origins),
        structure: spectrum.structure.as_ref().map(describe).transpose()?,
        views: views.map(describe_views),
        notes: with_keywords(&spectrum.notes),
        state: Value::Raw(spectrum.to_bytes()),
        trace: spectrum.trace,
        eigenvalues: spectrum.eigenvalues,
    })
}

pub fn proximity_spectrum(arguments: List<'_>, job: &mut Job) -> Result<Value> {
    let (input, options) = (Input::read(arguments.get("x")?, job)?, options(arguments)?);
    let diagonal = arguments.get("diagonal")?;
    input
        .run(job, |source, context| {
            dendrank::proximity_spectrum(source, diagonal, options, context)
        })
        .map(Value::from)
}

pub fn restore(saved: List<'_>) -> Result<Spectrum> {
    Ok(Spectrum::from_bytes(&saved.get::<Vec<u8>>("state")?)?)
}

fn origins(origins: &[Eigenvalue]) -> Value {
    let classes = |origin: &Eigenvalue| Value::indices(origin.kind.classes().iter().copied());
    list! {
        eigenvalue: Value::from_iter(origins.iter().map(|origin| origin.value)),
        multiplicity: Value::from_iter(origins.iter().map(|origin| origin.multiplicity)),
        kind: Value::from_iter(origins.iter().map(|origin| origin.kind.name().to_owned())),
        classes: Value::from_iter(origins.iter().map(classes)),
    }
}

fn describe(structure: &Structure) -> Result<Value> {
    let (classes, joins, sequence) = (structure.classes(), structure.joins(), structure.sequence());
    Ok(list! {
        members: Value::from_iter(classes.iter().map(|class| Value::indices(class.members.clone()))),
        heights: Value::from_iter(classes.iter().map(|class| class.height)),
        ladder: list! {
            first: Value::indices(joins.iter().map(|join| join[0])),
            second: Value::indices(joins.iter().map(|join| join[1])),
            rung: Value::from_iter(joins.iter().map(|join| join[2])),
        },
        sequence: list! {
            rung: Value::from_iter(sequence.iter().map(|term| term.rung)),
            value: Value::from_iter(sequence.iter().map(|term| term.value)),
            multiplicity: Value::from_iter(sequence.iter().map(|term| term.multiplicity)),
        },
        additive_tree: phylo::write(&structure.additive_tree()?),
    })
}
