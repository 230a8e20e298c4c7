"""Views. They read a request, call a verb and draw a template."""
