/* The words in which every format gives a verdict. */
#pragma once

#include "harness/analysis/causes.h"
#include "harness/analysis/comparison.h"
#include "harness/report/formats/sheet.h"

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

/* "slower: NAME, 27.4 us -> 29 us (+5.8%)" */
struct sentence case_summary(const struct judged_case *c);

/* A clause for each finding, the worst case first; "" for a GPU that passes. */
struct sentence pairing_reason(const struct pairing *pairing);

/* The worst GPU's reason, and which it is. */
struct sentence comparison_reason(const struct comparison *comparison);

/* "FAIL: 1 of 1120 cases is slower: NAME, 27.4 us -> 29 us (+5.8%)" */
struct sentence pairing_verdict(const struct pairing *pairing);

/* For a GPU that does not pass, what to do about it: "To measure it again: COMMAND". */
struct sentence pairing_next_step(const struct comparison *comparison, const struct pairing *pairing);

/* The verdict on one GPU, what to do next, and what it could have seen. */
void print_verdict(FILE *out, enum format format, const struct comparison *comparison, const struct pairing *pairing);

/* The same for all the GPUs, of which the worst speaks. */
void print_overall_verdict(FILE *out, enum format format, const struct comparison *comparison);
