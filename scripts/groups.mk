# Files of kernels/ that are compiled together, since nvcc takes as long over their headers as over their code. A file
# that is in no group is compiled on its own, and each of these can be too.
CU_GROUPS := baselines peers contenders probes

baselines := ceiling global_atomic warp_aggregated shared_atomic thread_tile two_pass sm_slots warp_slots thread_slots \
             thread_slots_plain racy_global racy_shared shared_multipass shared_windows shared_cache run_length \
             $(addprefix weights/,ceiling global_atomic warp_aggregated shared_atomic lane_copies fixed_point) \
             $(addprefix rows/,ceiling global_atomic) $(addprefix ranks/,ceiling global_atomic warp_aggregated)
contenders := cluster_shared shared_packed partition block_counter stored_keys \
              $(addprefix weights/,partition block_counter stored_keys) $(addprefix ranks/,tile_reserve count_and_scan)
peers := cub cub_block weights/cub ranks/cub
probes := primitives/primitives $(patsubst kernels/%.cu,%,$(wildcard kernels/hazards/*.cu))

members = $(wildcard $($(1):%=kernels/%.cu))
GROUPED := $(foreach group,$(CU_GROUPS),$(call members,$(group)))

$(BUILD)/kernels/%.group.o: scripts/group.cu scripts/group.sh scripts/groups.mk $(BUILD)/kernel.flags
	@mkdir -p $(@D)
	@echo "nvcc $* (a group of files)"
	@scripts/group.sh $(call members,$*) >$(@:.o=.cuh)
	@$(COMPILE_KERNELS) -DGROUP_FILE='"$(@:.o=.cuh)"' $< -o $@
$(foreach group,$(CU_GROUPS),$(eval $(BUILD)/kernels/$(group).group.o: $(call members,$(group))))
