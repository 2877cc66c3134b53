#include "commands.h"

#include "bench/planning/cases.h"
#include "bench/planning/sweeps.h"
#include "bench/plugins.h"
#include "harness/report/formats/sheet.h"
#include "harness/results/outcome.h"
#include "kernels/registry.h"

#include <stdlib.h>

static void add_strategies(struct sheet *sheet, const struct strategy *const *strategies, const char *device)
{
    for (; *strategies; strategies++) {
        sheet_add(sheet, "%s", (*strategies)->name);
        sheet_add(sheet, "%s", device);
        sheet_add(sheet, "%s", exactness_names[(*strategies)->exactness]);
        sheet_add(sheet, "%s", (*strategies)->summary);
    }
}

static void print_sweeps(const struct sweep *sweeps, const char *device)
{
    printf("Sweeps on the %s:", device);
    for (const struct sweep *sweep = sweeps; sweep->name; sweep++)
        if (sweep == sweeps || !text_equal(sweep->name, sweep[-1].name))
            printf(" %s%s", sweep->name, sweep->efforts == FULL ? " (with --full)" : "");
    putchar('\n');
}

static void print_probe_groups(const char *suite)
{
    struct case_list probes = {0};
    probes_choose(suite, NULL, NULL, &probes);
    if (probes.count)
        printf("Sweeps of --suite %s:", suite);
    for (const struct bench_case *c = probes.cases; c < probes.cases + probes.count; c++) {
        const struct bench_case *first = probes.cases;
        while (!text_equal(first->sweep.text, c->sweep.text))
            first++;
        if (first == c)
            printf(" %s", c->sweep.text);
    }
    fputs(probes.count ? "\n" : "", stdout);
    free(probes.cases);
}

enum status command_list(const struct options *options)
{
    (void)options;
    struct sheet sheet;
    sheet_start(&sheet, "strategy|device|exactness|how it counts");
    add_strategies(&sheet, plugins_joined_to(registry_gpu), "gpu");
    add_strategies(&sheet, plugins_joined_to(registry_weighted), "gpu, weights");
    add_strategies(&sheet, plugins_joined_to(registry_rows), "gpu, rows");
    add_strategies(&sheet, plugins_joined_to(registry_ranks), "gpu, ranks");
    add_strategies(&sheet, plugins_joined_to(registry_cpu), "cpu");
    sheet_finish(&sheet, stdout, FORMAT_TEXT);
    putchar('\n');
    if (registry_gpu[0])
        print_sweeps(gpu_sweeps, "GPU");
    else
        puts("Built without the CUDA Toolkit, so there are no GPU strategies.");
    print_probe_groups("primitives");
    print_probe_groups("hazards");
    print_sweeps(cpu_sweeps, "CPU");
    return STATUS_OK;
}
