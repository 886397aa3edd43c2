\name{compare_linkages}
\alias{compare_linkages}
\title{Which linkage fits}
\description{
Clusters the data by several linkages, and measures each dendrogram.
}
\usage{
compare_linkages(x, methods = NULL, metric = NULL, ..., groups = NULL,
                 max_k = 20, ties = "break", chronological = FALSE,
                 neighbors = NULL, threads = getOption("dendrank.threads"),
                 max_memory = getOption("dendrank.max_memory"))
}
\arguments{
  \item{x}{Dissimilarities, or with \code{metric} a table.}
  \item{metric, ..., ties, chronological, neighbors}{As in \code{\link{linkage}}.}
  \item{methods}{The linkages. By default a sweep of quantiles and the usual ones, as far as they
    apply. \code{"centroid"} and \code{"median"} take \code{x} as distances that are not squared.}
  \item{groups}{Each object's known group, or \code{NA}: a vector, which is matched by its names if it
    has any, or the name of a column of the table.}
  \item{max_k}{The most clusters for which a silhouette is found.}
  \item{threads, max_memory}{\resourcesText}
}
\value{
A data frame with a row for each \code{method}:
  \item{pearson, spearman, gamma}{Correlations of the dissimilarities with the cophenetic distances.
    Goodman and Kruskal's \code{gamma} leaves out ties, and so suits ordinal data.}
  \item{best_k, silhouette}{The number of clusters with the widest mean silhouette, and that width.
    The attribute \code{"silhouettes"} has the width for every number.}
  \item{reversals, tied_merges}{How many merges are lower than a part, and had an equally close rival.}
  \item{balance}{From near 0 for a chain to 1 if every node splits evenly.}
  \item{space}{For a rank linkage, Day and Edelsbrunner's class: contracting, conserving, dilating or
    distorting.}
  \item{below, above}{The shares of merges below and above the lower median of the dissimilarities
    between their two clusters.}
  \item{adjusted_rand}{With \code{groups}, the adjusted Rand index of the cut into as many clusters.}
}
\seealso{\code{\link{compare_trees}}}
\examples{
compare_linkages(eurodist)
compare_linkages(iris, c("minimedian", "average"), "euclidean", groups = "Species")
}
\keyword{cluster}
