"""Takes the manual's screenshots from the example workflows."""

from pathlib import Path

from scripts import offline

offline.prepare()

from AnyQt.QtCore import QMarginsF, QRectF, Qt  # noqa: E402 - Orange must be prepared first
from AnyQt.QtGui import QImage, QPainter  # noqa: E402
from orangecanvas.canvas.scene import CanvasScene  # noqa: E402

from scripts.canvas import EXAMPLES, Workflow, pause, registry  # noqa: E402

IMAGES = Path(__file__).parent.parent / "doc" / "images"


def blank(width: float, height: float) -> QImage:
    image = QImage(int(width), int(height), QImage.Format_RGB32)
    image.fill(Qt.white)
    return image


def draw_canvas(flow: Workflow, name: str) -> None:
    scene = CanvasScene()
    scene.set_registry(registry())
    scene.set_channel_names_visible(False)
    scene.set_scheme(flow.scheme)
    pause(500)
    scene.clearSelection()
    area = scene.itemsBoundingRect().marginsAdded(QMarginsF(10, 10, 10, 0))
    image = blank(area.width(), area.height())
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.Antialiasing)
        scene.render(painter, QRectF(image.rect()), area)
    image.save(str(IMAGES / name))
    scene.clear_scene()


def spreadsheet() -> None:
    with Workflow(EXAMPLES / "05-label-a-spreadsheet.ows") as flow:
        flow.run()
        draw_canvas(flow, "spreadsheet.png")
        flow.screenshot("Text Classifier", IMAGES / "spreadsheet-target.png", (1000, 560))
        flow["Predictions"].dataview.setColumnWidth(0, 400)
        flow.screenshot("Predictions", IMAGES / "spreadsheet-predictions.png", (1100, 400))


def coding() -> None:
    with Workflow(EXAMPLES / "06-code-open-answers.ows") as flow:
        flow.run()
        flow["Themes"].view.themes.selectRow(1)
        flow.run()
        flow.screenshot("Themes", IMAGES / "themes.png", (1150, 680))
        flow.screenshot("Codebook", IMAGES / "codebook.png", (1150, 600))
        flow["Codebook"].controls.tab.setCurrentIndex(1)
        flow.run()
        flow.screenshot("Codebook", IMAGES / "shares.png", (1000, 620))
        draw_canvas(flow, "open-answers.png")
        # In the place of a person, the codebook answers.
        coded = flow.output("Codebook", "Documents")
    with Workflow(EXAMPLES / "07-label-by-hand.ows") as flow:
        flow.run()
        widget = flow["Label Documents"]
        for _ in range(101):
            row = coded[int(widget.desk.sheet.pool.rows[widget.desk.text])]
            found = [name for name in widget.desk.names if name in coded.domain and row[name] > 0]
            widget.act(widget.desk.answer, found[:1] or ["Other"])
            while widget.task:
                pause(5)
        flow.screenshot("Label Documents", IMAGES / "label-documents.png", (1000, 600))


def bag_of_words() -> None:
    with Workflow(EXAMPLES / "10-count-words.ows") as flow:
        flow.run()
        flow.screenshot("Counts", IMAGES / "counts.png", (1480, 380))
        widget, tabs = flow["Bag of Words"], []
        widget.resize(980, 640)
        widget.show()
        for tab in (1, 2):
            widget.options.setCurrentIndex(tab)
            pause(200)
            tabs.append(widget.options.grab())
        image = blank(2 * tabs[0].width() + 20, tabs[0].height())
        with QPainter(image) as painter:
            painter.drawPixmap(0, 0, tabs[0])
            painter.drawPixmap(tabs[0].width() + 20, 0, tabs[1])
        image.save(str(IMAGES / "bag-of-words-tabs.png"))
    with Workflow(EXAMPLES / "20-classify.ows") as flow:
        flow.run()
        flow["Confusion Matrix"].select_wrong()
        flow.run()
        flow.screenshot("Bag of Words", IMAGES / "bag-of-words.png", (980, 640))
        flow.screenshot("Confusion Matrix", IMAGES / "confusion-matrix.png", (760, 330))
        draw_canvas(flow, "classify.png")


def classifying() -> None:
    with Workflow(EXAMPLES / "30-explain.ows") as flow:
        flow.run()
        flow["Confusion Matrix"].select_wrong()
        flow.run()
        flow["Word Evidence"].documents.selectRow(4)
        flow.run()
        flow.screenshot("Word Evidence", IMAGES / "word-evidence.png", (1000, 660))
        flow.screenshot("Text Classifier", IMAGES / "text-classifier.png", (1000, 560))
        draw_canvas(flow, "explain.png")
    with Workflow(EXAMPLES / "40-label-new-texts.ows") as flow:
        flow.run()
        flow.screenshot("Predictions", IMAGES / "predictions.png", (1000, 380))
        draw_canvas(flow, "label-new-texts.png")


def studying() -> None:
    with Workflow(EXAMPLES / "50-study-papers.ows") as flow:
        flow.run()
        flow.screenshot("Import Papers", IMAGES / "import-papers.png", (960, 460))
        flow.screenshot("Term Explorer", IMAGES / "term-explorer.png", (1000, 460))
        flow.screenshot("Similar Documents", IMAGES / "similar-documents.png", (1250, 660))
        flow.screenshot("Document Projection", IMAGES / "document-projection.png", (1130, 700))
        draw_canvas(flow, "study.png")


def teaching() -> None:
    with Workflow(EXAMPLES / "60-lesson.ows") as flow:
        flow.run()
        widget = flow["Vector Table"]
        widget.controls.stage.show_value("tf_idf")
        widget.tabs.setCurrentIndex(3)
        flow.run()
        widget.grid.setCurrentIndex(widget.grid.model().index(1, 1))
        flow.screenshot("Vector Table", IMAGES / "vector-table.png", (1150, 540))
        flow["Compare Texts"].show_texts(("I love cats!", "I love dogs, xyzzyx."))
        flow.run()
        flow.screenshot("Compare Texts", IMAGES / "compare-texts.png", (960, 620))
        draw_canvas(flow, "lesson.png")


if __name__ == "__main__":
    spreadsheet()
    coding()
    bag_of_words()
    classifying()
    studying()
    teaching()
