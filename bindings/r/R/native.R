# The one way into Rust, and the conditions that come back.

native <- function(routine, ..., threads = getOption("dendrank.threads"),
                   max_memory = getOption("dendrank.max_memory")) {
  resources <- list(
    threads = threads, max_memory = max_memory,
    progress = isTRUE(getOption("dendrank.progress", interactive()))
  )
  request <- list(routine = routine, arguments = list(...), resources = resources)
  reply <- .Call(C_call, with_utf8(request)) # nolint: object_usage_linter.
  if (!is.null(reply$error)) {
    refuse(reply$error, kind = reply$kind)
  }
  for (note in reply$warnings) {
    caution(note)
  }
  reply$value
}

# A loop, since a call for each element would take longer than a small job.
with_utf8 <- function(items) {
  items <- unclass(items)
  for (at in seq_along(items)) {
    item <- items[[at]]
    if (is.list(item)) {
      items[[at]] <- with_utf8(item)
    } else if (is.character(item) || (is.object(item) && is.factor(item))) {
      items[[at]] <- as_utf8(as.character(item))
    }
  }
  items
}

refuse <- function(..., kind = "data") {
  classes <- c(paste0("dendrank_", kind, "_error"), "dendrank_error")
  stop(errorCondition(paste0(...), class = classes, call = user_call()))
}

caution <- function(..., class = NULL) {
  warning(warningCondition(paste0(...), class = c(class, "dendrank_warning"), call = user_call()))
}

# The call by which the user entered the package. The way back to it may lead through lapply().
user_call <- function() {
  parents <- sys.parents()
  home <- function(frame) environmentName(topenv(environment(sys.function(frame))))
  frame <- entry <- sys.nframe()
  while (frame > 0 && home(frame) %in% c("dendrank", "base")) {
    if (home(frame) == "dendrank") {
      entry <- frame
    }
    frame <- if (parents[frame] < frame) parents[frame] else 0
  }
  sys.call(entry)
}

`%||%` <- function(x, otherwise) if (is.null(x)) otherwise else x
