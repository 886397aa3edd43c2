\newcommand{\resourcesText}{The number of threads, and the working memory in bytes or as in \code{"8G"}. By default one thread for each core, and the memory that is free. Neither changes the result.}
\newcommand{\inputOptionsText}{The options for a matrix or a table that \code{\link{dissimilarities}} lists.}
