"""HungryCat: rules, Gymnasium env and renderer."""
