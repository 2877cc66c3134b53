/* From the command line to a recording that lacks only its cases. */
#pragma once

#include "harness/measure/recording.h"
#include "options.h"

struct measure_settings prepare_settings(const struct options *options, enum purpose purpose);

/* Loads the key file and finds the device. The caller frees the recording whatever this returns. */
enum status prepare_recording(struct recording *recording, const struct options *options);
