\name{write_result}
\alias{write_result}
\title{Write a result to a file}
\description{
Writes a result in the format of the file's extension, as the \command{dendrank} command does. The
file is written whole or not at all.
}
\usage{
write_result(x, file, k = NULL, height = NULL)
}
\arguments{
  \item{x}{One of the results below.}
  \item{file}{A path.}
  \item{k, height}{A cut of a dendrogram, as in \code{\link{cut_tree}}.}
}
\details{
Any result can be written as \file{.csv}, \file{.tsv} or \file{.json}, and any but a comparison as
\file{.npy}. Nodes and objects in these files count from 0.

\tabular{lll}{
  \strong{Result} \tab \strong{In a sheet} \tab \strong{Also} \cr
  \code{hclust} \tab Label and cluster if it is cut, else the merges \tab \file{.nwk} \cr
  \code{phylo} \tab As an \code{hclust}, if its tips are level \tab \file{.nwk}, with its own names and lengths \cr
  \code{dist} \tab The labelled square \tab \file{.phy} (PHYLIP) \cr
  Principal coordinates \tab Label and coordinates \tab \file{.ord} (scikit-bio) \cr
  A spectrum \tab The eigenvalues and their kinds \tab \file{.nwk} (the additive tree) \cr
  A comparison \tab The measures \tab
}

The extensions of \code{\link{draw_figure}} give its default figure. In Newick a node sits at half its merge height, so that the path between two tips is their cophenetic
distance.
}
\value{
\code{x}, invisibly.
}
\seealso{\code{\link{draw_figure}}, \code{\link{read_matrix}}}
\examples{
file <- tempfile(fileext = ".csv")
write_result(linkage(eurodist), file, k = 4)
head(read.csv(file))
}
\keyword{file}
