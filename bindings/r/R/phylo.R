# Trees as ape's `phylo` objects. None of this needs ape.

new_phylo <- function(parts, input = NULL) {
  tree <- list(
    edge = matrix(parts$edge, ncol = 2),
    edge.length = parts$lengths,
    Nnode = length(parts$node_labels),
    tip.label = own_labels(parts$labels, input) %||% as.character(seq_len(parts$tips))
  )
  if (any(nzchar(parts$node_labels))) {
    tree$node.label <- parts$node_labels
  }
  structure(tree, class = "phylo", order = "cladewise")
}

phylo_input <- function(tree) {
  lengths <- tree$edge.length
  if (is.null(lengths)) {
    refuse("the tree has no branch lengths. Give it some, as with ape::compute.brlen().")
  }
  bad <- which(!is.finite(lengths) | lengths < 0)[1]
  if (!is.na(bad)) {
    node <- tree$edge[bad, 2]
    is_tip <- node <= length(tree$tip.label)
    refuse(
      "the branch to ", if (is_tip) dQuote(tree$tip.label[node], FALSE) else paste("node", node),
      " has the length ", lengths[bad], ". Replace it in edge.length; ",
      "pmax(edge.length, 0) clamps the negative lengths that neighbour joining can give."
    )
  }
  node_labels <- as.character(tree$node.label)
  new_input(
    "phylo", tree$tip.label,
    edge = tree$edge, lengths = lengths,
    labels = label_or_number(tree$tip.label, length(tree$tip.label)),
    node_labels = replace(node_labels, is.na(node_labels), "")
  )
}

prune_tree <- function(tree, keep) {
  input <- tree_input(tree)
  new_phylo(native("phylo", x = input, keep = as.character(keep)), input)
}
