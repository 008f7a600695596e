"""A game in a window: frames by mss, taps by pyautogui or Windows' own calls."""
