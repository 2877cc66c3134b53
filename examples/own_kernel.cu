// A kernel that counts its own events: photons walk at random through a grid of two million cells, from a lamp in its
// middle, and each visit to a cell is counted. The keys arise in a divergent loop and are never stored.
#include <countbench/counter.cuh>

#include <cstdio>
#include <vector>

constexpr uint32_t PHOTONS = 1000000, WIDTH = 1448, CELLS = WIDTH * WIDTH, BLOCK = 256;

#pragma nv_exec_check_disable // the host follows the photons too, to check the totals
template <class Visit>
__host__ __device__ void follow_photon(uint32_t photon, Visit visit)
{
    uint32_t cell = WIDTH / 2 * WIDTH + WIDTH / 2;
    for (uint32_t random = photon * 2654435761u; (random = random * 1664525 + 1013904223) >> 27;) { // until absorbed
        uint32_t step = random >> 20 & 1 ? WIDTH : 1;
        visit(cell += random >> 21 & 1 ? step : -step);
    }
}

__global__ void transport(countbench::counter_ref<uint32_t> cells)
{
    extern __shared__ char storage[];
    countbench::block_counter counter(cells, storage); // every thread of the block must reach this
    if (uint32_t photon = blockIdx.x * blockDim.x + threadIdx.x; photon < PHOTONS)
        follow_photon(photon, [&](uint32_t cell) { counter.add(cell); });
    counter.flush(); // and this
}

static cudaError_t count_on_device(uint32_t *host_totals)
{
    uint32_t *totals, blocks = (PHOTONS + BLOCK - 1) / BLOCK;
    cudaError_t error;
    if ((error = cudaMalloc(&totals, CELLS * sizeof *totals)) ||
        (error = cudaMemset(totals, 0, CELLS * sizeof *totals)))
        return error;

    countbench::counter_ref<uint32_t> cells(totals, CELLS);
    if ((error = countbench::fit_to_launch(cells, transport, blocks, BLOCK)))
        return error;
    transport<<<blocks, BLOCK, cells.shared_bytes()>>>(cells);

    error = cudaGetLastError();
    return error ? error : cudaMemcpy(host_totals, totals, CELLS * sizeof *totals, cudaMemcpyDeviceToHost);
}

int main()
{
    std::vector<uint32_t> totals(CELLS), expected(CELLS);
    if (cudaError_t error = count_on_device(totals.data())) {
        fprintf(stderr, "own_kernel: %s\n", cudaGetErrorString(error));
        return 4;
    }
    for (uint32_t photon = 0; photon < PHOTONS; photon++)
        follow_photon(photon, [&](uint32_t cell) { expected[cell % CELLS] += cell < CELLS; });
    printf("own_kernel: the totals are %s\n", totals == expected ? "right" : "WRONG");
    return totals != expected;
}
