/* The words in which every format gives a verdict. */
#pragma once

#include "harness/analysis/causes.h"

/* PASS, FAIL or CANNOT JUDGE. */
const char *status_word(enum status status);

/* "+5.2%" and "+4.9 to +5.5%"; empty where there is none. */
struct label change_text(const struct change *change);
struct label change_interval_text(const struct change *change);

/* What more there is to say of a change: the note of a case with no time, or that a slowdown was not confirmed. */
const char *change_note(const struct change *change);

/* "slower +5.2%, in KERNEL 10 us -> 15 us" */
struct sentence change_summary(const struct change *change);

/* "PASS: no case slower, of 913" or "FAIL: 3 slower". */
struct sentence pairing_summary(const struct pairing *pairing);

/* The cases that have a time only now because they were skipped before, and why; or "". */
struct sentence pairing_without_baseline(const struct pairing *pairing);
