"""The linked view, alive on the exam marks, and the ways in."""

from ggm_core.figures.linked import View, arrange, linked_panels
from ggm_core.lessons.catalogue import textbook
from ggm_core.lessons.route import LECTURE
from ggm_core.ui import controls, linked, routes, shell
from ggm_core.ui.lecture import taking
from ggm_core.ui.session import session_value
from ggm_core.ui.words import language, say, t

marks = textbook("marks")
chosen: dict[str, str] = session_value("home-view", dict)
view = View(**chosen)
with shell.heading(t("home.title")):
    linked.view_menu("home", view, chosen.update)
    taking.lecture_menu()
    routes.arrows("home")
say(t("home.lead"), tone="lead")
drawn = linked_panels(marks.model, view, arrange(marks.model, view), language(), scope="home")
linked.show_model("home", "home", marks.model, marks.rows, "raw", drawn)
with controls.row(key="ways"):
    routes.link(LECTURE[0], t("home.lecture"), icon=":material/school:")
    routes.link("gmrf", t("home.playground"), icon=":material/hub:")
    routes.link("estimate", t("home.estimate"), icon=":material/upload:")
