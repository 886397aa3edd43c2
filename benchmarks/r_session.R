# The R side of r_cases.py: it runs each line of its input, and answers when that is done.

library(dendrank)

points <- function(shape, n) {
  noise <- function(rows, columns) matrix(rnorm(rows * columns), rows)
  switch(shape,
    plane = matrix(runif(2 * n), n),
    blobs = 3 * noise(30, 10)[sample(30, n, replace = TRUE), ] + noise(n, 10),
    gauss64 = noise(n, 64)
  )
}

# The shapes of shapes.py, from R's generator.
shape <- function(name, n) {
  if (name == "random") {
    return(structure(runif(choose(n, 2)), Size = as.integer(n), class = "dist"))
  }
  dissimilarities(points(name, n), "euclidean")
}

abundances <- function(n, species) matrix(rpois(n * species, rexp(n * species)), n)

agree <- function(ours, peer, tolerance = 1e-9) {
  stopifnot(isTRUE(all.equal(c(ours), c(peer), tolerance, check.attributes = FALSE)))
}

input <- file("stdin", "r")
while (length(line <- readLines(input, 1)) > 0) {
  eval(str2expression(line))
  cat("done\n")
  flush(stdout())
}
