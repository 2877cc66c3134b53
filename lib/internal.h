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
enum countbench_status library_read_job(const struct countbench_job *given, struct count_job *job);
enum countbench_status library_read_dimension(const struct countbench_dimension *given, const char *type_field,
                                              uint64_t row_events, struct dimension *read);
enum countbench_status library_read_type(uint32_t given, const char *field, enum key_type *type);
struct countbench_job library_public_job(const struct count_job *job, size_t scratch_bytes);

/* arrays.c. Only the second needs a device. */
enum countbench_status library_check_layout(const struct count_job *job, size_t scratch_bytes);
enum countbench_status library_check_reach(const struct count_job *job, size_t scratch_bytes);

/* pieces.c. A strategy that asks for scratch must also manage with NULL, unless it is given all of it or gives stable
 * ranks. */
enum countbench_status library_queue_pieces(const struct strategy *strategy, const struct count_job *job,
                                            size_t scratch_bytes);

/* device.cu. Returns a cudaError_t. */
int library_device_limits(struct device_limits *limits);

/* What counts stored keys: auto.cu in kernels/ and its folders, and kernels/weights/reproducible.cu. */
extern const struct strategy strategy_auto;
extern const struct strategy strategy_rows_auto, strategy_ranks_auto;
extern const struct strategy strategy_weighted_auto;
extern const struct strategy strategy_weighted_reproducible;

#ifdef __cplusplus
}
#endif
