from chartadate.access.roles import Role
from chartadate.store.desk.tasks import Work
from chartadate.web.page import enter
from chartadate.web.widgets.components import show_desk

show_desk(enter(Role.VOLUNTEER), Work.TRANSCRIBE)
