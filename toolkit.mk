# Finds the CUDA Toolkit, and chooses the architectures.
NVCC ?= $(if $(CUDA_HOME),$(CUDA_HOME)/bin/nvcc,$(firstword $(shell command -v nvcc) $(wildcard /usr/local/cuda/bin/nvcc)))
ifneq ($(NVCC),)
ifeq ($(shell command -v $(NVCC)),)
$(error $(NVCC) does not exist: set CUDA_HOME to a CUDA Toolkit, or build the CPU part with `make bench NVCC=`)
endif
CUDA_ROOT := $(abspath $(dir $(realpath $(shell command -v $(NVCC))))..)
cuda_folder_of = $(dir $(firstword $(wildcard $(foreach folder,$(2),$(CUDA_ROOT)/$(folder)/$(1)))))
CUDA_INCLUDE := $(call cuda_folder_of,cuda_runtime_api.h,targets/*/include include)
CUDA_LIBRARY := $(call cuda_folder_of,libcudart_static.a,targets/*/lib lib64 lib lib/*-linux-gnu)
CUPTI_INCLUDE := $(call cuda_folder_of,cupti.h,extras/CUPTI/include targets/*/include include)
CUPTI_LIBRARY := $(call cuda_folder_of,libcupti.so*,extras/CUPTI/lib64 targets/*/lib lib64 lib)
TOOLKIT_MAJOR := $(shell $(NVCC) --version | sed -n 's/.*release \([0-9]*\)\..*/\1/p')
ifneq ($(filter 7 8 9 10 11,$(TOOLKIT_MAJOR)),)
$(error $(NVCC) is of CUDA $(TOOLKIT_MAJOR): set CUDA_HOME to 12.0 or newer, or build the CPU part with `make bench NVCC=`)
endif
# A card that is older than the toolkit or the kernels (sm_70) allow is left out. One that is newer than the toolkit gets
# the newest architecture there is, whose PTX the driver compiles.
KNOWN_ARCHS := $(shell $(NVCC) --list-gpu-arch | sed -n 's/^compute_\([7-9][0-9]\|[0-9][0-9][0-9]\)$$/\1/p' | sort -n)
VISIBLE_ARCH := $(shell for card in $$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d . | grep -xE '[0-9]+'); \
                        do printf '%s\n' $(KNOWN_ARCHS) | awk "\$$1 <= $$card" | tail -n 1; done | sort -nu)
comma := ,
ARCHS := $(patsubst sm_%,%,$(subst $(comma), ,$(or $(CUDA_ARCH),$(VISIBLE_ARCH))))
# PTX lets the driver compile for cards that have no machine code here.
PTX_ARCHS := $(or $(ARCHS),75 90)
PTX_CODE := $(foreach arch,$(PTX_ARCHS),-gencode arch=compute_$(arch),code=compute_$(arch))
GENCODE := $(foreach arch,$(or $(ARCHS),80 90),-gencode arch=compute_$(arch),code=sm_$(arch)) $(PTX_CODE)
# What not every toolkit has. Only its own folders count: another toolkit's headers may be on the compiler's path.
OPTIONAL_PARTS := $(if $(CUPTI_INCLUDE),CUPTI) $(if $(wildcard $(CUPTI_INCLUDE)cupti_range_profiler.h),RANGE_PROFILER) \
                  $(if $(wildcard $(CUDA_INCLUDE)nvtx3/nvToolsExt.h),NVTX)
CUDA_CPPFLAGS := -DWITH_CUDA $(OPTIONAL_PARTS:%=-DWITH_%) $(addprefix -isystem ,$(filter-out /usr/include/,$(CUDA_INCLUDE) $(CUPTI_INCLUDE)) harness/device/cupti_compat)
# CUPTI is not linked; the run path only tells dlopen where it was.
CUDA_LDLIBS := $(addprefix -Wl$(comma)-rpath$(comma),$(CUPTI_LIBRARY)) $(addprefix -L,$(CUDA_LIBRARY)) -lcudart_static -lstdc++ -lrt
endif
