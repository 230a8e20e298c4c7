"""Settings and addresses, assembled from the layers below."""
