cmake_minimum_required(VERSION 3.16)
project(mpi_consumer C CXX)
find_package(MPI 5 REQUIRED)

add_executable(ranks ranks.c)
target_link_libraries(ranks MPI::MPI_C)

configure_file(ranks.c ranks.cpp COPYONLY)
add_executable(ranks_cxx ranks.cpp)
target_link_libraries(ranks_cxx MPI::MPI_CXX)
