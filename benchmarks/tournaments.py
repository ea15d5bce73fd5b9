"""Further tournaments among the invented players of a list."""

HEADER = "date,event,round,black,white,black_pin,white_pin,black_rank,white_rank,result\n"


def tournament(random, players, day, name, size=24, rounds=5):
    """A Go games table. `players` are rows of a published list; two newcomers join them."""
    field = [(row["name"], row["pin"], row["grade"]) for row in random.sample(players, size - 2)]
    field += [(f"Newcomer {random.getrandbits(40):x}", "", "15k") for _ in range(2)]
    lines = []
    for number in range(1, rounds + 1):
        random.shuffle(field)
        for black, white in zip(field[::2], field[1::2], strict=True):
            sides = (cell for pair in zip(black, white, strict=True) for cell in pair)
            lines.append(",".join([str(day), name, str(number), *sides, random.choice("BW")]))
    return HEADER + "\n".join(lines)


def with_pins(listing):
    return [row for row in listing["players"] if row["pin"] and "," not in row["name"]]
