# The examples of docs/your-own-code.md, docs/library.md and docs/plugins.md.
EXAMPLES := $(BUILD)/examples

.PHONY: examples
examples: $(if $(NVCC),$(addprefix $(EXAMPLES)/,call_auto own_kernel weighted_tally count experts bank_copies.so)) ## build the examples

$(EXAMPLES)/%.c.o: private HOST_FLAGS += -Ikernels -Ilib
$(EXAMPLES)/%.cu.o: private KERNEL_FLAGS += -Ikernels

$(EXAMPLES)/call_auto: $(EXAMPLES)/call_auto.c.o $(BUILD)/kernels/auto.cu.o $(BUILD)/kernels/limits.cu.o
$(EXAMPLES)/own_kernel: $(EXAMPLES)/own_kernel.cu.o
$(EXAMPLES)/weighted_tally: $(EXAMPLES)/weighted_tally.cu.o
$(EXAMPLES)/count $(EXAMPLES)/experts: $(EXAMPLES)/%: $(EXAMPLES)/library/%.c.o $(STATIC_LIBRARY)
$(addprefix $(EXAMPLES)/,call_auto own_kernel weighted_tally count experts):
	@$(CC) $^ $(CUDA_LDLIBS) $(HOST_LIBS) -o $@

$(EXAMPLES)/%.so: $(EXAMPLES)/%.cu.o
	@$(CC) -shared $^ $(STATIC_LIBS) -o $@

-include $(wildcard $(EXAMPLES)/*.d $(EXAMPLES)/*/*.d)
