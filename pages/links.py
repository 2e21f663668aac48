"""The My links page: what have I shared, and with whom?"""

from ui import frame
from ui.views import my_links

frame.plain_page("My links", my_links.show)
