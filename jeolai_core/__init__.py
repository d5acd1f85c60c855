"""JeolAI without a user interface. The names here are its public Python API.

from jeolai_core import CLIENT, open_app

with open_app() as app:
    print(app.chat(CLIENT, "Show me rain jackets under $150").reply)
"""

from jeolai_core.app.bootstrap import open_app
from jeolai_core.app.jeolai import JeolAI
from jeolai_core.base.access import CLIENT, INSTRUCTOR, Caller
from jeolai_core.base.errors import JeolError
from jeolai_core.base.records import Answer, Order
from jeolai_core.base.settings import Settings
from jeolai_core.models.prompt import ChatContext
from jeolai_core.shop.order_system import OrderSystem, Placed
from jeolai_core.tools.tool import Arguments, ToolContext, tool

__all__ = [
    "CLIENT",
    "INSTRUCTOR",
    "Answer",
    "Arguments",
    "Caller",
    "ChatContext",
    "JeolAI",
    "JeolError",
    "Order",
    "OrderSystem",
    "Placed",
    "Settings",
    "ToolContext",
    "open_app",
    "tool",
]
