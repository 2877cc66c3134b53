/* Between the library's own files, and for the benchmark, which links their objects. None of it is exported. */
#pragma once

#include "countbench.h"
#include "kernels/strategy.h"

#ifdef __cplusplus
extern "C" {
#endif

#define RETURN_UNLESS_OK(call)                                                                                         \
    do {                                                                                                               \
        enum countbench_status status_ = (call);                                                                       \
        if (status_ != COUNTBENCH_OK)                                                                                  \
            return status_;                                                                                            \
    } while (0)

/* countbench_count, planning with these limits. NULL means the current device's. */
enum countbench_status library_count(const struct countbench_job *job, const struct device_limits *limits);

/* message.c: they leave the calling thread its message, and its cudaError_t. */
__attribute__((format(printf, 1, 2))) enum countbench_status library_refuse(const char *format, ...);
enum countbench_status library_cuda_result(const char *doing, int error);
int library_last_cuda_error(void);

/* job.c: from the caller's job to the kernels' job and back. Reading checks all that needs no device. */
enum countbench_status library_read_job(const struct countbench_job *given, struct count_job *job,
                                        struct edge_outputs *outputs);
enum countbench_status library_read_type(uint32_t given, const char *field, enum key_type *type);
struct countbench_job library_public_job(const struct count_job *job, size_t scratch_bytes);

/* arrays.c: all that a call reads and writes. Only the check of their reach needs a device. */
struct used_arrays {
    int count;
    struct used_array {
        const char *name;
        const void *start;
        uint64_t bytes; /* from the first element to the end of the last */
        size_t alignment;
        bool written;
    } of[4 + 2 * DIMENSIONS_MAX];
};
void library_use(struct used_arrays *arrays, const char *name, const void *start, double elements, size_t each,
                 bool written);
void library_use_job(struct used_arrays *arrays, const struct count_job *job, const struct edge_outputs *outputs,
                     size_t scratch_bytes);
enum countbench_status library_check_layout(const struct used_arrays *arrays);
enum countbench_status library_check_reach(const struct used_arrays *arrays, uint32_t flags, void *stream);

/* pieces.c. A strategy that asks for scratch must also manage with NULL, unless it is given all of it. */
enum countbench_status library_queue_pieces(const struct strategy *strategy, const struct count_job *job,
                                            size_t scratch_bytes);

/* device.cu. Returns a cudaError_t. */
int library_device_limits(struct device_limits *limits);

/* elementwise.cu and reductions.cu: the kernels around a count, for arguments that were checked. They return a
 * cudaError_t. */
struct elements {
    void *data;
    uint64_t size;
    enum key_type type;
};
struct cell_edges {
    uint32_t dimensions;
    uint64_t cells;
    struct elements of[DIMENSIONS_MAX];
};
int library_write_edges(const struct edge_outputs *outputs, const struct count_job *counted);
int library_convert(struct elements from, struct elements to, bool add, bool to_bool, void *stream);
int library_find_extents(struct elements values, uint64_t stride, struct countbench_extent *parts, uint32_t part_count,
                         void *stream);
int library_check_edges(struct elements edges, uint32_t *in_order, void *stream);
int library_density(struct elements totals, const struct cell_edges *edges, double *densities, double *scratch,
                    void *stream);

/* What counts stored keys: auto.cu in kernels/ and its folders, and kernels/weights/reproducible.cu. */
extern const struct strategy strategy_auto;
extern const struct strategy strategy_rows_auto, strategy_ranks_auto;
extern const struct strategy strategy_weighted_auto;
extern const struct strategy strategy_weighted_reproducible;

#ifdef __cplusplus
}
#endif
