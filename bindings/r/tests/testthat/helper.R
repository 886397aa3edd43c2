# The points 0, 1, 3 and 7 on a line.
line <- dist(c(a = 0, b = 1, c = 3, d = 7))

# Three points whose centroid tree has a reversal.
triangle <- dist(rbind(a = c(0, 0), b = c(10, 0), c = c(5, 9)))

random_points <- function(n, columns = 3) {
  set.seed(n)
  matrix(rnorm(n * columns), n, dimnames = list(sprintf("p%03d", seq_len(n)), NULL))
}

vegan_data <- function(name) {
  testthat::skip_if_not_installed("vegan")
  get(utils::data(list = name, package = "vegan", envir = environment()))
}

newick <- function(text, ...) read_tree(file_with(text, ".nwk"), ...)

file_with <- function(lines, extension = ".csv") {
  path <- tempfile(fileext = extension)
  writeLines(lines, path, useBytes = TRUE)
  path
}

written <- function(x, extension, ...) {
  path <- tempfile(fileext = extension)
  dendrank::write_result(x, path, ...)
  path
}

# A tree's cophenetic distances, in an order that does not depend on that of its objects.
by_label <- function(tree) {
  distances <- as.matrix(stats::cophenetic(tree))
  distances[sort(rownames(distances)), sort(rownames(distances))]
}

expect_same_tree <- function(tree, expected) {
  fields <- c("merge", "height", "order", "labels")
  testthat::expect_equal(tree[fields], expected[fields])
}

expect_same_axes <- function(points, expected) {
  signs <- sign(colSums(points * expected))
  testthat::expect_equal(sweep(points, 2, signs, "*"), expected, ignore_attr = TRUE)
}

expect_refusal <- function(call, message, kind = "data") {
  class <- paste0("dendrank_", kind, "_error")
  testthat::expect_error(call, message, fixed = TRUE, class = class)
}
