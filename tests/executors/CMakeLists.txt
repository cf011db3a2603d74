# Each adapter is tested where its scheduler is installed.
find_package(TBB 2021 QUIET) # older releases have no <oneapi/tbb/...>
if(TBB_FOUND)
    carom_add_doctest(carom_tbb_tests tbb_test.cpp)
    target_link_libraries(carom_tbb_tests PRIVATE TBB::tbb)
else()
    message(STATUS "oneTBB is not installed: leaving out its executor's tests")
endif()

find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
    carom_add_doctest(carom_openmp_tests openmp_test.cpp)
    target_link_libraries(carom_openmp_tests PRIVATE OpenMP::OpenMP_CXX)
else()
    message(STATUS "OpenMP is not installed: leaving out its executor's tests")
endif()
