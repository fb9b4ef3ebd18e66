"""The user's settings, the stages that they drive, and the project file."""
