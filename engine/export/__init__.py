"""An import path that scripts rely on. The code is in `engine.report`."""
