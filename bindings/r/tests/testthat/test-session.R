# Work that would take hours, in little memory.
endless_job <- function() {
  dendrank::linkage(matrix(runif(4e6), 2e4), metric = "minkowski:3.1", threads = 1)
}

test_that("a dist is neither copied nor changed", {
  values <- runif(choose(2000, 2))
  # Giving attributes to a shared vector makes R wrap it, which a careless read would undo.
  d <- structure(values, Size = 2000L, class = "dist")
  total <- sum(d)
  before <- gc(reset = TRUE)["Vcells", "used"]
  linkage(d, "average")
  principal_coordinates(d)
  expect_lt(gc()["Vcells", "max used"] - before, length(d) / 2)
  expect_identical(sum(d), total)
})

test_that("labels survive in any encoding", {
  utf8 <- c("Z\u00fcrich", "\u6771\u4eac", "NA", "a b")
  latin1 <- replace(utf8, 1, iconv(utf8[1], "UTF-8", "latin1"))
  unmarked <- vapply(utf8, function(label) rawToChar(charToRaw(label)), "", USE.NAMES = FALSE)
  stray <- replace(utf8, 1, rawToChar(as.raw(c(0x5a, 0xfc))))
  path <- tempfile(fileext = ".json")
  locale <- Sys.getlocale("LC_CTYPE")
  on.exit(Sys.setlocale("LC_CTYPE", locale))
  for (ctype in c(locale, "C")) {
    Sys.setlocale("LC_CTYPE", ctype)
    for (labels in list(stray, utf8, latin1, unmarked)) {
      tree <- linkage(structure(line, Labels = labels))
      expect_identical(lapply(tree$labels, charToRaw), lapply(labels, charToRaw))
      expect_identical(rownames(principal_coordinates(tree)$points), labels)
      write_result(tree, path)
      expect_identical(read_tree(path)$labels[-1], utf8[-1])
      expect_identical(read_tree(path)$labels[1] == utf8[1], !identical(labels, stray))
    }
  }
})

test_that("results do not depend on threads, and come back from forked workers", {
  d <- dist(random_points(900))
  tree <- linkage(d, threads = 2)
  fit <- principal_coordinates(d, threads = 1)
  work <- function(threads) {
    list(tree = linkage(d, threads = threads), fit = principal_coordinates(d, threads = threads))
  }
  for (result in parallel::mclapply(1:2, work, mc.cores = 2)) {
    expect_same_tree(result$tree, tree)
    expect_identical(result$fit$points, fit$points)
    expect_equal(predict(result$fit, as.matrix(d)[1:2, ]), fit$points[1:2, ])
  }
})

test_that("an interrupt stops a call, and leaves the session usable", {
  session <- Sys.getpid()
  sender <- parallel::mcparallel({
    Sys.sleep(1)
    tools::pskill(session, tools::SIGINT)
  })
  outcome <- tryCatch(endless_job(), interrupt = function(condition) "interrupted")
  parallel::mccollect(sender)
  expect_identical(outcome, "interrupted")
  expect_identical(linkage(line)$height, c(1, 2, 6))
})
