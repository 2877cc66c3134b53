#include "preparation.h"

struct measure_settings prepare_settings(const struct options *options, enum purpose purpose)
{
    return (struct measure_settings){purpose, options->jit, (uint64_t)options->scratch_bytes_max, options->timeout_s};
}

enum status prepare_recording(struct recording *recording, const struct options *options)
{
    *recording = (struct recording){
        .arguments = options->arguments,
        .key_path = options->keys.path,
        .settings = prepare_settings(options, TO_TIME),
    };
    if (options->keys.path)
        TRY(key_file_load(&options->keys, &recording->file));
    else if (options->keys.nonzero || options->keys.column || options->keys.format != KEYS_BY_EXTENSION)
        return FAIL(STATUS_USAGE, "--nonzero, --column and --key-format describe a file; name it with --keys");
    TRY(target_select(options->device, &recording->target));
    const char *driver = device_fact_value(&recording->target.facts, "driver_version");
    if (options->expected_driver && !text_equal(options->expected_driver, driver))
        return FAIL(STATUS_MACHINE, "expected driver %s, but the one loaded is %s", options->expected_driver, driver);
    return STATUS_OK;
}
