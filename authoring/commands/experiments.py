from argparse import Namespace

from authoring.commands.scoring import scoring_inputs
from ranking.evaluation.experiments import paper_experiments
from ranking.responses.experiments import response_experiments


def run(options: Namespace) -> None:
    corpus, arguments = scoring_inputs(options)
    if options.only != "questions":
        print(response_experiments(corpus, **arguments) or "No turn names its response, so responses are not scored.\n")
    if options.only != "responses":
        print(paper_experiments(corpus))
