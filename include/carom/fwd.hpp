// Declarations of the public types, for headers that only name them.
#pragma once

#include <carom/detail/core/config.hpp>

namespace carom {

class BodyId;
class Executor;
class JointId;
class Task;
struct Error;
struct QueryFilter;
struct StepStats;
class Tag;

template <class T = float> struct Vec2;
template <class T = float> struct CircleBody;
template <class T = float> struct LineBody;
template <class T = float> struct Arc;
template <class T = float> struct Hinge;
template <class T = float> struct Joint;
template <class T = float> struct Settings;
template <class T = float> struct Contact;
template <class T = float> struct Impact;
template <class T = float> struct Hit;
template <class T = float> struct SensorEnter;
template <class T = float> struct SensorExit;
template <class T = float> struct ContactBegin;
template <class T = float> struct ContactEnd;
template <class T = float> struct JointBreak;
template <class T = float> struct Touch;
template <class T = float> struct CastHit;
template <class T = float> struct Nearest;
template <class T = float> struct Bounce;
template <class T = float> struct Path;

inline namespace CAROM_WORLD_ABI {
template <class T = float> class World;
} // namespace CAROM_WORLD_ABI

} // namespace carom
