"""Sets frames aside for testing. Neighbours in time are nearly the same picture, so they stay together."""

from collections import defaultdict

from .store import Label

HELD_SHARE = 0.2
GAP_SHARE = 0.03
"""Of a single recording's frames, left unused on either side of the block that is held out."""


def split(labels: list[Label]) -> tuple[list[Label], list[Label]]:
    """Frames to train on, and frames to test on."""
    recordings: defaultdict[str, list[Label]] = defaultdict(list)
    for label in sorted(labels, key=lambda label: (label.origin.recording, label.origin.order, label.id)):
        recordings[label.origin.recording].append(label)
    held: list[Label] = []
    for frames in sorted(recordings.values(), key=lambda frames: frames[0].id):
        if len(held) < HELD_SHARE * len(labels) and len(held) + len(frames) <= 2 * HELD_SHARE * len(labels):
            held += frames
    if len(held) >= HELD_SHARE / 2 * len(labels):
        names = {label.origin.recording for label in held}
        return [label for label in labels if label.origin.recording not in names], held
    *others, longest = sorted(recordings.values(), key=len)
    training, held = _by_time(longest)
    return [*training, *(label for frames in others for label in frames)], held


def _by_time(frames: list[Label]) -> tuple[list[Label], list[Label]]:
    times = sorted({label.origin.order for label in frames})  # Augmented twins share a time.
    if len(times) < 3:
        return frames, []
    count, gap = max(1, round(HELD_SHARE * len(times))), max(1, round(GAP_SHARE * len(times)))
    first_held, last_trained = times[-count], times[-count - gap - 1]
    return (
        [label for label in frames if label.origin.order <= last_trained],
        [label for label in frames if label.origin.order >= first_held],
    )
