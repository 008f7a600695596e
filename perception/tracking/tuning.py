"""Every tuned number of tracking and pacing. docs/tracker.md gives the model that they belong to.

Heights are rows above the middle of row 6. Costs are natural logarithms of likelihood.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # Where a branch can be seen.
    debris_height: float = 2.5
    """Cut logs fly across rows 4 to 6, which lie below this."""
    launch_height: float = 0.8
    """Below this, a log that has just been cut is still level, and its branch looks like any other."""
    hud_rows: float = 0.9
    """Above the clear part of the tree, a branch may show for this many rows more."""
    on_line: float = 0.3
    """Rows by which a box may miss its row and still be that row's branch."""
    sure_box: float = 0.65
    """A box of this confidence counts in full, and may mark the tree's position even under the HUD."""
    doubt_power: float = 3
    """Above the debris a fainter box is often a cloud, so its weight falls by this power of its confidence."""
    surer_than_scenery: float = 0.78
    """A cloud or hill is hardly ever boxed with this confidence."""
    settle_s: float = 0.45
    """Debris has left the picture this long after a chop."""

    # Likelihood ratios, with a branch against without. benchmarks/likelihoods.py measures them. These are weaker
    # than it finds, since one frame's error tends to last into the next.
    clear_seen: float = 300
    clear_unseen: float = 0.03
    hud_seen: float = 40
    hud_unseen: float = 0.2
    debris_seen: float = 10
    debris_unseen: float = 0.35
    settled_unseen: float = 0.62
    debris_look_s: float = 0.06
    """A log takes this long to cross a row, so frames within it share one look's worth of evidence."""
    cut_unseen: float = 0.85
    """For a log that a tap in flight may have cut: it leaves before the tree has sunk to it."""

    # The chance of a branch on one side of a slot.
    unknown: float = 0.23
    over_empty: float = 0.35
    over_same: float = 0.03
    over_opposite: float = 0.002
    """The real game has no adjacent branches, and no game that kills by two rows can have opposite ones."""
    least_risk: float = 0.0005
    """No slot is ever surer than this, so that later looks can overturn it."""
    hud_risk: float = 0.03
    """The same for a slot that has been seen only under the HUD."""
    sure_slot: float = 0.99
    crowded_chops: int = 40
    """After adjacent branches have been seen, they are expected for this many chops."""

    # The tree's motion.
    afresh_cost: float = 12.0
    """That every hypothesis is wrong, and the tree has to be read anew."""
    surprise_cost: float = 9.0
    """For each chop that no tap explains."""
    impossible_cost: float = 6.0
    """For each row by which the tree outruns one row a frame, or disagrees with the counter."""
    bound_cost: float = 4.0
    """For a picture that catches up on overdue taps. A missed box gains less, so a still tree stays put."""
    early_cost: float = 4.0
    """For a chop that shows well before taps usually do."""
    falling_cost: float = 0.3
    moving_cost: float = 0.1
    """For each row. It breaks the tie in `L . L . L .`."""
    jerk_weight: float = 1.5
    count_weight: float = 0.7
    smoothest: float = 0.15
    """Rows by which even the smoothest fall strays, in a frame, from what was predicted."""
    roughest: float = 0.4
    """The same for a fall that has yet to be measured."""
    forgetting: float = 0.03
    """Of running averages, for each frame."""
    longest_fall_s: float = 0.3
    """A chop that the counter showed this long ago has fallen in full."""
    trusted_spread: float = 0.25
    """In rows. A model that predicts the fall worse than this could mistake one row for the next."""

    usual_fall_s: float = 0.1
    """That of the real game, which is assumed until this game's has been seen."""

    # Which hypotheses are kept.
    margin: float = 8.0
    lossy_margin: float = 11.0
    """On a link that loses taps, a loss and a miscount can pass for each other."""
    most_hypotheses: int = 12
    overdue_cost: float = 2.0
    impatient_at: float = 3.0
    """A hypothesis this far behind the best gets no patience for an overdue tap."""
    stuck_s: float = 1.3
    """With no tap in flight and none allowed for this long, the tracker must be wrong."""
    reading_pictures: int = 12
    """It takes about so many to read the low rows afresh, however slowly they come."""

    # The shield.
    careful_risk: float = 0.004
    """One clear look at an empty slot leaves more than this, so no single miss can kill."""
    flat_out_risk: float = 0.018
    """One clear look is enough, but no number of looks under the HUD."""
    opening_taps: int = 20
    """A run's first taps go no more than two rows ahead of the picture."""
    most_in_flight: int = 4
    """After a stall, a picture that is further on than this may share no branch with the one before."""

    # Waiting for a tap.
    hiccup_s: float = 2.6
    """Emulators and Wi-Fi hold taps or pictures back for up to about this long."""
    delay_margin: float = 1.5
    delay_padding_s: float = 0.25
    """A tap is late after `delay_margin` times the longest recent delay, and this."""
    proving_losses: int = 2
    """After so many lost taps, the first waited out in full, the link counts as one that loses them."""
    losses_per_stall: int = 20
    """Once a link has held a tap, it takes this many losses to make the bot impatient again."""
    last_reserve: float = 0.12
    """With less of the timer bar than this, there is nothing left to lose."""
    clean_reserve: float = 0.6
    """A bar that is running out is held here by going flat out, on a link that hardly loses a tap."""
    chops_per_loss: int = 300
    """Such a link. Where losses are more frequent, flat out risks more of the score than the reserve would add."""
    trend_s: float = 1.5
    trend_drop: float = 0.04
    """The bar is running out if it drops this much in `trend_s` of unbroken play."""


TUNING = Tuning()
