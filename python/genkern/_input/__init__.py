"""The one way in: users' samples, labels and targets, read and checked."""
