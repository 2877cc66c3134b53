/* One function for each subcommand, in a file of its name. Any status but STATUS_OK comes with a failure text. */
#pragma once

#include "bench/options.h"

enum status command_list(const struct options *options);
enum status command_run(const struct options *options);
enum status command_verify(const struct options *options);
enum status command_plot(const struct options *options);
enum status command_compare(const struct options *options);
enum status command_history(const struct options *options);
enum status command_fleet(const struct options *options);
enum status command_keys(const struct options *options);
enum status command_advise(const struct options *options);
