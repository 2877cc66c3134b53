/* The listing is a whole file that compiles and runs, with a stand-in for the reader's own events. */
#include "listing.h"

#include <inttypes.h>

enum { SHARED_BYTES_WITHOUT_OPT_IN = 48 << 10 };

#define OWN_LOOP "    for (uint32_t key = blockIdx.x * blockDim.x + threadIdx.x; key; key /= 2) // your own loop\n"

static const char *total_type(const struct workload *w)
{
    switch (w->counter_type) {
    case COUNTER_U32:
        break;
    case COUNTER_U64:
        return "uint64_t";
    case COUNTER_F64:
        return "double";
    }
    return "uint32_t";
}

static struct label ref_type(const struct workload *w, struct header_use use)
{
    bool integer_sums = w->weight_type && w->counter_type != COUNTER_F64;
    return text_f("countbench::%s_ref<%s>", use.log_bytes ? "logged" : integer_sums ? "sum" : "counter", total_type(w));
}

static void print_counting_kernel(const struct listing *listing, const struct workload *w, struct header_use use)
{
    listing_add(listing,
                "__global__ void make_events(%s ref)\n{\n"
                "    extern __shared__ char storage[];\n"
                "    countbench::block_counter counter(ref, storage); // every thread of the block\n" OWN_LOOP
                "        counter.add(key%s); // any thread, anywhere%s\n"
                "    counter.flush(); // every thread of the block, so do not return early\n}",
                ref_type(w, use).text,
                !w->weight_type                  ? ""
                : w->counter_type == COUNTER_F64 ? ", 0.5"
                                                 : ", 3",
                w->weight_type ? ": a key and its weight" : "");
}

static void print_ranking_kernel(const struct listing *listing, const struct workload *w, struct header_use use)
{
    const char *type = total_type(w);
    listing_add(listing,
                "__global__ void make_events(%s *totals, %s *ranks)\n{\n"
                "    uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x, key = thread %% %u; // your own key",
                type, type, w->stream.counters);
    if (use.ranks_by_tile)
        listing_add(listing,
                    "    extern __shared__ char storage[];\n"
                    "    // Every thread of the block. It is faster with an array of keys for each.\n"
                    "    ranks[thread] = countbench::block_ranker<%s>(totals, %u, storage).rank(key);\n}",
                    type, w->stream.counters);
    else
        listing_add(listing, "    ranks[thread] = countbench::append(&totals[key]); // any thread, anywhere\n}");
}

static void print_check(const struct listing *listing, const char *call)
{
    listing_add(listing, "    if (int error = %s)\n        return error;", call);
}

static void print_launch_start(const struct listing *listing, const struct workload *w, const char *arrays)
{
    listing_add(listing, "int launch(%s *totals, %sdim3 grid, dim3 block, cudaStream_t stream)\n{", total_type(w),
                arrays);
    if (!w->accumulate)
        print_check(
            listing,
            text_f("cudaMemsetAsync(totals, 0, %" PRIu64 " * sizeof *totals, stream)", workload_totals(w)).text);
}

static void print_log_start(const struct listing *listing, const struct workload *w, struct header_use use)
{
    listing_add(listing,
                "    countbench_job job = {};\n"
                "    job.size = sizeof job, job.stream = stream;\n"
                "    job.totals = totals, job.counters = %" PRIu64 ", job.total_type = COUNTBENCH_%s;\n"
                "    job.scratch = scratch, job.scratch_bytes = %" PRIu64 "; // allocate that once\n"
                "    countbench_log log;",
                workload_totals(w), w->counter_type == COUNTER_U32 ? "U32" : "U64", use.log_bytes);
    print_check(listing, "countbench_log_start(&job, &log)");
}

static void print_counting_launch(const struct listing *listing, const struct workload *w, struct header_use use)
{
    struct label size = use.sized || use.log_bytes ? text_f(", %u", use.shared_bytes) : text_f("%s", "");
    print_launch_start(listing, w, use.log_bytes ? "void *scratch, " : "");
    if (use.log_bytes)
        print_log_start(listing, w, use);
    listing_add(listing, "    %s ref(totals, %" PRIu64 "%s%s);%s", ref_type(w, use).text, workload_totals(w), size.text,
                use.log_bytes ? ", log" : "", use.sized ? " // the counters, and the bytes of shared memory" : "");
    if (!use.sized)
        print_check(listing, "countbench::fit_to_launch(ref, make_events, grid, block)");
    else if (use.shared_bytes > SHARED_BYTES_WITHOUT_OPT_IN)
        print_check(listing, "countbench::opt_in_shared_memory(make_events)");
    listing_add(listing, "    make_events<<<grid, block, ref.shared_bytes(), stream>>>(ref);");
    if (use.log_bytes)
        print_check(listing, "cudaGetLastError()");
    listing_add(listing, "    return %s;\n}", use.log_bytes ? "countbench_log_count(&job)" : "cudaGetLastError()");
}

static void print_ranking_launch(const struct listing *listing, const struct workload *w, struct header_use use)
{
    struct label bytes = text_f("countbench::block_ranker<%s>::bytes(%u)", total_type(w), w->stream.counters);
    print_launch_start(listing, w, text_f("%s *ranks, ", total_type(w)).text);
    if (use.ranks_by_tile)
        print_check(listing, "countbench::opt_in_shared_memory(make_events)");
    listing_add(listing,
                "    make_events<<<grid, block, %s, stream>>>(totals, ranks);\n    return cudaGetLastError();\n}",
                use.ranks_by_tile ? bytes.text : "0");
}

void listing_of_kernel(const struct listing *listing, const struct workload *w, struct header_use use)
{
    listing_start(listing, "cuda");
    if (use.log_bytes)
        listing_add(listing, "#include <countbench.h> // for the log: pkg-config --cflags --libs countbench");
    listing_add(listing, "#include <countbench/counter.cuh> // nvcc -std=c++17 -I PREFIX/include\n");
    (w->rank_order ? print_ranking_kernel : print_counting_kernel)(listing, w, use);
    listing_add(listing, "\n// Returns 0, or an error.");
    (w->rank_order ? print_ranking_launch : print_counting_launch)(listing, w, use);
    listing_end(listing);
}
