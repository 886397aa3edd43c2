// The package's one native routine. It is in C because R leaves a call by a long jump,
// which must not cross a Rust frame.

#include <stdint.h>

#include <R_ext/Rdynload.h>
#include <Rinternals.h>

SEXP dendrank_call(SEXP request);

static SEXP call(SEXP request) {
    SEXP reply = dendrank_call(request);
    // savvy sets the lowest bit of a jump that it held back, such as an interrupt.
    if ((uintptr_t)reply & 1) {
        R_ContinueUnwind((SEXP)((uintptr_t)reply - 1));
    }
    return reply;
}

void R_init_dendrank(DllInfo *dll) {
    static const R_CallMethodDef routines[] = {{"call", (DL_FUNC)&call, 1}, {NULL, NULL, 0}};
    R_registerRoutines(dll, NULL, routines, NULL, NULL);
    R_useDynamicSymbols(dll, FALSE);
}
