\name{tree_spectrum}
\alias{tree_spectrum}
\alias{proximity_spectrum}
\title{Every eigenvalue of a tree, and the structure behind them}
\description{
\code{tree_spectrum} finds all the eigenvalues of an ultrametric's principal coordinates, and the
part of the tree that gives each. \code{proximity_spectrum} finds those of the uncentred proximities
\code{diagonal - d^2 / 2}.
}
\usage{
tree_spectrum(x, sqrt = FALSE, tolerance = 1e-4, ...,
              threads = getOption("dendrank.threads"),
              max_memory = getOption("dendrank.max_memory"))

proximity_spectrum(x, diagonal, sqrt = FALSE, tolerance = 1e-4, ...)
}
\arguments{
  \item{x}{An \code{hclust}, or a \code{phylo} or a matrix that is ultrametric.}
  \item{sqrt}{Whether to use the square roots of the distances. \code{tree_spectrum} then takes any
    tree or matrix.}
  \item{tolerance}{Tips whose depths differ by up to this share of the greatest are evened out.}
  \item{...}{\inputOptionsText}
  \item{threads, max_memory}{\resourcesText}
  \item{diagonal}{The proximity of an object to itself. No proximity may be negative.}
}
\value{
\code{proximity_spectrum} returns the \eqn{n} eigenvalues, descending. \code{tree_spectrum} returns a
list of class \code{dendrank_spectrum}, of which all but the first three need an ultrametric:
  \item{eigenvalues, trace}{All \eqn{n - 1}, descending, with repeats written out; and their sum.}
  \item{notes}{Caveats, in words.}
  \item{classes}{The sets of objects that are equally far apart, and equally far from any other.}
  \item{origins}{The eigenvalues by \code{kind}: \code{"lambda"} within one of the \code{classes},
    \code{"mu_tilde"} between sibling classes of equal size and height, and otherwise \code{"mu"}.}
  \item{ladder}{The clusterings that come from forming classes of classes. Each row has two objects
    and the first rung on which they share a cluster.}
  \item{sequence}{The terms of the paper's sequence (15), by rung.}
  \item{additive_tree}{A \code{phylo} of the classes, whose paths are their squared distances on the
    axes that place them.}
  \item{views}{As in \code{\link{principal_coordinates}}.}
}
\references{
Cuadras, C. M. and Oller, J. M. (1987). Eigenanalysis and metric multidimensional scaling on
hierarchical structures.
}
\examples{
tree <- linkage(eurodist)
tree_spectrum(tree)
proximity_spectrum(tree, diagonal = max(tree$height)^2 / 2)
}
\keyword{multivariate}
