// What a generated world may hold.
#pragma once

namespace test {

// The step skips the work for a part that no body uses, so plain worlds take paths of their own and are tested too.
enum class Parts {
    plain, // circles, lines and chains
    all,   // also arcs, hinges, filled chains, kicks, groups, torques, joints and drags
};

} // namespace test
