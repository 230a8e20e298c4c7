"""The report's charts."""

from typing import Any

from authoring.reports.charts import Axis, Chart
from authoring.reports.templatetags.reports import ENOUGH, share

Rows = list[dict[str, Any]]
RIGHT = Axis("Best guess is right", 100, "%")
CONFIDENCE = Axis("Confidence", 100, "%")


def _band(row: dict[str, Any]) -> str:
    return f"{row['low'] * 100:.0f}–{row['high']:.0%}"


def reliability(bins: Rows) -> Chart:
    table = [(_band(row), row["count"], share(row["right"], row["count"])) for row in bins]
    chart = Chart("Does confidence mean what it says?", CONFIDENCE, RIGHT, ("Confidence", "Texts", "Right"), table)
    chart.line([(0, 0), (100, 100)], "guide")
    chart.line([chart.estimate(100 * r["mean"], r["right"], r["count"]) for r in bins if r["count"] >= ENOUGH])
    chart.legend = [("main", "This model, with 95% intervals"), ("guide", "Perfect")]
    return chart


def deciles(tenths: Rows) -> Chart:
    table = [(number, row["count"], share(row["right"], row["count"])) for number, row in enumerate(tenths, 1)]
    across = Axis("Tenths of the texts, most confident first", 11, ticks=range(1, 11))
    chart = Chart("Accuracy by decile of confidence", across, RIGHT, ("Tenth", "Texts", "Right"), table)
    for number, row in enumerate(tenths, 1):
        if row["count"] >= ENOUGH:
            chart.bar(number - 0.5, number + 0.5, 0, chart.estimate(number, row["right"], row["count"])[1], "pale")
    return chart


def histogram(bins: Rows) -> Chart:
    table = [(_band(row), row["right"], row["count"] - row["right"]) for row in bins]
    texts = Axis.counting("Texts", max(row["count"] for row in bins))
    chart = Chart("Right and wrong, by confidence", CONFIDENCE, texts, ("Confidence", "Right", "Wrong"), table)
    for row in bins:
        wrong = row["count"] - row["right"]
        chart.bar(100 * row["low"], 100 * row["high"], 0, wrong, "wrong")
        chart.bar(100 * row["low"], 100 * row["high"], wrong, row["count"], "pale")
    chart.legend = [("pale", "Right"), ("wrong", "Wrong")]
    return chart


def trade_off(settings: Rows, texts: int) -> Chart:
    shown = [row for row in settings if row["percent"] <= 25]
    table = [(f"{r['percent']}%", share(r["answered"], texts), share(r["wrong"], r["answered"])) for r in shown]
    axes = Axis("Wrong answers allowed", 25, "%"), Axis("Texts answered", 100, "%")
    chart = Chart("Answering against erring", *axes, ("Wrong answers allowed", "Answered", "Answers wrong"), table)
    chart.line([(row["percent"], 100 * row["answered"] / texts) for row in shown])
    return chart


def learning_curve(points: Rows, texts: int) -> Chart:
    table = [(row["examples"], share(row["right"], texts)) for row in points]
    examples = Axis.counting("Examples trained on", points[-1]["examples"])
    chart = Chart("Learning curve", examples, RIGHT, ("Examples", "Right"), table)
    chart.line([chart.estimate(row["examples"], row["right"], texts) for row in points])
    return chart
