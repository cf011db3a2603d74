// The two adapters. They are apart from two_targets_part.cpp because carom does not answer for oneTBB's own functions.
#include <carom/executors/openmp.hpp>
#include <carom/executors/tbb.hpp>

carom::Executor pick_executor(bool openmp) { return openmp ? carom::openmp_executor() : carom::tbb_executor(); }
