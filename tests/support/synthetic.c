#include "synthetic.h"

#include "harness/base/files.h"
#include "support.h"

#include <math.h>

void synthetic_write(const char *folder, struct synthetic run)
{
    static uint64_t random = 7;
    FILE *file;
    assert_int_equal(folder_make(folder), STATUS_OK);
    assert_int_equal(file_create(path_join(folder, "environment.csv").text, &file), STATUS_OK);
    int processes = run.processes ? run.processes : 5;
    const char *uuid = run.uuid ? run.uuid : "GPU-a";
    fprintf(file,
            "key,value\nformat_version,1\ncomplete,true\ngpu,Test GPU\ngpu_uuid,%s\nhost,host-of-%s\nstarted,%s\n"
            "driver_version,%s\npower_limit_w,700\nrows,%d\n",
            uuid, uuid, run.started ? run.started : "2026-01-01T00:00:00Z", run.driver ? run.driver : "580.95.05",
            41 * processes);
    if (run.kernels)
        fprintf(file, "kernel_hash,%s\n", run.kernels);
    fclose(file);

    assert_int_equal(file_create(path_join(folder, "measurements.csv").text, &file), STATUS_OK);
    fputs("case,strategy,family,exactness,process,status,time_ns,sm_clock_mhz,resolution_ns,code_hash,note\n", file);
    for (int process = 1; process <= processes; process++)
        for (int i = 0; i <= 40; i++) {
            double noise = (run.noise ? run.noise : 0.002) * (ldexp((double)random_next(&random), -63) - 1);
            fprintf(file, "c%d,s%d,%s,%s,%d,%s,%.1f,1980,%g,%s,\n", i, i,
                    i < 10    ? "global"
                    : i == 39 ? "ceiling"
                              : "shared",
                    i < 40 ? "exact" : "racy", process, i < 40 ? "ok" : "lossy",
                    10000 * (1 + noise) * (i < 40 ? 1 + run.overall : 1) * (i < run.slowed ? 1 + run.slowdown : 1),
                    run.resolution_ns,
                    !run.kernels      ? ""
                    : i < run.recoded ? run.kernels
                                      : "first");
        }
    fclose(file);
}
