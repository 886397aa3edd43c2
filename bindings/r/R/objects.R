# What the user says about the objects: their weights, their groups and their neighbours.

# The input, and the `values` for its objects. If they name a column, that is then no variable.
input_and_values <- function(x, values, what, read) {
  if (!is.character(values) || length(values) != 1) {
    return(list(input = read(x), values = values))
  }
  if (!values %in% colnames(x)) {
    refuse("there is no column of ", what, " called \"", values, "\".", kind = "argument")
  }
  column <- unname(x[, values, drop = TRUE])
  # It may be of any class, such as dates. Zeros hold its place, since `columns` can count.
  if (is.data.frame(x)) x[[values]] <- 0 else x[, values] <- 0
  input <- read(x)
  if (!isFALSE(input[["transpose"]])) {
    refuse("a column of ", what, " needs a `metric` that compares the rows.", kind = "argument")
  }
  input$drop_columns <- c(input$drop_columns, values)
  list(input = input, values = column)
}

# Values with their objects' labels, by which they are matched even if some rows are left out.
per_object <- function(values, input, what, convert) {
  if (is.null(values)) {
    return(NULL)
  }
  if (!is.atomic(values) || (identical(convert, as.double) && !is.numeric(values))) {
    refuse("`", what, "` cannot be a ", class(values)[1], ".", kind = "argument")
  }
  labels <- names(values) %||% object_labels(input)
  if (length(values) != length(labels)) {
    refuse(
      "there are ", length(values), " ", what, " for ", length(labels), " objects. ",
      "Give one for each, or name them by label."
    )
  }
  list(values = convert(values), labels = labels)
}

# Pairs of neighbours by label, or the file that lists them.
as_neighbors <- function(neighbors, input) {
  if (is.null(neighbors)) {
    return(NULL)
  }
  if (is.character(neighbors) && length(neighbors) == 1) {
    return(list(file = as_path(neighbors)))
  }
  labels <- object_labels(input)
  if (inherits(neighbors, "listw")) {
    neighbors <- neighbors$neighbours
  }
  if (is.logical(neighbors) && length(neighbors) == choose(length(labels), 2)) {
    # A comparison of a dist keeps its layout, and loses its class.
    neighbors <- as.matrix(new_dist(as.double(neighbors), length(labels), NULL))
  }
  pairs <- if (inherits(neighbors, "nb")) {
    nb_pairs(neighbors, labels)
  } else if (is_adjacency(neighbors, length(labels))) {
    adjacent_pairs(as.matrix(neighbors), labels)
  } else {
    listed_pairs(neighbors, labels)
  }
  list(from = pairs[[1]], to = pairs[[2]])
}

# spdep's list of each object's neighbours, in which 0 means none.
nb_pairs <- function(neighbors, labels) {
  if (length(neighbors) != length(labels)) {
    refuse("`neighbors` has ", length(neighbors), " objects, and the data ", length(labels), ".")
  }
  to <- unlist(neighbors)
  list(rep(labels, lengths(neighbors))[to > 0], labels[to])
}

is_adjacency <- function(x, count) {
  length(dim(x)) == 2 && all(dim(x) == count) && (count != 2 || is.logical(x))
}

adjacent_pairs <- function(adjacency, labels) {
  if (!all(adjacency %in% 0:1)) {
    refuse("a square matrix of `neighbors` must hold TRUE and FALSE, or 1 and 0.")
  }
  # as.matrix() numbers the rows of a dist that has no labels.
  is_named <- !identical(rownames(adjacency), as.character(seq_along(labels)))
  rows <- (if (is_named) rownames(adjacency)) %||% labels
  columns <- if (setequal(colnames(adjacency), rows) && is_named) colnames(adjacency) else rows
  ends <- which(adjacency != 0, arr.ind = TRUE)
  list(rows[ends[, 1]], columns[ends[, 2]])
}

listed_pairs <- function(pairs, labels) {
  if (length(dim(pairs)) != 2 || ncol(pairs) != 2) {
    refuse(
      "`neighbors` must be two columns of labels or row numbers, a square matrix with a row ",
      "for each object, an nb from spdep, or a file.",
      kind = "argument"
    )
  }
  ends <- list(pairs[, 1, drop = TRUE], pairs[, 2, drop = TRUE])
  is_whole <- function(end) is.numeric(end) && all(end == round(end), na.rm = TRUE)
  if (!all(vapply(ends, is_whole, NA))) {
    return(lapply(ends, as.character))
  }
  numbers <- unique(unlist(ends))
  are_rows <- all(numbers %in% seq_along(labels))
  if (!are_rows || (all(numbers %in% labels) && any(labels[numbers] != numbers))) {
    refuse(
      "the numbers in `neighbors` ",
      if (are_rows) "could be row numbers or labels" else "are not all row numbers",
      ". Give labels, as text."
    )
  }
  lapply(ends, function(rows) labels[rows])
}
