"""sheet.py FOLDER OUT joins the pictures that compare.py left in FOLDER, without their maps of error."""

import sys
from pathlib import Path

from cases import CASES, HEIGHT, WIDTH
from PIL import Image

if __name__ == "__main__":
    sheet = Image.new("RGB", (4 * WIDTH + 8, 3 * HEIGHT + 16), "white")
    for number, name in enumerate(list(CASES)[:6]):
        pair = Image.open(Path(sys.argv[1], name, "sides.png")).crop((0, 0, 2 * WIDTH, HEIGHT))
        sheet.paste(pair, (number % 2 * (2 * WIDTH + 8), number // 2 * (HEIGHT + 8)))
    sheet.save(sys.argv[2], quality=90)
