test_that("clusters are numbered in drawing order, and agree with cutree", {
  tree <- linkage(eurodist, "average")
  clusters <- cut_tree(tree, 5)
  expect_identical(unique(clusters[tree$order]), 1:5)
  expect_identical(match(clusters, unique(clusters)), unname(cutree(tree, 5)))
  expect_identical(cut_tree(tree, 4:5)[, "5"], clusters)
  expect_identical(cut_tree(as.dendrogram(tree), 5), clusters)
})

test_that("a cut by height joins what is at that height", {
  expect_equal(cut_tree(linkage(line, "single"), height = 2), c(a = 2, b = 2, c = 2, d = 1))
  expect_equal(apply(cut_tree(hclust(line), height = c(0, 3)), 2, max), c("0" = 4, "3" = 2))
})

test_that("a cut that a tie decided says so", {
  tree <- linkage(dist(0:4), "single")
  expect_warning(clusters <- cut_tree(tree, 3), "A tie decided", class = "dendrank_warning")
  expect_setequal(clusters, 1:3)
  # Here the heights are distinct, and only the record of ties shows it.
  expect_warning(cut_tree(linkage(dist(0:2), "complete"), 2), "A tie decided")
})

test_that("wrong cuts are refused", {
  tree <- linkage(line)
  expect_refusal(cut_tree(tree), "Give `k` or `height`", "argument")
  expect_refusal(cut_tree(tree, 0), "at least one cluster", "argument")
  expect_refusal(cut_tree(tree, 2.5), "whole number", "argument")
  expect_refusal(cut_tree(tree, 2, 1), "both", "argument")
  expect_refusal(cut_tree(tree, 5), "cannot form 5")
  expect_refusal(cut_tree(line, 2), "not a tree")
})

test_that("damaged trees are refused", {
  tree <- linkage(line)
  for (node in c(0, -9, 3, -2)) {
    damaged <- tree
    damaged$merge[1, 1] <- node
    expect_refusal(cut_tree(damaged, 2), "do not form a tree")
  }
  phylogeny <- newick("((a:1,b:1):1,c:2);")
  for (node in c(0, 9, 1, 5)) {
    damaged <- phylogeny
    damaged$edge[1, 1] <- node
    expect_refusal(principal_coordinates(damaged), "do not form a tree")
  }
  phylogeny$edge.length[2] <- -1
  expect_refusal(principal_coordinates(phylogeny), "branch to \"a\" has the length -1")
  phylogeny$edge.length <- NULL
  expect_refusal(principal_coordinates(phylogeny), "no branch lengths")
})

test_that("a phylo is what ape would make", {
  skip_if_not_installed("ape")
  text <- "((p_1:1,q:2)inner:0.5,(r:1,s:1,t:3):2,u:4);"
  expected <- ape::read.tree(text = text)
  expect_equal(newick(text)[names(expected)], expected[names(expected)])
  expect_mapequal(attributes(newick(text))[-1], attributes(expected)[-1])
})

test_that("pruning keeps the paths, in any order of edges", {
  skip_if_not_installed("ape")
  set.seed(1)
  tree <- ape::reorder.phylo(ape::rtree(30), "postorder")
  keep <- tree$tip.label[c(3, 9, 10, 25)]
  expect_warning(pruned <- prune_tree(tree, c(keep, "stranger")), "stranger")
  expect_equal(by_label(pruned), by_label(ape::keep.tip(tree, keep)))
  expect_identical(prune_tree(tree, keep[1])$tip.label, keep[1])
})

test_that("a phylo with level tips becomes an hclust", {
  expect_identical(linkage(newick("((a:1,b:1,c:1):1,d:2);"))$height, c(2, 2, 4))
  expect_refusal(linkage(newick("((a:1,b:3):1,c:2);")), "not ultrametric")
})

test_that("a long chain needs no recursion", {
  n <- 20000
  chain <- list(merge = cbind(-(2:n), c(-1, seq_len(n - 2))), height = seq_len(n - 1))
  phylogeny <- prune_tree(structure(chain, class = "hclust"), seq_len(n))
  expect_equal(linkage(phylogeny)$height, chain$height)
})
