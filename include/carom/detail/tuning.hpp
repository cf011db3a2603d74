// Every threshold of the simulation, with its unit and its reason. The ranges of valid input are in math/scalar.hpp.
//
// "Radii" means a share of the circle's radius, or of the smaller radius in a pair of circles. No threshold is a plain
// length, which is why carom needs no setting for the scale of a game.
//
// Changing a value changes trajectories, and so needs a new simulation_version. The exceptions are in speed.hpp.
#pragma once

#include <carom/detail/tuning/arcs.hpp>
#include <carom/detail/tuning/contacts.hpp>
#include <carom/detail/tuning/hinges.hpp>
#include <carom/detail/tuning/impacts.hpp>
#include <carom/detail/tuning/joints.hpp>
#include <carom/detail/tuning/rest.hpp>
#include <carom/detail/tuning/search.hpp>
#include <carom/detail/tuning/sensors.hpp>
#include <carom/detail/tuning/solver.hpp>
#include <carom/detail/tuning/speed.hpp>
