\name{principal_coordinates}
\alias{principal_coordinates}
\alias{plot.dendrank_pcoa}
\alias{predict.dendrank_pcoa}
\title{Principal coordinates of a matrix, a table or a tree}
\description{
Classical scaling, as in \code{\link{cmdscale}} and \code{ape::pcoa}, of the leading axes alone. A
tree's axes come from its structure, with no matrix of distances.
}
\usage{
principal_coordinates(x, axes = NULL, metric = NULL, ..., variance = NULL,
                      sqrt = FALSE, unit = FALSE, correction = NULL,
                      threads = getOption("dendrank.threads"),
                      max_memory = getOption("dendrank.max_memory"))

\method{plot}{dendrank_pcoa}(x, choices = 1:2, labels = nrow(x$points) <= 50, col = 1,
     xlab = titles[1], ylab = titles[2], pch = 19,
     ylim = grDevices::extendrange(points[, 2]), ...)

\method{predict}{dendrank_pcoa}(object, newdata, ...)
}
\arguments{
  \item{x}{A \code{dist} or a square matrix; an \code{hclust}, for its cophenetic distances with any
    reversals raised; a \code{phylo}, for its path lengths; or with \code{metric} a table. For
    \code{plot}, the result.}
  \item{axes}{How many axes, or \code{"all"}. By default 2.}
  \item{metric}{If \code{x} is a table, one of the metrics of \code{\link{dissimilarities}}.}
  \item{...}{\inputOptionsText For \code{plot}, graphical parameters.}
  \item{variance}{In place of \code{axes}: as many axes as hold this share of the trace.}
  \item{sqrt}{Whether to use the square roots of the distances. With \code{unit}, that gives a
    phylogeny's \dQuote{phylogenetic eigenvectors}.}
  \item{unit}{Whether axes have length 1, and not the square root of their eigenvalue.}
  \item{correction}{\code{"lingoes"} or \code{"cailliez"}, to remove negative eigenvalues.}
  \item{threads, max_memory}{\resourcesText}
  \item{choices}{The two axes to draw.}
  \item{labels}{Whether to write the objects' labels.}
  \item{col, xlab, ylab, pch, ylim}{As in \code{\link{plot.default}}.}
  \item{object}{A result of \code{principal_coordinates}.}
  \item{newdata}{A row for each new object, of its dissimilarities to the fitted ones. Named columns
    are matched to their labels, and other columns are ignored.}
}
\details{
Each axis is signed so that its largest coordinate is positive. Negative eigenvalues are reported,
and never set to zero. An axis that has one has no real coordinates, and is given as zeros.

The result works with vegan's \code{scores}, \code{ordiplot}, \code{ordihull} and \code{envfit}, and
with \code{as.data.frame}. \code{predict} places new objects by Gower's formula.
}
\value{
A list of class \code{dendrank_pcoa}:
  \item{points}{The coordinates, with a row for each object.}
  \item{eigenvalues, shares}{Each axis's eigenvalue, and that over \code{trace}.}
  \item{trace}{The sum of all the eigenvalues, computed or not, the negative ones included.}
  \item{repeated}{Whether each axis shares its eigenvalue with another, and so could be rotated.}
  \item{lowest}{If the lowest eigenvalue is negative, its \code{value} before any correction. Unless
    it \code{converged} that is a bound, and the true one is no higher.}
  \item{constant}{The constant of the correction.}
  \item{correlations}{For a table, Pearson's correlation of each variable with each axis.}
  \item{contrasts}{For a tree, the clade that accounts for most of each side of each axis: its number
    of \code{tips}, two tips \code{from} and \code{to} that span it, and the name of its \code{node}.}
  \item{blocks}{For an ultrametric, 0 for an axis that places the classes of
    \code{\link{tree_spectrum}}, and otherwise the class whose members it separates.}
  \item{views}{For an ultrametric, whose leading axes put many objects on one point: how many
    distinct points axes 1 and 2 show, and the best pair among the first eight.}
  \item{notes}{Caveats, in words. \code{print} shows them.}
}
\references{
Cuadras, C. M. and Oller, J. M. (1987). Eigenanalysis and metric multidimensional scaling on
hierarchical structures.
}
\examples{
fit <- principal_coordinates(eurodist)
fit
plot(fit, col = cut_tree(linkage(eurodist), k = 4))

principal_coordinates(linkage(eurodist), axes = 3)$contrasts

roads <- as.matrix(eurodist)
predict(principal_coordinates(roads[-18, -18]), roads["Paris", , drop = FALSE])
}
\keyword{multivariate}
