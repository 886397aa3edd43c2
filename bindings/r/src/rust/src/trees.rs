//! The routines that cut and convert trees.

use dendrank::{Clusters, Cut, Dendrogram};

use crate::arguments::List;
use crate::failure::Result;
use crate::job::Job;
use crate::value::Value;
use crate::{hclust, phylo};

fn is_hclust(tree: List<'_>) -> Result<bool> {
    Ok(tree.get::<String>("kind")? == "hclust")
}

/// An `hclust`, or a `phylo` whose tips are level.
pub fn as_dendrogram(tree: List<'_>, job: &mut Job) -> Result<Dendrogram> {
    if is_hclust(tree)? {
        return hclust::read(tree);
    }
    let (dendrogram, note) = phylo::read(tree)?.to_dendrogram()?;
    job.warnings.extend(note);
    Ok(dendrogram)
}

/// The clusters that the argument `k` or `height` asks for, if either is given.
pub fn clusters(tree: &Dendrogram, arguments: List<'_>, job: &mut Job) -> Result<Option<Clusters>> {
    let cut = Cut::from_options(arguments.get("k")?, arguments.get("height")?)?;
    cut.map(|cut| cut_with_notes(tree, cut, job)).transpose()
}

fn cut_with_notes(tree: &Dendrogram, cut: Cut, job: &mut Job) -> Result<Clusters> {
    let clusters = tree.cut(cut)?;
    job.warnings.extend(tree.cut_notes(&clusters));
    Ok(clusters)
}

pub fn cut(arguments: List<'_>, job: &mut Job) -> Result<Value> {
    let cut = Cut::required(arguments.get("k")?, arguments.get("height")?)?;
    let dendrogram = as_dendrogram(arguments.get("x")?, job)?;
    Ok(cut_with_notes(&dendrogram, cut, job)?.membership.into())
}

pub fn to_hclust(arguments: List<'_>, job: &mut Job) -> Result<Value> {
    Ok(hclust::write(&as_dendrogram(arguments.get("x")?, job)?))
}

/// Each merge's height, raised to the highest below it.
pub fn raised_heights(arguments: List<'_>, _: &mut Job) -> Result<Value> {
    Ok(hclust::read(arguments.get("x")?)?.raised_heights().into())
}

/// A dendrogram or a tree as a `phylo`, pruned to the tips in `keep` if that is given.
pub fn to_phylo(arguments: List<'_>, job: &mut Job) -> Result<Value> {
    let input = arguments.get("x")?;
    let tree = if is_hclust(input)? {
        let dendrogram = hclust::read(input)?;
        job.warnings.extend(dendrogram.reversal_note());
        dendrogram.to_tree()?
    } else {
        phylo::read(input)?
    };
    let Some(keep) = arguments.get::<Option<Vec<String>>>("keep")? else {
        return Ok(phylo::write(&tree));
    };
    let (pruned, note) = tree.prune(&keep)?;
    job.warnings.extend(note);
    Ok(phylo::write(&pruned))
}
