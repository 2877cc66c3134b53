# `make help` lists the targets and the variables.
VERSION := 0.1.0
BUILD := build
PREFIX ?= /usr/local
CFLAGS ?= -O3 -g1
NVCCFLAGS ?= -O2

.DEFAULT_GOAL := bench
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc))

include toolkit.mk

# --- Sources ---

ALL_C := $(wildcard bench/*.c bench/*/*.c harness/*/*.c harness/*/*/*.c kernels/*.c kernels/*/*.c lib/*.c)
CUDA_C := $(wildcard harness/device/cuda*.c lib/*.c)
C_SOURCES := $(if $(NVCC),$(ALL_C),$(filter-out $(CUDA_C),$(ALL_C)))
include scripts/groups.mk
# The slowest to compile stand first.
ALL_CU := $(CU_GROUPS:%=kernels/%.group) $(wildcard kernels/*.cu kernels/*/*.cu lib/*.cu bench/*.cu harness/device/*.cu)
CU_SOURCES := $(if $(NVCC),$(filter-out $(GROUPED),$(ALL_CU)))
KERNEL_FILES := $(sort $(wildcard kernels/*.* kernels/*/*.* kernels/*/*/*.* lib/*.c lib/*.cu bench/*.cu))
DEVICE_HEADERS := $(wildcard kernels/countbench/*.cuh)
AUTHOR_HEADERS := $(addprefix kernels/,job.h strategy.h plugin.h block.cuh source.cuh launch.cuh) $(wildcard kernels/input/*)
KERNEL_HEADERS := $(filter %.h %.cuh,$(KERNEL_FILES))
PLOT_SCRIPTS := $(wildcard scripts/*.gp scripts/*.css scripts/palette.txt)
DISTRIBUTED := Makefile toolkit.mk $(wildcard *.md) run_all.sh pyproject.toml .ci .clang-format .clang-tidy .gitignore bench docs examples \
               harness kernels lib plugins python scripts tests tools $(wildcard results/reference plots/recorded)
COMPILED := $(CU_SOURCES:%=$(BUILD)/%.o) $(C_SOURCES:%=$(BUILD)/%.o)
LIBRARY_OBJECTS := $(filter $(BUILD)/lib/% $(patsubst %,$(BUILD)/kernels/%.cu.o,auto weights/auto weights/reproducible rows/auto ranks/auto),$(COMPILED))
# The program needs only the library's call that counts.
OBJECTS := $(filter-out $(patsubst %,$(BUILD)/lib/%.o,around.c reductions.cu log.cu),$(COMPILED)) $(BUILD)/embedded.o
INSTALLED = $(DESTDIR)$(PREFIX)
include scripts/code_hashes.mk

HOST_FLAGS := -std=c11 -D_GNU_SOURCE -I. $(CUDA_CPPFLAGS) -pthread -Wall -Wextra -Wno-missing-field-initializers -Werror=switch $(if $(WERROR),-Werror) $(CPPFLAGS) $(CFLAGS)
KERNEL_FLAGS := $(strip -std=c++20 $(NVCCFLAGS) $(GENCODE))
KERNEL_WARNINGS := -Xcompiler -Wall,-Wextra,-Werror=switch,-Wno-missing-field-initializers $(if $(WERROR),-Werror all-warnings -Xcompiler -Werror)
HOST_LIBS := -pthread -ldl -lm

.PHONY: bench reference install install-device-headers dist clean help FORCE

bench: $(BUILD)/countbench ## build build/countbench
	$(if $(NVCC),,@echo "No CUDA Toolkit (nvcc) in use: built the CPU part only. Set CUDA_HOME to measure a GPU.")

$(BUILD)/countbench: $(OBJECTS)
	@echo "link $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(CUDA_LDLIBS) $(HOST_LIBS) -o $@

$(BUILD)/%.c.o: %.c $(BUILD)/host.flags
	@mkdir -p $(@D)
	@echo "cc   $<"
	@$(CC) $(HOST_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/kernels/jit.cu.o: private KERNEL_FLAGS := -std=c++20 $(NVCCFLAGS) $(PTX_CODE)
COMPILE_KERNELS = $(NVCC) $(KERNEL_FLAGS) $(KERNEL_WARNINGS) -Xcompiler -fPIC,-fno-gnu-unique -I. -MMD -MP -c
$(BUILD)/%.cu.o: %.cu $(BUILD)/kernel.flags
	@mkdir -p $(@D)
	@echo "nvcc $<"
	@$(COMPILE_KERNELS) $< -o $@

# The binary carries its plot scripts and a description of its build, so that it can be copied alone.
$(BUILD)/embedded.c: scripts/embed.sh $(PLOT_SCRIPTS) $(KERNEL_FILES) $(BUILD)/host.flags $(BUILD)/kernel.flags Makefile
	@scripts/embed.sh '$(VERSION)' '$(if $(NVCC),$(KERNEL_FLAGS),$(CFLAGS))' '$(KERNEL_FILES)' $(PLOT_SCRIPTS) >$@

$(BUILD)/embedded.o: $(BUILD)/embedded.c
	@$(CC) $(HOST_FLAGS) -c $< -o $@

# Rewritten only when the flags change, which then rebuilds what they affect. They are compared here, since a parallel
# make can take a file for new merely because its recipe ran.
host_command := $(CC) $(HOST_FLAGS)
kernel_command := $(NVCC) $(KERNEL_FLAGS)
if_changed = $(shell echo '$($(1)_command)' | cmp -s - $(BUILD)/$(1).flags || echo FORCE)
$(BUILD)/host.flags: $(call if_changed,host)
$(BUILD)/kernel.flags: $(call if_changed,kernel)
$(BUILD)/host.flags $(BUILD)/kernel.flags: $(BUILD)/%.flags:
	@mkdir -p $(@D)
	@echo '$($*_command)' >$@

install: bench install-device-headers $(if $(NVCC),install-library) $(BUILD)/lib/countbench-plugin.pc ## put the program, the library, the kernels and the manual under $(DESTDIR)$(PREFIX)
	install -D -m 644 -t "$(INSTALLED)/lib/pkgconfig" $(filter %.pc,$^)
	for header in $(patsubst kernels/%,%,$(AUTHOR_HEADERS)); do \
	    install -D -m 644 kernels/$$header "$(INSTALLED)/include/countbench/$$header" || exit; done
	install -D -m 755 $(BUILD)/countbench "$(INSTALLED)/bin/countbench"
	install -D -m 755 scripts/fleet.sbatch "$(INSTALLED)/share/countbench/scripts/fleet.sbatch"
	cp -R README.md CHANGELOG.md docs examples kernels "$(INSTALLED)/share/countbench"
	install -D -m 644 -t "$(INSTALLED)/share/countbench/plots/recorded" plots/recorded/*
	chmod -R a+rX "$(INSTALLED)/share/countbench"

# <countbench/NAME.cuh> must be found both from PREFIX/include and, by plug-ins, from PREFIX/include/countbench.
install-device-headers:
	install -D -m 644 -t "$(INSTALLED)/include/countbench" $(DEVICE_HEADERS)
	install -d "$(INSTALLED)/include/countbench/countbench"
	ln -sf $(DEVICE_HEADERS:kernels/countbench/%=../%) "$(INSTALLED)/include/countbench/countbench"

dist: ## pack the sources as build/countbench-VERSION.tar.gz
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/countbench-$(VERSION).tar.gz --transform 's,^,countbench-$(VERSION)/,' --sort=name \
	    --owner=0 --group=0 --exclude=__pycache__ $(DISTRIBUTED)

reference: bench ## draw results/reference in plots/reference, and renew the README's headline, docs/figures.md and plots/recorded
	@scripts/reference.sh $(BUILD)/countbench '$(KERNEL_FILES)'

clean: ## remove what was built; results and plots stay
	rm -rf $(BUILD)

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 14
	@echo
	@echo "CUDA_HOME=DIR   the toolkit to use (default: the nvcc on PATH, then /usr/local/cuda)"
	@echo "CUDA_ARCH=LIST  such as 86,90 (default: the visible GPUs, or else 80,90 and PTX for 75 and newer)"
	@echo "CU_GROUPS=      compile each strategy on its own, which takes longer, and gives each its own code_hash"
	@echo "NVCC=           build the CPU part only"

include lib/lib.mk
include plugins/plugins.mk
include examples/examples.mk
include tools/slow_streams/slow_streams.mk
include tools/false_alarms/false_alarms.mk
include tests/tests.mk
-include $(COMPILED:.o=.d)
