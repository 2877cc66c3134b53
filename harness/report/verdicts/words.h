/* The words in which every format gives a verdict. */
#pragma once

#include "harness/analysis/causes.h"
#include "harness/analysis/comparison.h"

/* PASS, FAIL or CANNOT JUDGE. */
const char *status_word(enum status status);

/* The times that a case's verdict rests on; NAN where there is none. */
double case_old_ns(const struct judged_case *c);
double case_new_ns(const struct judged_case *c);

/* "+5.2%" and "+4.9 to +5.5%"; empty where there is none. */
struct label case_percent_text(const struct judged_case *c);
struct label case_interval_text(const struct judged_case *c);

/* What more there is to say of a case: why it has no time, or that a slowdown was not confirmed. */
const char *case_note(const struct judged_case *c);

/* "NAME: in pass KERNEL 10 us -> 15 us" */
struct sentence case_name_and_note(const struct judged_case *c);

/* "NAME, 27.4 us -> 29.0 us (+5.8%)", or "NAME (the note)". */
struct sentence case_and_times(const struct judged_case *c);

/* A clause for each finding, the worst case first; "" for a GPU that passes. */
struct sentence pairing_reason(const struct pairing *pairing);

/* The worst GPU's reason, and which it is. */
struct sentence comparison_reason(const struct comparison *comparison);

/* "FAIL: 1 of 1120 cases is slower: NAME, 27.4 us -> 29 us (+5.8%)" */
struct sentence pairing_verdict(const struct pairing *pairing);

/* "UUID on HOST" */
struct label gpu_name(const struct pairing *pairing);
