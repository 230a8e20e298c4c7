from django.utils.module_loading import import_string

from authoring.site.celery import app
from authoring.training.claims import claim
from authoring.training.models import Job

# By name, so that a web process which only sends jobs never loads the code that runs them.
WORK: dict[str, str] = {
    Job.Kind.TRAIN: "authoring.training.retraining.retrain",
    Job.Kind.PREDICT: "authoring.dialogues.predictions.predict_waiting_turns",
    Job.Kind.EVALUATE: "authoring.reports.evaluation.split_evaluation",
    Job.Kind.FOLD: "authoring.reports.evaluation.run_part",
}


@app.task
def run_job(job_id: int) -> None:
    """Running it twice is harmless: only one run can claim the job."""
    if held := claim(job_id):
        held.run(import_string(WORK[held.job.kind]))
