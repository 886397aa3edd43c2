\name{compare_trees}
\alias{compare_trees}
\alias{cophenetic_correlation}
\alias{silhouettes}
\alias{order_leaves}
\title{A tree beside another, or beside its data}
\description{
\code{compare_trees} says how alike two trees of the same objects are.
\code{cophenetic_correlation} is Pearson's correlation of a tree's cophenetic distances with the
dissimilarities. \code{silhouettes} gives the mean silhouette width of each cut.
\code{order_leaves} turns a tree's nodes so that the sum of the dissimilarities between neighbouring
leaves is the least possible.

Objects are matched by label. Those without labels count as \code{"1"}, \code{"2"}, and so on.
}
\usage{
compare_trees(x, y)
cophenetic_correlation(tree, x, metric = NULL, ...)
silhouettes(tree, x, metric = NULL, ..., max_k = 20)
order_leaves(tree, x, metric = NULL, ...)
}
\arguments{
  \item{x, y}{For \code{compare_trees}, each an \code{hclust}, a \code{dendrogram} or a \code{phylo}.
    Otherwise \code{x} is the data, as in \code{\link{linkage}}.}
  \item{tree}{An \code{hclust}, a \code{dendrogram}, or a \code{phylo} whose tips are level.}
  \item{metric}{If \code{x} is a table, one of the metrics of \code{\link{dissimilarities}}.}
  \item{...}{\inputOptionsText}
  \item{max_k}{The most clusters.}
}
\value{
\code{compare_trees} returns a data frame of one row:
  \item{robinson_foulds}{The number of clusters that one tree has and the other lacks.}
  \item{robinson_foulds_max}{What that would be if they shared none.}
  \item{robinson_foulds_unrooted}{The same for splits, as \code{ape::dist.topo} counts them.}
  \item{cophenetic}{Pearson's correlation of the two trees' distances between tips.}

\code{silhouettes} returns a vector named by the number of clusters, from 2. \code{order_leaves}
returns an \code{hclust}.
}
\examples{
tree <- linkage(eurodist)
compare_trees(tree, hclust(eurodist, "average"))
cophenetic_correlation(tree, eurodist)
silhouettes(tree, eurodist, max_k = 6)
plot(order_leaves(tree, eurodist))
}
\keyword{cluster}
