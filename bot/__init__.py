"""The bot itself: sights in, taps out. It knows no device, file or terminal."""
