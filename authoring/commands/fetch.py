from argparse import Namespace

import ranking
from authoring.base.errors import Refusal
from authoring.training.encoders import encoder_names


def run(options: Namespace) -> None:
    try:
        for encoder in ranking.fetch_encoders(encoder_names(), options.into):
            print(f"{encoder.name} is ready.")
    except ranking.EncoderUnavailable as error:
        raise Refusal(str(error)) from None
    if options.into:
        print(f"On a computer with no network, set BEDSIDE_MODELS to a copy of {options.into}.")
