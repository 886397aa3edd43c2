# Principal coordinates, and the methods of their result.

principal_coordinates <- function(x, axes = NULL, metric = NULL, ..., variance = NULL,
                                  sqrt = FALSE, unit = FALSE, correction = NULL,
                                  threads = getOption("dendrank.threads"),
                                  max_memory = getOption("dendrank.max_memory")) {
  input <- as_input(x, metric, ...)
  parts <- native(
    "pcoa", x = input, axes = axes, variance = variance, sqrt = sqrt, unit = unit,
    correction = correction, threads = threads, max_memory = max_memory
  )
  names <- sprintf("PCo%d", seq_along(parts$eigenvalues))
  by_axis <- function(values) if (!is.null(values)) stats::setNames(values, names)
  points <- parts$points
  dim(points) <- c(length(parts$labels), length(names))
  dimnames(points) <- list(own_labels(parts$labels, input), names)
  fit <- list(
    points = points,
    eigenvalues = by_axis(parts$eigenvalues),
    shares = by_axis(parts$shares),
    trace = parts$trace,
    repeated = by_axis(parts$repeated),
    lowest = parts$lowest,
    constant = parts$constant,
    correlations = if (!is.null(parts$variables)) {
      axis_rows(parts$correlations, length(parts$variables), parts$variables, names)
    },
    contrasts = as_frame(parts$contrasts),
    blocks = by_axis(parts$blocks),
    views = as_views(parts$views),
    notes = parts$notes,
    call = match.call()
  )
  structure(fit, state = parts$state, class = "dendrank_pcoa")
}

axis_rows <- function(values, count, labels, axes) {
  matrix(values, count, length(axes), byrow = TRUE, dimnames = list(labels, axes))
}

as_frame <- function(columns) if (!is.null(columns)) list2DF(columns)

as_views <- function(columns) {
  if (!is.null(columns)) data.frame(columns, row.names = c("leading", "best"))
}

print.dendrank_pcoa <- function(x, digits = 4, max_axes = 8, ...) {
  axes <- ncol(x$points)
  cat("Principal coordinates of", nrow(x$points), "objects\n")
  cat("Call:", deparse(x$call, nlines = 2), sep = c(" ", "\n"))
  cat("\n")
  if (axes > 0) {
    table <- data.frame(eigenvalue = x$eigenvalues, share = x$shares, cumulative = cumsum(x$shares))
    print(utils::head(table, max_axes), digits = digits)
    writeLines(c(if (axes > max_axes) paste("and", axes - max_axes, "more axes"), ""))
  }
  print_notes(c(
    paste0("Shares are of the trace, ", format(x$trace, digits = digits), "."),
    sprintf("The correction's constant is %s.", format(as.double(x$constant), digits = digits)),
    view_advice(x$views),
    x$notes
  ))
  invisible(x)
}

print_notes <- function(notes) writeLines(strwrap(notes, exdent = 2))

view_advice <- function(views) {
  if (!is.null(views)) {
    shown <- sprintf("%d and %d show %d", views$first, views$second, views$points)
    better <- if (views$points[2] > views$points[1]) paste("; axes", shown[2])
    paste0("Axes ", shown[1], " distinct points", better, ".")
  }
}

as.data.frame.dendrank_pcoa <- function(x, ...) as.data.frame(x$points, ...)

chosen_axes <- function(fit, choices) {
  axes <- ncol(fit$points)
  if (!all(choices %in% seq_len(axes))) {
    refuse(
      "the ordination has ", axes, " axes, and no axis ", setdiff(choices, seq_len(axes))[1],
      ". Ask principal_coordinates() for more `axes`.",
      kind = "argument"
    )
  }
  fit$points[, choices, drop = FALSE]
}

# vegan's default method would silently leave out axes that were not computed.
pcoa_scores <- function(x, choices = seq_len(ncol(x$points)), display = "sites", ...) {
  if (!any(startsWith(display, "si") | display %in% c("wa", "both"))) {
    refuse(
      "principal coordinates have no species scores. Use vegan::wascores() or vegan::envfit().",
      kind = "argument"
    )
  }
  vegan::scores(chosen_axes(x, choices), ...)
}

# Without vegan's class, whose summary() would give shares of these axes alone and not of the trace.
pcoa_eigenvals <- function(x, ...) x$eigenvalues

plot.dendrank_pcoa <- function(x, choices = 1:2, labels = nrow(x$points) <= 50, col = 1,
                               xlab = titles[1], ylab = titles[2], pch = 19,
                               ylim = grDevices::extendrange(points[, 2]), ...) {
  if (length(choices) != 2) {
    refuse("`choices` must be two axes.", kind = "argument")
  }
  points <- chosen_axes(x, choices)
  titles <- sprintf("%s (%.1f%% of the trace)", colnames(points), 100 * x$shares[choices])
  plot(points, asp = 1, col = col, pch = pch, xlab = xlab, ylab = ylab, ylim = ylim, ...)
  if (labels) {
    names <- label_or_number(rownames(points), nrow(points))
    graphics::text(points, labels = names, col = col, pos = 3, cex = 0.7, xpd = NA)
  }
  invisible(x)
}

predict.dendrank_pcoa <- function(object, newdata, ...) {
  if (missing(newdata)) {
    return(object$points)
  }
  newdata <- if (is.null(dim(newdata))) t(newdata) else as.matrix(newdata)
  values <- fitted_columns(newdata, rownames(object$points), nrow(object$points))
  placed <- native(
    "project", x = as_result(object), values = as.double(t(values)),
    labels = label_or_number(rownames(newdata), nrow(newdata))
  )
  axis_rows(placed, nrow(newdata), rownames(newdata), colnames(object$points))
}

# The columns of `newdata` for the fitted objects: by name if both have names, or else by position.
fitted_columns <- function(newdata, labels, count) {
  remedy <- "Give each new object's dissimilarity to every fitted object."
  if (!is.numeric(newdata)) {
    refuse("`newdata` must hold numbers. ", remedy)
  }
  if (is.null(labels) || are_made_up(colnames(newdata))) {
    if (ncol(newdata) != count) {
      refuse("`newdata` has ", ncol(newdata), " columns for ", count, " objects. ", remedy)
    }
    return(newdata)
  }
  places <- match_columns(labels, colnames(newdata))
  if (anyNA(places)) {
    refuse("`newdata` has no column for \"", labels[is.na(places)][1], "\". ", remedy)
  }
  newdata[, places, drop = FALSE]
}
