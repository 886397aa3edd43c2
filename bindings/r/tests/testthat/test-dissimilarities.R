test_that("metrics agree with dist", {
  x <- random_points(15, 4)
  for (metric in c("euclidean", "manhattan", "maximum")) {
    expect_equal(dissimilarities(x, metric), dist(x, metric), ignore_attr = c("call", "method"))
  }
  expect_equal(c(dissimilarities(x, "minkowski:3")), c(dist(x, "minkowski", p = 3)))
})

test_that("metrics agree with vegdist", {
  dune <- vegan_data("dune")
  for (metric in c("bray", "kulczynski", "horn", "hellinger", "chord", "chisq", "gower")) {
    expect_equal(as.matrix(dissimilarities(dune, metric)), as.matrix(vegan::vegdist(dune, metric)))
  }
})

test_that("Gower's metric reads a data frame as daisy does", {
  skip_if_not_installed("cluster")
  traits <- cluster::flower
  traits$V7[2] <- NA
  traits$V4[3] <- NA
  traits$thorny <- rep(c(TRUE, FALSE, FALSE), 6)
  expected <- suppressWarnings(cluster::daisy(traits, "gower"))
  expect_equal(c(dissimilarities(traits, "gower")), c(expected))
})

test_that("types declare what columns mean", {
  x <- data.frame(shrub = c("none", "many", "few"), soil = c(1, 2, 9))
  types <- list(shrub = c("none", "few", "many"), soil = "nominal")
  expect_equal(c(dissimilarities(x, "gower", types = types)), c(1, 0.75, 0.75))
  expect_refusal(dissimilarities(x, "gower", types = "nominal"), "must name", "argument")
})

test_that("a table is arranged before it is compared", {
  x <- random_points(6, 4)
  colnames(x) <- c("4", "b", "c", "d")
  euclidean <- function(...) c(dissimilarities(x, "euclidean", ...))
  expect_equal(euclidean(columns = c(2, 4)), c(dist(x[, c(2, 4)])))
  expect_equal(euclidean(columns = -1), c(dist(x[, -1])))
  expect_equal(euclidean(drop_columns = "b..c"), c(dist(x[, c(1, 4)])))
  expect_equal(euclidean(standardize = "zscore"), c(dist(scale(x))))
  expect_identical(labels(dissimilarities(x, "euclidean", transpose = TRUE)), colnames(x))
  expect_refusal(euclidean(columns = 5), "only 4 columns", "argument")
})

test_that("bad rows and columns are named, counting from 1", {
  counts <- rbind(c(1, 2), c(0, 0), c(3, 1))
  expect_null(labels(dissimilarities(counts, "euclidean")))
  expect_refusal(dissimilarities(counts, "bray"), "drop_empty = TRUE")
  expect_warning(d <- dissimilarities(counts, "bray", drop_empty = TRUE), "row \"2\" is empty")
  expect_identical(labels(d), c("1", "3"))
  expect_refusal(dissimilarities(replace(counts, 6, NA), "euclidean"), "row \"3\", column \"2\"")
  expect_refusal(dissimilarities(iris, "euclidean"), "column \"Species\" holds text")
  expect_refusal(dissimilarities(data.frame(day = Sys.Date() + 1:3), "gower"), "but a Date")
})

test_that("similarities become dissimilarities only with the top of their scale", {
  correlations <- cor(mtcars)
  expect_equal(c(dissimilarities(correlations, similarity = TRUE)), c(as.dist(1 - correlations)))
  expect_refusal(dissimilarities(as.dist(correlations), similarity = TRUE), "similarity_max")
})
