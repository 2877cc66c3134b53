/* Strategies that were built outside the tree. */
#pragma once

#include "harness/base/status.h"
#include "kernels/strategy.h"

/* Loads and checks the files. They stay loaded, so every worker process has them. */
enum status plugins_load(const char *const *files, size_t count);

/* One of the registry's lists, followed by the strategies of plug-ins that belong in it. */
const struct strategy *const *plugins_joined_to(const struct strategy *const *registry);

/* The absolute path of the file that a strategy came from, or NULL for one of ours. */
const char *plugin_file_of(const struct strategy *strategy);
