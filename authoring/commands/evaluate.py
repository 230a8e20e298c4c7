import json
from argparse import Namespace
from dataclasses import asdict

from authoring.base.errors import Refusal
from authoring.commands.scoring import scoring_inputs
from authoring.training.encoders import describe_encoders
from ranking.evaluation import evaluate_questions
from ranking.responses.evaluation import evaluate_responses


def run(options: Namespace) -> None:
    corpus, arguments = scoring_inputs(options)
    figures = asdict(evaluate_questions(corpus, **arguments))
    if not figures["turns"]:
        raise Refusal("There is nothing to score: the character has no annotated turns and no variants.")
    if responses := evaluate_responses(corpus, **arguments):
        figures["response_accuracy"] = responses.response_accuracy
        figures["response_accuracy_true_class"] = responses.response_accuracy_true_class
    encoder = arguments["encoder"]
    figures["encoder"] = encoder and describe_encoders([encoder.name, encoder.second])
    if options.json:
        print(json.dumps(figures))
        return
    for name, value in figures.items():
        print(f"{name.replace('_', ' '):30}{f'{value:.1%}' if isinstance(value, float) else value}")
