// The host's side of counter.cuh. These calls only ask the runtime: they allocate nothing, wait for nothing, and may be
// made while a graph is captured.
#pragma once

#include "counter_ref.cuh"

#include <stdint.h>

namespace countbench
{

// Lets the kernel be launched with all the dynamic shared memory that the current device has, not only 48 KiB, and says
// how much that is. The limit belongs to the kernel, so host threads that each set their own size would race.
template <class Kernel>
cudaError_t opt_in_shared_memory(Kernel *kernel, size_t *dynamic_bytes = nullptr)
{
    int device, block_bytes;
    cudaFuncAttributes attributes;
    cudaError_t error;
    if ((error = cudaGetDevice(&device)) || (error = cudaFuncGetAttributes(&attributes, kernel)) ||
        (error = cudaDeviceGetAttribute(&block_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device)))
        return error;
    int bytes = block_bytes - int(attributes.sharedSizeBytes);
    if (dynamic_bytes)
        *dynamic_bytes = bytes;
    return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
}

// What each block can spare of an SM's shared memory, if the SM gets so many blocks in all, holds `resident` of them at
// a time, and each has `taken` bytes already.
inline u64 bytes_to_spare(u64 sm_bytes, u64 blocks, u64 resident, u64 threads, u64 taken)
{
    // A short-lived block has too few events to repay clearing and merging more.
    constexpr u64 WAVES_MAX = 4, SHORT_LIVED_BYTES_A_THREAD = 32;
    u64 sharing = blocks && blocks < resident ? blocks : resident;
    u64 each = sm_bytes / 8 * 7 / sharing / 256 * 256; // an eighth is left to L1, which is the same storage
    u64 room = each > taken ? each - taken : 0, repaid = SHORT_LIVED_BYTES_A_THREAD * threads + log_writer::BYTES;
    return blocks > WAVES_MAX * resident && repaid < room ? repaid : room;
}

// Gives the ref the shared memory that this launch can spare, and opts in to it. The kernel keeps its occupancy, beside
// `own_bytes` of dynamic shared memory for itself. Launch it with own_bytes + ref.shared_bytes().
template <class Ref, class Kernel>
cudaError_t fit_to_launch(Ref &ref, Kernel *kernel, dim3 grid, dim3 block, size_t own_bytes = 0)
{
    int device, sms, sm_bytes, reserved_bytes, resident, threads = block.x * block.y * block.z;
    size_t dynamic_bytes;
    cudaFuncAttributes attributes;
    cudaError_t error;
    if ((error = opt_in_shared_memory(kernel, &dynamic_bytes)) || (error = cudaGetDevice(&device)) ||
        (error = cudaFuncGetAttributes(&attributes, kernel)) ||
        (error = cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device)) ||
        (error = cudaDeviceGetAttribute(&sm_bytes, cudaDevAttrMaxSharedMemoryPerMultiprocessor, device)) ||
        (error = cudaDeviceGetAttribute(&reserved_bytes, cudaDevAttrReservedSharedMemoryPerBlock, device)) ||
        (error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, threads, own_bytes)))
        return error;
    if (!resident)
        return cudaErrorInvalidConfiguration;
    u64 taken = attributes.sharedSizeBytes + reserved_bytes + own_bytes, most = dynamic_bytes - own_bytes;
    u64 room = bytes_to_spare(sm_bytes, divide_up(u64(grid.x) * grid.y * grid.z, sms), resident, threads, taken);
    ref.fit_to(room < most ? room : most);
    return cudaSuccess;
}

} // namespace countbench
