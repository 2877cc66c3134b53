# The optional plug-ins. RAFT's headers, with the CCCL that they need, come from NVIDIA's wheels.
RAFT_WHEELS ?= libraft-cu13==26.10.* librmm-cu13==26.10.* rapids-logger==0.3.*
RAFT_ROOT ?= $(BUILD)/plugins/wheels
RAFT_FOLDERS := libraft/include/rapids libraft/include librmm/include rapids_logger/include

.PHONY: raft
raft: $(BUILD)/plugins/raft.so ## build build/plugins/raft.so; it downloads RAFT with pip

$(RAFT_ROOT)/libraft:
	python3 -m pip install --quiet --no-deps --only-binary :all: --target $(RAFT_ROOT) $(RAFT_WHEELS:%='%')

$(BUILD)/plugins/raft.so: plugins/raft.cu $(KERNEL_HEADERS) $(BUILD)/kernel.flags | $(RAFT_ROOT)/libraft
	@mkdir -p $(@D)
	$(NVCC) $(KERNEL_FLAGS) --expt-relaxed-constexpr --extended-lambda -shared -Xcompiler -fPIC -Ikernels \
	    $(RAFT_FOLDERS:%=-I$(RAFT_ROOT)/%) $(addprefix -L,$(CUDA_LIBRARY)) $< -o $@
