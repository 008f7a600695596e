"""Frame sources and tappers: the desktop, and Android over ADB."""
