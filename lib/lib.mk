# libcountbench, and the archive that the Python package holds. They link the same objects as the benchmark.
SONAME := libcountbench.so.0
SHARED_LIBRARY := $(BUILD)/lib/libcountbench.so.$(VERSION)
STATIC_LIBRARY := $(BUILD)/lib/libcountbench.a
STATIC_LIBS := $(addprefix -L,$(CUDA_LIBRARY)) -lcudart_static -lstdc++ -lrt -lpthread -ldl -lm
# An archive of one object, in which all but the library's own prefix is local.
define SEAL
@rm -f $@
@$(LD) -r --force-group-allocation $^ $(1) -o $@.o
@objcopy --wildcard --keep-global-symbol='countbench_*' $@.o
@$(AR) rcs $@ $@.o
endef

.PHONY: library install-library

library: $(if $(NVCC),$(SHARED_LIBRARY) $(STATIC_LIBRARY)) ## build libcountbench, shared and static, in build/lib

$(BUILD)/lib/%.c.o: private HOST_FLAGS += -fPIC -DCOUNTBENCH_VERSION='"$(VERSION)"'
$(BUILD)/python/native/runtime.c.o: private HOST_FLAGS += -fPIC
$(BUILD)/lint/lib/%.ok: private HOST_FLAGS += -DCOUNTBENCH_VERSION='"$(VERSION)"'
$(BUILD)/lib/countbench.c.o $(BUILD)/lib/job.c.o: Makefile

$(SHARED_LIBRARY): $(LIBRARY_OBJECTS) lib/exports.map
	@$(CC) -shared $(LDFLAGS) -Wl,-soname,$(SONAME),--version-script=lib/exports.map,--no-undefined \
	    $(LIBRARY_OBJECTS) $(STATIC_LIBS) -o $@

$(STATIC_LIBRARY): $(LIBRARY_OBJECTS)
	$(call SEAL)

# With its own CUDA runtime, so that python/CMakeLists.txt needs no toolkit.
$(BUILD)/python/libnative.a: $(if $(NVCC),$(filter-out %/log.cu.o,$(LIBRARY_OBJECTS)) $(BUILD)/python/native/runtime.c.o)
	$(if $(NVCC),,$(error the Python package needs the CUDA Toolkit to build: put nvcc on the PATH, or set CUDA_HOME))
	$(call SEAL,$(addprefix -L,$(CUDA_LIBRARY)) -lcudart_static)

$(BUILD)/lib/%: lib/%.in Makefile $(BUILD)/kernel.flags
	@mkdir -p $(@D)
	@sed 's|@VERSION@|$(VERSION)|; s|@SONAME@|$(SONAME)|; s|@STATIC_LIBS@|$(strip $(STATIC_LIBS))|' $< >$@

install-library: library install-device-headers $(addprefix $(BUILD)/lib/countbench,.pc -link.pc -config.cmake -config-version.cmake)
	install -D -m 644 -t "$(INSTALLED)/include" lib/countbench.h
	install -D -m 644 -t "$(INSTALLED)/lib" $(SHARED_LIBRARY) $(STATIC_LIBRARY)
	ln -sf $(notdir $(SHARED_LIBRARY)) "$(INSTALLED)/lib/$(SONAME)"
	ln -sf $(SONAME) "$(INSTALLED)/lib/libcountbench.so"
	install -d "$(INSTALLED)/lib/countbench/static"
	ln -sf ../../$(notdir $(STATIC_LIBRARY)) "$(INSTALLED)/lib/countbench/static"
	install -D -m 644 -t "$(INSTALLED)/lib/pkgconfig" $(filter %.pc,$^)
	install -D -m 644 -t "$(INSTALLED)/lib/cmake/countbench" $(filter %.cmake,$^)

-include $(wildcard $(BUILD)/python/native/*.d)
