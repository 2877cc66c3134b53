RESAMPLING_C := $(wildcard tools/false_alarms/*.c)

.PHONY: false-alarms
false-alarms: $(BUILD)/false_alarms ## build build/false_alarms, which resamples real runs to show how far verdicts hold

$(BUILD)/false_alarms: $(RESAMPLING_C:%=$(BUILD)/%.o) $(filter-out %/bench/main.c.o,$(OBJECTS))
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(CUDA_LDLIBS) $(HOST_LIBS) -o $@

-include $(RESAMPLING_C:%=$(BUILD)/%.d)
