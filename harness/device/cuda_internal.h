/* Shared by the files that make up the CUDA device. */
#pragma once

#include "device.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CUDA_TRY(call)                                                                                                 \
    do {                                                                                                               \
        cudaError_t error_ = (cudaError_t)(call);                                                                      \
        if (error_ != cudaSuccess)                                                                                     \
            return FAIL(STATUS_MACHINE, "%s: %s", #call, cudaGetErrorString(error_));                                  \
    } while (0)

/* Host memory that the device can read and write. */
struct cuda_mailbox {
    volatile int gate_open, gate_timed_out;
    volatile double clock_mhz;
    uint64_t gate_timeout_ns;
};

enum status cuda_describe(int index, struct device_facts *facts);

enum status cuda_trace(const struct inspected_job *job, struct metrics *metrics);
enum status cuda_profile(const struct inspected_job *job, struct metrics *metrics);

/* Adds what only NVML knows about the GPU with this UUID; "unknown" where it does not answer. */
void cuda_describe_with_nvml(const char *uuid, struct device_facts *facts);

/* These queue the harness's own kernels on the default stream. */
cudaError_t cuda_queue_generate(enum buffer buffer, const struct count_job *job, const struct key_generator *generator);
cudaError_t cuda_queue_compare(const struct count_job *job, const struct expectation *expected,
                               struct difference *difference);
cudaError_t cuda_queue_compare_ranks(const struct count_job *job, const struct expectation *expected,
                                     struct difference *difference);
cudaError_t cuda_queue_checksum(const struct count_job *job, uint32_t *sum);
cudaError_t cuda_queue_read(const void *memory, size_t bytes, uint32_t *zero);
cudaError_t cuda_queue_gate(struct cuda_mailbox *mailbox);
cudaError_t cuda_queue_clock(struct cuda_mailbox *mailbox);

#ifdef __cplusplus
}
#endif
