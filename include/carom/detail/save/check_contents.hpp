// Checks the permanent sections of a save. A value must pass the same tests as an argument of the call that sets it.
#pragma once

#include <carom/detail/edit/check.hpp>
#include <carom/detail/save/cause.hpp>
#include <carom/detail/save/check_joints.hpp>
#include <carom/detail/save/contents.hpp>
#include <carom/detail/store/validate/checklist.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class ContentsChecker {
public:
    ContentsChecker(const Contents<T>& contents, Cause& cause) : contents_(contents), cause_(cause) {
        listener_.settings.error_context = &cause;
        listener_.settings.on_error = [](const Error& error) {
            static_cast<Cause*>(error.context)->refuse(error.message);
        };
    }

    [[nodiscard]] bool run() {
        return Check(listener_, "the saved settings").settings(contents_.settings) && circles() && lines() &&
               targets() && torques() && ids() && pairs() && events() &&
               JointsChecker<T>(contents_, cause_, listener_).run();
    }

private:
    // Each index may have one use: as a circle, a line, a free id or a retired id.
    bool claim(u32 body) {
        if (used_.tick(body)) return true;
        return cause_.refuse("the save uses id %llu twice, or does not list it", body);
    }

    bool circles() {
        const Check check{listener_, "a saved circle"};
        for (const SavedCircle<T>& circle : contents_.circles) {
            if (!claim(circle.body)) return false;
            // Forces add up, so rounding can take them past the limit on one.
            const T most_force = circle.fields.active ? twice(Limits<T>::most_impulse) : 0;
            if (!check.circle(circle.fields) || !check.vector("start", circle.start) ||
                !check.vector("force", circle.force, most_force))
                return cause_.blame(circle.body);
        }
        return true;
    }

    // `more` are its points after a and b.
    static bool is_closed(const SavedLine<T>& line, const Vec2<T>* more) {
        return line.more_points >= 2 && more[line.more_points - 1] == line.fields.a;
    }

    bool is_good_line(const SavedLine<T>& line, const Arc<T>* arc, const Vec2<T>* more) {
        const Check check{listener_, "a saved line"};
        // An arc's ends are worked out again.
        if (arc == nullptr && (!check.vector("a", line.fields.a) || !check.vector("b", line.fields.b))) return false;
        if (arc != nullptr && (!line.chain || line.more_points > 0))
            return cause_.refuse("a saved arc has the points of a line");
        const bool fits = arc != nullptr ? check.arc(*arc, line.fields)
                          : line.chain   ? check.chain(line.fields, is_closed(line, more))
                                         : check.line(line.fields);
        if (!fits || !check.vector("start", line.start)) return false;
        return line.chain || line.more_points == 0 || cause_.refuse("a saved line has more points, but is no chain");
    }

    bool lines() {
        if (!points()) return false;
        bool good = true;
        const Vec2<T>* more = contents_.points.begin();
        const bool has_every_arc = contents_.each_line([&](const SavedLine<T>& line, const Arc<T>* arc) {
            good = good && claim(line.body) && (is_good_line(line, arc, more) || cause_.blame(line.body));
            more += line.more_points;
        });
        return good && (has_every_arc || cause_.refuse("a saved arc has no line, or is out of order"));
    }

    bool points() {
        u64 points = 0;
        for (const SavedLine<T>& line : contents_.lines) points += line.more_points;
        for (const Vec2<T> point : contents_.points)
            if (!Check(listener_, "a saved line").vector("point", point)) return false;
        if (points == contents_.points.size()) return true;
        return cause_.refuse("the saved chains need %llu points, but there are %llu", points, contents_.points.size());
    }

    // This runs before `ids`, so the indices in use so far are exactly those of the bodies.
    bool targets() {
        const Check check{listener_, "a saved order"};
        const auto is_body = [&](u32 body) {
            if (used_.has(body)) return true;
            return cause_.refuse("a saved order has no body");
        };
        for (const SavedMove<T>& target : contents_.moves)
            if (!is_body(target.body) || !check.vector("target", target.target)) return cause_.blame(target.body);
        for (const SavedTurn<T>& target : contents_.turns)
            if (!is_body(target.body) || !check.number("angle", target.angle) ||
                !check.between("max_speed", target.max_speed, Limits<T>::least_radius, Limits<T>::range))
                return cause_.blame(target.body);
        return true;
    }

    // Each is on another active circle, or active hinged line.
    bool torques() {
        constexpr T most = Limits<T>::most_impulse;
        if (contents_.torques.empty()) return true;
        Checklist turnable(contents_.ids.size());
        for (const SavedCircle<T>& circle : contents_.circles)
            if (circle.fields.active) static_cast<void>(turnable.tick(circle.body));
        for (const SavedLine<T>& line : contents_.lines)
            if (line.fields.active && is_hinged(line.fields)) static_cast<void>(turnable.tick(line.body));
        Checklist turned(contents_.ids.size());
        for (const auto& [body, torque] : contents_.torques) {
            if (!turnable.has(body) || !turned.tick(body))
                return cause_.refuse("a saved torque cannot act on id %llu", body);
            if (!Check(listener_, "a saved torque").between("torque", torque, -most, most)) return cause_.blame(body);
        }
        return true;
    }

    bool ids() {
        for (const u32 body : contents_.free_ids)
            if (!claim(body)) return false;
        for (const SavedTag& retired : contents_.retired_ids)
            if (!claim(retired.body)) return false;
        for (u32 body = 0; body < contents_.ids.size(); ++body)
            if (used_.has(body) != (contents_.ids[body].generation != 0))
                return cause_.refuse("saved id %llu must have generation 0 if and only if it is unused", body);
        return true;
    }

    bool pairs() {
        for (const Buffer<SavedPair>* list :
             {&contents_.overlaps, &contents_.contacts, &contents_.dropped_enters, &contents_.dropped_begins})
            for (const SavedPair& pair : *list)
                if (greater(pair.first, pair.second) >= contents_.ids.size() || pair.first == pair.second)
                    return cause_.refuse("a saved pair is impossible: ids %llu and %llu", pair.first, pair.second);
        u64 previous = 0;
        for (const SavedPair& pair : contents_.overlaps) {
            const u64 key = ordered_key(pair.first, pair.second);
            if (key <= previous) return cause_.refuse("the saved overlaps are out of order");
            previous = key;
        }
        for (const SavedTag& parting : contents_.parting_tags)
            if (parting.body >= contents_.ids.size()) return cause_.refuse("a saved parting tag has no id");
        for (const SavedOneWayContact<T>& contact : contents_.one_way_contacts)
            if (!Check(listener_, "a saved support").finite("gap", contact.gap)) return false;
        return true;
    }

    bool is_good_event(const QueuedEvent<T>& event, bool is_of_contact) {
        if (event.kind > EventKind::end || event.is_of_contact() != is_of_contact)
            return cause_.refuse("a saved event is of no known kind");
        const Hit<T>& hit = event.hit;
        for (const T number : {hit.point.x, hit.point.y, hit.normal.x, hit.normal.y, hit.speed, hit.impulse, hit.time})
            if (!Check(listener_, "a saved event").finite("a number", number)) return false;
        return true;
    }

    bool events() {
        for (const QueuedEvent<T>& event : contents_.events)
            if (!is_good_event(event, false)) return false;
        for (const auto& [after, event] : contents_.contact_events) {
            if (after > contents_.events.size()) return cause_.refuse("a saved contact event comes after no event");
            if (!is_good_event(event, true)) return false;
        }
        return true;
    }

    const Contents<T>& contents_;
    Cause& cause_;
    State<T> listener_; // its error handler turns what a Check reports into the cause
    Checklist used_{contents_.ids.size()};
};

} // namespace carom::detail::inline CAROM_ABI
