"""Pictures in and out: files that users bring, and scenes drawn for training."""
