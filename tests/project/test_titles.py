from workbench.project.titles import model_titles
from workbench.registry.builtins import builtin_catalog
from workbench.registry.spec import ModelSpec


def titles(*specs):
    return model_titles([ModelSpec.parse(spec) for spec in specs], builtin_catalog())


def test_a_title_says_what_differs_from_the_defaults():
    assert titles("knn:k=auto", "svm:kernel=linear,scale=none", "absent", "lda", "lda") == [
        "k-NN (k=auto)",
        "SVM (linear, scale=none)",
        "absent",
        "LDA",
        "LDA 2",
    ]


def test_a_long_title_keeps_what_tells_it_from_its_siblings():
    shared = "mlp:learning_rate=0.04,weight_decay=0.001,epochs="
    assert titles(shared + "10", shared + "100") == [
        "MLP (epochs=10, 2 more)",
        "MLP (epochs=100, 2 more)",
    ]
