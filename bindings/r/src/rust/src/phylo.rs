//! Trees to and from ape's `phylo`, in which the tips are nodes 1 to n and the root is n + 1.

use dendrank::{Error, Objects, Tree, TreeBuilder};

use crate::arguments::List;
use crate::failure::Result;
use crate::value::{Value, list};

/// The fields of a `phylo`, with its edges in ape's "cladewise" order.
pub fn write(tree: &Tree) -> Value {
    let (nodes, n) = (tree.nodes(), tree.objects().count());
    let root = nodes.len() - 1;
    let mut children = vec![Vec::new(); nodes.len()];
    (0..root).for_each(|node| children[nodes[node].parent as usize].push(node));

    let (mut parents, mut ends, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
    // In ape even a lone tip hangs from a root.
    let mut names = if root == 0 { vec![String::new()] } else { Vec::new() };
    let mut pending = vec![(root, (root == 0).then_some(n))];
    while let Some((node, parent)) = pending.pop() {
        let number = nodes[node].object.map_or(n + names.len(), |object| object as usize);
        if number >= n {
            names.push(tree.name(node as u32).unwrap_or_default().into());
        }
        if let Some(parent) = parent {
            parents.push(parent);
            ends.push(number);
            lengths.push(nodes[node].length);
        }
        pending.extend(children[node].iter().rev().map(|&child| (child, Some(number))));
    }
    list! {
        edge: Value::indices(parents.into_iter().chain(ends)),
        lengths: lengths,
        tips: n,
        labels: Value::labels(tree.objects()),
        node_labels: names,
    }
}

pub fn read(tree: List<'_>) -> Result<Tree> {
    let invalid = || {
        Error::data(
            "the edges of this phylo do not form a tree",
            "ape::checkValidPhylo() says why.",
        )
    };
    let objects = Objects::labelled(tree.get("labels")?)?;
    let (edges, lengths): (Vec<i64>, Vec<f64>) = (tree.get("edge")?, tree.get("lengths")?);
    let names: Vec<String> = tree.get("node_labels")?;
    let (n, count) = (objects.count(), lengths.len() + 1);
    if edges.len() != 2 * lengths.len() || edges.iter().any(|&end| end < 1 || end > count as i64) {
        return Err(invalid().into());
    }

    let (mut children, mut branches) = (vec![Vec::new(); count], vec![None; count]);
    for (edge, &length) in lengths.iter().enumerate() {
        let [parent, child] = [edge, lengths.len() + edge].map(|at| edges[at] as usize - 1);
        children[parent].push(child);
        if branches[child].replace(length).is_some() {
            return Err(invalid().into());
        }
    }
    // Parents before children and later siblings first, which backwards is the order of a `Tree`.
    let mut pending = Vec::from_iter(branches.iter().position(Option::is_none));
    let mut order = Vec::with_capacity(count);
    while let Some(node) = pending.pop() {
        order.push(node);
        pending.extend(&children[node]);
    }
    if order.len() < count {
        return Err(invalid().into());
    }

    let (mut builder, mut numbers) = (TreeBuilder::default(), vec![0; count]);
    for &node in order.iter().rev() {
        let below = Vec::from_iter(children[node].iter().map(|&child| numbers[child]));
        let name = node.checked_sub(n).and_then(|inner| names.get(inner));
        let name = name.map(String::as_str).filter(|name| !name.is_empty());
        numbers[node] = builder.add((node < n).then_some(node as u32), &below, name);
        builder.nodes[numbers[node] as usize].length = branches[node].unwrap_or_default();
    }
    Ok(Tree::new(objects, builder.nodes, builder.names).map_err(|_| invalid())?)
}
