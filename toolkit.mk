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
VISIBLE_ARCH := $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d . | grep -xE '[0-9]+' | sort -nu)
comma := ,
ARCHS := $(patsubst sm_%,%,$(subst $(comma), ,$(or $(CUDA_ARCH),$(VISIBLE_ARCH))))
# PTX lets the driver compile for cards that have no machine code here.
PTX_ARCHS := $(or $(ARCHS),75 90)
PTX_CODE := $(foreach arch,$(PTX_ARCHS),-gencode arch=compute_$(arch),code=compute_$(arch))
GENCODE := $(foreach arch,$(or $(ARCHS),80 90),-gencode arch=compute_$(arch),code=sm_$(arch)) $(PTX_CODE)
CUDA_CPPFLAGS := -DWITH_CUDA $(addprefix -isystem ,$(filter-out /usr/include/,$(CUDA_INCLUDE) $(CUPTI_INCLUDE)) harness/device/cupti_compat)
# CUPTI is not linked; the run path only tells dlopen where it was.
CUDA_LDLIBS := $(addprefix -Wl$(comma)-rpath$(comma),$(CUPTI_LIBRARY)) $(addprefix -L,$(CUDA_LIBRARY)) -lcudart_static -lstdc++ -lrt
endif
