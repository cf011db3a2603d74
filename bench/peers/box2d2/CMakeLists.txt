find_package(Box2D2 2.4.1...<3 CONFIG QUIET NAMES box2d)
if(Box2D2_FOUND)
    carom_add_bench(box2d2 SOURCES main.cpp LIBRARIES box2d::box2d)
    # The library's own b2_version says 2.4.0 in 2.4.1.
    target_compile_definitions(carom_bench_box2d2 PRIVATE BOX2D_PACKAGE_VERSION="${Box2D2_VERSION}")
else()
    message(STATUS "Benchmarks: skipping Box2D 2.4, which is not installed")
endif()
