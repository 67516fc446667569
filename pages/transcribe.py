from chartadate.crowd.roles import Role
from chartadate.store.tasks import Work
from chartadate.web.page import enter
from chartadate.web.viewer import show_desk

show_desk(enter(Role.VOLUNTEER), Work.TRANSCRIBE)
