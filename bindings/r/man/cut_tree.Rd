\name{cut_tree}
\alias{cut_tree}
\alias{raise_reversals}
\alias{prune_tree}
\title{Cut, level or prune a tree}
\description{
\code{cut_tree} gives flat clusters. Unlike \code{\link{cutree}} it numbers them from left to right
in the drawn tree (before any optimal ordering), as dendrank's figures do, warns if a tie decided the cut, and can cut a tree
with reversals by height.

\code{raise_reversals} raises each merge to the highest level below it, and lists the merges by
ascending height, which \code{cutree(h = )} needs.

\code{prune_tree} keeps some tips, and the paths between them.
}
\usage{
cut_tree(tree, k = NULL, height = NULL)
raise_reversals(tree)
prune_tree(tree, keep)
}
\arguments{
  \item{tree}{An \code{hclust}. \code{cut_tree} and \code{prune_tree} also take a \code{dendrogram},
    an \code{agnes} or a \code{phylo}, whose tips must be level for a cut.}
  \item{k}{The exact number of clusters, or several such.}
  \item{height}{Everything at or closer than this is joined, after raising any reversals. For
    similarities it is a similarity, and for a \code{phylo} a path length. There may be several.}
  \item{keep}{The labels of the tips to keep. Those that match none raise a warning.}
}
\details{
For a tree of similarities the two functions cut on different scales. \code{cut_tree(height = 0.8)}
joins what is at least 0.8 alike, as the figures show it. \code{tree$height} and \code{cutree(h = )}
are the top of the scale minus the similarity, so with a top of 1 the same cut is \code{h = 0.2}. If
the top is unknown, it is \code{h = -0.8}.
}
\value{
\code{cut_tree} returns each object's cluster, or a matrix with a column for each cut.
\code{raise_reversals} returns an \code{hclust}, and \code{prune_tree} a \code{phylo}.
}
\examples{
tree <- linkage(eurodist)
cut_tree(tree, k = 4)
cut_tree(tree, height = c(1000, 1500))

reversed <- suppressWarnings(linkage(eurodist, "centroid", squared = FALSE))
cutree(raise_reversals(reversed), h = 800)

prune_tree(tree, c("Athens", "Paris", "Rome"))$edge.length
}
\keyword{cluster}
