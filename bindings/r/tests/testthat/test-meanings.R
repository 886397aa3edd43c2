expect_doubt <- function(call, message) {
  testthat::expect_warning(call, message, fixed = TRUE, class = "dendrank_meaning_warning")
}

without_reversals <- function(call) suppressWarnings(call, classes = "dendrank_reversal_warning")

test_that("centroid and median ask whether the values are squared", {
  x <- random_points(40)
  d <- dist(x)
  for (method in c("centroid", "median")) {
    expected <- hclust(d^2, method)
    expect_same_tree(without_reversals(linkage(d^2, method, squared = TRUE)), expected)
    expected$height <- sqrt(expected$height)
    expect_same_tree(without_reversals(linkage(d, method, squared = FALSE)), expected)
    expect_same_tree(expect_silent(without_reversals(linkage(x, method, "euclidean"))), expected)
    expect_doubt(tree <- without_reversals(linkage(d, method)), "squared = FALSE")
    expect_same_tree(tree, expected)
  }
  expect_refusal(linkage(d, "average", squared = TRUE), "only for", "argument")
})

test_that("ward says which one it is", {
  expect_doubt(tree <- linkage(line, "ward"), "\"ward.D2\" here")
  expect_same_tree(tree, hclust(line, "ward.D2"))
  expect_identical(tree$method, "ward.D2")
})

test_that("jaccard warns only where vegan would differ", {
  dune <- vegan_data("dune")
  expected <- c(dist(dune, "binary"))
  expect_doubt(d <- dissimilarities(dune, "jaccard"), "\"ruzicka\"")
  expect_equal(c(d), expected)
  expect_equal(c(expect_silent(dissimilarities(dune, "binary"))), expected)
  expect_equal(c(expect_silent(dissimilarities(dune > 0, "jaccard"))), expected)
  expect_equal(c(dissimilarities(dune, "ruzicka")), c(vegan::vegdist(dune, "jaccard")))
})

test_that("canberra says that it is the plain sum", {
  x <- rbind(c(1, 0, 3), c(3, 0, 1))
  expect_doubt(d <- dissimilarities(x, "canberra"), "plain sum")
  expect_identical(c(d), 1)
  expect_identical(c(expect_silent(dissimilarities(x, "canberra.sum"))), 1)
  expect_refusal(dissimilarities(x, "c"), "several metrics", "argument")
})

test_that("a reversal is announced, and gives no negative branch", {
  expect_warning(
    tree <- linkage(triangle, "centroid", squared = FALSE),
    class = "dendrank_reversal_warning"
  )
  expect_equal(tree$height, c(10, 9))
  expect_equal(cutree(tree, k = 2), c(a = 1, b = 1, c = 2))
  expect_warning(clusters <- cut_tree(tree, height = 9.5), "raised")
  expect_setequal(clusters, 1:3)

  raised <- raise_reversals(tree)
  expect_identical(class(raised), "hclust")
  expect_equal(cutree(raised, h = 9.5), c(a = 1, b = 2, c = 3))

  skip_if_not_installed("ape")
  expect_warning(phylogeny <- ape::as.phylo(tree), "raised")
  expect_equal(sort(phylogeny$edge.length), c(0, 5, 5, 5))
})

test_that("no export masks a name that R users have", {
  packages <- c("base", "stats", "utils", "graphics", "vegan", "ape", "cluster", "dendextend")
  installed <- Filter(function(name) requireNamespace(name, quietly = TRUE), packages)
  taken <- unlist(lapply(installed, getNamespaceExports))
  expect_identical(intersect(getNamespaceExports("dendrank"), taken), character())
})
