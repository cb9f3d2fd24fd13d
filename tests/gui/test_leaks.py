import gc
import threading
import weakref
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from workbench.data.simulation.generators import generate
from workbench.gui.app.launch import collect_garbage_on_this_thread
from workbench.jobs.signals import Signal


def visit_every_tab(user, data):
    user.start(data, "kmeans:k=2", "lda")
    user.results()
    for title in ("Confusion", "Curves", "Features", "Explain", "Table", "Scores"):
        user.open_tab(title)
        user.wait_until(lambda: not user.session.tasks.running)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()


def census(user):
    parts = user.session, user.editor, user.viewer, user.session.plugins
    signals = [each for part in parts for each in vars(part).values() if isinstance(each, Signal)]
    # A label makes a document for its text when it is first laid out, which may be late.
    texts = [each for own in user.window.findChildren(QLabel) for each in own.findChildren(QObject)]
    return (
        Counter(listeners=sum(len(each._listeners) for each in signals))
        + (kinds(user.window.findChildren(QObject)) - kinds(texts))
        + kinds(each for each in QApplication.allWidgets() if each.window() is not user.window)
    )


def kinds(objects):
    return Counter(f"{type(each).__name__} in {type(each.parent()).__name__}" for each in objects)


def test_a_project_that_is_replaced_leaves_nothing_behind(user):
    visit_every_tab(user, data := generate("fish", size=30))
    gone = [weakref.ref(each) for each in (data, *user.window.lives.models.values())]
    del data
    visit_every_tab(user, generate("fish", size=31))
    # Some objects are made once, or last a moment. What leaks grows every time.
    growths = []
    for size in (32, 33, 34):
        before = census(user)
        visit_every_tab(user, generate("fish", size=size))
        growths.append(set(census(user) - before))
        if not (growing := set.intersection(*growths)):
            break
    assert not growing
    assert [each() for each in gone] == [None] * 3


def test_garbage_is_collected_only_on_the_windows_thread(qtbot):
    collectors = []

    class Cycle:
        def __init__(self):
            self.itself = self

        def __del__(self):
            collectors.append(threading.current_thread())

    gc.enable()
    qtbot.addWidget(owner := QWidget())
    collect_garbage_on_this_thread(owner)
    with ThreadPoolExecutor() as threads:
        threads.submit(lambda: all(Cycle() for _ in range(10_000))).result()
    qtbot.waitUntil(lambda: len(collectors) == 10_000)
    assert set(collectors) == {threading.main_thread()}
