// Checks the permanent sections of a save. Values pass the same tests as the arguments of the calls that set them.
#pragma once

#include <carom/detail/edit/check.hpp>
#include <carom/detail/save/cause.hpp>
#include <carom/detail/save/checklist.hpp>
#include <carom/detail/save/contents.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class Validator {
public:
    Validator(const Contents<T>& contents, Cause& cause) : contents_(contents), cause_(cause) {
        listener_.settings.error_context = &cause;
        listener_.settings.on_error = [](const Error& error) { static_cast<Cause*>(error.context)->is(error.message); };
    }

    [[nodiscard]] bool run() {
        return Check(listener_, "the saved settings").settings(contents_.settings) && circles() && lines() &&
               targets() && ids() && pairs() && events();
    }

private:
    // Adds which body it was to the cause.
    bool blame(u32 body) {
        const Cause problem = cause_;
        return cause_.format("%.230s (id %llu)", problem.text, body);
    }

    bool claim(u32 body) {
        return used_.tick(body) || cause_.format("the save uses id %llu twice, or does not list it", body);
    }

    bool circles() {
        const Check check(listener_, "a saved circle");
        for (const SavedCircle<T>& circle : contents_.circles) {
            if (!claim(circle.body)) return false;
            // Forces add up, so rounding can take them past the limit on one.
            const T most_force = circle.fields.active ? twice(Limits<T>::most_impulse) : 0;
            if (!check.circle(circle.fields) || !check.vector("start", circle.start) ||
                !check.vector("force", circle.force, most_force))
                return blame(circle.body);
        }
        return true;
    }

    bool lines() {
        const Check check(listener_, "a saved line");
        u64 points = 0;
        for (const SavedLine<T>& line : contents_.lines) {
            if (!claim(line.body)) return false;
            if (!check.line(line.fields) || !check.vector("start", line.start) ||
                !(line.chain ? check.chain(line.fields)
                             : line.more_points == 0 || cause_.is("a saved line has more points, but is no chain")))
                return blame(line.body);
            points += line.more_points;
        }
        for (const Vec2<T> point : contents_.points)
            if (!check.vector("point", point)) return false;
        return points == contents_.points.size() ||
               cause_.format("the saved chains need %llu points, but there are %llu", points, contents_.points.size());
    }

    // Only bodies have claimed their ids so far.
    bool targets() {
        const Check check(listener_, "a saved order");
        const auto is_body = [&](u32 body) { return used_.has(body) || cause_.is("a saved order has no body"); };
        for (const SavedMove<T>& target : contents_.moves)
            if (!is_body(target.body) || !check.vector("target", target.target)) return blame(target.body);
        for (const SavedTurn<T>& target : contents_.turns)
            if (!is_body(target.body) || !check.number("angle", target.angle) ||
                !check.between("max_speed", target.max_speed, Limits<T>::least_radius, Limits<T>::range))
                return blame(target.body);
        return true;
    }

    bool ids() {
        for (const u32 body : contents_.free_ids)
            if (!claim(body)) return false;
        for (const SavedTag& retired : contents_.retired_ids)
            if (!claim(retired.body)) return false;
        for (u32 body = 0; body < contents_.ids.size(); ++body)
            if (used_.has(body) != (contents_.ids[body].generation != 0))
                return cause_.format("saved id %llu must have generation 0 if and only if it is unused", body);
        return true;
    }

    bool pairs() {
        for (const Buffer<SavedPair>* list : {&contents_.overlaps, &contents_.contacts, &contents_.dropped_enters})
            for (const SavedPair& pair : *list)
                if (greater(pair.first, pair.second) >= contents_.ids.size() || pair.first == pair.second)
                    return cause_.format("a saved pair is impossible: ids %llu and %llu", pair.first, pair.second);
        u64 previous = 0;
        for (const SavedPair& pair : contents_.overlaps) {
            const u64 key = ordered_key(pair.first, pair.second);
            if (std::exchange(previous, key) >= key) return cause_.is("the saved overlaps are out of order");
        }
        for (const SavedTag& parting : contents_.parting_tags)
            if (parting.body >= contents_.ids.size()) return cause_.is("a saved parting tag has no id");
        for (const SavedOneWayContact<T>& contact : contents_.one_way_contacts)
            if (!Check(listener_, "a saved support").finite("gap", contact.gap)) return false;
        return true;
    }

    bool events() {
        const Check check(listener_, "a saved event");
        for (const SavedEvent<T>& event : contents_.events) {
            if (event.kind > SavedEventKind::exit) return cause_.is("a saved event is of no known kind");
            const Hit<T>& hit = event.fields;
            for (const T number :
                 {hit.point.x, hit.point.y, hit.normal.x, hit.normal.y, hit.speed, hit.impulse, hit.time})
                if (!check.finite("a number", number)) return false;
        }
        return true;
    }

    const Contents<T>& contents_;
    Cause& cause_;
    State<T> listener_; // its error handler turns what a Check reports into the cause
    Checklist used_{contents_.ids.size()};
};

} // namespace carom::detail::inline CAROM_ABI
