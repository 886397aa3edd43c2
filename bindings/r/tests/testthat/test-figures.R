# The texts of a figure.
drawn <- function(...) {
  path <- dendrank::draw_figure(..., file = tempfile(fileext = ".svg"))
  svg <- paste(readLines(path, encoding = "UTF-8", warn = FALSE), collapse = "")
  sub(".*>", "", regmatches(svg, gregexpr("<text[^>]*>[^<]*", svg))[[1]])
}

test_that("each result has a figure of its own", {
  tree <- linkage(eurodist)
  expect_true(all(labels(eurodist) %in% drawn(tree, k = 3)))
  expect_warning(texts <- drawn(eurodist), "clustered by minimedian")
  expect_true(all(labels(eurodist) %in% texts))
  expect_true(all(c("p", "q", "r") %in% drawn(newick("((p:1,q:3):1,r:1);"))))
  expect_match(drawn(principal_coordinates(eurodist)), "63.7", fixed = TRUE, all = FALSE)
  expect_match(drawn(tree_spectrum(tree)), "Eigenvalue", all = FALSE)
  expect_match(drawn(compare_linkages(eurodist)), "average", all = FALSE)
})

test_that("a table gives panels, coloured by a vector or by a column", {
  flowers <- iris[c(1:5, 51:55), ]
  tree <- linkage(flowers[1:4], metric = "euclidean")
  panels <- function(...) {
    figure <- c("table", "ordination")
    drawn(flowers, tree, metric = "euclidean", columns = 1:4, figure = figure, ...)
  }
  legend <- c("Species", "setosa", "versicolor")
  expect_true(all(legend %in% panels(color = flowers$Species)))
  expect_identical(
    panels(color = "Species", metadata = data.frame(flowers, day = Sys.Date())[10:1, ]),
    panels(colour = flowers$Species)
  )
})

test_that("a figure is drawn on the current device, whose settings stay", {
  path <- tempfile(fileext = ".pdf")
  grDevices::pdf(path, width = 4, height = 3, compress = FALSE)
  margins <- par("mar")
  draw_figure(linkage(line), dpi = 50)
  expect_identical(par("mar"), margins)
  grDevices::dev.off()
  page <- readLines(path, warn = FALSE)
  expect_true(all(c("  /Width 200", "  /Height 150") %in% page))
})

test_that("a result is drawn if its file is a figure's", {
  expect_identical(readChar(written(linkage(line), ".pdf", k = 2), 4), "%PDF")
})

test_that("a report is one page", {
  path <- write_report(linkage(eurodist), eurodist, k = 3, file = tempfile(fileext = ".html"))
  page <- readLines(path, warn = FALSE)
  expect_match(page, "a matrix of 21 objects", all = FALSE)
  expect_match(page, "Hook of Holland", all = FALSE)
  expect_refusal(write_report(eurodist, file = "report.pdf"), ".html", "argument")
})

test_that("wrong figures are refused in R's words", {
  tree <- linkage(line)
  expect_refusal(drawn(tree, width = 3), "`font_size`", "argument")
  expect_refusal(drawn(tree, tree), "different kinds", "argument")
  expect_refusal(drawn(tree, eurodist), "same objects")
  error <- expect_refusal(draw_figure(iris), "metric = ")
  expect_identical(conditionCall(error), quote(draw_figure(iris)))
})
