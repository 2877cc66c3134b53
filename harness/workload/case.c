#include "case.h"

struct label case_name(const struct bench_case *c)
{
    if (c->probe)
        return text_f("%s/%s", c->suite, c->strategy->name);
    return text_f("%s/%s", c->strategy->name, workload_name(&c->workload).text);
}

struct workload case_ranked_workload(const struct bench_case *c)
{
    struct workload ranked = c->workload;
    ranked.stream.events = c->workload_events;
    return ranked;
}

const char *case_suite(const struct bench_case *c)
{
    return c->probe ? c->suite : "counting";
}

bool case_is_ceiling(const struct bench_case *c)
{
    return text_equal(c->strategy->family, "ceiling");
}
