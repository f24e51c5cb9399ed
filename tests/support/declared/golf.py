from oddhand.kit import (
    KING,
    CardGame,
    Moves,
    PerSeat,
    Pile,
    Row,
    Seat,
    Slot,
    each,
    hidden,
    move,
    phase,
    public,
    rank_of,
)


class Golf(CardGame):
    """Four cards face down, of which you know two. Get the lowest sum; a king counts nothing."""

    lowest_wins = True

    layouts: PerSeat[Row] = hidden(size=4)
    pile: Pile = public()

    def deal(self) -> None:
        self.deal_cards(self.layouts, 4)
        self.move_top(self.stock, self.pile)
        for seat in range(self.players):
            self.peek_slots(self.layouts[seat], 0b0011)

    @phase
    def choosing(self, seat: Seat) -> Moves:
        return self.offer(self.take, self.layouts[seat].face_down) | self.offer(self.look)

    @phase
    def deciding(self, seat: Seat) -> Moves:
        face_down = self.layouts[seat].face_down
        return self.offer(self.keep, face_down) | self.offer(self.flip, face_down)

    @move
    def take(self, seat: Seat, slot: Slot) -> None:
        self.replace_slot(self.layouts[seat], slot, self.pile, self.pile)
        self.finish_turn(seat, slot)

    @move
    def look(self, seat: Seat) -> None:
        self.peek_top(seat, self.stock)
        self.enter(self.deciding)

    @move
    def keep(self, seat: Seat, slot: Slot) -> None:
        self.replace_slot(self.layouts[seat], slot, self.stock, self.pile)
        self.finish_turn(seat, slot)

    @move
    def flip(self, seat: Seat, slot: Slot) -> None:
        self.move_top(self.stock, self.pile)
        self.finish_turn(seat, slot)

    def finish_turn(self, seat: Seat, slot: Slot) -> None:
        self.turn_up(self.layouts[seat], slot)
        self.enter(self.choosing)
        self.pass_turn()
        if self.layouts[self.to_move].face_down == 0:
            for other in range(self.players):
                for index in each(self.layouts[other].filled):
                    rank = rank_of(self.layouts[other].card(index))
                    self.scores[other] += 0 if rank == KING else min(rank, 10)
            self.end_deal()
