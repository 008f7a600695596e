from timbertap.bot.trial import Trial
from timbertap.perception.boxes import Box, Kind


def failed_after(trees):
    trial = Trial(Box(Kind.TRUNK, 100, 400, 200, 550))
    trial.begin(0, in_flight=0)
    pictures = [[Box(Kind.BRANCH, 0, y, 100, y + 40, 1)] for y in trees for _ in range(4)]
    return any(trial.see(index / 20, branches, None) for index, branches in enumerate(pictures))


def test_one_new_tree_before_the_first_tap_is_a_new_round_and_two_are_a_video():
    assert not failed_after([100, 173, 173, 173])
    assert failed_after([100, 173, 246, 246])
