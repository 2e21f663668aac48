"""Draws charts, as a process of its own: `python renderer.py svg|png < specs.json`, printing each in Base64.

The renderer's JavaScript engine reserves a great deal of address space, and ends its process if it cannot.
"""

import base64
import json
import sys

import vl_convert

if __name__ == "__main__":
    for spec in json.load(sys.stdin):
        # Vega escapes the text that it draws. With no address allowed, it can fetch nothing.
        if sys.argv[1] == "svg":
            drawn = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode()
        else:
            drawn = vl_convert.vegalite_to_png(spec, scale=2, allowed_base_urls=[])
        print(base64.b64encode(drawn).decode(), flush=True)
