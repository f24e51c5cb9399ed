"""Sets of cards, seats and moves, each held as the bits of one int below 2**63."""

from collections.abc import Iterator


def only(member: int) -> int:
    """The set with that one member."""
    return 1 << member


def first(number: int) -> int:
    """The set of 0 to `number - 1`."""
    return (1 << number) - 1


def has(members: int, member: int) -> bool:
    return members >> member & 1 == 1


def count(members: int) -> int:
    return members.bit_count()


def lowest(members: int) -> int:
    """The smallest member of a set that is not empty."""
    return (members & -members).bit_length() - 1


def highest(members: int) -> int:
    """The largest member of a set that is not empty."""
    return members.bit_length() - 1


def without_lowest(members: int, count: int) -> int:
    for _ in range(count):
        members &= members - 1
    return members


def nth(members: int, index: int) -> int:
    return lowest(without_lowest(members, index))


def next_after(members: int, member: int) -> int:
    """The first member above `member`, wrapping round to the smallest."""
    later = members >> (member + 1) << (member + 1)
    return lowest(later if later else members)


def each(members: int) -> Iterator[int]:
    """The members in ascending order, for a `for` loop."""
    return iter(listed(members))


def listed(members: int) -> list[int]:
    """The members in ascending order. For plain code only."""
    found = []
    while members:
        bit = members & -members
        found.append(bit.bit_length() - 1)
        members ^= bit
    return found
