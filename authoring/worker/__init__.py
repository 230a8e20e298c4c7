"""The Celery task, and the training that it runs."""
