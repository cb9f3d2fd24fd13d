from PySide6.QtCore import Qt
from sklearn.datasets import make_moons

from workbench.data.dataset import Dataset
from workbench.gui.panels.models import ModelsPanel
from workbench.registry.spec import ModelSpec

MOONS = Dataset.from_arrays(*make_moons(40, noise=0.2, random_state=0))


def test_one_click_starts_a_search_that_fills_stops_resumes_and_gives_up_a_model(user):
    user.open(MOONS, "lda", shown=False)
    user.results()
    button = user.window.findChild(ModelsPanel).best_button
    user.push(button)
    user.push(button)
    assert [each.spec.algorithm for each in user.editor.document.models] == ["lda", "best"]
    tab = user.window.shell.tabs.currentWidget()
    user.wait_until(lambda: len(tab.table.content.rows) > 1 and tab.bar.value())
    user.push(tab.cancel)
    assert tab.summary.text() == "Cancelled." and not tab.bar.isVisible()

    second = tab.table.visualRect(tab.table.model().index(1, 0)).center()
    user.qtbot.mouseClick(tab.table.viewport(), Qt.MouseButton.LeftButton, pos=second)
    wanted = tab.tasks[0].parts[-1].specs[1]
    user.push(tab.resume)
    assert tab.bar.isVisible() and not tab.resume.isVisible()
    user.wait_until(lambda: wanted in tab._shown.specs)
    user.push(tab.add)
    assert user.editor.document.models[-1].spec == ModelSpec.parse(wanted)
    user.open(MOONS, "lda", shown=False)
    assert not tab.isVisible()
