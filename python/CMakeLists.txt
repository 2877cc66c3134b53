# Builds the binding. All that needs the CUDA Toolkit comes from the Makefile, which reads CUDA_HOME and CUDA_ARCH.
cmake_minimum_required(VERSION 3.20)
project(countbench CXX)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)

cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH root)
set(archive build/python/libnative.a)
add_custom_target(kernels USES_TERMINAL VERBATIM WORKING_DIRECTORY "${root}"
                  COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKELEVEL --unset=MAKEFLAGS make ${archive}
                  COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${archive} "${CMAKE_BINARY_DIR}"
                  BYPRODUCTS libnative.a)

file(GLOB binding CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(_native STABLE_ABI NOMINSIZE LTO ${binding})
add_dependencies(_native kernels)
target_include_directories(_native PRIVATE "${root}")
target_link_libraries(_native PRIVATE "${CMAKE_BINARY_DIR}/libnative.a" rt pthread dl)
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
install(TARGETS _native DESTINATION countbench)
install(DIRECTORY "${root}/kernels/countbench" DESTINATION countbench/include FILES_MATCHING PATTERN "*.cuh")
