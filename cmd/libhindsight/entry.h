/* What entry.c does for the Go side. */
#include "hindsight.h"

#define HIDDEN __attribute__((visibility("hidden")))

HIDDEN void hindsight_set_error(const char *text, int length);
HIDDEN uintptr_t hindsight_thread(void);
HIDDEN int hindsight_call_progress(const hindsight_options *options, int64_t rounds, double relative_gap);
