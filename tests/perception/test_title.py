from timbertap.perception.boxes import Box, Kind
from timbertap.perception.reading import read_screen
from timbertap.perception.watcher import is_still_title

TRUNK, PLAYER = Box(Kind.TRUNK, 200, 450, 300, 600), Box(Kind.PLAYER, 100, 500, 190, 600)
LOGO, BUTTON = Box(Kind.LOGO, 150, 100, 350, 180, 0.41), Box(Kind.PLAY_BUTTON, 220, 480, 280, 540, 0.15)


def test_a_title_screen_lasts_while_its_logo_stays_however_faintly():
    title, faint = read_screen([TRUNK, PLAYER, LOGO, BUTTON], TRUNK), LOGO._replace(confidence=0.3)

    def lasts(*boxes):
        return is_still_title(title, read_screen([TRUNK, PLAYER, *boxes], TRUNK))

    assert lasts(faint)
    assert not lasts()
    assert not lasts(faint._replace(top=300, bottom=380))
    assert not lasts(faint, Box(Kind.TIMER, 170, 40, 330, 70))
