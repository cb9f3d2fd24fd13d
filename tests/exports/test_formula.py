"""The formula is read back from its text alone, as a person would, and worked out for each row."""

import json
import math
import re

import numpy as np
import pytest

import workbench
from tests.exports.kit import PLAIN, STRICT, assert_same, messy, own_answers
from workbench.exports.work import export_model

NAME = r'"(?:[^"\\]|\\.)*"'


def worked_out(text, row):
    known, last, lines = {}, "", iter(text.splitlines()[1:])

    def value(expression):
        def cell(found):
            return f"({known[found[0]] if found[0] in known else row[json.loads(found[0])]!r})"

        plain = re.sub(rf"\b(P|f|score|cost)\({NAME}(, {NAME})?\)|{NAME}", cell, expression)
        return eval(plain, {"exp": math.exp, "ln": math.log, **known})

    def of_classes(word):
        return {
            key[len(word) + 1 : -1]: v for key, v in known.items() if key.startswith(f"{word}(")
        }

    for line in lines:
        if found := re.fullmatch(rf"({NAME}) = (.*), or missing if .*", line):
            try:
                row[json.loads(found[1])] = value(found[2])
            except (TypeError, ValueError):
                row[json.loads(found[1])] = None
        elif found := re.fullmatch(rf"  \+ (\S+ \* ({NAME})), or (\S+) if it is missing", line):
            known[last] += value(found[3] if row[json.loads(found[2])] is None else found[1])
        elif found := re.fullmatch(rf"  \+ by ({NAME}):", line):
            terms = {}
            while (term := next(lines).strip().split(" if "))[1].startswith('"'):
                terms[json.loads(term[1])] = term[0]
            known[last] += float(terms.get((row[json.loads(found[1])] or "").lower(), term[0]))
        elif line.startswith("The leader has"):
            sums = of_classes("sums")
            leader = max(sums, key=lambda c: (sum(f > 0 for f in sums[c]), sum(sums[c])))
        elif line.startswith("Each class's score is the least"):
            known |= {f"score({name})": min(each) for name, each in sums.items()}
        elif found := re.fullmatch(r"The leader's score .* \+ (\S+)\.", line):
            known[f"score({leader})"] = max(of_classes("score").values()) + float(found[1])
        elif found := re.fullmatch(r"k = (\S+) if the leader is (.*)", line):
            known |= {"k": float(found[1])} if found[2] == leader else {}
        elif found := re.fullmatch(r"(\S.*?) = (.*)", line):
            known[last := found[1]] = value(found[2].replace(", and otherwise", " else"))
        elif found := re.fullmatch(r"The answer is (.*) if (.*), and otherwise (.*)\.", line):
            answer = found[1] if value(found[2]) else found[3]
        elif found := re.fullmatch(r"  no answer, if every P < (.*)", line):
            if max(of_classes("P").values()) < float(found[1]):
                answer = '""'
                break
        elif found := re.fullmatch(rf"  ({NAME})(, if (.*)|, otherwise)", line):
            if not found[3] or value(found[3]):
                answer = found[1]
                break
        elif found := re.fullmatch(r"  whichever of (.*) is first with the (\w+) (\w+)", line):
            pick = max if found[2] == "largest" else min
            answer = pick(re.findall(NAME, found[1]), key=of_classes(found[3]).get)
        else:
            assert not line or line.startswith("The first of these"), line
    return json.loads(answer), [p for _, p in sorted(of_classes("P").items())]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "spec",
    [
        "lda:priors=equal,pca=4",
        "nearest-mean:select=3",
        "logreg:priors={}",
        "perceptron:max_updates=20",
        "svm:kernel=linear",
        "svm:kernel=linear,priors={}",
        "svm:kernel=poly,degree=1,probabilities=false",
    ],
)
def test_the_formula_gives_the_models_own_answers(spec, classes):
    spec = spec.format("/".join("413"[:classes]))
    model, new = workbench.fit(spec, messy(60, classes)), messy(20, seed=1, is_new=True)
    rows = [{column.name: column.cell(row) for column in new.columns} for row in range(len(new))]
    for rule in (PLAIN, STRICT):
        text = export_model(model, rule, "formula").content.decode()
        labels, shares = zip(*(worked_out(text, dict(row)) for row in rows), strict=True)
        found = list(labels), np.array(shares) if shares[0] else None
        assert_same(found, own_answers(model, new, rule))
