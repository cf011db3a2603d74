// The shape of a rig: which of its nodes are linked, and where each number of its matrix lies. It has no lengths or
// masses, so a hundred ropes share one shape, and eight of them can be solved at once.
//
// The nodes are the rig's members, in the order in which the factorisation takes them, and then its anchors. A link is
// a joint, or one of the two directions of a pin.
#pragma once

#include <carom/detail/core/sort.hpp>
#include <carom/detail/step/islands/union_find.hpp>
#include <carom/detail/step/rigs/ordering.hpp>
#include <carom/detail/tuning.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A link as it is described to the table. The members are numbered in the order in which they first appear.
struct LinkEnds {
    u32 a;
    u32 b;    // or `none` for an anchor of its own
    u32 twin; // the other link of a pin, or `none`

    friend bool operator==(const LinkEnds&, const LinkEnds&) = default;
};

struct LinkPlace {
    u32 a, b;  // nodes; a is a member
    u32 twin;  // as in LinkEnds
    u32 block; // the block that couples a and b. One past the last takes what an anchor's would.
    u32 crowd; // 0, unless the link is softened: then the most softened links that either end has

    [[nodiscard]] CAROM_INLINE bool is_softened() const { return crowd > 0; }
};

/// A view into a ShapeTable. Row i of the matrix has a pivot, and a block for each later member that it is coupled to.
struct RigShape {
    u32 members, nodes, link_count;
    u32 blocks, updates;
    u32 softened;            // links
    const u32* node_of;      // by the number of a member
    const LinkPlace* links;  //
    const u32* row_starts;   // by member, and one more: its first block
    const u32* columns;      // by block, rising within a row
    const u32* update_order; // the block that each two blocks of a row change, in the order of the factorisation

    u32 cost;      // about the time of one solve, as a number of members of a chain
    u32 own_links; // those of its joints. A batch adds backstops after them.
};

class ShapeTable {
public:
    void clear() {
        headers_.clear();
        by_hash_.clear();
        ends_.clear();
        links_.clear();
        words_.clear();
    }

    [[nodiscard]] RigShape operator[](u32 index) const {
        const Header& header = headers_[index];
        const u32* const node_of = words_.data() + header.first_word;
        const u32* const row_starts = node_of + header.members;
        const u32* const columns = row_starts + header.members + 1;
        return {header.members,
                header.nodes,
                header.link_count,
                header.blocks,
                header.updates,
                header.softened,
                node_of,
                links_.data() + header.first_link,
                row_starts,
                columns,
                columns + header.blocks,
                header.nodes + (header.link_count + header.updates) / tuning::updates_per_member,
                header.link_count};
    }

    /// The index of the shape with these links. It is taken from `earlier` if it is there, and else worked out.
    CAROM_NOINLINE u32 find_or_add(u32 members, std::span<const LinkEnds> ends, const ShapeTable& earlier,
                                   MinimumDegree& ordering) {
        u64 hash = members;
        for (const LinkEnds& link : ends)
            hash = (hash ^ hash >> 29U ^ ordered_key(link.a, link.b)) * 0x9e3779b97f4a7c15U + link.twin;
        if (const u32 known = find(hash, ends); known != none) return known;

        Header header{members, members, static_cast<u32>(ends.size()), 0, 0, 0, links_.size(), words_.size()};
        append(ends_, ends.data(), header.link_count);
        if (const u32 known = earlier.find(hash, ends); known != none) {
            const RigShape shape = earlier[known];
            header = {members,       shape.nodes,    shape.link_count,  shape.blocks,
                      shape.updates, shape.softened, header.first_link, header.first_word};
            append(links_, shape.links, shape.link_count);
            append(words_, shape.node_of, 2 * members + 1 + shape.blocks + shape.updates);
        } else {
            order_members(header, ordering);
            lay_out_rows(header, ordering);
            place_links(header, ordering);
        }
        headers_.push_back(header);
        by_hash_.set(hash, headers_.size() - 1);
        return headers_.size() - 1;
    }

private:
    struct Header {
        u32 members, nodes, link_count, blocks, updates, softened;
        u32 first_link, first_word;
    };

    template <class Element> static void append(Buffer<Element>& to, const Element* from, u32 count) {
        to.resize(to.size() + count);
        std::memcpy(to.end() - count, from, count * sizeof(Element));
    }

    [[nodiscard]] u32 find(u64 hash, std::span<const LinkEnds> ends) const {
        const u32* const index = by_hash_.find(hash);
        if (index == nullptr || headers_[*index].link_count != ends.size()) return none;
        for (u32 link = 0; link < ends.size(); ++link)
            if (ends_[headers_[*index].first_link + link] != ends[link]) return none;
        return *index;
    }

    // If the whole graph would cost too much, the later half of the links that close loops is left out, and so on.
    void order_members(const Header& header, MinimumDegree& ordering) {
        const u64 most_updates = lesser(u64{header.link_count} * tuning::most_updates_per_link, tuning::most_updates);
        spare_.resize(header.members);
        for (u32 loops = header.link_count;; loops /= 2) {
            ordering.reset(header.members);
            for (u32 member = 0; member < header.members; ++member) spare_[member] = member;
            u32 loops_left = loops;
            for (const LinkEnds& link : ends_.view().subspan(header.first_link)) {
                if (link.b == none) continue;
                const bool closes_loop = find_root(spare_.data(), link.a) == find_root(spare_.data(), link.b);
                if (closes_loop && loops_left == 0) continue;
                loops_left -= closes_loop ? 1U : 0U;
                unite(spare_.data(), link.a, link.b);
                ordering.add_edge(link.a, link.b);
            }
            if (ordering.eliminate(most_updates)) return;
            CAROM_ASSERT(loops > 0, "a tree costs no updates");
        }
    }

    void lay_out_rows(Header& header, const MinimumDegree& ordering) {
        for (u32 member = 0; member < header.members; ++member) words_.push_back(ordering.place_of(member));
        const u32 starts = words_.size();
        const u32 columns = starts + header.members + 1;
        words_.resize(columns);
        for (u32 row = 0; row < header.members; ++row) {
            const u32 first = words_.size();
            words_[starts + row] = first - columns;
            for (const u32 neighbour : ordering.row(row)) words_.push_back(ordering.place_of(neighbour));
            insertion_sort(words_.data() + first, words_.size() - first, [](u32 a, u32 b) { return a < b; });
        }
        header.blocks = words_[starts + header.members] = words_.size() - columns;

        for (u32 row = 0; row < header.members; ++row)
            for (u32 first = words_[starts + row], end = words_[starts + row + 1]; first < end; ++first) {
                u32 block = words_[starts + words_[columns + first]];
                for (u32 second = first + 1; second < end; ++second) {
                    while (words_[columns + block] != words_[columns + second]) ++block;
                    words_.push_back(block);
                }
            }
        header.updates = words_.size() - columns - header.blocks;
    }

    // A link that was left out of the graph is softened, unless the factorisation has made its block anyway.
    void place_links(Header& header, const MinimumDegree& ordering) {
        const u32* const starts = words_.data() + header.first_word + header.members;
        const u32* const columns = starts + header.members + 1;
        Buffer<u32>& crowds = spare_;
        crowds.assign(header.members, 0);
        for (const LinkEnds& link : ends_.view().subspan(header.first_link)) {
            const u32 a = ordering.place_of(link.a);
            const u32 b = link.b == none ? header.nodes++ : ordering.place_of(link.b);
            LinkPlace place{a, b, link.twin, header.blocks, 0};
            for (u32 block = starts[lesser(a, b)]; block < starts[lesser(a, b) + 1]; ++block)
                if (columns[block] == greater(a, b)) place.block = block;
            if (link.b != none && place.block == header.blocks) {
                place.crowd = 1;
                ++header.softened;
                ++crowds[a];
                ++crowds[b];
            }
            links_.push_back(place);
        }
        for (LinkPlace& place : std::span(links_.data() + header.first_link, header.link_count))
            if (place.is_softened()) place.crowd = greater(crowds[place.a], crowds[place.b]);
    }

    Buffer<Header> headers_;
    PairTable<u32> by_hash_;
    Buffer<LinkEnds> ends_; // these two run side by side
    Buffer<LinkPlace> links_;
    Buffer<u32> words_; // for each shape: its `node_of`, `row_starts`, `columns` and `update_order`
    Buffer<u32> spare_;
};

} // namespace carom::detail::inline CAROM_ABI
