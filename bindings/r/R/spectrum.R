# Every eigenvalue of a tree, and the structure behind them.

tree_spectrum <- function(x, sqrt = FALSE, tolerance = 1e-4, ...,
                          threads = getOption("dendrank.threads"),
                          max_memory = getOption("dendrank.max_memory")) {
  input <- as_input(x, ...)
  parts <- native(
    "spectrum", x = input, sqrt = sqrt, tolerance = tolerance,
    threads = threads, max_memory = max_memory
  )
  labels <- own_labels(parts$labels, input) %||% seq_along(parts$labels)
  spectrum <- c(
    parts[c("eigenvalues", "trace")],
    if (!is.null(parts$structure)) describe_structure(parts$structure, parts$origins, labels),
    list(views = as_views(parts$views), notes = parts$notes)
  )
  structure(spectrum, state = parts$state, class = "dendrank_spectrum")
}

describe_structure <- function(structure, origins, labels) {
  members <- lapply(structure$members, function(objects) labels[objects])
  ladder <- structure$ladder
  list(
    origins = list2DF(origins),
    classes = list2DF(list(height = structure$heights, size = lengths(members), members = members)),
    ladder = data.frame(
      first = labels[ladder$first], second = labels[ladder$second], rung = ladder$rung
    ),
    sequence = list2DF(structure$sequence),
    additive_tree = new_phylo(structure$additive_tree)
  )
}

proximity_spectrum <- function(x, diagonal, sqrt = FALSE, tolerance = 1e-4, ...) {
  native(
    "proximity_spectrum", x = as_input(x, ...), diagonal = diagonal, sqrt = sqrt,
    tolerance = tolerance
  )
}

print.dendrank_spectrum <- function(x, digits = 4, max_rows = 12, ...) {
  total <- format(x$trace, digits = digits)
  cat("Eigenvalues: ", length(x$eigenvalues), ", with the sum ", total, "\n\n", sep = "")
  print_rows <- function(rows, what) {
    print(utils::head(rows, max_rows), digits = digits)
    writeLines(c(if (nrow(rows) > max_rows) paste("and", nrow(rows) - max_rows, "more", what), ""))
  }
  print_rows(x$origins %||% data.frame(eigenvalue = x$eigenvalues), "eigenvalues")
  if (!is.null(x$classes)) {
    print_rows(x$classes, "classes")
  }
  print_notes(c(view_advice(x$views), x$notes))
  invisible(x)
}
