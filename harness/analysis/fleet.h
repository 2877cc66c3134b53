/* Holds each GPU against the others of its model and driver.
 *
 * Healthy cards really differ, by far more than one card's processes do, so no test on processes can tell a bad one.
 * A card is judged against the spread between cards: overall, by family, by strategy and case by case. */
#pragma once

#include "comparison.h"

/* Fills in and judges a comparison that is zeroed but for the threshold. The fleet has one run for each GPU. */
void fleet_judge(struct comparison *comparison, const struct collection *fleet);
