SEARCH_C := $(wildcard tools/slow_streams/*.c)
SEARCH_OBJECTS := $(patsubst %,$(BUILD)/%.o,$(SEARCH_C) $(if $(NVCC),$(wildcard tools/slow_streams/*.cu)))

.PHONY: slow-streams
slow-streams: $(BUILD)/slow_streams ## build build/slow_streams, which searches for the streams that slow `auto` most

$(BUILD)/slow_streams: $(SEARCH_OBJECTS) $(filter-out %/bench/main.c.o,$(OBJECTS))
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(CUDA_LDLIBS) $(HOST_LIBS) -o $@

-include $(SEARCH_OBJECTS:.o=.d)
