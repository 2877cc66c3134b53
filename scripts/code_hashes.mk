# Gives the program a hash of each strategy's compiled code. Include it once OBJECTS is complete, before its first use.
CODE_SUMMARIES := $(addsuffix .code,$(filter-out %/registry.c.o,$(filter $(BUILD)/kernels/% $(BUILD)/lib/% $(BUILD)/bench/%.cu.o,$(OBJECTS))))
OBJECTS += $(BUILD)/code_hashes.o

$(BUILD)/%.o.code: $(BUILD)/%.o scripts/code_hashes.sh
	@scripts/code_hashes.sh summary $< >$@

$(BUILD)/code_hashes.c: $(CODE_SUMMARIES) $(BUILD)/host.flags
	@scripts/code_hashes.sh table $(CODE_SUMMARIES) >$@

$(BUILD)/code_hashes.o: $(BUILD)/code_hashes.c harness/base/embedded.h
	@$(CC) $(HOST_FLAGS) -c $< -o $@
