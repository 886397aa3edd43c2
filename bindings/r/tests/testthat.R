library(testthat)
library(dendrank)

test_check("dendrank")
