\name{dendrank-package}
\alias{dendrank-package}
\alias{dendrank}
\docType{package}
\title{Hierarchical clustering and principal coordinates}
\description{
Clusters by rank linkage and by the usual linkages, and finds the principal coordinates of matrices,
dendrograms and phylogenies. Results are ordinary \code{hclust}, \code{dist} and \code{phylo}
objects. \code{vignette("dendrank")} goes from a table to a figure.

\tabular{ll}{
  \code{\link{linkage}}, \code{\link{cut_tree}} \tab A dendrogram, and its clusters \cr
  \code{\link{dissimilarities}} \tab A \code{dist} from a table \cr
  \code{\link{compare_linkages}}, \code{\link{compare_trees}} \tab Which linkage fits, and how two trees differ \cr
  \code{\link{principal_coordinates}} \tab Axes of a matrix, a table or a tree \cr
  \code{\link{tree_spectrum}} \tab Every eigenvalue of a tree, and its structure \cr
  \code{\link{draw_figure}}, \code{\link{write_report}} \tab Figures for a paper, and a page to explore \cr
  \code{\link{read_matrix}}, \code{\link{write_result}} \tab The files of the \command{dendrank} command
}
}
\section{Names that mean something else in R}{
Methods and metrics are spelt as in the \command{dendrank} command and the Python package, and so as
in SciPy. Where R gives a name another meaning, that name raises a warning, and a second spelling
says which you want.

\tabular{lll}{
  \strong{Name} \tab \strong{For dendrank's meaning} \tab \strong{For the other} \cr
  \code{"ward"} \tab \code{"ward.D2"} \tab \code{"ward.D"}, as \code{hclust} \cr
  \code{"centroid"}, \code{"median"} \tab \code{squared = FALSE} \tab \code{squared = TRUE}, as \code{hclust} \cr
  \code{"jaccard"} \tab \code{"binary"} \tab \code{"ruzicka"}, as \code{vegdist} \cr
  \code{"canberra"} \tab \code{"canberra.sum"} \tab Pass the result of \code{dist} or \code{vegdist}
}
}
\section{Conditions}{
Every error inherits from \code{dendrank_error}, and every warning from \code{dendrank_warning}.

\tabular{ll}{
  \code{dendrank_data_error} \tab The data cannot be used as it is \cr
  \code{dendrank_argument_error} \tab An argument is wrong whatever the data \cr
  \code{dendrank_resources_error} \tab The job does not fit in memory \cr
  \code{dendrank_convergence_error} \tab A solver missed its tolerance \cr
  \code{dendrank_meaning_warning} \tab One of the names above was used \cr
  \code{dendrank_reversal_warning} \tab The tree has reversals
}

Any call can be interrupted, and works in the workers of \code{parallel::mclapply}. Results hold no
pointers, so they can be saved with \code{\link{saveRDS}}.
}
\section{Options}{
None of these changes a result.
\describe{
  \item{\code{dendrank.threads}}{The number of threads. By default, one for each core.}
  \item{\code{dendrank.max_memory}}{The working memory beyond the input, in bytes or as in
    \code{"8G"}. By default, what is free. A job that cannot fit is refused before it starts.}
  \item{\code{dendrank.progress}}{Whether a call that takes over two seconds shows its progress.
    By default, in interactive sessions.}
}
}
\keyword{package}
