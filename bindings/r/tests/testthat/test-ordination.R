test_that("a matrix has the axes of cmdscale", {
  fit <- principal_coordinates(eurodist, 3)
  expected <- cmdscale(eurodist, 3, eig = TRUE)
  expect_same_axes(fit$points, expected$points)
  expect_identical(dimnames(fit$points), list(labels(eurodist), c("PCo1", "PCo2", "PCo3")))
  expect_equal(unname(fit$shares), expected$eig[1:3] / sum(expected$eig))
  expect_equal(fit$lowest$value, min(expected$eig))
  expect_output(print(fit), "not Euclidean")
  expect_identical(as.data.frame(fit)$PCo2, unname(fit$points[, 2]))
})

test_that("corrections are ape's", {
  skip_if_not_installed("ape")
  for (correction in c("lingoes", "cailliez")) {
    fit <- principal_coordinates(eurodist / 1000, correction = correction)
    expect_same_axes(fit$points, ape::pcoa(eurodist / 1000, correction)$vectors.cor[, 1:2])
  }
})

test_that("an hclust has the axes of its cophenetic distances", {
  tree <- hclust(eurodist, "average")
  fit <- principal_coordinates(tree, "all")
  expect_same_axes(fit$points[, 1:5], cmdscale(cophenetic(tree), 5))
  expect_equal(c(dist(fit$points)), c(cophenetic(tree)))
  expect_identical(rownames(fit$points), tree$labels)
  expect_identical(fit$contrasts$side[1:2], c("positive", "negative"))
})

test_that("a phylo has the axes of its path lengths", {
  skip_if_not_installed("ape")
  set.seed(2)
  for (tree in list(ape::rcoal(25), ape::rtree(25))) {
    paths <- cophenetic(tree)
    fit <- principal_coordinates(tree, 3)
    expect_identical(rownames(fit$points), tree$tip.label)
    expect_same_axes(fit$points, cmdscale(paths, 3))
    expect_same_axes(principal_coordinates(tree, 3, sqrt = TRUE)$points, cmdscale(sqrt(paths), 3))
  }
})

test_that("axes are chosen by count or by variance", {
  rectangle <- dist(expand.grid(c(0, 4), c(0, 3)))
  expect_equal(principal_coordinates(rectangle, variance = 0.6)$shares, c(PCo1 = 0.64))
  expect_equal(unname(colSums(principal_coordinates(rectangle, unit = TRUE)$points^2)), c(1, 1))
  expect_identical(dim(principal_coordinates(dist(1))$points), c(1L, 0L))
  expect_equal(abs(c(principal_coordinates(dist(c(0, 2)))$points)), c(1, 1))
  expect_refusal(principal_coordinates(rectangle, 0), "number of axes", "argument")
})

test_that("a table's variables are correlated with the axes", {
  fit <- principal_coordinates(USArrests, metric = "euclidean")
  expect_equal(fit$correlations, cor(USArrests, fit$points))
})

test_that("the result works in vegan", {
  dune <- vegan_data("dune")
  soil <- vegan_data("dune.env")["A1"]
  fit <- principal_coordinates(dune, 3, "bray")
  expect_identical(vegan::scores(fit), fit$points)
  expect_identical(vegan::scores(fit, choices = 2:3, display = "sites"), fit$points[, 2:3])
  expect_identical(vegan::eigenvals(fit), fit$eigenvalues)
  expect_refusal(vegan::scores(fit, choices = 4), "no axis 4", "argument")

  fitted <- function(ordination) vegan::envfit(ordination, soil, permutations = 0)$vectors$r
  expect_equal(fitted(fit), fitted(cmdscale(vegan::vegdist(dune))))

  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  expect_identical(vegan::ordiplot(fit, display = "sites")$sites, fit$points[, 1:2])
  expect_silent(plot(fit, c(1, 3)))
  expect_length(vegan::ordihull(fit, rep(1:2, 10)), 2)
})

test_that("new objects are placed by their names", {
  x <- random_points(12, 2)
  distances <- as.matrix(dist(x))
  fit <- principal_coordinates(distances[1:9, 1:9])
  placed <- predict(fit, distances[10:12, 12:1])
  expect_equal(as.matrix(dist(rbind(fit$points, placed))), distances)
  expect_equal(predict(fit, unname(distances[10, 1:9])), placed[1, ], ignore_attr = TRUE)
  expect_refusal(predict(fit, distances[10:12, -4]), "no column for \"p004\"")
  expect_refusal(predict(fit, replace(distances[10:12, ], 2, NA)), "\"p011\"")
})

test_that("the spectrum has every eigenvalue, and the classes behind them", {
  tree <- newick("((a:1,b:1):1,(c:1,d:1):1);")
  spectrum <- tree_spectrum(tree)
  expect_equal(spectrum$eigenvalues, c(14, 2, 2))
  expect_identical(spectrum$origins$kind, c("mu_tilde", "lambda", "lambda"))
  expect_identical(spectrum$classes$members, list(c("a", "b"), c("c", "d")))
  expect_identical(sort(spectrum$ladder$rung), c(1L, 1L, 2L))
  expect_length(spectrum$additive_tree$tip.label, 2)
  expect_output(print(spectrum), "mu_tilde")
  expect_equal(tree_spectrum(tree, sqrt = TRUE)$eigenvalues, c(3, 1, 1))
  expect_refusal(tree_spectrum(eurodist), "ultrametric")
})

test_that("the spectrum of proximities is that of their matrix", {
  tree <- linkage(line)
  proximities <- 20 - as.matrix(cophenetic(tree))^2 / 2
  expect_equal(proximity_spectrum(tree, 20), eigen(proximities)$values)
})
