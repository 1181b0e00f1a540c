"""Every size and format of the app's icon, from its one drawing."""

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from project import ICONS, NAME, ROOT

DRAWING = ROOT / "resources/icons/app.svg"
LINUX_SIZES = (16, 32, 64, 128, 256, 512)


def draw_icons() -> None:
    ICONS.mkdir(parents=True, exist_ok=True)
    renderer = QSvgRenderer(str(DRAWING))
    for size in (*LINUX_SIZES, 1024):
        image = QImage(size, size, QImage.Format.Format_ARGB32)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            renderer.render(painter)
        image.save(str(ICONS / f"{NAME}-{size}.png"))
    with Image.open(ICONS / f"{NAME}-1024.png") as largest:
        largest.save(ICONS / f"{NAME}.ico")
        largest.save(ICONS / f"{NAME}.icns")
