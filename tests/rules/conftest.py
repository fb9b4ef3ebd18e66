from tests.window.fixtures import answers, new_window, no_leaks  # noqa: F401
