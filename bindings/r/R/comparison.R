# How well trees fit their data, and each other.

compare_linkages <- function(x, methods = NULL, metric = NULL, ..., groups = NULL, max_k = 20,
                             ties = "break", chronological = FALSE, neighbors = NULL,
                             threads = getOption("dendrank.threads"),
                             max_memory = getOption("dendrank.max_memory")) {
  given <- input_and_values(x, groups, "groups", function(x) as_input(x, metric, ...))
  input <- given$input
  parts <- native(
    "compare_linkages", x = input, methods = as.character(methods), max_k = max_k,
    groups = per_object(given$values, input, "groups", as.character),
    ties = ties, chronological = chronological, neighbors = as_neighbors(neighbors, input),
    threads = threads, max_memory = max_memory
  )
  table <- do.call(rbind, lapply(parts$rows, list2DF))
  table$method <- r_method_name(table$method)
  if (is.null(groups)) {
    table$adjusted_rand <- NULL
  }
  silhouettes <- do.call(rbind, parts$silhouettes)
  dimnames(silhouettes) <- list(method = table$method, k = seq_len(ncol(silhouettes)) + 1)
  structure(
    table,
    silhouettes = silhouettes, state = parts$state, class = c("dendrank_comparison", "data.frame")
  )
}

print.dendrank_comparison <- function(x, digits = 3, ...) {
  print(as.data.frame(x), digits = digits, ...)
  invisible(x)
}

compare_trees <- function(x, y) {
  parts <- native("compare_trees", x = tree_input(x), y = tree_input(y))
  structure(list2DF(parts$row), state = parts$state, class = c("dendrank_agreement", "data.frame"))
}

cophenetic_correlation <- function(tree, x, metric = NULL, ...) {
  native("cophenetic_correlation", tree = tree_input(tree), x = as_input(x, metric, ...))
}

silhouettes <- function(tree, x, metric = NULL, ..., max_k = 20) {
  widths <- native(
    "silhouettes", tree = tree_input(tree), x = as_input(x, metric, ...), max_k = max_k
  )
  stats::setNames(widths, seq_along(widths) + 1)
}
