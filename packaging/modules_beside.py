"""Has a packaged program import from the archive among its libraries, instead of from itself.

PyInstaller opens the program again for each import, and exits if it has been moved or replaced. This way
neither matters, and the program that `codetray install` needs is small enough for the single file to carry.

It runs before PyInstaller's own start-up script, which reads this private variable. The smoke test guards it.
"""

import sys

vars(sys)["_pyinstaller_pyz"] = f"{vars(sys)['_MEIPASS']}/modules.pyz?0"
