"""The built-in game in a window."""

import time
from collections.abc import Iterator

import pygame

from ...basics.errors import InputError
from .machine import TICK_S, Machine
from .renderer import DEFAULT_SIZE, Renderer
from .rules import Round

TITLE = "timbertap game"
KEY_TOUCHES = {
    pygame.K_LEFT: (0.25, 0.6),
    pygame.K_RIGHT: (0.75, 0.6),
    pygame.K_SPACE: (0.5, 0.91),
    pygame.K_RETURN: (0.5, 0.91),
}


class Window:
    """A resizable window that shows pictures between black bars."""

    def __init__(self, title: str, size: tuple[int, int] | None = None) -> None:
        try:
            pygame.display.init()
        except pygame.error as error:
            raise InputError(f"Cannot open a window ({error}): run this on a desktop.") from error
        if pygame.display.get_driver() == "offscreen":
            raise InputError("There is no display to open a window on: run this on a desktop, or set DISPLAY.")
        height = min(DEFAULT_SIZE[1], int(pygame.display.get_desktop_sizes()[0][1] * 0.9))
        pygame.display.set_caption(title)
        self._screen = pygame.display.set_mode(size or (height * 9 // 16, height), pygame.RESIZABLE)
        self.picture_area = self._screen.get_rect()
        self.closed = False

    def events(self) -> list[pygame.Event]:
        events = pygame.event.get()
        self.closed |= any(event.type == pygame.QUIT for event in events)
        return events

    def show(self, picture: pygame.Surface) -> None:
        self.picture_area = picture.get_rect().fit(self._screen.get_rect())
        if self.picture_area != self._screen.get_rect():
            self._screen.fill(0)
        self._screen.blit(pygame.transform.scale(picture, self.picture_area.size), self.picture_area)
        pygame.display.flip()

    def close(self) -> None:
        pygame.display.quit()


def run_game(machine: Machine, window: Window) -> Iterator[Round]:
    """Until the window is closed. Yields each round as it ends."""
    renderer, due = Renderer(), time.perf_counter()
    while not window.closed:
        for event in window.events():
            area = window.picture_area
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                machine.tap((event.pos[0] - area.left) / area.width, (event.pos[1] - area.top) / area.height)
            elif event.type == pygame.KEYDOWN and event.key in KEY_TOUCHES:
                machine.tap(*KEY_TOUCHES[event.key])
        window.show(renderer.draw(machine.tick()))
        while machine.finished:
            yield machine.finished.pop()
        due = max(due + TICK_S, time.perf_counter())
        time.sleep(max(0.0, due - time.perf_counter()))
