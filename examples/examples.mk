# The examples of docs/your-own-code.md.
EXAMPLES := $(BUILD)/examples

.PHONY: examples
examples: $(if $(NVCC),$(EXAMPLES)/call_auto $(EXAMPLES)/own_kernel $(EXAMPLES)/countbench) ## build the examples

$(EXAMPLES)/%.c.o: private HOST_FLAGS += -Ikernels
$(EXAMPLES)/%.cu.o: private KERNEL_FLAGS += -Ikernels

$(EXAMPLES)/call_auto: $(EXAMPLES)/call_auto.c.o $(patsubst %,$(BUILD)/kernels/%.cu.o,auto shared_atomic shared_windows limits)
	@$(CC) $^ $(CUDA_LDLIBS) $(HOST_LIBS) -o $@

$(EXAMPLES)/own_kernel: $(EXAMPLES)/own_kernel.cu.o
	@$(CC) $^ $(CUDA_LDLIBS) $(HOST_LIBS) -o $@

# countbench as it would be with the example's file in kernels/ and its line in the registry.
$(EXAMPLES)/registry.o: kernels/registry.c kernels/registry.def $(wildcard kernels/*.h) $(BUILD)/host.flags
	@mkdir -p $(@D)
	@cp kernels/registry.c $(@D)
	@sed '/^GPU(auto)/a GPU(bank_copies)' kernels/registry.def >$(@D)/registry.def
	@$(CC) $(HOST_FLAGS) -Ikernels -c $(@D)/registry.c -o $@

$(EXAMPLES)/countbench: $(filter-out %/registry.c.o,$(OBJECTS)) $(EXAMPLES)/registry.o $(EXAMPLES)/bank_copies.cu.o
	@$(CC) $(CFLAGS) $^ $(CUDA_LDLIBS) $(HOST_LIBS) -o $@

-include $(wildcard $(EXAMPLES)/*.d)
