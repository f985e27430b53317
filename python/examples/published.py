"""Which player wins Sprouts with a few spots, as Lemoine and Viennot tabulate it."""

import sprouts

for misere, spots in [(False, 11), (True, 9)]:
    starts = sprouts.family("0*n", range(1, spots + 1), rules=sprouts.Rules(misere=misere), nimber=False)
    assert all(cell.verified for cell in starts.cells.values())
    winners = ["1" if cell.outcome == "win" else "2" for cell in starts.cells.values()]
    print("misere" if misere else "normal", *winners)
