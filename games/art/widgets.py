"""The timer bar, buttons, boards and start prompts."""

import pygame
from pygame import FRect, Surface, draw

from .paint import INK, WHITE, Colour, blank, blit_centred, lettering, mirrored, outlined, shade

ICONS = ("play", "back", "pause", "podium", "face", "cross", "video", "skip", "gear")


def draw_plate(size: tuple[float, float], colour: Colour, radius: int = 4, outline: int = 1) -> Surface:
    plate = blank(*size)
    draw.rect(plate, shade(colour, -0.22 * bool(outline)), plate.get_rect(), border_radius=radius)
    draw.rect(plate, colour, (0, 0, plate.width, plate.height - 2), border_radius=radius)
    return outlined(plate, outline)


def draw_timer(
    size: tuple[int, int],
    share: float,
    colours: tuple[Colour, Colour, Colour],
    border: int = 3,
    radius: int = 4,
    outline: int = 1,
) -> Surface:
    """`colours` are the frame's, the empty part's and the full part's."""
    frame, empty, full = colours
    bar = blank(*size)
    draw.rect(bar, frame, bar.get_rect(), border_radius=radius)
    well = bar.get_rect().inflate(-2 * border, -2 * border)
    inner_radius = max(0, radius - border)
    if outline and border:
        draw.rect(bar, INK, well.inflate(2, 2), border_radius=inner_radius)
    draw.rect(bar, empty, well, border_radius=inner_radius)
    well.width = round(well.width * share)
    draw.rect(bar, full, well, border_radius=inner_radius)
    if outline:
        bar.fill((28, 28, 28), (*well.topleft, well.width, well.height // 3), pygame.BLEND_RGB_ADD)
    return outlined(bar, outline)


def draw_icon(name: str, size: float, colour: Colour) -> Surface:
    icon = blank(size, size)

    def box(x: float, y: float, width: float, height: float) -> FRect:
        return FRect(x * size, y * size, width * size, height * size)

    def arrow(left: float, right: float, top: float = 0) -> list[tuple[float, float]]:
        return [(left * size, top * size), (right * size, size / 2), (left * size, (1 - top) * size)]

    match name:
        case "play":
            draw.polygon(icon, colour, arrow(0.25, 0.85))
        case "again":
            draw.arc(icon, colour, box(0, 0, 1, 1), 1.2, 6.3, max(2, round(size / 6)))
            draw.polygon(icon, colour, [(size * x, size * y) for x, y in ((0.55, -0.1), (0.95, 0.2), (0.55, 0.4))])
        case "back":
            draw.polygon(icon, colour, arrow(0.75, 0.15))
        case "skip":
            draw.polygon(icon, colour, arrow(0, 0.5, 0.1))
            draw.polygon(icon, colour, arrow(0.5, 1, 0.1))
        case "pause":
            icon.fill(colour, box(0.15, 0.05, 0.27, 0.9))
            icon.fill(colour, box(0.6, 0.05, 0.27, 0.9))
        case "podium":
            for step, height in enumerate((0.55, 0.95, 0.35)):
                icon.fill(shade(colour, 0.2 * step), box(step / 3, 1 - height, 0.3, height))
        case "face":
            draw.ellipse(icon, colour, box(0.1, 0, 0.8, 1))
            icon.fill((240, 190, 150), box(0.22, 0.3, 0.58, 0.32))
            icon.fill(INK, box(0.32, 0.38, 0.12, 0.14))
            icon.fill(INK, box(0.58, 0.38, 0.12, 0.14))
        case "cross":
            draw.line(icon, colour, (0, 0), (size, size), 3)
            draw.line(icon, colour, (size, 0), (0, size), 3)
        case "video":
            draw.rect(icon, colour, box(0, 0.1, 1, 0.8), border_radius=2)
            draw.polygon(icon, WHITE, arrow(0.35, 0.7, 0.3))
        case _:
            draw.ellipse(icon, colour, box(0, 0, 1, 1), max(2, round(size / 4)))
    return icon


def draw_button(face: Surface, size: tuple[float, float], colour: Colour, radius: int = 4, outline: int = 1) -> Surface:
    """A plate that bears an icon or a word."""
    button = draw_plate(size, colour, radius, outline)
    blit_centred(button, face, button.width / 2, button.height / 2 - 1)
    return button


def draw_prompt(word: str, size: tuple[int, int], colours: tuple[Colour, Colour], side: int, outline: int) -> Surface:
    """A tag that points to one side and asks for the first tap. `colours` are the tag's and the word's."""
    width, height = size
    tag, point = blank(width, height), height * 0.45
    corners = [(0, 0), (width - point, 0), (width, height / 2), (width - point, height), (0, height)]
    draw.polygon(tag, colours[0], corners)
    tag = tag if side > 0 else mirrored(tag)
    letters = pygame.transform.scale(lettering(word, 24, colours[1]), (width * 0.66, height * 0.62))
    blit_centred(tag, letters, width / 2 - side * point / 3, height / 2)
    return outlined(tag, outline, shade(colours[0], 0.8 if outline > 1 else -0.6))


def draw_board(size: tuple[int, int], colour: Colour, lines: list[Surface], outline: int = 1) -> Surface:
    """Planks with lines of lettering spread evenly down them."""
    board = draw_plate(size, colour, 3, outline)
    for y in range(14, board.height - 6, 15) if outline else ():
        board.fill((12, 14, 14), (2, y, board.width - 4, 1), pygame.BLEND_RGB_SUB)
    gap = (board.height - sum(line.height for line in lines)) / (len(lines) + 1)
    y = gap
    for line in lines:
        blit_centred(board, line, board.width / 2, y + line.height / 2)
        y += line.height + gap
    return board
