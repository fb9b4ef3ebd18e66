from tools.qt_files import collect_qt_module

hiddenimports, binaries = collect_qt_module(__file__)
