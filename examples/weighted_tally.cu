// A weighted tally in a kernel that has shared memory of its own: particles lose energy as they cross the layers of a
// slab, and each layer sums what it absorbs. A table of the materials and the counter share the dynamic shared memory.
#include <countbench/counter.cuh>

#include <cmath>
#include <cstdio>
#include <vector>

constexpr uint32_t PARTICLES = 1000000, LAYERS = 100000, MATERIALS = 64, BLOCKS = 128, BLOCK = 512;

__host__ __device__ float absorption_of(uint32_t material)
{
    return (material + 1) / 256.0f;
}

#pragma nv_exec_check_disable // the host follows the particles too, to check the sums
template <class Deposit>
__host__ __device__ void follow_particle(uint32_t particle, const float *absorption, Deposit deposit)
{
    uint32_t random = particle * 2654435761u, layer = 0;
    for (float energy = 1; energy > 0.01f && layer < LAYERS; layer += (random = random * 1664525 + 1013904223) >> 26) {
        deposit(layer, energy * absorption[layer % MATERIALS]);
        energy *= 1 - absorption[layer % MATERIALS];
    }
}

__global__ void irradiate(countbench::counter_ref<double> dose)
{
    extern __shared__ float absorption[];
    for (uint32_t material = threadIdx.x; material < MATERIALS; material += blockDim.x)
        absorption[material] = absorption_of(material);
    countbench::block_counter counter(dose, absorption + MATERIALS); // which also passes the barrier for the table
    for (uint32_t particle = blockIdx.x * blockDim.x + threadIdx.x; particle < PARTICLES; particle += BLOCKS * BLOCK)
        follow_particle(particle, absorption, [&](uint32_t layer, float energy) { counter.add(layer, energy); });
    counter.flush();
}

static cudaError_t tally_on_device(double *host_sums)
{
    double *sums;
    size_t table_bytes = MATERIALS * sizeof(float);
    cudaError_t error;
    if ((error = cudaMalloc(&sums, LAYERS * sizeof *sums)) || (error = cudaMemset(sums, 0, LAYERS * sizeof *sums)))
        return error;

    countbench::counter_ref<double> dose(sums, LAYERS);
    if ((error = countbench::fit_to_launch(dose, irradiate, BLOCKS, BLOCK, table_bytes)))
        return error;
    irradiate<<<BLOCKS, BLOCK, table_bytes + dose.shared_bytes()>>>(dose);

    error = cudaGetLastError();
    return error ? error : cudaMemcpy(host_sums, sums, LAYERS * sizeof *sums, cudaMemcpyDeviceToHost);
}

int main()
{
    std::vector<double> sums(LAYERS), expected(LAYERS);
    if (cudaError_t error = tally_on_device(sums.data())) {
        fprintf(stderr, "weighted_tally: %s\n", cudaGetErrorString(error));
        return 4;
    }
    float absorption[MATERIALS];
    for (uint32_t material = 0; material < MATERIALS; material++)
        absorption[material] = absorption_of(material);
    for (uint32_t particle = 0; particle < PARTICLES; particle++)
        follow_particle(particle, absorption, [&](uint32_t layer, float energy) { expected[layer] += energy; });
    bool right = true;
    for (uint32_t layer = 0; layer < LAYERS; layer++) // the order of the adds moves the last bits
        right &= fabs(sums[layer] - expected[layer]) <= 1e-9 * expected[layer];
    printf("weighted_tally: the sums are %s\n", right ? "right" : "WRONG");
    return !right;
}
