# cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.18)
project(count C)

find_package(countbench 0.1 REQUIRED)
find_package(CUDAToolkit REQUIRED) # for the example's own cudaMalloc

add_executable(count count.c)
target_link_libraries(count countbench::countbench CUDA::cudart_static)

add_executable(count_static count.c)
target_link_libraries(count_static countbench::static CUDA::cudart_static)
