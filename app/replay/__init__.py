"""Recording a run, and showing what the bot made of it or of any video."""
