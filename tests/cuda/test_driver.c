/* What is asked of the driver's libraries, given stand-ins for them, and of CUPTI about other chips. It needs no GPU.
 */
#include "tests/support/support.h"

#include "harness/device/cuda_counter_choice.h"
#include "harness/device/cuda_identity.h"
#include "lib/internal.h"

#include <dlfcn.h>

/* A library that is loaded already is found by its soname, whatever else is installed. */
static int load_mocks(__attribute__((unused)) void **state)
{
    for (const char *const *name = (const char *const[]){"libcuda.so.1", "libnvidia-ml.so.1", NULL}; *name; name++) {
        shell(0, "cc -shared -fPIC -Wl,-soname,%s $ROOT/tests/mocks/driver.c -o %s", *name, *name);
        if (!dlopen(text_f("./%s", *name).text, RTLD_NOW))
            return -1;
    }
    return 0;
}

static struct label identity(int index, const char *name, int runtime_uuid_byte)
{
    struct cudaDeviceProp properties = {0};
    TEXT_SET(properties.name, "%s", name);
    memset(&properties.uuid, runtime_uuid_byte, sizeof properties.uuid);
    return cuda_identity(index, &properties);
}

TEST(each_slice_has_its_own_identity_whichever_uuid_the_runtime_gives)
{
    const char *slice = "NVIDIA A100-SXM4-40GB MIG 1g.5gb";
    assert_string_equal(identity(0, "NVIDIA GeForce RTX 3060", 0xa0).text, "GPU-a0a0a0a0-a0a0-a0a0-a0a0-a0a0a0a0a0a0");
    assert_string_equal(identity(1, slice, 0xff).text, "MIG-a1a1a1a1-a1a1-a1a1-a1a1-a1a1a1a1a1a1");
    assert_string_equal(identity(2, slice, 0xa2).text, "MIG-a2a2a2a2-a2a2-a2a2-a2a2-a2a2a2a2a2a2");
    assert_string_equal(identity(2, "NVIDIA A100", 0xff).text, "MIG-a2a2a2a2-a2a2-a2a2-a2a2-a2a2a2a2a2a2");
}

static struct label nvml_facts(const char *uuid)
{
    struct device_facts facts = {0};
    cuda_describe_with_nvml(uuid, &facts);
    return text_f("%s W, MIG %s, %s computing, %s drawing", device_fact_value(&facts, "power_limit_w"),
                  device_fact_value(&facts, "mig"), device_fact_value(&facts, "other_processes"),
                  device_fact_value(&facts, "graphics_processes"));
}

TEST(a_slice_has_its_own_processes_and_its_cards_settings)
{
    assert_string_equal(nvml_facts("GPU-a0a0a0a0-a0a0-a0a0-a0a0-a0a0a0a0a0a0").text,
                        "170 W, MIG off, 0 computing, 3 drawing");
    assert_string_equal(nvml_facts("MIG-a1a1a1a1-a1a1-a1a1-a1a1-a1a1a1a1a1a1").text,
                        "400 W, MIG on, 2 computing, 0 drawing");
    assert_string_equal(nvml_facts("GPU-unheard-of").text,
                        "unknown W, MIG unknown, unknown computing, unknown drawing");
}

TEST(the_library_says_which_driver_or_build_is_needed)
{
    struct countbench_job job = {
        .size = sizeof job, .key_type = COUNTBENCH_U8, .total_type = COUNTBENCH_U32, .counters = 1};
    assert_int_equal(countbench_scratch_bytes(&job, &job.scratch_bytes), COUNTBENCH_CUDA_ERROR);
    assert_has(countbench_message(), "the driver supports CUDA 11.4");
    assert_has(countbench_message(), text_f("install a driver for CUDA %d.0 or newer", CUDART_VERSION / 1000).text);
    assert_has(countbench_message(), "an older toolkit (CUDA_HOME)");

    library_cuda_result("queue the count", cudaErrorUnsupportedPtxVersion);
    assert_has(countbench_message(), "or newer, or build the library with this GPU in CUDA_ARCH");
    library_cuda_result("queue the count", cudaErrorIllegalAddress);
    assert_lacks(countbench_message(), "driver");
}

#ifdef WITH_RANGE_PROFILER
/* The figures for 2 events, when every counter reads 10. */
static struct label figures_of(const char *chip, struct counter_choice *choice)
{
    double values[CHOSEN_MAX];
    struct metrics metrics = {0};
    struct label figures = {""};
    for (size_t i = 0; i < CHOSEN_MAX; i++)
        values[i] = 10;
    assert_int_equal(counter_choice_make(chip, choice), STATUS_OK);
    counter_choice_report(choice, values, 2, &metrics);
    for (int i = 0; i < metrics.count; i++)
        TEXT_JOIN(figures.text, " ", "%s=%g", metrics.items[i].name, metrics.items[i].value);
    return figures;
}

TEST(a_chip_keeps_the_counters_that_it_has)
{
    struct counter_choice choice;
    const char *all = "global_atomic_instructions_per_event=10 shared_atomic_instructions_per_event=5 "
                      "l2_atomic_sectors_per_event=10 shared_conflicts_per_event=5 dram_bytes_per_event=10";
    for (const char *const *chip = (const char *const[]){"TU104", "GA100", "GA106", "AD102", "GH100",
                                                         CUDART_VERSION >= 12080 ? "GB202" : NULL, NULL};
         *chip; chip++) {
        assert_string_equal(figures_of(*chip, &choice).text, all);
        assert_string_equal(choice.dropped.text, "");
    }
    struct label jetson = figures_of("GA10B", &choice);
    assert_has(jetson.text, "shared_conflicts_per_event=5");
    assert_lacks(jetson.text, "dram");
    assert_string_equal(choice.dropped.text, "dram_bytes_per_event");
}

TEST(root_is_advised_only_where_it_may_help)
{
    struct counter_choice choice;
    assert_int_equal(counter_choice_make("XY999", &choice), STATUS_MACHINE);
    assert_lacks(failure_text(), "root");
    cupti_failure("cuptiRangeProfilerEnable", CUPTI_ERROR_NOT_SUPPORTED);
    assert_lacks(failure_text(), "root");
    cupti_failure("cuptiRangeProfilerEnable", CUPTI_ERROR_INSUFFICIENT_PRIVILEGES);
    assert_has(failure_text(), "root");
}
#else
TEST(a_toolkit_without_the_range_profiler_says_so)
{
    assert_int_equal(cuda_profile(NULL, NULL), STATUS_MACHINE);
    assert_has(failure_text(), "CUDA 12.6");
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_slice_has_its_own_identity_whichever_uuid_the_runtime_gives),
        cmocka_unit_test(a_slice_has_its_own_processes_and_its_cards_settings),
        cmocka_unit_test(the_library_says_which_driver_or_build_is_needed),
#ifdef WITH_RANGE_PROFILER
        cmocka_unit_test(a_chip_keeps_the_counters_that_it_has),
        cmocka_unit_test(root_is_advised_only_where_it_may_help),
#else
        cmocka_unit_test(a_toolkit_without_the_range_profiler_says_so),
#endif
    };
    return cmocka_run_group_tests(tests, load_mocks, NULL);
}
