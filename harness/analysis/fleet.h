/* Holds each GPU against its like: the others of its model, driver and build.
 *
 * Healthy cards differ by far more than one card's processes do. So the rule is that of any comparison, but with wider
 * thresholds: overall, by family, by strategy and case by case. */
#pragma once

#include "comparison.h"

/* Fills in and judges a comparison that is zeroed but for the threshold. The fleet has one run for each GPU. Cards that
 * are alike get the same `typical` run. */
void fleet_judge(struct comparison *comparison, const struct collection *fleet);
