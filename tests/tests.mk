# The tests run against a CPU-only build with ASan and UBSan, in $(BUILD)/sanitized.
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
TEST_SOURCES := $(wildcard tests/test_*.c)
TEST_PROGRAMS := $(TEST_SOURCES:%.c=$(BUILD)/%)
# These link the kernels, and so come from the ordinary build.
CUDA_TEST_PROGRAMS := $(if $(NVCC),$(patsubst %.c,$(BUILD)/%,$(wildcard tests/cuda/test_*.c)))
TESTED := $(TEST_SOURCES:%.c=$(BUILD)/sanitized/%) $(CUDA_TEST_PROGRAMS)
TEST_SUPPORT := $(patsubst %,$(BUILD)/%.o,$(wildcard tests/support/*.c))
LINTED_C := $(C_SOURCES) $(SEARCH_C) $(RESAMPLING_C) $(filter-out tests/listings/%,$(wildcard tests/*.c tests/*/*.c)) $(if $(NVCC),$(wildcard examples/*.c examples/*/*.c))
FORMATTED := $(wildcard $(foreach type,c cpp h cu cuh,$(foreach folder,bench bench/* examples examples/* harness/* harness/*/* kernels kernels/* kernels/*/* lib plugins python/native tools/* tests tests/*,$(folder)/*.$(type))))
SHELL_SCRIPTS := run_all.sh .ci/run $(wildcard scripts/*.sh scripts/*.sbatch tests/*.sh)

.PHONY: test test-programs test-gpu test-python test-slurm test-pages audit lint format

test: bench slow-streams false-alarms examples $(CUDA_TEST_PROGRAMS) ## the host tests, under ASan and UBSan; they need no GPU. ONLY=keys picks test_keys
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitized NVCC= CFLAGS='$(SANITIZE)' test-programs
	@NVCC='$(NVCC)' tests/run.sh $(BUILD) $(if $(ONLY),$(filter $(ONLY:%=\%/test_%),$(TESTED)),$(TESTED))

test-programs: $(BUILD)/countbench $(BUILD)/slow_streams $(BUILD)/countbench-faulty $(TEST_PROGRAMS)

$(BUILD)/countbench-faulty: $(filter-out %/kernels/registry.c.o,$(OBJECTS)) $(BUILD)/tests/faulty/registry.c.o
	@$(CC) $(CFLAGS) $^ $(HOST_LIBS) -o $@

$(TEST_PROGRAMS) $(CUDA_TEST_PROGRAMS): %: %.c.o $(TEST_SUPPORT) $(filter-out %/bench/main.c.o,$(OBJECTS))
	@$(CC) $(CFLAGS) $^ -lcmocka $(CUDA_LDLIBS) $(HOST_LIBS) -o $@

$(CUDA_TEST_PROGRAMS): $(LIBRARY_OBJECTS)
$(BUILD)/tests/test_slow_streams: $(filter-out %/main.c.o,$(SEARCH_OBJECTS))

$(BUILD)/tests/gpu/library $(BUILD)/tests/gpu/library_arrays: %: %.c.o $(STATIC_LIBRARY)
	@$(CC) $(CFLAGS) $^ $(CUDA_LDLIBS) $(HOST_LIBS) -o $@

$(BUILD)/tests/gpu/reproducible: %: %.c.o $(BUILD)/kernels/weights/reproducible.cu.o $(BUILD)/kernels/limits.cu.o
	@$(CC) $(CFLAGS) $^ $(CUDA_LDLIBS) $(HOST_LIBS) -o $@

$(BUILD)/tests/gpu/block_shapes $(BUILD)/tests/gpu/ranks: %: %.cu.o
	@$(CC) $(CFLAGS) $^ $(CUDA_LDLIBS) $(HOST_LIBS) -o $@

# The public header needs only C++17, and its own folder.
$(BUILD)/tests/gpu/counter.cu.o: private KERNEL_FLAGS := $(subst c++20,c++17,$(KERNEL_FLAGS)) -Ikernels -Ilib
$(BUILD)/tests/gpu/counter: %: %.cu.o $(STATIC_LIBRARY)
	@$(CC) $(CFLAGS) $^ $(CUDA_LDLIBS) $(HOST_LIBS) -o $@

# For the oldest card, so that on a newer one the program's kernels are newer than the plug-in's.
$(BUILD)/tests/gpu/old_plugin.so: tests/gpu/old_plugin.cu $(KERNEL_HEADERS)
	@mkdir -p $(@D)
	@$(NVCC) -std=c++20 $(NVCCFLAGS) -arch=compute_75 -shared -Xcompiler -fPIC -Ikernels $< -o $@

test-gpu: bench examples $(addprefix $(BUILD)/tests/gpu/,library library_arrays reproducible block_shapes counter ranks old_plugin.so) ## on a GPU: verify, the library, Python, the examples, and the small inputs under compute-sanitizer
	$(BUILD)/countbench verify --device 0
	$(BUILD)/countbench verify --device 0 --plugin $(BUILD)/examples/bank_copies.so --strategy bank_copies
	$(BUILD)/countbench verify --device 0 --plugin $(BUILD)/tests/gpu/old_plugin.so --strategy old_plugin
	$(BUILD)/tests/gpu/block_shapes
	$(BUILD)/tests/gpu/counter
	$(BUILD)/tests/gpu/ranks
	for tool in memcheck racecheck synccheck; do \
	    compute-sanitizer --tool $$tool --error-exitcode 1 $(BUILD)/tests/gpu/counter --quick && \
	    compute-sanitizer --tool $$tool --error-exitcode 1 $(BUILD)/tests/gpu/ranks || exit; done
	$(BUILD)/tests/gpu/library
	$(BUILD)/tests/gpu/library_arrays
	$(BUILD)/tests/gpu/reproducible
	$(BUILD)/examples/count
	$(BUILD)/examples/experts
	$(BUILD)/examples/call_auto
	$(BUILD)/examples/own_kernel
	$(BUILD)/examples/weighted_tally
	tests/sanitize.sh $(BUILD)/countbench
	@$(MAKE) --no-print-directory test-python

test-python: ## install the Python package under build/, and test it as far as the frameworks and GPUs here allow
	rm -rf $(BUILD)/python/site
	python3 -m pip install --quiet --no-build-isolation --target $(BUILD)/python/site .
	PYTHONPATH=$(abspath $(BUILD))/python/site python3 -m pytest -q -rs python/tests

audit: bench ## check in the machine code that each kernel measures what its name says; needs no GPU
	@PATH="$$PATH:$(CUDA_ROOT)/bin" tests/audit.sh $(BUILD)/countbench tests/audit.rules

test-slurm: bench ## scripts/fleet.sbatch against a Slurm of three nodes on loopback; needs root
	tests/slurm.sh $(BUILD)/countbench

test-pages: bench ## the report in headless Chromium, at the widths of a phone and a laptop
	tests/pages.sh $(BUILD)/countbench

lint: $(LINTED_C:%=$(BUILD)/lint/%.ok) ## the folders' order, the descriptors, clang-format, clang-tidy, shellcheck, ruff and mypy
	tests/layers.sh
	tests/descriptors.sh $(filter %.cu %.cuh,$(FORMATTED))
	clang-format --dry-run --Werror $(FORMATTED)
	shellcheck $(SHELL_SCRIPTS)
	ruff check python scripts && ruff format --check python scripts && mypy python/countbench scripts

$(BUILD)/lint/%.ok: % .clang-tidy $(filter %.h,$(FORMATTED))
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(HOST_FLAGS) -Ikernels -Ilib 2>$@.log || { cat $@.log; false; }
	@touch $@

format: ## rewrite the sources in the project's format
	@clang-format -i $(FORMATTED)

-include $(wildcard $(BUILD)/tests/*.d $(BUILD)/tests/*/*.d)
